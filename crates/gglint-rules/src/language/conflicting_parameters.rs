use gglint_catalog::{Evidence, Fact};
use gglint_model::StatementId;
use gglint_source::Span;

use super::given::Given;
use super::{Use, abends, backed_by};
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "conflicting-parameters",
    severity: Severity::Error,
    summary: "Two parameters or options that exclude each other",
    explanation: "\
Examples are COLS with COLSEXCEPT, APPEND with PURGE, SOURCEISTABLE with a trail, and \
APPLY_PARALLELISM with its minimum or maximum. Branches of a template that are not rendered \
together do not conflict.",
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
    check: Check::Catalogue,
};

/// Checks the uses in the statement at this position against each other and the rest of the file.
#[inline]
pub(super) fn check(given: &Given, at: StatementId, uses: &[Use], found: &mut Findings) {
    for (position, used) in uses.iter().enumerate() {
        let entry = used.entry;
        let conflict = entry.excludes().find_map(|other| {
            let here = uses.iter().find(|it| it.entry == other).map(|it| it.span);
            Some(Use {
                entry: other,
                span: here.or_else(|| Some(given.beside(other, at)?.keyword.span))?,
            })
        });
        let opposite =
            entry.opposite().and_then(|other| uses[..position].iter().find(|it| it.entry == other));
        if let Some(other) = conflict {
            let finding = report(
                given,
                *used,
                other.entry,
                other.span,
                entry.evidence(Fact::Excludes),
                found,
            );
            finding.ogg_code = entry.code(Fact::Excludes);
        } else if let Some(other) = opposite {
            report(given, *used, other.entry, other.span, Evidence::Recalled, found);
        }
    }
}

#[cold]
pub(super) fn report<'a>(
    given: &Given,
    used: Use,
    other: impl std::fmt::Display,
    other_at: Span,
    evidence: Evidence,
    found: &'a mut Findings,
) -> &'a mut crate::Finding {
    let effect = abends(given.model.kind, evidence);
    found
        .add(&RULE, used.span, format!("{} cannot be used with {other}, so {effect}", used.entry))
        .related(other_at, "The other one")
        .help("Remove one of them.")
        .at_most(backed_by(evidence))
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
