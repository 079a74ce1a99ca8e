use gglint_catalog::{Evidence, ProcessKind};
use gglint_model::{MapEntry, Model};
use gglint_syntax::{Arg, ClauseKind};

use super::wording::{backed_by, refuses};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "map-without-target",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A mapping in a Replicat that has no TARGET",
    for_owner: None,
    explanation: "\
Replicat refuses a mapping without a TARGET, even if the source and the target have the same \
name. Add TARGET with the target table's name.

The only exception is a TABLE statement whose EVENTACTIONS ignore or discard the record.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop.item;
",
    check: Check::Entry(check),
};

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    if entry.target.is_some() || !model.is(ProcessKind::Replicat) {
        return;
    }
    let (verb, map) = (model.statement(entry.statement).name(), model.map(entry));
    // A placeholder or a misspelt option may be the TARGET.
    let is_known =
        map.clauses.iter().all(|it| gglint_catalog::mapping_option(&it.keyword.text).is_some());
    if !is_known
        || entry.source.has_unknown()
        || map.terminator.is_none()
        || model.is_fragment && verb == "TABLE"
    {
        return;
    }
    match map.clause("EVENTACTIONS").map(|clause| (clause, &clause.kind)) {
        Some((clause, ClauseKind::Other(args))) => {
            let actions = Arg::inside(args);
            let drops = |action: &Arg| {
                action.is("IGNORE") || action.is("DISCARD") || action.text().is_none()
            };
            if !actions.iter().any(drops) {
                let effect = refuses(model.kind, Evidence::Recalled);
                let message = format!(
                    "With no TARGET, EVENTACTIONS must ignore or discard the record, so {effect}"
                );
                let finding = found.add(&RULE, clause.keyword.span, message).ogg("OGG-01293");
                finding.help("Add IGNORE or DISCARD to the actions.").at_most(Severity::Warning);
            }
        }
        _ => {
            let is_sure = verb == "MAP" && model.login.is_some() && !model.is_fragment;
            let evidence = if is_sure { Evidence::Documented } else { Evidence::Recalled };
            let message =
                format!("This {verb} has no TARGET, so {}", refuses(model.kind, evidence));
            let help = format!(
                "Write MAP {0}, TARGET {0}; with the target's own name.",
                map.source.pattern
            );
            found.add(&RULE, map.source.span, message).help(help).at_most(backed_by(evidence));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn an_event_table_must_drop_its_record() {
        silent(&RULE, &replicat("TABLE ops.marker, EVENTACTIONS (IGNORE, STOP);"));
        assert!(
            one(&RULE, &replicat("TABLE ops.marker, EVENTACTIONS (STOP);")).text.contains("IGNORE")
        );
    }

    #[test]
    fn an_extract_and_a_placeholder_need_none() {
        silent(&RULE, &extract("MAP a.b;"));
        silent(&RULE, &replicat("MAP {{ mapping }};\nMAP a.b, {{ rest }};"));
    }
}
