//! What a grammar cannot state: values that fit it one by one, but not together.

use gglint_catalog::Match;
use gglint_model::{StatementId, Threads};
use gglint_source::Span;
use gglint_syntax::{Arg, Clause, ClauseKind, Expr, ExprKind, Keyword, Statement};
use rustc_hash::FxHashSet;

use super::given::Given;
use super::{Use, conflicting_parameters, invalid_argument, missing_parameter};
use crate::{Finding, Findings, Rule, Severity};

/// Oracle's messages say what is wrong, but not always that it is fatal.
fn warn<'a>(
    rule: &'static Rule,
    span: Span,
    cause: &str,
    found: &'a mut Findings,
) -> &'a mut Finding {
    found
        .add(rule, span, format!("{cause}, so the process will probably abend"))
        .at_most(Severity::Warning)
}

pub(super) fn check_parameter(given: &Given, at: StatementId, used: Use, found: &mut Findings) {
    let (model, statement) = (given.model, given.model.statement(at));
    let beside = |name| given.beside(gglint_catalog::parameter(name)?, at);
    match used.entry.name() {
        "END" => {
            if let Some(begin) = beside("BEGIN")
                && let (Some(from), Some(to)) = (time(begin), time(statement))
                && from > to
            {
                let finding = warn(
                    &invalid_argument::RULE,
                    statement.span,
                    "END is earlier than BEGIN",
                    found,
                );
                finding
                    .related(begin.span, "The beginning")
                    .ogg("OGG-00058")
                    .help("Correct one of the two.");
            }
        }
        "CHARSET" if model.parsed.files[used.span.file].has_bom => {
            let cause = "The file has both CHARSET and a byte order mark";
            warn(&conflicting_parameters::RULE, used.span, cause, found)
                .ogg("OGG-14501")
                .help("Remove one of them.");
        }
        "EXTTRAIL" | "RMTTRAIL" => {
            if let Some(format) = format_before_12(statement)
                && let Some(other) = beside("UPDATERECORDFORMAT")
            {
                let cause = "UPDATERECORDFORMAT needs a trail in format 12.1 or later";
                let finding = warn(&conflicting_parameters::RULE, format.span, cause, found);
                finding.related(other.span, "It is set here").help("Remove one of them.");
            }
        }
        "PURGEOLDEXTRACTS" => {
            if let Some(files) = statement.option("MINKEEPFILES")
                && statement.option("MINKEEPHOURS").or(statement.option("MINKEEPDAYS")).is_some()
            {
                let message =
                    "MINKEEPFILES is ignored beside a rule that keeps trails by their age";
                let finding = found.add(&conflicting_parameters::RULE, files.span, message);
                finding.ogg("OGG-00959").help("Remove one of them.").at_most(Severity::Info);
            }
        }
        "REPERROR" => check_reperror(statement.args(), found),
        _ => {}
    }
}

pub(super) fn check_clause(
    statement: &Statement,
    clause: &Clause,
    matched: &Match,
    found: &mut Findings,
) {
    let option = |name| matched.options().find(|(entry, _)| entry.name() == name).map(|it| it.1);
    match (clause.keyword.text.as_str(), &clause.kind) {
        (_, ClauseKind::SqlExec { params, .. }) => {
            let procedure = option("SPNAME").and_then(|it| it.rest.first());
            if params.is_none()
                && option("NOPARAMS").or(option("PARAMS")).is_none()
                && procedure.is_some()
            {
                let cause = "This SQLEXEC has neither PARAMS nor NOPARAMS";
                warn(&missing_parameter::RULE, clause.keyword.span, cause, found)
                    .ogg("OGG-00348")
                    .help("Add one of them.");
            } else if let Some(name) =
                procedure.filter(|it| it.text().is_some_and(|it| it.contains('.')))
                && option("ID").is_none()
            {
                let cause = "A procedure that is named with its schema needs an ID";
                warn(&missing_parameter::RULE, name.span, cause, found)
                    .ogg("OGG-02043")
                    .help("Add ID and a name for its results.");
            }
        }
        ("REPERROR", ClauseKind::Other(args)) => check_reperror(args, found),
        ("RESOLVECONFLICT", ClauseKind::Other(args)) => {
            for resolution in Arg::inside(args).iter().filter_map(Arg::group) {
                if let Some(name) = resolution.first().filter(|name| !name.is("DEFAULT"))
                    && !resolution.iter().any(|arg| arg.is("COLS"))
                {
                    let cause = "A resolution other than DEFAULT needs COLS";
                    let help = "Add the columns that it resolves, or name it DEFAULT.";
                    warn(&missing_parameter::RULE, name.span, cause, found)
                        .ogg("OGG-01904")
                        .help(help);
                }
            }
        }
        ("HANDLECOLLISIONS" | "NOHANDLECOLLISIONS", ClauseKind::Other(args)) => {
            if let Some(asked) = Threads::after_keyword(args)
                && let Some(own) = statement
                    .mapping()
                    .and_then(Threads::of)
                    .filter(|&own| asked.within(own) != asked)
            {
                let cause = format!("This names threads outside the MAP, which runs on {own}");
                warn(&invalid_argument::RULE, clause.span, &cause, found)
                    .ogg("OGG-06018")
                    .help("Name only those.");
            }
        }
        _ => {}
    }
}

fn check_reperror(args: &[Arg], found: &mut Findings) {
    if let [error, response, ..] = Arg::inside(args)
        && error.is("PROCEDURE")
        && response.text().is_some()
        && !["IGNORE", "ABEND", "DISCARD"].iter().any(|allowed| response.is(allowed))
    {
        let cause = "REPERROR PROCEDURE does not take this response";
        warn(&invalid_argument::RULE, response.span, cause, found)
            .ogg("OGG-13001")
            .help("Use ABEND, DISCARD or IGNORE.");
    }
}

/// The formats stand first, and then before each value.
pub(super) fn check_date<'a>(
    args: &'a [Expr],
    good: &mut FxHashSet<&'a str>,
    found: &mut Findings,
) {
    let known = args.iter().take_while(|arg| !matches!(arg.kind, ExprKind::Unknown));
    for (_, arg) in known.enumerate().filter(|(position, _)| *position == 0 || position % 2 == 1) {
        let ExprKind::String(format) = &arg.kind else { continue };
        if good.contains(format.as_str()) {
            continue;
        }
        match gglint_catalog::unknown_date_descriptor(format) {
            Some(word) => {
                let help = "Its formats are not SQL's: write YYYY-MM-DD HH:MI:SS.FFFFFF, with MMM \
                            for a month's name.";
                warn(
                    &invalid_argument::RULE,
                    arg.span,
                    &format!("@DATE does not know {word}"),
                    found,
                )
                .ogg("OGG-01325")
                .help(help);
            }
            None => _ = good.insert(format),
        }
    }
}

pub(super) fn check_range(args: &[Expr], found: &mut Findings) {
    let number = |arg: &Expr| match &arg.kind {
        ExprKind::Number(text) => text.parse::<u64>().ok(),
        _ => None,
    };
    if let [first, second, ..] = args
        && let (Some(slice), Some(total)) = (number(first), number(second))
        && !(1..=total).contains(&slice)
    {
        let message = format!("There is no range {slice} of {total}, so the process will abend");
        let help = "Give this range's number first, counting from 1, and then how many there are.";
        found.add(&invalid_argument::RULE, first.span, message).ogg("OGG-01327").help(help);
    }
}

pub(super) fn report_dbfunction(function: &Keyword, found: &mut Findings) {
    let message =
        "@DBFUNCTION can only be a column's whole value in COLMAP, so the process will abend";
    let help =
        "The database computes it, so GoldenGate cannot use its result. Use SQLEXEC for that.";
    found.add(&invalid_argument::RULE, function.span, message).ogg("OGG-08703").help(help);
}

/// The value of a trail's `FORMAT RELEASE`, if that is from before 12.1.
pub(super) fn format_before_12(trail: &Statement) -> Option<&Arg> {
    let release = trail.value_of("RELEASE")?;
    (release.text()?.split('.').next()?.parse::<u8>().ok()? < 12).then_some(release)
}

/// The fields of BEGIN or END, from the year down.
fn time(statement: &Statement) -> Option<Vec<u32>> {
    let texts: Vec<_> = statement.args().iter().map(Arg::text).collect::<Option<_>>()?;
    texts
        .iter()
        .flat_map(|text| text.split(['-', ':', ' ', '.']).take(6))
        .map(|it| it.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat, rules_in};

    fn map(option: &str) -> String {
        replicat(&format!("MAP a.b, TARGET c.d, {option};"))
    }

    #[test]
    fn each_fault_differs_from_a_clean_twin_in_one_value() {
        let conflict = "RESOLVECONFLICT (UPDATEROWEXISTS, (#, USEDELTA), (DEFAULT, OVERWRITE))";
        for (file, bad, good) in [
            (replicat("BEGIN 2026-03-01 10:00\nEND 2026-03-01 #"), "9:00", "11:00"),
            (replicat("REPERROR (PROCEDURE, #)"), "EXCEPTION", "DISCARD"),
            (
                extract("UPDATERECORDFORMAT FULL\nTABLE a.b;\nEXTTRAIL ab, FORMAT RELEASE #"),
                "11.2",
                "19.1",
            ),
            (format!("#CHARSET UTF-8\n{}", replicat("")), "\u{feff}", ""),
            (
                "=== mgr.prm\nPORT 7809\nPURGEOLDEXTRACTS a*, MINKEEPFILES 9#".into(),
                ", MINKEEPDAYS 1",
                "",
            ),
            (map("FILTER (@RANGE (#, 2))"), "3", "2"),
            (map("COLMAP (x = @DATE ('YYYY #', 'JTS', y))"), "HH24", "HH"),
            (map("COLMAP (x = #)"), "@STRUP (@DBFUNCTION ('USER'))", "@DBFUNCTION ('USER')"),
            (map("SQLEXEC (SPNAME look#)"), "", ", NOPARAMS"),
            (map("SQLEXEC (SPNAME a.look#, NOPARAMS)"), "", ", ID look"),
            (map(conflict), "sums", "sums, COLS (x)"),
            (map("THREADRANGE (1-3), HANDLECOLLISIONS THREADS (#)"), "4", "3"),
        ] {
            assert_eq!(rules_in(&file.replace('#', bad)).len(), 1, "{file}");
            assert_eq!(rules_in(&file.replace('#', good)), [""; 0], "{file}");
        }
    }
}
