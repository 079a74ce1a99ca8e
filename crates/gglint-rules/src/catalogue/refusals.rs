//! A process may not have a name at all, in its mode, release or database. The finding that says
//! so is a refusal, and it outweighs whatever else is wrong with that use of the name.

use std::ptr;

use gglint_catalog::Entry;
use gglint_model::Model;
use rustc_hash::FxHashSet;

use super::Use;
use crate::{Finding, Findings, Outweigher, Severity};

pub type NameCheck = fn(&Model, Use, &mut Findings) -> Option<Refusal>;

/// What a rule judges a name against. The rules run in this order, and an earlier refusal outweighs
/// the later findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    Process,
    Database,
    Architecture,
    Release,
    Deprecation,
    Mode,
}

pub struct Refusal {
    outweigher: Outweigher,
    severity: Severity,
    covers_statement: bool,
}

impl Refusal {
    pub fn by(finding: &Finding) -> Self {
        Self {
            outweigher: Outweigher::any(finding.rule).at(finding.span),
            ..Self::by_rule_of(finding)
        }
    }

    /// For a rule that later merges its findings, so that this one may not keep its place.
    pub fn by_rule_of(finding: &Finding) -> Self {
        let outweigher = Outweigher::any(finding.rule);
        Self { outweigher, severity: finding.severity, covers_statement: false }
    }

    /// Lets the refusal of an argument also outweigh the rest of its parameter or MAP option.
    pub fn covering_statement(self) -> Self {
        Self { covers_statement: true, ..self }
    }
}

/// A stack of the refusals of the names whose uses the walk is inside.
#[derive(Default)]
pub(super) struct Refusals {
    /// Each refusal comes with the position of the first finding that it outweighs.
    open: Vec<(Refusal, usize)>,
    /// Caches the options and functions that gave no finding, because every MAP repeats them.
    clean: FxHashSet<*const Entry>,
}

impl Refusals {
    /// The value to give to [`Self::close`] at the end of the use that is checked next.
    #[inline]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Runs the rules on a name, and opens the refusals that they return.
    #[inline]
    pub fn check(&mut self, checks: &[NameCheck], model: &Model, used: Use, found: &mut Findings) {
        if !self.clean.contains(&ptr::from_ref(used.entry)) {
            self.run_checks(checks, model, used, found);
        }
    }

    #[inline(never)]
    fn run_checks(&mut self, checks: &[NameCheck], model: &Model, used: Use, found: &mut Findings) {
        let before = found.0.len();
        for check in checks {
            self.open.extend(check(model, used, found).map(|refusal| (refusal, found.0.len())));
        }
        let is_parameter = used.entry.parent().is_none() && !used.entry.name().starts_with('@');
        if found.0.len() == before && !is_parameter {
            self.clean.insert(used.entry);
        }
    }

    /// Whether a refusal since `depth` must stay open until the statement or clause ends.
    #[inline]
    pub fn cover_statement(&self, depth: usize) -> bool {
        self.open[depth..].iter().any(|(refusal, _)| refusal.covers_statement)
    }

    /// Lets the refusals since `depth` outweigh the findings that followed them.
    #[inline]
    pub fn close(&mut self, depth: usize, found: &mut Findings) {
        if self.open.len() > depth {
            self.close_open(depth, found);
        }
    }

    #[cold]
    fn close_open(&mut self, depth: usize, found: &mut Findings) {
        for (refusal, first) in self.open.drain(depth..) {
            for finding in &mut found.0[first..] {
                // If the refusal is uncertain, so is any other claim about the same name.
                finding.at_most(refusal.severity.max(Severity::Warning));
                finding.outweighed_by(refusal.outweigher.clone());
            }
        }
    }
}
