use gglint_catalog::{Evidence, Fact};
use gglint_model::Model;

use super::wording::{abends, backed_by, warn};
use crate::catalogue::{Arguments, Together, Use};
use crate::{Check, Finding, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "conflicting-parameters",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "Two parameters or options that exclude each other",
    for_owner: None,
    explanation: "\
GoldenGate does not accept the two together, so remove one of them. Examples are COLS with \
COLSEXCEPT, APPEND with PURGE, SOURCEISTABLE with a trail, and APPLY_PARALLELISM with its minimum \
or maximum.

The rule is silent if the two are in branches of a template that are never rendered together.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
APPLY_PARALLELISM 4
MAX_APPLY_PARALLELISM 8
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAX_APPLY_PARALLELISM 8
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Several(&[Check::Together(check), Check::Arguments(check_values)]),
};

/// Checks the names in one statement against each other and the rest of the file.
fn check(&Together { index, at, uses }: &Together, found: &mut Findings) {
    for (position, used) in uses.iter().enumerate() {
        let entry = used.entry;
        let conflict = entry.excludes().find_map(|other| {
            let here = uses.iter().find(|it| it.entry == other).map(|it| it.span);
            Some(Use {
                entry: other,
                span: here.or_else(|| Some(index.beside(other, at)?.keyword.span))?,
            })
        });
        let opposite =
            entry.opposite().and_then(|other| uses[..position].iter().find(|it| it.entry == other));
        if let Some(other) = conflict {
            let finding = report(index.model, *used, other, entry.evidence(Fact::Excludes), found);
            finding.ogg_code = entry.code(Fact::Excludes);
        } else if let Some(other) = opposite {
            report(index.model, *used, *other, Evidence::Recalled, found);
        }
    }
}

#[cold]
fn report<'a>(
    model: &Model,
    used: Use,
    other: Use,
    evidence: Evidence,
    found: &'a mut Findings,
) -> &'a mut Finding {
    let effect = abends(model.kind, evidence);
    let message = format!("{} cannot be used with {}, so {effect}", used.entry, other.entry);
    found
        .add(&RULE, used.span, message)
        .related(other.span, "The other one")
        .help("Remove one of them.")
        .at_most(backed_by(evidence))
}

/// Checks the conflicts that depend on a value, which the catalogue cannot state.
fn check_values(arguments: &Arguments, found: &mut Findings) {
    if arguments.clause.is_some() || !arguments.are_valid() {
        return;
    }
    let (index, statement, used) = (arguments.index, arguments.statement(), arguments.head);
    let beside = |name| index.beside(gglint_catalog::parameter(name)?, arguments.at);
    match used.entry.name() {
        "CHARSET" if index.model.parsed.files[used.span.file].has_bom => {
            let cause = "The file has both CHARSET and a byte order mark";
            warn(&RULE, used.span, cause, found).ogg("OGG-14501").help("Remove one of them.");
        }
        "EXTTRAIL" | "RMTTRAIL" => {
            if let Some(format) = super::format_before_12(statement)
                && let Some(other) = beside("UPDATERECORDFORMAT")
            {
                let cause = "UPDATERECORDFORMAT needs a trail in format 12.1 or later";
                let finding = warn(&RULE, format.span, cause, found);
                finding.related(other.span, "It is set here").help("Remove one of them.");
            }
        }
        "PURGEOLDEXTRACTS" => {
            if let Some(files) = statement.option("MINKEEPFILES")
                && statement.option("MINKEEPHOURS").or(statement.option("MINKEEPDAYS")).is_some()
            {
                let message =
                    "MINKEEPFILES is ignored beside a rule that keeps trails by their age";
                let finding = found.add(&RULE, files.span, message);
                finding.ogg("OGG-00959").help("Remove one of them.").at_most(Severity::Info);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn finds_conflicts_in_a_statement_and_across_the_file() {
        assert_eq!(one(&RULE, &extract("TABLE a.b, COLS (x), COLSEXCEPT (y);")).severity, "error");
        assert_eq!(one(&RULE, &extract("SOURCEISTABLE")).severity, "error");
        one(&RULE, &extract("TABLE a.b, EVENTACTIONS (STOP, FORCESTOP);"));
        one(&RULE, &replicat("DISCARDFILE a.dsc, APPEND, PURGE"));
        one(&RULE, &replicat("USERID gg"));
    }

    #[test]
    fn other_statements_and_other_branches_do_not_conflict() {
        silent(&RULE, &extract("TABLE a.b, COLS (x);\nTABLE a.c, COLSEXCEPT (y);"));
        silent(
            &RULE,
            &replicat("{% if a %}\nNODISCARDFILE\n{% else %}\nDISCARDFILE a\n{% endif %}"),
        );
        silent(
            &RULE,
            &extract(
                "TABLE a.b {% if a %}, COLS (x){% endif %}{% if b %}, COLSEXCEPT (y){% endif %};",
            ),
        );
    }
}
