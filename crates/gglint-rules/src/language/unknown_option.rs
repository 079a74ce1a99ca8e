use gglint_catalog::{Entry, Evidence, Expected, Fault};
use gglint_model::Model;
use gglint_model::wording::{joined, list};
use gglint_names::{closest, upper};
use gglint_syntax::Clause;

use super::wording::{backed_by, effect_of, refuses, respell};
use crate::catalogue::Unknown;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-option",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A word that is not an option of its parameter, function, TABLE or MAP",
    for_owner: None,
    explanation: "\
The process does not start with an option that GoldenGate does not know.

Correct or remove the option. If it is real, add it to `parameters` in `gglint.toml`.

The finding is an error if Oracle's documentation lists every option that can stand there, and \
otherwise a warning. The rule is silent for an option that starts with `_`.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, KEYCOL (sku);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, KEYCOLS (sku);
",
    check: Check::Unknown(check),
};

/// The most alternatives that the help spells out.
const MAX_LISTED: usize = 8;

fn check(model: &Model, unknown: &Unknown, found: &mut Findings) {
    match *unknown {
        Unknown::Word(fault, word) => report_word(model, fault, word, found),
        Unknown::MapOption(statement, clause) => {
            report_clause(model, statement.name(), clause, found)
        }
        _ => {}
    }
}

fn report_word(model: &Model, fault: &Fault, word: &str, found: &mut Findings) {
    let (entry, effect) = (fault.entry, effect_of(model, fault));
    let message = match fault.evidence {
        Evidence::Documented => format!("{entry} does not take {word} here, so {effect}"),
        _ => format!("{entry} is not known to take {word} here, so {effect}"),
    };
    let finding = found.add(&RULE, fault.span, message).at_most(backed_by(fault.evidence));
    finding.ogg_code = fault.code();
    let keywords = fault.expected.iter().filter_map(Expected::keyword);
    if gglint_catalog::parameter(&upper(word)).is_some() && entry.parent().is_none() {
        finding.help(format!("{word} is a parameter: give it a line of its own."));
    } else if let Some(name) = fault.meant() {
        let meant = fault.expected.iter().find(|it| it.keyword() == Some(name));
        respell(finding, &joined(meant, ""), Some(entry));
    } else if keywords.count() <= MAX_LISTED {
        finding.help(format!("What may stand here: {}.", list(&fault.expected)));
    } else {
        finding.help(format!("Its options are listed at {}.", entry.link()));
    }
}

fn report_clause(model: &Model, verb: &str, clause: &Clause, found: &mut Findings) {
    let name = &clause.keyword.text;
    // Oracle does not publish the options that start with `_`.
    if name.starts_with('_') {
        return;
    }
    let is_parameter = gglint_catalog::parameter(name).is_some();
    let meant = closest(name, gglint_catalog::mapping_options().map(Entry::name));
    let meant = meant.filter(|_| !is_parameter);
    let evidence = if meant.is_some() { Evidence::Documented } else { Evidence::Recalled };
    let message =
        format!("{name} is not an option of {verb}, so {}", refuses(model.kind, evidence));
    let finding = found.add(&RULE, clause.keyword.span, message).at_most(backed_by(evidence));
    finding.ogg_code = (verb == "TABLE").then_some("OGG-00203");
    match meant {
        Some(meant) => respell(finding, meant, None),
        None if is_parameter => {
            finding.help(format!("Put it on a line of its own, above the {verb}."))
        }
        None => finding.help("Remove it or, if it is real, add it to `parameters` in gglint.toml."),
    };
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat, rules_in};
    use super::RULE;
    use crate::testing::{fixed, one, silent};

    #[test]
    fn only_a_whole_list_backs_an_error() {
        assert_eq!(one(&RULE, &replicat("DISCARDFILE a.dsc, APEND")).severity, "error");
        assert_eq!(one(&RULE, &extract("TRANLOGOPTIONS NEWTHING 4")).severity, "warning");
        silent(&RULE, &extract("TRANLOGOPTIONS _NEWTHING 4"));
    }

    #[test]
    fn the_fix_keeps_the_quotes_of_a_key() {
        let map = |key| {
            replicat(&format!("MAP a.b, TARGET c.d, COLMAP (x = @GETENV ('GGHEADER', '{key}'));"))
        };
        assert_eq!(fixed(&RULE, &map("OPTYP")), map("OPTYPE"));
    }

    #[test]
    fn a_misspelt_target_is_one_finding() {
        assert_eq!(rules_in(&replicat("MAP a.b, TAGRET c.d;")), ["unknown-option"]);
    }
}
