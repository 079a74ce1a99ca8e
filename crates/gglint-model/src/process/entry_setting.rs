//! Lists everything that is in force for a TABLE or MAP, as text, with the place that set it.
//! `explain` prints the list and `diff` compares it.

use gglint_names::upper;
use gglint_source::Span;
use gglint_syntax::{Arg, Statement};

use super::{EntryId, ErrorRule, Process, Switch};
use crate::canonical_text;

/// A kind of setting. The order is that of their importance to a reviewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aspect {
    Switch(Switch),
    Target,
    Key,
    Filter,
    Columns,
    ErrorRules,
    Options,
    Trail,
    Login,
}

impl Aspect {
    /// The spelling in JSON.
    pub fn id(self) -> &'static str {
        match self {
            Self::Switch(Switch::HandleCollisions) => "handlecollisions",
            Self::Switch(_) => "switch",
            Self::Target => "target",
            Self::Key => "key",
            Self::Filter => "filter",
            Self::Columns => "columns",
            Self::ErrorRules => "reperror",
            Self::Options => "options",
            Self::Trail => "trail",
            Self::Login => "login",
        }
    }
}

#[derive(Clone, Debug)]
pub struct EntrySetting {
    pub aspect: Aspect,
    pub text: String,
    pub set_at: Span,
}

/// The settings of the entry at this position, sorted by aspect. The target and the key are left
/// out, because they differ between the tables of a wildcard.
pub fn entry_settings(process: &Process, position: EntryId) -> Vec<EntrySetting> {
    entry_settings_with(process, position, RuleLists { errors: true, columns: true })
}

/// Which of the two lists of rules to include. Each can be as long as the file.
#[derive(Clone, Copy)]
pub(crate) struct RuleLists {
    /// REPERROR
    pub errors: bool,
    /// COLMATCH
    pub columns: bool,
}

pub(crate) fn entry_settings_with(
    process: &Process,
    position: EntryId,
    lists: RuleLists,
) -> Vec<EntrySetting> {
    let entry = &process.entries[position];
    let mut all = Vec::new();
    let mut add = |aspect, text, set_at| all.push(EntrySetting { aspect, text, set_at });
    for (switch, state) in process.switches_set(entry) {
        let only = state.only.map(|threads| format!(" for {threads}")).unwrap_or_default();
        if let Some(set_at) = state.set_at {
            add(Aspect::Switch(switch), format!("{}{only}", switch.keyword(state.on)), set_at);
        }
    }
    for clause in &process.map(entry).clauses {
        let aspect = match clause.keyword.text.as_str() {
            "KEYCOLS" | "REPERROR" => continue,
            name if Switch::named(name).is_some_and(|(it, _)| it.is_map_option()) => continue,
            "FILTER" | "WHERE" => Aspect::Filter,
            "COLMAP" | "COLS" | "COLSEXCEPT" => Aspect::Columns,
            _ => Aspect::Options,
        };
        add(aspect, canonical_text::clause(clause), clause.keyword.span);
    }
    if let Some(trail) = entry.trail.map(|trail| &process.trails[trail]) {
        let statement = process.statement(trail.statement);
        let name = trail.name.as_deref().map(|name| name.trim_start_matches("./"));
        let host = trail.host.and_then(|at| process.statement(at).args().first());
        let host = host.and_then(Arg::text).map(|host| format!("on {}", host.to_lowercase()));
        let words = [Some(statement.name()), name, host.as_deref()].into_iter().flatten();
        add(Aspect::Trail, crate::wording::joined(words, " "), statement.span);
    }
    if let Some((login, alias)) =
        process.login.as_ref().and_then(|it| Some((it, it.alias.as_ref()?)))
    {
        let text = format!("USERIDALIAS {}", upper(alias));
        add(Aspect::Login, text, process.statement(login.statement).span);
    }
    if lists.errors {
        all.extend(process.error_rules_for(position).map(|it| EntrySetting::of_error_rule(&it)));
    }
    if lists.columns {
        all.extend(process.column_rules_for(entry).map(EntrySetting::of_column_rule));
    }
    all.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    all
}

impl EntrySetting {
    pub(crate) fn of_error_rule(rule: &ErrorRule) -> Self {
        let response = format!("{} {}", rule.response, canonical_text::args(&rule.options));
        let text = format!("REPERROR ({}, {})", rule.error, response.trim_end());
        Self { aspect: Aspect::ErrorRules, text, set_at: rule.span }
    }

    pub(crate) fn of_column_rule(rule: &Statement) -> Self {
        let text = format!("COLMATCH {}", canonical_text::args(rule.args()));
        Self { aspect: Aspect::Columns, text, set_at: rule.span }
    }

    /// Several SQLEXEC or COLMATCH settings keep their order, because the order affects the result.
    fn sort_key(&self) -> (Aspect, &str) {
        let ordered = ["SQLEXEC", "COLMATCH"].into_iter().find(|it| self.text.starts_with(it));
        (self.aspect, ordered.unwrap_or(&self.text))
    }
}
