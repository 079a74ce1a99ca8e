//! Whether a process, in its mode, release and database, has a name at all. If it does not, that
//! finding outweighs whatever else is wrong with the name's use.

use gglint_model::Model;

use super::{
    Use, classic_extract, deprecated_parameter, parameter_too_new, removed_parameter,
    wrong_database, wrong_mode, wrong_process,
};
use crate::{Findings, Outweigher, Severity};

#[derive(Default)]
pub(super) struct Refusals {
    /// The refusals of the names whose uses are being checked, from the outermost.
    open: Vec<Refusal>,
    /// The signs of a classic Extract, which are reported together.
    pub classic_signs: Vec<Use>,
}

struct Refusal {
    finding: Outweigher,
    severity: Severity,
    /// The position of the first finding that it outweighs.
    from: usize,
}

impl Refusals {
    /// What to give to [`Self::close`] at the end of the use that is checked next.
    #[inline]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Reports each reason why the process does not have the name. The first outweighs the others.
    #[inline]
    pub fn check(&mut self, model: &Model, used: Use, found: &mut Findings) {
        if let Some(kind) = wrong_process::refusing(model, used.entry) {
            wrong_process::report(kind, used, found);
            self.open_last(found);
        }
        if wrong_database::check(model, used, found) {
            self.open_last(found);
        }
        if let Some(release) = model.settings.release {
            if classic_extract::is_sign(model, release, used) {
                // In another process or database it says nothing about an Extract for Oracle.
                self.classic_signs.extend(self.open.is_empty().then_some(used));
                let (rule, from) = (&classic_extract::RULE, found.0.len());
                let finding = Outweigher::any(rule);
                self.open.push(Refusal { finding, severity: rule.severity, from });
            }
            if removed_parameter::check(model, release, used, found)
                || parameter_too_new::check(model, release, used, found)
            {
                self.open_last(found);
            }
            deprecated_parameter::check(release, used, found);
        }
        if wrong_mode::check(model, used, found) {
            self.open_last(found);
        }
    }

    #[cold]
    fn open_last(&mut self, found: &Findings) {
        self.open.extend(found.0.last().map(|last| Refusal {
            finding: Outweigher::any(last.rule).at(last.span),
            severity: last.severity,
            from: found.0.len(),
        }));
    }

    /// Lets the refusals since `depth` outweigh the findings that followed them.
    #[inline]
    pub fn close(&mut self, depth: usize, found: &mut Findings) {
        for refusal in self.open.drain(depth..) {
            for finding in &mut found.0[refusal.from..] {
                // What a process would make of a name that it may not have is no surer than that.
                finding.at_most(refusal.severity.max(Severity::Warning));
                finding.outweighed_by(refusal.finding.clone());
            }
        }
    }
}
