//! What a rule is made of.

use std::fmt::Display;

use gglint_catalog::Fault;
use gglint_model::flow::{Flows, ProcessId, Shortfall};
use gglint_model::{EntrySummary, MapEntry, Mapping, Model};
use gglint_source::Span;
use gglint_syntax::{Clause, SyntaxErrorKind};

use crate::catalogue::{
    Arguments, Aspect, Call, ExpressionsCheck, MapOption, NameCheck, Parameter, ParameterIndex,
    Together, Unknown,
};
use crate::{Findings, Impact, Severity};

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The highest severity that the rule reports by default.
    pub severity: Severity,
    /// What is usually at stake. One finding can differ, where its facts do.
    pub impact: Impact,
    /// What the rule reports, as one line without a full stop.
    pub summary: &'static str,
    /// What happens to a table's data, as a sentence for its owner, who knows nothing of GoldenGate.
    /// A rule whose findings name no table needs none.
    pub for_owner: Option<&'static str>,
    /// Markdown: why the finding matters, when the rule stays silent, and what to do.
    pub explanation: &'static str,
    /// A small project that gets the finding, in the format of [`crate::example`].
    pub bad: &'static str,
    /// The files that replace those of `bad`, after which the finding is gone.
    pub good: &'static str,
    pub check: Check,
}

/// What a rule's function is called for. One walk serves all the rules of a kind.
#[derive(Debug)]
pub enum Check {
    /// Once for each root file.
    Process(fn(&Model, &mut Findings)),
    /// Each TABLE or MAP that has no syntax error, whether it applies or not.
    Entry(fn(&Model, &MapEntry, &mut Findings)),
    /// Each option of a TABLE or MAP that has no syntax error.
    Clause(fn(&Model, &MapEntry, &Clause, &mut Findings)),
    /// Each table that such a statement certainly maps, if it has a definition on either side. A
    /// [`Mapping`] shows no other TABLE or MAP, so a clean result survives an edit to those.
    Mapping(fn(&Mapping, &mut Findings)),
    /// Each process, among the processes around it. The findings must be in that process's files.
    Flows(fn(&Flows, ProcessId, &mut Findings)),
    /// Each pump or Replicat, with its statements that are certain to get no changes.
    Shortfalls(ShortfallsCheck),
    /// Each use of a known parameter, option or function, to judge whether the process has it. The
    /// verdict must depend only on the model and the name, because clean names are cached.
    Name(Aspect, NameCheck),
    /// Each name that neither the catalogue nor the configuration knows.
    Unknown(fn(&Model, &Unknown, &mut Findings)),
    /// Each known parameter other than TABLE and MAP.
    Parameter(fn(&Parameter, &mut Findings)),
    /// Each known option of a TABLE or MAP.
    MapOption(fn(&MapOption, &mut Findings)),
    /// Each argument that does not fit the catalogue's grammar, other than an unknown name.
    Fault(fn(&Model, &Fault, &mut Findings)),
    /// The matched arguments of each parameter, and of each option of a TABLE or MAP.
    Arguments(fn(&Arguments, &mut Findings)),
    /// Each set of names that one statement uses together.
    Together(fn(&Together, &mut Findings)),
    /// Each valid call of a known function.
    Call(fn(&Call, &mut Findings)),
    /// All the expressions of each TABLE or MAP, every one before its operands.
    Expressions(ExpressionsCheck),
    /// Once for each root file, after the kinds above from `Name` on, with its parameter index.
    AfterWalk(fn(&ParameterIndex, &mut Findings)),
    /// Once for each root file, last, to outweigh the findings of other rules.
    Review(fn(&Model, &mut Findings)),
    /// Each suppression comment that does not do its job.
    Suppression(fn(Span, &StaleSuppression, &mut Findings)),
    /// The parser's errors of this kind.
    Syntax(SyntaxErrorKind),
    /// For a rule that needs more than one kind. The list cannot hold `Several` or `Syntax`.
    Several(&'static [Check]),
}

type ShortfallsCheck = fn(&Flows, ProcessId, &[(&EntrySummary, Shortfall)], &mut Findings);

/// Why a suppression comment does not do its job. The project decides this, because it applies the
/// comments.
pub enum StaleSuppression<'a> {
    /// The comment cannot be read, for this reason.
    Invalid(&'a str),
    /// The comment's `until` names this day, which has passed.
    Expired(&'a dyn Display),
    /// The comment names these rules and meets no finding of them.
    Unused(&'a [&'a str]),
}

/// Refers to a rule. A rule writes out the name of one in another group, so that groups do not
/// import each other. A test checks that each such name exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleName(pub &'static str);

impl From<&Rule> for RuleName {
    fn from(rule: &Rule) -> Self {
        Self(rule.name)
    }
}

impl Rule {
    /// The rule's checks, with [`Check::Several`] unpacked.
    pub(crate) fn checks(&self) -> &[Check] {
        match &self.check {
            Check::Several(checks) => checks,
            check => std::slice::from_ref(check),
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
