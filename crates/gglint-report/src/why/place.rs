//! Finds the statement and the route of the table that a log names.

use std::ptr;

use gglint_logs::Facts;
use gglint_model::{Leg, Model};
use gglint_names::{Pattern, Text};
use gglint_project::Routes;

/// A table's way as far as the statement that failed, which is the last leg.
pub(super) struct Place<'a> {
    pub legs: Vec<Leg<'a>>,
}

/// The statement of a process that takes the table which a log names.
pub(super) fn leg_of<'a>(facts: &Facts, model: &'a Model) -> Option<Leg<'a>> {
    let parse = |name: &Option<Text>| name.as_deref().and_then(Pattern::parse);
    let (source, target) = (parse(&facts.source), parse(&facts.target));
    let (source, target) = (source.as_ref(), target.as_ref());
    // Releases differ in which side's name some messages give, and the files may have another
    // TARGET by now.
    let second_try = if source.and(target).is_some() { (source, None) } else { (target, source) };
    [(source, target), second_try]
        .into_iter()
        .find_map(|(source, target)| Leg::find(model, source, target))
}

impl<'a> Place<'a> {
    pub fn of(facts: &Facts, model: &'a Model, routes: &Routes<'_, 'a>) -> Option<Self> {
        let leg = leg_of(facts, model)?;
        let found = routes.of_table(leg.source());
        let on_route = found.iter().flat_map(|(_, it)| &it.routes).find_map(|route| {
            let at = route.legs.iter().position(|other| {
                ptr::eq(other.model, model)
                    && other.position == leg.position
                    && other.source().may_overlap(leg.source())
            })?;
            Some(route.legs[..=at].to_vec())
        });
        Some(Self { legs: on_route.unwrap_or_else(|| vec![leg]) })
    }

    pub fn own(&self) -> &Leg<'a> {
        &self.legs[self.legs.len() - 1]
    }
}
