//! What the rules on a HANDLECOLLISIONS scope share. Each scope gets one finding, so that one
//! suppression comment is enough to accept it. If that finding's rule is ignored, another rule that
//! applies reports the scope.

use gglint_catalog::{Mode, ProcessKind};
use gglint_model::wording::{count, list_at_most};
use gglint_model::{EntryId, Model, Scope, Switch};
use gglint_names::TableName;
use gglint_source::{OriginId, Span};

use crate::Finding;

/// What collision handling does to the data, to end a message.
pub const EFFECT: &str = "an update or delete that misses its row raises no error, and a duplicate \
                          insert overwrites the row";

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Unbounded,
    Enabled,
    NoEffect,
}

pub struct JudgedScope<'a> {
    pub scope: &'a Scope,
    /// The verdict that fits best, which may not be the wanted one.
    pub verdict: Verdict,
    /// The switch's keyword.
    pub span: Span,
    /// The positions of the MAPs that it turns collision handling on for.
    pub covered: Vec<EntryId>,
}

/// Whether these rules apply. Outside a Replicat, `wrong-process` reports the parameter itself.
pub fn applies(model: &Model) -> bool {
    model.is(ProcessKind::Replicat) || model.is_fragment
}

pub fn scopes(model: &Model, wanted: Verdict) -> impl Iterator<Item = JudgedScope<'_>> {
    let own = model
        .scopes
        .iter_enumerated()
        .filter(|(_, it)| it.switch == Switch::HandleCollisions && it.on);
    // This cheap test spares listing the MAPs of a scope that cannot get the wanted verdict.
    let may_be = move |scope: &Scope| match wanted {
        Verdict::Unbounded => scope.closed_by.is_none(),
        Verdict::Enabled | Verdict::NoEffect => true,
    };
    own.filter(move |(_, scope)| applies(model) && may_be(scope)).filter_map(
        move |(position, scope)| {
            let is_map =
                |&entry: &EntryId| model.statement(model.entries[entry].statement).name() == "MAP";
            // A MAP that repeats the switch as its own option counts, because the scope would cover
            // it without the option.
            let repeats_it = |&at: &EntryId| {
                let entry = &model.entries[at];
                model.own_option(entry, Switch::HandleCollisions).is_some() && entry.is_live() && {
                    let state = model.in_force(entry, Switch::HandleCollisions);
                    state.on && state.is_own_option()
                }
            };
            let covered =
                model.governed_by(position).chain(EntryId::each(&scope.entries).filter(repeats_it));
            // One covered MAP is enough to show that the switch has an effect.
            let needed = if wanted == Verdict::NoEffect { 1 } else { usize::MAX };
            let mut covered: Vec<_> = covered.filter(is_map).take(needed).collect();
            covered.sort_unstable();
            let span = model.statement(scope.statement).keyword.span;
            let verdict = verdict(model, scope, &covered);
            let fits = (verdict == Verdict::NoEffect) == (wanted == Verdict::NoEffect);
            // The summary names a switch that a template may leave out.
            (fits && !model.is_conditional(scope, &covered)).then_some(JudgedScope {
                scope,
                verdict,
                span,
                covered,
            })
        },
    )
}

fn verdict(model: &Model, scope: &Scope, covered: &[EntryId]) -> Verdict {
    // The unknown text may hold MAPs or end the scope.
    if model.gap_in(scope).is_some() {
        return Verdict::Enabled;
    }
    let has_effect = !covered.is_empty()
        || model.may_hide_entries(model.statements_in(scope))
        // After a fragment, the MAPs of the including file may follow.
        || (model.is_fragment && scope.closed_by.is_none());
    match (has_effect, scope.closed_by) {
        (false, _) => Verdict::NoEffect,
        (true, None) => Verdict::Unbounded,
        (true, Some(_)) => Verdict::Enabled,
    }
}

impl JudgedScope<'_> {
    /// Whether one edit of the root file removes the switch, and touches no other process.
    pub fn is_removable(&self, model: &Model) -> bool {
        self.span.origin == OriginId::ROOT
            && self.scope.repeats.is_empty()
            && model.batch_error_mode.is_none()
    }

    /// Records what the scope reaches besides its known tables, so that an acceptance of the finding
    /// notices when the scope grows.
    pub fn record_reach(&self, model: &Model, finding: &mut Finding) {
        finding.wildcards(model, model.without_exceptions_maps(&self.covered));
        finding.gaps = model.gaps_in(model.statements_in(self.scope));
    }

    pub fn relate(&self, model: &Model, finding: &mut Finding) {
        const MAX_RELATED: usize = 3;
        for entry in model.without_exceptions_maps(&self.covered).take(MAX_RELATED) {
            finding.related(model.map(&model.entries[entry]).source.span, "covered");
        }
        for &repeat in self.scope.repeats.iter().take(MAX_RELATED) {
            finding.related(model.statement(repeat).span, "still on after this");
        }
        if let Some(end) = self.scope.closed_by {
            finding.related(model.statement(end).keyword.span, "turned off here");
        }
    }
}

pub fn tables(model: &Model, entries: &[EntryId]) -> Vec<TableName> {
    model.source_names(model.without_exceptions_maps(entries)).collect()
}

/// Names the tables for a message, as `SHOP.ITEM` or `3 mappings (A, B and C)`.
pub fn describe(tables: &[TableName]) -> String {
    match tables {
        [] => "the MAPs below it".to_owned(),
        [one] => one.to_string(),
        _ => format!("{} ({})", count(tables.len(), "mapping"), list_at_most(tables, 5)),
    }
}

/// Sets the help to `advice`, with how to end collision handling safely and the settings in this
/// file that matter for that.
pub fn advise(model: &Model, entries: &[EntryId], advice: &str, finding: &mut Finding) {
    let mut help = String::new();
    if let Some(option) = model.batch_error_mode {
        help += "BATCHSQL BATCHERRORMODE needs HANDLECOLLISIONS (OGG-01502), so keep it for as \
                 long as that option is set.";
        finding.related(option, "this needs collision handling");
    } else {
        let group = model
            .group()
            .and_then(|it| it.text())
            .filter(|it| it.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let group = group.unwrap_or("<group>");
        help += &format!(
            "{advice} `STATS REPLICAT {group}` counts collisions, and `SEND REPLICAT {group}, \
             NOHANDLECOLLISIONS` ends them without a restart."
        );
    }
    if model.modes.has(Mode::Integrated) {
        help +=
            " Oracle advises against it in an integrated Replicat: instantiate at a CSN instead.";
        if let Some(sign) = model.mode_shown_at(Mode::Integrated) {
            finding.related(sign, "this makes it an integrated Replicat");
        }
    }
    // Error 1 is a duplicate key and 1403 a missing row. DEFAULT catches both.
    let rule_for = |error| {
        let mut ends = entries.first().into_iter().chain(entries.last());
        ends.find_map(|&entry| model.error_rule_for(entry, error))
    };
    if let Some(rule) = ["1", "1403", "DEFAULT"].into_iter().find_map(rule_for) {
        help += &format!(
            " Collisions are probably settled before REPERROR ({}, {}) sees them.",
            rule.error, rule.response
        );
        finding.related(rule.span, "collisions may never reach this rule");
    }
    finding.help(help);
}
