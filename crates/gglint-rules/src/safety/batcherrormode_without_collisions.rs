use gglint_model::{Model, Switch};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "batcherrormode-without-collisions",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "BATCHERRORMODE in a Replicat that has no HANDLECOLLISIONS",
    for_owner: None,
    explanation: "\
Replicat runs until the first duplicate or missing row, and then fails. BATCHERRORMODE resolves \
such a collision inside the batch, and needs HANDLECOLLISIONS to do so.

Remove BATCHERRORMODE, so that a failed batch is retried row by row. Do not add HANDLECOLLISIONS \
instead, because it would hide every collision from then on.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
BATCHSQL BATCHERRORMODE
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
BATCHSQL
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let Some(option) = model.batch_error_mode else { return };
    let may_have_it =
        |entry| model.is_on(entry, Switch::HandleCollisions) || model.hides_options(entry);
    if model.is_whole()
        && model.named("HANDLECOLLISIONS").next().is_none()
        && !model.entries.iter().any(may_have_it)
    {
        let message =
            "BATCHERRORMODE needs HANDLECOLLISIONS, so Replicat fails at the first collision";
        found
            .add(&RULE, option, message)
            .help("Remove BATCHERRORMODE, so that a failed batch is retried row by row.")
            .ogg("OGG-01502");
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn only_a_replicat_without_collision_handling_is_reported() {
        let project = |rest: &str| replicat(&format!("BATCHSQL BATCHERRORMODE\n{rest}"));
        assert_eq!(lines(&RULE, &project("MAP a.t, TARGET b.t;")), [3]);
        silent(&RULE, &project("HANDLECOLLISIONS\nMAP a.t, TARGET b.t;"));
        silent(&RULE, &project("MAP a.t, TARGET b.t, HANDLECOLLISIONS;"));
        silent(&RULE, &project("INCLUDE lost.inc\nMAP a.t, TARGET b.t;"));
        silent(&RULE, &replicat("BATCHSQL NOBATCHERRORMODE\nMAP a.t, TARGET b.t;"));
    }
}
