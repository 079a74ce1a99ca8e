//! What the rules on positional switches share.

use gglint_model::{Model, Scope, ScopeId, Switch};

/// What a switch does to the rows when it is not at its default, if it drops or rewrites changes.
pub fn effect(switch: Switch) -> Option<&'static str> {
    Some(match switch {
        Switch::GetInserts => "inserts are dropped",
        Switch::GetUpdates | Switch::GetUpdateAfters => "updates are dropped",
        Switch::GetDeletes => "deletes are dropped",
        Switch::InsertUpdates => "updates become inserts",
        Switch::InsertDeletes => "deletes become inserts",
        Switch::InsertMissingUpdates => "updates that find no row become inserts",
        Switch::UpdateInserts => "inserts become updates",
        Switch::UpdateDeletes => "deletes become updates",
        Switch::InsertAllRecords => "updates and deletes become inserts",
        Switch::OverrideDups => "inserts overwrite rows that have the same key",
        _ => return None,
    })
}

/// The scopes that set a switch to its non-default value. A scope is left out if the process does
/// not take the switch, or if unknown text may end the scope.
pub fn non_default_scopes(model: &Model) -> impl Iterator<Item = (ScopeId, &Scope)> {
    model.scopes.iter_enumerated().filter(|(_, scope)| {
        let parameter = gglint_catalog::parameter(model.statement(scope.statement).name());
        scope.on != scope.switch.is_on_by_default()
            && !model.is_fragment
            && parameter.zip(model.kind).is_some_and(|(parameter, kind)| parameter.valid_for(kind))
            && !model.has_unknown_text(model.statements_in(scope))
    })
}
