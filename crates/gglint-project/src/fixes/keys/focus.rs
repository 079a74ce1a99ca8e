//! Builds the models of only those processes that may handle some tables. In a large project that is
//! a few of several hundred.

use std::ops::ControlFlow::Continue;
use std::sync::{Arc, OnceLock};

use gglint_model::{Activity, TableKey, parallel};
use gglint_names::Pattern;
use rustc_hash::FxHashSet;

use crate::load::Loader;
use crate::pairing::{Feeders, Pairings, summaries};
use crate::unit::Unit;
use crate::{Report, RunSummary};

/// If renames lead to more names than this, every process gets its model.
const MAX_NAMES: usize = 1000;

/// A report without findings, in which every process counts as reported on.
pub(super) fn with_models_for(report: &Report, tables: &[Pattern], loader: &Loader) -> Report {
    let (units, summaries) = (&report.units, summaries(&report.units));
    let (pairings, is_wanted) = (Pairings::new(units, &summaries), handlers(units, tables));
    let units = parallel::map(&Vec::from_iter(0..units.len()), 1, |&at| {
        let Feeders { upstream, capture } = pairings.feeders(at, units);
        let is_current = || {
            units[at].model().is_some()
                && (at < report.reported || units[at].upstream.as_ref() == Some(&upstream))
        };
        if !is_wanted[at] || is_current() {
            return units[at].clone();
        }
        Arc::new(units[at].fed_by(loader, upstream, capture))
    });
    Report {
        system: report.system.clone(),
        findings: Vec::new(),
        accepted: Vec::new(),
        sources: report.sources.clone(),
        files: Vec::new(),
        summary: RunSummary::default(),
        failures: Vec::new(),
        baselines: Vec::new(),
        reported: units.len(),
        units,
        secrets: OnceLock::new(),
    }
}

/// For each unit, whether a statement may select one of the tables under any name that it is given.
fn handlers(units: &[Arc<Unit>], tables: &[Pattern]) -> Vec<bool> {
    let mut is_wanted = vec![false; units.len()];
    let (mut seen, mut waiting): (FxHashSet<_>, _) = (FxHashSet::default(), tables.to_vec());
    while let Some(name) = waiting.pop() {
        let key = TableKey::new(&name, None);
        if !seen.insert(name) {
            continue;
        } else if seen.len() > MAX_NAMES {
            return vec![true; units.len()];
        }
        for (unit, is_wanted) in units.iter().zip(&mut is_wanted) {
            for activity in [Activity::Captures, Activity::Reads] {
                let _ = unit.summary.each(activity, &key, |item| {
                    *is_wanted = true;
                    // What a Replicat writes is another table, with routes of its own.
                    if item.is_renamed() && unit.summary.has(Activity::Writes) {
                        waiting.push(item.output_for(&key).pattern());
                    }
                    Continue::<()>(())
                });
            }
            for activity in [Activity::Writes, Activity::Applies] {
                let _ = unit.summary.each(activity, &key, |item| {
                    *is_wanted = true;
                    waiting.push(item.source_for(&key).pattern());
                    Continue::<()>(())
                });
            }
        }
    }
    is_wanted
}
