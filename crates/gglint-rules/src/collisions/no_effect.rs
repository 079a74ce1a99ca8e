use gglint_model::{Fate, Model};

use super::scope;
use super::scope::Verdict;
use crate::{Check, Findings, Impact, Outweigher, Rule, RuleName, Severity, edits};

pub static RULE: Rule = Rule {
    name: "handlecollisions-no-effect",
    severity: Severity::Warning,
    impact: Impact::Upkeep,
    summary: "HANDLECOLLISIONS that covers no mapping",
    for_owner: None,
    explanation: "\
A reload that counts on this HANDLECOLLISIONS will abend at its first collision. The switch \
applies only to the MAPs below it. Here there are none, or each one has NOHANDLECOLLISIONS, is \
excluded or is overridden by an earlier MAP. If the switch is never turned off, it will also \
cover the next MAP that someone adds.

Move it above the MAPs that are being reloaded, or remove it.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
HANDLECOLLISIONS
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for judged in scope::scopes(model, Verdict::NoEffect) {
        let inside = &model.entries[judged.scope.entries.clone()];
        let cause = if inside.is_empty() {
            "no MAP stands in its scope"
        } else {
            "no MAP in its scope takes its setting"
        };
        let message = format!("HANDLECOLLISIONS has no effect, because {cause}");
        let finding = found.add(&RULE, judged.span, message);
        finding.help(match model.batch_error_mode {
            Some(_) => "Move it above the MAPs: BATCHSQL BATCHERRORMODE needs it (OGG-01502).",
            None => {
                "It reaches only the MAPs below it. Move it above those that are being reloaded, \
                 or remove it."
            }
        });
        for entry in inside.iter().take(3) {
            let why = match entry.fate {
                Fate::Shadowed(_) | Fate::Repeats(_) => "an earlier MAP overrides this one",
                Fate::Excluded(_) => "this is excluded",
                Fate::Applies => "this has a setting of its own",
            };
            finding.related(model.map(entry).source.span, why);
        }
        // A MAP that lacks its `;` takes the NOHANDLECOLLISIONS below it for its own option.
        if inside.iter().any(|entry| model.map(entry).terminator.is_none()) {
            finding.outweighed_by(Outweigher::any(RuleName("missing-semicolon")));
        }
        judged.relate(model, finding);
        if inside.is_empty() && judged.is_removable(model) {
            let edit = edits::delete(&model.parsed, model.statement(judged.scope.statement).span);
            finding.safe_fix("Remove HANDLECOLLISIONS", vec![edit]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{lines, silent};

    const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\nMAP a.*, TARGET b.*;\nHANDLECOLLISIONS\n";

    #[test]
    fn maps_that_opt_out_or_never_apply_do_not_count() {
        assert_eq!(lines(&RULE, &format!("{HEAD}MAP a.x, TARGET b.x;")), [4]);
        assert_eq!(lines(&RULE, &format!("{HEAD}MAP c.x, TARGET d.x, NOHANDLECOLLISIONS;")), [4]);
        assert_eq!(lines(&RULE, &format!("{HEAD}NOHANDLECOLLISIONS\nMAP c.x, TARGET d.x;")), [4]);
    }

    #[test]
    fn unknown_text_may_hold_maps() {
        silent(&RULE, &format!("{HEAD}INCLUDE lost.inc"));
        silent(&RULE, &format!("=== r.prm.j2\n{HEAD}{{{{ maps }}}}"));
    }
}
