use super::switches::{departures, effect};
use crate::model::{Model, Switch};
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "switch-no-effect",
    severity: Severity::Warning,
    summary: "A switch that changes data stands above no TABLE or MAP",
    explanation: "\
GETTRUNCATES, IGNOREDELETES and the like hold only for the statements below them. At the end of \
the file, or just above their opposite, they do nothing: truncates are still lost, and the archive \
still loses its deleted rows.

A switch that restores a setting from higher up is not reported.",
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
    let has_befores = model.named("LOGALLSUPCOLS").next().is_some();
    let mut has_served = [false; Switch::ALL.len()];
    for (_, scope) in departures(model) {
        has_served[scope.switch as usize] |= !scope.entries.is_empty();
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
        let keyword = model.statement(model.entries[0].statement).name();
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
            "TABLE a.t;\nGETTRUNCATES\nINCLUDE elsewhere.inc",
            "GETTRUNCATES\n{% if quiet %}\nIGNORETRUNCATES\n{% endif %}\nTABLE a.t;",
            "TABLE a.t;\nINSERTUPDATES",
        ] {
            silent(&RULE, &extract(body));
        }
        silent(&RULE, "=== part.prm\nTABLE a.t;\nGETTRUNCATES");
    }
}
