use gglint_catalog::{Evidence, Fault, FaultKind};
use gglint_model::Model;
use gglint_model::wording::either;
use gglint_syntax::MASK;

use super::{backed_by, effect_of, unknown_option};
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-argument",
    severity: Severity::Error,
    summary: "An argument that is missing, surplus, of the wrong kind or out of range",
    explanation: "\
The arguments of each parameter, option and function are matched against its grammar in the \
catalogue. A fault is an error where Oracle's pages give that grammar, and otherwise a warning. \
A template placeholder stands for any arguments.

The rule also reports values that contradict each other, such as a BEGIN after the END or slice \
3 of 2 in @RANGE, and a format that @DATE does not know.",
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
    check: Check::Catalogue,
};

/// The most alternatives that a message spells out.
const MAX_LISTED: usize = 6;

#[cold]
pub(super) fn report(model: &Model, fault: &Fault, found: &mut Findings) {
    let text = fault.text.filter(|text| !text.contains(MASK));
    if let (FaultKind::UnknownOption, Some(word)) = (fault.kind, text) {
        return unknown_option::report(model, fault, word, found);
    }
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
    // A number past a limit is sometimes only capped.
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
