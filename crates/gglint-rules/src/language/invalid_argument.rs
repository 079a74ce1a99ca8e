use gglint_catalog::{Evidence, Fault, FaultKind};
use gglint_model::wording::either;
use gglint_model::{Model, Threads};
use gglint_syntax::{Arg, ClauseKind, Expr, ExprKind, Keyword, MASK, Statement};

use super::wording::{backed_by, effect_of, warn};
use crate::catalogue::{Arguments, Call};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-argument",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "An argument that is missing, surplus, of the wrong kind or out of range",
    for_owner: None,
    explanation: "\
The arguments of this parameter, option or function do not fit its syntax, so the process is \
likely to refuse them. The rule also reports values that contradict each other, such as a BEGIN \
after the END or slice 3 of 2 in @RANGE, and a format that @DATE does not know.

Correct the arguments as the finding says.

The finding is an error if Oracle's documentation gives the syntax, and otherwise a warning. The \
rule accepts a template's placeholder in place of any arguments.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPORTCOUNT EVERY 30
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPORTCOUNT EVERY 30 MINUTES
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Several(&[
        Check::Fault(report),
        Check::Arguments(check_values),
        Check::Call(check_call),
    ]),
};

/// The most alternatives that a message spells out.
const MAX_LISTED: usize = 6;

fn report(model: &Model, fault: &Fault, found: &mut Findings) {
    let text = fault.text.filter(|text| !text.contains(MASK));
    let entry = fault.entry;
    let given = text.map_or("this".to_owned(), |text| format!("`{text}`"));
    let wanted = match fault.expected.len() {
        ..=MAX_LISTED => either(&fault.expected),
        _ => "one of its options".to_owned(),
    };
    let cause = match fault.kind {
        FaultKind::Missing => format!("{entry} needs {wanted} next"),
        FaultKind::Surplus | FaultKind::UnknownOption => {
            format!("{entry} does not take {given} here")
        }
        FaultKind::WrongType | FaultKind::OutOfRange => {
            format!("{entry} needs {wanted} in place of {given}")
        }
    };
    // GoldenGate sometimes caps a number that is out of range, and does not refuse it.
    let effect = match fault.kind {
        FaultKind::OutOfRange if fault.evidence < Evidence::Documented => {
            "the value may be refused".to_owned()
        }
        _ => effect_of(model, fault),
    };
    let finding = found.add(&RULE, fault.span, format!("{cause}, so {effect}"));
    finding.help(format!("The form is `{}`.", entry.syntax())).at_most(backed_by(fault.evidence));
    finding.ogg_code = fault.code();
}

/// Checks the values that fit the grammar one by one, but not together.
fn check_values(arguments: &Arguments, found: &mut Findings) {
    if !arguments.are_valid() {
        return;
    }
    let statement = arguments.statement();
    let Some(clause) = arguments.clause else {
        return match arguments.head.entry.name() {
            "END" => check_end(arguments, found),
            "REPERROR" => check_reperror(statement.args(), found),
            _ => {}
        };
    };
    match (clause.keyword.text.as_str(), &clause.kind) {
        ("REPERROR", ClauseKind::Other(args)) => check_reperror(args, found),
        ("HANDLECOLLISIONS" | "NOHANDLECOLLISIONS", ClauseKind::Other(args)) => {
            if let Some(asked) = Threads::after_keyword(args)
                && let Some(own) = statement
                    .mapping()
                    .and_then(Threads::of)
                    .filter(|&own| asked.within(own) != asked)
            {
                let cause = format!("This names threads outside the MAP, which runs on {own}");
                warn(&RULE, clause.span, &cause, found).ogg("OGG-06018").help("Name only those.");
            }
        }
        _ => {}
    }
}

fn check_end(arguments: &Arguments, found: &mut Findings) {
    let (end, begin) = (arguments.statement(), gglint_catalog::parameter("BEGIN"));
    if let Some(begin) = begin.and_then(|begin| arguments.index.beside(begin, arguments.at))
        && let (Some(from), Some(to)) = (time(begin), time(end))
        && from > to
    {
        warn(&RULE, end.span, "END is earlier than BEGIN", found)
            .related(begin.span, "The beginning")
            .ogg("OGG-00058")
            .help("Correct one of the two.");
    }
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

fn check_reperror(args: &[Arg], found: &mut Findings) {
    if let [error, response, ..] = Arg::inside(args)
        && error.is("PROCEDURE")
        && response.text().is_some()
        && !["IGNORE", "ABEND", "DISCARD"].iter().any(|allowed| response.is(allowed))
    {
        let cause = "REPERROR PROCEDURE does not take this response";
        warn(&RULE, response.span, cause, found)
            .ogg("OGG-13001")
            .help("Use ABEND, DISCARD or IGNORE.");
    }
}

fn check_call(call: &Call, found: &mut Findings) {
    for (format, word) in &call.unknown_descriptors {
        let help = "Its formats are not SQL's: write YYYY-MM-DD HH:MI:SS.FFFFFF, with MMM for a \
                    month's name.";
        warn(&RULE, *format, &format!("@DATE does not know {word}"), found)
            .ogg("OGG-01325")
            .help(help);
    }
    match call.function.text.as_str() {
        "@RANGE" => check_range(call.args, found),
        "@DBFUNCTION" if !call.is_column_value => report_dbfunction(call.function, found),
        _ => {}
    }
}

fn check_range(args: &[Expr], found: &mut Findings) {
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
        found.add(&RULE, first.span, message).ogg("OGG-01327").help(help);
    }
}

fn report_dbfunction(function: &Keyword, found: &mut Findings) {
    let message =
        "@DBFUNCTION can only be a column's whole value in COLMAP, so the process will abend";
    let help =
        "The database computes it, so GoldenGate cannot use its result. Use SQLEXEC for that.";
    found.add(&RULE, function.span, message).ogg("OGG-08703").help(help);
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat, rules_in};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn each_kind_of_fault_says_what_is_wanted() {
        for (line, wanted) in [
            ("REPORTCOUNT EVERY 30", "needs RECORDS, SECONDS, MINUTES or HOURS"),
            ("GROUPTRANSOPS many", "a whole number in place of `many`"),
            ("GROUPTRANSOPS 1 2", "does not take `2`"),
            ("DISCARDFILE a.dsc, MEGABYTES 5000", "from 1 to 4096"),
            ("MAP a.b, TARGET c.d, COLMAP (x = @IF (y, 1));", "@IF needs"),
        ] {
            let found = one(&RULE, &replicat(line));
            assert!(found.text.contains(wanted) && found.severity == "error", "{found:?}");
        }
    }

    #[test]
    fn a_placeholder_stands_for_anything() {
        silent(&RULE, &replicat("REPORTCOUNT {{ how_often }}\nGROUPTRANSOPS ${SIZE}"));
    }

    #[test]
    fn a_lost_ampersand_is_one_finding() {
        assert_eq!(rules_in(&extract("TRANLOGOPTIONS\nEXCLUDEUSER gg")), ["unknown-parameter"]);
    }

    #[test]
    fn text_after_a_password_is_not_quoted() {
        let file = "REPLICAT rshop\nUSERID gg, PASSWORD open sesame\nMAP a.b, TARGET c.d;\n";
        assert!(!one(&RULE, file).text.contains("sesame"));
    }
}
