use gglint_model::Model;

use super::scope::{EFFECT, Verdict};
use super::{enabled, scope};
use crate::{Check, Findings, Impact, Rule, Severity, edits};

pub static RULE: Rule = Rule {
    name: "handlecollisions-unbounded",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "HANDLECOLLISIONS that is never turned off",
    for_owner: Some(
        "Mismatches between the source and the copy are overwritten or skipped without an \
         error, so the copy can go wrong unnoticed.",
    ),
    explanation: "\
The target can drift from the source while Replicat runs without an error. Under \
HANDLECOLLISIONS, a duplicate insert overwrites the target's row, and an update or delete that \
finds no row raises no error.

Outside a MAP, HANDLECOLLISIONS applies to every MAP below it, including those in included files \
and macros, and any MAP that is added later. It is usually written for the reload of one table \
and then forgotten. `gglint explain` shows which MAPs it covers.

Put NOHANDLECOLLISIONS just below the MAPs that need it, and remove both once Replicat has passed \
the end of the load. Better still, load the target at a known commit sequence number (CSN) and \
start from there, which needs no collision handling. `gglint check --fix` only adds \
NOHANDLECOLLISIONS after the last MAP, so that MAPs added below it are not covered.

In a SPECIALRUN the finding is only info, because collision handling ends with that one run.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
HANDLECOLLISIONS
MAP shop.item, TARGET shop_dr.item;
MAP shop.payment, TARGET shop_dr.payment;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
-- gglint: ignore[handlecollisions-enabled] for shop.item reload after the outage
HANDLECOLLISIONS
MAP shop.item, TARGET shop_dr.item;
NOHANDLECOLLISIONS
MAP shop.payment, TARGET shop_dr.payment;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for judged in scope::scopes(model, Verdict::Unbounded) {
        let tables = scope::tables(model, &judged.covered);
        let has_gap = model.gap_in(judged.scope).is_some();
        let proviso = if has_gap { " in the text that could be read" } else { "" };
        let message = format!(
            "HANDLECOLLISIONS is never turned off{proviso}, so it covers {} and any MAP added \
             later: {EFFECT}",
            scope::describe(&tables)
        );
        let finding = found.add(&RULE, judged.span, message).covers(tables);
        judged.record_reach(model, finding);
        if judged.verdict == Verdict::Enabled {
            finding.restated_by(&enabled::RULE);
        }
        judged.relate(model, finding);
        if model.named("SPECIALRUN").next().is_some() {
            finding.at_most(Severity::Info);
        }
        let advice = "Put NOHANDLECOLLISIONS below the MAPs that are being reloaded, and remove \
                      both once the load is over.";
        scope::advise(model, &judged.covered, advice, finding);

        // In a template the last MAP may be in a loop, after a fragment more MAPs follow, and
        // unknown or mistyped text may hold the last MAP.
        let can_close = !model.parsed.is_template
            && !model.is_fragment
            && !model.may_hide_entries(model.statements_in(judged.scope));
        let last = model
            .parsed
            .statements
            .iter()
            .rfind(|it| matches!(it.name(), "MAP" | "HANDLECOLLISIONS"));
        if let Some(last) = last.filter(|_| can_close) {
            let in_root =
                model.parsed.trace(last.span).last().map_or(last.span, |outer| outer.site);
            if let Some(edit) = edits::close_scope(model, judged.scope, last, in_root) {
                finding.safe_fix("Turn HANDLECOLLISIONS off after the last MAP", vec![edit]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{fixed, lines, one, silent};

    const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\n";
    const MAP: &str = "MAP a.b, TARGET c.b;\n";

    #[test]
    fn names_what_it_covers_and_not_what_opts_out() {
        let text = format!(
            "{HEAD}MAP a.x, TARGET c.x;\nhandlecollisions\n\
             {MAP}MAP a.y, TARGET c.y, NOHANDLECOLLISIONS;"
        );
        let found = one(&RULE, &text);
        assert_eq!(found.line, 4);
        assert!(found.text.contains("covers A.B and any"), "{}", found.text);
    }

    #[test]
    fn a_map_that_repeats_the_switch_is_still_under_it() {
        let text = format!("{HEAD}HANDLECOLLISIONS\nMAP a.b, TARGET c.b, HANDLECOLLISIONS;");
        assert_eq!(lines(&RULE, &text), [3]);
        silent(&super::super::no_effect::RULE, &text);
    }

    #[test]
    fn a_repeat_is_the_same_scope() {
        assert_eq!(
            lines(
                &RULE,
                &format!("{HEAD}HANDLECOLLISIONS\n{MAP}HANDLECOLLISIONS\nMAP a.c, TARGET c.c;")
            ),
            [3]
        );
    }

    #[test]
    fn turning_off_some_threads_does_not_close_it() {
        let map = "MAP a.b, TARGET c.b, THREADRANGE (1-4);\n";
        assert_eq!(
            lines(&RULE, &format!("{HEAD}HANDLECOLLISIONS\nNOHANDLECOLLISIONS THREADS (3)\n{map}")),
            [3]
        );
        silent(
            &RULE,
            &format!("{HEAD}HANDLECOLLISIONS THREADS (3)\n{map}NOHANDLECOLLISIONS THREADS (2-3)"),
        );
    }

    #[test]
    fn a_switch_that_a_template_may_leave_out_is_unknown() {
        let arms = "{% if load %}\nHANDLECOLLISIONS\n{% else %}\nNOHANDLECOLLISIONS\n{% endif %}\n";
        silent(&RULE, &format!("=== r.prm.j2\n{HEAD}{arms}{MAP}"));
        let (on, again) = ("HANDLECOLLISIONS\n", "{% if load %}\nHANDLECOLLISIONS\n{% endif %}\n");
        assert_eq!(lines(&RULE, &format!("=== r.prm.j2\n{HEAD}{on}{again}{MAP}")), [3]);
        assert_eq!(lines(&RULE, &format!("=== r.prm.j2\n{HEAD}{again}{on}{MAP}")), [4]);
        let together = format!("{{% for t in all %}}\n{on}{MAP}{{% endfor %}}\n");
        assert_eq!(lines(&RULE, &format!("=== r.prm.j2\n{HEAD}{together}")), [4]);
    }

    #[test]
    fn silent_when_it_is_or_may_be_closed() {
        silent(&RULE, &format!("{HEAD}HANDLECOLLISIONS\n{MAP}NOHANDLECOLLISIONS\n"));
        silent(&RULE, &format!("{HEAD}HANDLECOLLISIONS\n{MAP}INCLUDE lost.inc\n"));
        silent(
            &RULE,
            &format!("{HEAD}HANDLECOLLISIONS\n{MAP}OBEY end.inc\n=== end.inc\nNOHANDLECOLLISIONS"),
        );
    }

    #[test]
    fn never_advises_removal_where_batcherrormode_needs_it() {
        let found = one(&RULE, &format!("{HEAD}BATCHSQL BATCHERRORMODE\nHANDLECOLLISIONS\n{MAP}"));
        assert!(found.text.contains("OGG-01502") && !found.text.contains("NOHANDLECOLLISIONS"));
        assert!(!found.text.to_lowercase().contains("remove"));
    }

    #[test]
    fn the_fix_closes_it_in_the_root_file() {
        let root = format!("{HEAD}HANDLECOLLISIONS\nINCLUDE maps.inc -- all\n");
        assert_eq!(
            fixed(&RULE, &format!("{root}=== maps.inc\n{MAP}")),
            format!("{root}NOHANDLECOLLISIONS\n")
        );
    }

    #[test]
    fn a_run_that_ends_is_info() {
        let file =
            "SPECIALRUN\nUSERIDALIAS gg\nHANDLECOLLISIONS\nEXTFILE load\nMAP a.t, TARGET b.t;";
        assert_eq!(one(&RULE, file).severity, "info");
    }
}
