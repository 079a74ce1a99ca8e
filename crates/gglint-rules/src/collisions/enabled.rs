use gglint_model::{Model, Switch};
use gglint_source::OriginId;

use super::scope;
use super::scope::{EFFECT, Verdict};
use crate::{Check, Findings, Impact, Outweigher, Rule, RuleName, Severity, edits};

pub static RULE: Rule = Rule {
    name: "handlecollisions-enabled",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "HANDLECOLLISIONS that is on for some MAPs, as a switch or as a MAP's option",
    for_owner: Some(
        "Mismatches between the source and the copy are overwritten or skipped without an \
         error, so the copy can go wrong unnoticed.",
    ),
    explanation: "\
HANDLECOLLISIONS hides the errors that would show that the target is out of step. A duplicate \
insert overwrites the target's row, and an update or delete that finds no row raises no error. \
That is wanted only while Replicat catches up with a load.

Remove it once Replicat has passed the end of the load. During a planned reload, accept the \
finding with a suppression comment that names the tables and the last day. The finding comes back \
when that day has passed, or when HANDLECOLLISIONS starts to cover another table.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, HANDLECOLLISIONS;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

const ADVICE: &str = "Remove it once Replicat has passed the end of the load.";
const FIX: &str = "Remove HANDLECOLLISIONS";

fn check(model: &Model, found: &mut Findings) {
    for judged in scope::scopes(model, Verdict::Enabled) {
        let tables = scope::tables(model, &judged.covered);
        let message = format!("HANDLECOLLISIONS covers {}: {EFFECT}", scope::describe(&tables));
        let finding = found.add(&RULE, judged.span, message).covers(tables);
        judged.record_reach(model, finding);
        if judged.verdict == Verdict::Unbounded {
            finding.restated_by(RuleName("handlecollisions-unbounded"));
        }
        judged.relate(model, finding);
        if let Some(gap) = model.gap_in(judged.scope) {
            finding.related(model.statement(gap).span, "this may add MAPs to the scope, or end it");
            // Whether the switch covers anything depends on the text that is missing.
            if judged.covered.first().is_none_or(|&first| model.entries[first].statement > gap) {
                finding.outweighed_by(Outweigher::any(RuleName("include-not-found")));
            }
        }
        scope::advise(model, &judged.covered, ADVICE, finding);
        // Removing the switch would also change the MAPs that gglint cannot see or name.
        if judged.is_removable(model) && !model.may_hide_entries(model.statements_in(judged.scope))
        {
            let end = judged.scope.closed_by.map(|at| model.statement(at).span);
            let own = [model.statement(judged.scope.statement).span].into_iter();
            let own = own.chain(end.filter(|end| end.origin == OriginId::ROOT));
            finding.unsafe_fix(FIX, own.map(|span| edits::delete(&model.parsed, span)).collect());
        }
    }

    for (position, entry) in model.with_rare_options().filter(|_| scope::applies(model)) {
        let Some((option, true)) = model.own_option(entry, Switch::HandleCollisions) else {
            continue;
        };
        if !entry.is_live() || !model.is_on(entry, Switch::HandleCollisions) {
            continue;
        }
        let tables = scope::tables(model, &[position]);
        let message = format!("HANDLECOLLISIONS is on for {}: {EFFECT}", scope::describe(&tables));
        let finding = found.add(&RULE, option.keyword.span, message).covers(tables);
        finding.wildcards(model, [position]);
        scope::advise(model, &[position], ADVICE, finding);
        let edit = edits::remove_option(model.map(entry), option);
        if let Some(edit) = edit.filter(|_| model.batch_error_mode.is_none()) {
            finding.unsafe_fix(FIX, vec![edit]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{fixed, lines, one, silent};

    const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\n";

    #[test]
    fn each_scope_and_each_option_is_reported_once() {
        let scope = |table| {
            format!("HANDLECOLLISIONS\nMAP a.{table}, TARGET b.{table};\nNOHANDLECOLLISIONS\n")
        };
        let text =
            format!("{HEAD}{}{}MAP a.z, TARGET b.z, HANDLECOLLISIONS;", scope("x"), scope("y"));
        assert_eq!(lines(&RULE, &text), [3, 6, 9]);
    }

    #[test]
    fn a_missing_include_silences_only_what_depends_on_it() {
        let (map, lost) = ("MAP a.x, TARGET b.x;\n", "INCLUDE lost.inc\n");
        assert_eq!(lines(&RULE, &format!("{HEAD}HANDLECOLLISIONS\n{map}{lost}")), [3]);
        silent(&RULE, &format!("{HEAD}HANDLECOLLISIONS\n{lost}{map}"));
    }

    #[test]
    fn an_option_in_a_map_that_never_applies_is_not_on() {
        silent(
            &RULE,
            &format!("{HEAD}MAP a.*, TARGET b.*;\nMAP a.x, TARGET b.x, HANDLECOLLISIONS;"),
        );
    }

    #[test]
    fn the_fix_takes_both_ends_of_a_scope() {
        let map = "MAP a.x, TARGET b.x;\n";
        let text = format!("{HEAD}HANDLECOLLISIONS\n{map}NOHANDLECOLLISIONS\n");
        assert_eq!(fixed(&RULE, &text), format!("{HEAD}{map}"));
    }

    #[test]
    fn the_help_names_the_reperror_that_is_in_force_there() {
        let named = |above: &str, own: &str| {
            let scope = format!("HANDLECOLLISIONS\nMAP a.x, TARGET b.x{own};\nNOHANDLECOLLISIONS");
            let text = one(&RULE, &format!("{HEAD}{above}\n{scope}\nREPERROR (1, IGNORE)")).text;
            Some(text.split_once("before REPERROR (")?.1.split_once(')')?.0.to_owned())
        };
        let replaced = "REPERROR (1403, ABEND)\nMAP a.w, TARGET b.w;\nREPERROR (-1403, DISCARD)";
        assert_eq!(named(replaced, "").unwrap(), "1403, DISCARD");
        assert_eq!(named(replaced, ", REPERROR (1403, IGNORE)").unwrap(), "1403, IGNORE");
        assert_eq!(
            named("REPERROR (DEFAULT, ABEND)\nREPERROR (1, ABEND)", "").unwrap(),
            "1, ABEND"
        );
        assert_eq!(named(&format!("{replaced}\nREPERROR RESET\nREPERROR (60, ABEND)"), ""), None);
    }

    #[test]
    fn the_fix_takes_the_comma_too() {
        let text = format!("{HEAD}MAP a.x, TARGET b.x,\n  HANDLECOLLISIONS, KEYCOLS (id);");
        assert_eq!(fixed(&RULE, &text), format!("{HEAD}MAP a.x, TARGET b.x, KEYCOLS (id);"));
    }

    #[test]
    fn an_exceptions_map_is_not_one_more_table() {
        let exceptions = "MAP a.x, TARGET b.failed, EXCEPTIONSONLY, INSERTALLRECORDS;";
        let map = "MAP a.x, TARGET b.x;";
        for (above, inside) in [("", map), (map, "")] {
            let scope = format!("HANDLECOLLISIONS\n{inside}\n{exceptions}\nNOHANDLECOLLISIONS");
            let found = one(&RULE, &format!("{HEAD}{above}\n{scope}"));
            assert!(found.text.contains("covers A.X: "), "{}", found.text);
        }
    }
}
