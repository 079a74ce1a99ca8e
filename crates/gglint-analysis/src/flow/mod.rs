//! Which process feeds which. Flow rules run after the others, on a small summary of each process.

use std::path::Path;
use std::sync::Arc;

use gglint_tables::Group;

use crate::check::checks;
use crate::model::Model;
use crate::rules::{self, Check};
use crate::{Finding, Findings};

/// What the flow rules need of a process. It outlives the syntax tree.
#[derive(Debug)]
pub struct Summary {
    pub path: Arc<Path>,
}

impl Summary {
    /// `group` is what a command file beside the parameter file says about the process.
    pub fn of(model: &Model, _group: Option<&Group>) -> Self {
        Self { path: model.parsed.root.path.clone() }
    }
}

/// A pairing that the configuration states, between positions in a list of summaries.
#[derive(Clone, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// The trail of `from` that `to` reads, if it has several.
    pub trail: Option<String>,
}

/// Processes, from any number of folders, and how they pair up.
pub struct Flows<'a> {
    pub processes: &'a [&'a Summary],
    pub links: &'a [Link],
}

impl<'a> Flows<'a> {
    pub fn new(processes: &'a [&'a Summary], links: &'a [Link]) -> Self {
        Self { processes, links }
    }

    /// The findings that stand in the files of the process at this position.
    pub fn check(&self, process: usize) -> Vec<Finding> {
        let mut found = Findings::default();
        checks!(Flows).iter().for_each(|check| check(self, process, &mut found));
        found.0
    }
}
