//! A new alias or host is reported for each table that it affects, so its statement must not count
//! as one more change.

use gglint_names::{Text, upper};
use rustc_hash::FxHashSet;

use super::{Change, Edit, Effect, StatementChange};
use crate::mapping::Model;
use crate::process::Aspect;

/// The aliases and hosts that changed for some table: the new process, the parameter, and the old
/// and new name.
pub(super) struct Renamed(FxHashSet<(*const Model, &'static str, [Text; 2])>);

impl Renamed {
    pub fn among(changes: &[Change]) -> Self {
        let renamed = changes.iter().filter_map(|change| {
            let Effect::Changed { aspect, old, new } = &change.effect else { return None };
            let (parameter, before_name) = match aspect {
                Aspect::Login => ("USERIDALIAS", "USERIDALIAS "),
                Aspect::Trail => ("RMTHOST", " on "),
                _ => return None,
            };
            let name = |text: &str| Some(upper(text.rsplit_once(before_name)?.1));
            Some((&raw const *change.new?.model, parameter, [name(old)?, name(new)?]))
        });
        Self(renamed.collect())
    }

    /// Whether the statement differs only in a name that the changes to tables show.
    pub fn explains(&self, change: &StatementChange) -> bool {
        let (Some(old), Some(new)) = (&change.old, &change.new) else { return false };
        let [before, after] = [old, new].map(|it| it.text.splitn(3, ' ').collect::<Vec<_>>());
        let ([_, old_name, old_options @ ..], [keyword, new_name, new_options @ ..]) =
            (&before[..], &after[..])
        else {
            return false;
        };
        let Some(parameter) = ["USERIDALIAS", "RMTHOST"].into_iter().find(|it| it == keyword)
        else {
            return false;
        };
        change.edit == Edit::Changed
            && !change.has_other_secret
            && old_options == new_options
            && self.0.contains(&(
                &raw const *new.model,
                parameter,
                [old_name, new_name].map(|it| upper(it)),
            ))
    }
}
