//! Gives a table one key in every TABLE and MAP on its routes, for `gglint keycols` and the editor.

mod focus;
mod plan;
mod proof;

use std::sync::OnceLock;

use gglint_model::{KeyRoutes, Model, RouteKey};
use gglint_names::Pattern;
use rustc_hash::FxHashSet;

pub use self::plan::{KeyPlan, Refusal};
use super::readers::Readers;
use crate::load::Loader;
use crate::{Report, Routes, Workspace};

/// The processes that may handle some tables, each with its model.
pub struct KeyPlanner<'w> {
    loader: &'w Loader,
    report: Report,
    /// The number of units, at the start of the report, that the user asked about.
    asked: usize,
    /// The readers are found only once there is an edit to prove.
    readers: OnceLock<Readers>,
}

impl<'w> KeyPlanner<'w> {
    /// `report` must be the workspace's latest. It need not have kept its models.
    pub fn new(workspace: &'w Workspace, report: &Report, tables: &[Pattern]) -> Self {
        let loader = &workspace.loader;
        let focused = focus::with_models_for(report, tables, loader);
        Self { loader, report: focused, asked: report.reported, readers: OnceLock::new() }
    }

    pub fn with_routes<R>(&self, read: impl FnOnce(&Routes) -> R) -> R {
        self.report.with_routes(read)
    }

    /// The table's routes that touch a process which was asked about, and the other routes from the
    /// same Extracts, since all their readers get the new key.
    pub fn routes_of<'a>(
        &self,
        routes: &Routes<'_, 'a>,
        table: &Pattern,
    ) -> Result<KeyRoutes<'a>, String> {
        let found = routes.of_table(table).into_iter();
        let mut all: Vec<_> = found.flat_map(|(_, found)| found.routes).collect();
        let asked = self.report.units[..self.asked].iter().filter_map(|unit| unit.model());
        let asked: FxHashSet<*const Model> = asked.map(|model| &raw const **model).collect();
        let touching = all
            .iter()
            .filter(|route| route.legs.iter().any(|leg| asked.contains(&&raw const *leg.model)));
        let origins: FxHashSet<_> = touching.map(|it| &raw const *it.legs[0].model).collect();
        all.retain(|route| origins.contains(&&raw const *route.legs[0].model));
        KeyRoutes::new(table, all)
    }

    /// The proved edits for this key, or each statement or process that stands in their way.
    pub fn plan(&self, key: &RouteKey) -> Result<KeyPlan, Vec<Refusal>> {
        let readers = self.readers.get_or_init(|| {
            let kept = self.report.models().flat_map(|model| model.parsed.files.iter());
            Readers::of_files(kept.map(|file| file.host().id), &self.report, self.loader)
        });
        plan::plan(key, &self.report, readers, self.loader)
    }

    pub fn report(&self) -> &Report {
        &self.report
    }
}
