//! What a rule is made of.

use gglint_model::flow::{Flows, ProcessId};
use gglint_model::{MapEntry, Mapping, Model};
use gglint_syntax::{Clause, SyntaxErrorKind};

use crate::{Findings, Severity, tables};

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The highest that it reports by default.
    pub severity: Severity,
    /// What it reports, as one line without a full stop.
    pub summary: &'static str,
    /// Markdown: why it matters, when it stays silent, and what to do.
    pub explanation: &'static str,
    /// A small project that gets the finding, in the format of [`crate::example`].
    pub bad: &'static str,
    /// The files that replace those of `bad`, after which it is gone.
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
    /// Each option of such a statement.
    Clause(fn(&Model, &MapEntry, &Clause, &mut Findings)),
    /// Each certain mapping of such a statement that has a definition on either side. It is a
    /// [`gglint_model::Look`], so it must not read other statements of the kind.
    Mapping(fn(&Mapping, &mut Findings)),
    /// Each process, by its position among those around it. Findings stand in its own files.
    Flows(fn(&Flows, ProcessId, &mut Findings)),
    /// Each process, with the columns that it needs and that the source does not log.
    Unlogged(fn(&tables::Unlogged, &mut Findings)),
    /// The walk in `language` calls it, with what it matched against the catalogue.
    Catalogue,
    /// The parser reports it.
    Syntax(SyntaxErrorKind),
    /// Another rule's function reports it, or the project does.
    Elsewhere,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
