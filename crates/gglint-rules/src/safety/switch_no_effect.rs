use gglint_catalog::ProcessKind;
use gglint_model::{EntryId, ErrorRule, Model, Switch};

use super::exceptions::diverts;
use super::exceptions_map_unused;
use super::switches::{effect, non_default_scopes};
use crate::outweigh::Outweigher;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "switch-no-effect",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A switch that changes data, but has no TABLE or MAP below it",
    for_owner: None,
    explanation: "\
The switch does nothing. GETTRUNCATES, IGNOREDELETES and the like apply only to the statements \
below them, and this one is at the end of the file or directly above its opposite. So truncates \
are still lost, for example, or deletes still reach an archive table. The same goes for a \
REPERROR below the last MAP, and for an ENCRYPTTRAIL below the last trail.

Move it above the statements that it is meant for.

The rule is silent for a switch that restores a setting from higher up in the file.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.basket;
GETTRUNCATES
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
GETTRUNCATES
TABLE shop.basket;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    check_switches(model, found);
    if !model.entries.is_empty() && model.shows_all_entries() {
        check_error_rules(model, found);
        check_encryption(model, found);
    }
}

fn check_error_rules(model: &Model, found: &mut Findings) {
    let is_last = |rule: &ErrorRule| rule.entries.start == model.entries.next_key();
    if !model.is(ProcessKind::Replicat) || !model.error_rules.last().is_some_and(is_last) {
        return;
    }
    for rule in model.error_rules.iter().filter(|rule| is_last(rule)) {
        let above =
            model.entries.last_key().and_then(|last| model.error_rule_for(last, &rule.error));
        let outcome = match &*rule.response {
            _ if above.is_some_and(|above| above.response == rule.response) => continue,
            _ if diverts(rule) => "it sends no failure to an exceptions map",
            "RETRYOP" | "TRANSABORT" => "it retries nothing",
            // ABEND only restores the default, and `reperror-drops-changes` reports the other
            // responses.
            _ => continue,
        };
        let message = format!(
            "REPERROR holds only for the MAP statements below it and covers none, so {outcome}"
        );
        let finding = found.add(&RULE, rule.span, message);
        finding.help("Move it above the MAP statements that it is meant for.");
        if diverts(rule) {
            // Moving the REPERROR also mends the unused exceptions map, so one finding is enough.
            finding.outweighed_by(Outweigher::any(&exceptions_map_unused::RULE));
        }
    }
}

fn check_encryption(model: &Model, found: &mut Findings) {
    let Some(first) = model.named("ENCRYPTTRAIL").next() else { return };
    let mut below = model.parameters().map(|(_, it)| it).skip_while(|it| !std::ptr::eq(*it, first));
    let is_output =
        |name| matches!(name, "EXTTRAIL" | "RMTTRAIL" | "EXTFILE" | "RMTFILE" | "RMTTASK");
    if let Some(trail) = model.trails.first()
        && !below.any(|it| is_output(it.name()))
    {
        let message = "ENCRYPTTRAIL holds only for the trails below it and covers none, so it encrypts nothing";
        found
            .add(&RULE, first.keyword.span, message)
            .impact(Impact::Exposes)
            .related(model.statement(trail.statement).span, "The first trail")
            .help("Move it above the trails that it is meant for.");
    }
}

fn check_switches(model: &Model, found: &mut Findings) {
    let has_befores = model.named("LOGALLSUPCOLS").next().is_some();
    let mut has_served = [false; Switch::ALL.len()];
    for (_, scope) in non_default_scopes(model) {
        has_served[scope.switch as usize] |=
            !scope.entries.is_empty() || model.may_hide_entries(model.statements_in(scope));
        let statement = model.statement(scope.statement);
        let may_stay_open = scope.closed_by.is_some_and(|closing| {
            !model.parsed.always_with(model.statement(closing).branch, statement.branch)
        });
        if has_served[scope.switch as usize] || may_stay_open || model.entries.is_empty() {
            continue;
        }
        let outcome = match scope.switch {
            Switch::GetTruncates => "truncates are not replicated",
            Switch::GetUpdateBefores if has_befores => continue,
            Switch::GetUpdateBefores => "it asks for no before images",
            Switch::CompressDeletes
            | Switch::TrimSpaces
            | Switch::TrimVarSpaces
            | Switch::SpacesToNull
            | Switch::MapInvisibleColumns => "it changes nothing",
            switch if effect(switch).is_some() => "it changes nothing",
            _ => continue,
        };
        let keyword = model.statement(model.entries[EntryId::FIRST].statement).name();
        let message = format!(
            "{} holds only for the {keyword} statements below it and covers none, so {outcome}",
            statement.name()
        );
        let finding = found.add(&RULE, statement.span, message);
        finding.help(format!("Move it above the {keyword} statements that it is meant for."));
        if let Some(closing) = scope.closed_by {
            finding.related(model.statement(closing).span, "it ends here");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn reports_a_switch_at_the_end_or_closed_at_once() {
        assert_eq!(lines(&RULE, &replicat("MAP a.t, TARGET b.t;\nIGNOREDELETES")), [4]);
        assert_eq!(lines(&RULE, &extract("GETTRUNCATES\nIGNORETRUNCATES\nTABLE a.t;")), [4]);
    }

    #[test]
    fn spares_a_switch_that_restores_or_may_cover_something() {
        for body in [
            "IGNOREDELETES\nTABLE a.t;\nGETDELETES",
            "GETTRUNCATES\nTABLE a.t;\nIGNORETRUNCATES\nTABLE a.u;\nGETTRUNCATES",
            "TABLE a.t;\nGETTRUNCATES\nINCLUDE lost.inc",
            "GETTRUNCATES\n{% if quiet %}\nIGNORETRUNCATES\n{% endif %}\nTABLE a.t;",
            "TABLE a.t;\nINSERTUPDATES",
        ] {
            silent(&RULE, &extract(body));
        }
        silent(&RULE, "=== part.prm\nTABLE a.t;\nGETTRUNCATES");
    }

    #[test]
    fn reports_an_error_rule_or_encryption_that_comes_too_late() {
        let below = |rule| replicat(&format!("MAP a.t, TARGET b.t;\nREPERROR ({rule})"));
        assert_eq!(lines(&RULE, &below("DEFAULT, EXCEPTION")), [4]);
        assert_eq!(lines(&RULE, &below("60, RETRYOP")), [4]);
        silent(&RULE, &below("DEFAULT, ABEND"));
        silent(&RULE, &(below("60, RETRYOP") + "INCLUDE lost.inc"));
        assert_eq!(lines(&RULE, &extract("ENCRYPTTRAIL\nTABLE a.t;")), [4]);
        silent(&RULE, &extract("TABLE a.t;\nENCRYPTTRAIL\nEXTTRAIL bb\nTABLE a.u;"));
    }
}
