//! Gives a keyless table its KEYCOLS: one action for each candidate, or else a blank to fill in.

use gglint_model::wording::{MAX_NAMED, joined};
use gglint_model::{KeyRoutes, Mapping};
use gglint_names::{Name, TableName};
use gglint_project::fixes::keys::KeyPlanner;
use gglint_rules::Finding;
use gglint_rules::keycols_edit::{KeycolsEdit, needs_exclude};

use super::Action;
use crate::FileView;

/// This word keeps the statement valid until the user types over it. If it is left there,
/// `keycols-invalid` reports it, so the table never looks as if it had a key.
const BLANK: &str = "key_columns";

/// The most keys that one request tries, since each proof reads its processes again.
const MAX_PROOFS: usize = 20;

#[derive(Default)]
pub(super) struct Offers<'a> {
    pub actions: Vec<Action<'a>>,
    /// The tables that have an action for their whole routes.
    routed: Vec<TableName>,
}

impl<'a> Offers<'a> {
    pub fn of(view: FileView<'a>, groups: &[&'a [Finding]]) -> Self {
        let keyless = groups.iter().filter(|group| is_keyless(&group[0]));
        let mappings =
            keyless.flat_map(|&group| keyless_mappings(view, group).map(move |it| (group, it)));
        let mappings: Vec<_> = mappings.take(MAX_NAMED).collect();
        let mut offers = Self::default();
        if mappings.is_empty() {
            return offers;
        }
        let tables: Vec<_> = mappings.iter().map(|(_, it)| it.source.clone()).collect();
        let (planner, mut proofs) =
            (KeyPlanner::new(view.workspace, view.report, &tables), 0..MAX_PROOFS);
        planner.with_routes(|all| {
            for (group, mapping) in &mappings {
                let routes = planner.routes_of(all, mapping.source).ok();
                let mut candidates = routes.as_ref().map(KeyRoutes::candidates).unwrap_or_default();
                candidates.retain(|it| it.objection.is_none());
                if candidates.is_empty() {
                    offers.actions.extend(to_fill_in(mapping, group));
                }
                for (candidate, _) in candidates.iter().zip(&mut proofs) {
                    let key = routes.as_ref().and_then(|it| it.key_on(&candidate.columns).ok());
                    let plan = key.and_then(|key| planner.plan(&key).ok());
                    let Some(plan) = plan.filter(|it| !it.edits.is_empty()) else { continue };
                    let (columns, name) = (joined(&candidate.columns, ", "), mapping.source_name());
                    let title = format!(
                        "Add KEYCOLS ({columns}) for {name} on all its routes: {}",
                        candidate.evidence[0].text
                    );
                    offers.actions.push(Action::new(title, plan.edits, Some(group)));
                    offers.routed.push(name);
                }
            }
        });
        offers
    }

    /// Whether an action does all that the finding's own fix does for one statement.
    pub fn replace_fix_of(&self, finding: &Finding) -> bool {
        is_keyless(finding) && finding.table.as_ref().is_some_and(|it| self.routed.contains(it))
    }
}

fn is_keyless(finding: &Finding) -> bool {
    finding.rule.name.starts_with("keyless-")
}

/// The mappings that a group of findings is about, as the first process that has them reads them.
fn keyless_mappings<'a>(
    view: FileView<'a>,
    group: &'a [Finding],
) -> impl Iterator<Item = Mapping<'a>> {
    let tables: Vec<_> = group.iter().filter_map(|it| it.table.as_ref()).take(MAX_NAMED).collect();
    let mappings = view.readers().flat_map(move |view| {
        view.entries_within(group[0].span).flat_map(move |(entry, _)| view.model.mappings_of(entry))
    });
    let number = tables.len();
    mappings.filter(move |it| tables.contains(&&it.source_name())).take(number)
}

fn to_fill_in<'a>(mapping: &Mapping, group: &'a [Finding]) -> Option<Action<'a>> {
    let columns = &[Name::exact(BLANK, false)];
    let edit = KeycolsEdit { columns, ..KeycolsEdit::default() }.for_mapping(mapping).ok();
    // This edit is not proved, and an exclude would take the table out of other wildcards too.
    let edit =
        edit.filter(|_| mapping.map().clause("KEYCOLS").is_none() && !needs_exclude(mapping))?;
    let title = format!("Add KEYCOLS for {}, and type its columns", mapping.source_name());
    let start = edit.1.rfind(BLANK)?;
    Some(Action {
        blank: Some(start..start + BLANK.len()),
        ..Action::new(title, vec![edit], Some(group))
    })
}
