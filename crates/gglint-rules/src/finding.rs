//! What a rule reports, and the methods that build it.

use std::borrow::Borrow;
use std::fmt;
use std::str::FromStr;

use gglint_model::flow::ProcessId;
use gglint_model::wording::{MAX_NAMED, count, list_at_most};
use gglint_model::{EntryId, Model};
use gglint_names::{TableName, Text, upper};
use gglint_source::Span;
pub use gglint_syntax::Repair as Fix;
use gglint_tables::Place;

use crate::{Covered, Impact, Outweigher, Rule, RuleName, Wildcard};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Info,
    /// The process runs but can lose data or leak a secret, or it probably fails.
    Warning,
    /// The process will not start or will abend, by Oracle's documentation or a real log.
    Error,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Info, Self::Warning, Self::Error];

    pub fn id(self) -> &'static str {
        ["info", "warning", "error"][self as usize]
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl FromStr for Severity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|severity| severity.id().eq_ignore_ascii_case(text))
            .ok_or_else(|| format!("unknown severity `{text}`; use info, warning or error"))
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is at stake. A severity from the configuration does not change it.
    pub impact: Impact,
    /// The text that a person would edit.
    pub span: Span,
    /// What happens to the data or the process.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The source table concerned. There is one finding for each table and statement.
    pub table: Option<TableName>,
    /// The source tables that a finding about a whole scope reaches. A suppression or a baseline
    /// holds only while it accepts them all.
    pub covers: Covered,
    /// The tables of `covers` that have the fault, if it names a wildcard of which only some do.
    pub affects: Covered,
    /// The wildcards in that scope that `covers` has expanded into tables.
    pub wildcards: Covered<Wildcard>,
    /// How many placeholders and unread includes stand in that scope. Each may add any tables.
    pub gaps: usize,
    /// The items, such as columns, by which the finding can grow. A baseline holds only while it
    /// accepts them all, so their spelling is part of the baseline format.
    pub details: Box<[Text]>,
    /// The environments in which a template gives the finding.
    pub environments: Vec<Text>,
    /// The processes that give the finding, in a report. A shared include has several.
    pub processes: Vec<ProcessId>,
    pub ogg_code: Option<&'static str>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    /// The findings that hide this one while they are reported.
    pub(crate) outweighers: Vec<Outweigher>,
    /// The rule that reports the same fault, if it is selected.
    pub(crate) restating_rule: Option<RuleName>,
    /// Whether the fault lies in the table itself, so that each process words it for its own side.
    pub(crate) is_fault_of_table: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    pub at: Site,
    pub message: String,
}

/// A place in a parameter file or in a file of table definitions.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Text(Span),
    Definition(Place),
}

impl From<Span> for Site {
    fn from(span: Span) -> Self {
        Self::Text(span)
    }
}

impl From<&Place> for Site {
    fn from(place: &Place) -> Self {
        Self::Definition(place.clone())
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity,
            impact: rule.impact,
            span,
            message: message.into(),
            help: None,
            table: None,
            covers: Covered::default(),
            affects: Covered::default(),
            wildcards: Covered::default(),
            gaps: 0,
            details: Box::default(),
            environments: Vec::new(),
            processes: Vec::new(),
            ogg_code: None,
            related: Vec::new(),
            fix: None,
            outweighers: Vec::new(),
            restating_rule: None,
            is_fault_of_table: false,
        }
    }

    /// The finding's one table, or all the tables of its scope.
    pub fn tables(&self) -> impl Iterator<Item = &TableName> {
        self.table.iter().chain(self.covers.iter())
    }

    /// The tables that have the fault, as the finding's process names them.
    pub fn affected_tables(&self) -> impl Iterator<Item = &TableName> {
        let scope = if self.affects.is_empty() { &self.covers } else { &self.affects };
        self.table.iter().chain(scope.iter())
    }

    /// Whether it adds only its place to `earlier`, which is about the same table further up its
    /// route.
    pub fn repeats(&self, earlier: &Self) -> bool {
        (self.rule, self.severity, self.ogg_code)
            == (earlier.rule, earlier.severity, earlier.ogg_code)
            && (&self.details, &self.environments) == (&earlier.details, &earlier.environments)
            && (self.is_fault_of_table || self.message == earlier.message)
            && self.fix.is_none()
    }

    /// What happens to the data, as a sentence for the owner of a table.
    pub fn for_owner(&self) -> &'static str {
        let usual = self.rule.for_owner.filter(|_| self.impact == self.rule.impact);
        usual.unwrap_or(self.impact.meaning())
    }

    /// The message with its OGG code.
    pub fn headline(&self) -> String {
        self.headline_of(&self.message)
    }

    /// The headline, with a shorter text in place of the message.
    pub fn headline_of(&self, message: &str) -> String {
        let text = match self.ogg_code.filter(|code| !message.contains(code)) {
            Some(code) => format!("{message} ({code})"),
            None => message.to_owned(),
        };
        match self.environments.is_empty() {
            true => text,
            false => format!("{text} [in {}]", list_at_most(&self.environments, MAX_NAMED)),
        }
    }

    /// Names the other tables of a group of findings, because output describes only the first.
    pub fn other_tables(group: &[impl Borrow<Self>]) -> Option<String> {
        Self::other_tables_at_most(group, MAX_NAMED - 1)
    }

    pub fn other_tables_at_most(group: &[impl Borrow<Self>], limit: usize) -> Option<String> {
        let mut tables: Vec<_> = group.iter().filter_map(|it| it.borrow().table.as_ref()).collect();
        tables.dedup();
        let others = tables.get(1..).filter(|others| !others.is_empty())?;
        let names = list_at_most(others, limit);
        Some(format!("Also found for {}: {names}", count(others.len(), "more table")))
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn table(&mut self, table: TableName) -> &mut Self {
        self.table = Some(table);
        self
    }

    pub(crate) fn covers(&mut self, tables: impl IntoIterator<Item = TableName>) -> &mut Self {
        self.covers = tables.into_iter().collect();
        self
    }

    /// Records the wildcards among the entries of the finding's scope.
    pub(crate) fn wildcards(
        &mut self,
        model: &Model,
        entries: impl IntoIterator<Item = EntryId>,
    ) -> &mut Self {
        self.wildcards = Covered::among(model, entries);
        self
    }

    pub(crate) fn details(
        &mut self,
        parts: impl IntoIterator<Item = impl fmt::Display>,
    ) -> &mut Self {
        self.details = parts.into_iter().map(|part| upper(&part.to_string())).collect();
        self
    }

    pub(crate) fn ogg(&mut self, code: &'static str) -> &mut Self {
        self.ogg_code = Some(code);
        self
    }

    pub fn related(&mut self, at: impl Into<Site>, message: impl Into<String>) -> &mut Self {
        self.related.push(Related { at: at.into(), message: message.into() });
        self
    }

    /// Lowers the severity, where the finding rests on a recalled fact or an inference. Info proves
    /// no harm, so its impact is upkeep.
    pub(crate) fn at_most(&mut self, severity: Severity) -> &mut Self {
        self.severity = self.severity.min(severity);
        if self.severity == Severity::Info {
            self.impact = Impact::Upkeep;
        }
        self
    }

    /// Sets an impact other than the rule's, where the facts differ from its usual case.
    pub(crate) fn impact(&mut self, impact: Impact) -> &mut Self {
        self.impact = impact;
        self
    }

    /// Offers a fix that could change which rows are replicated, or how.
    pub(crate) fn unsafe_fix(&mut self, title: impl Into<String>, edits: Edits) -> &mut Self {
        self.fix = Some(Fix::new(title, edits));
        self
    }

    /// Proposes a fix as safe. Users see it as safe only once the project has proved that.
    pub(crate) fn safe_fix(&mut self, title: impl Into<String>, edits: Edits) -> &mut Self {
        self.fix = Some(Fix { may_be_safe: true, ..Fix::new(title, edits) });
        self
    }
}

/// Each span is replaced by its text.
pub type Edits = Vec<(Span, String)>;

/// Where rules put what they find.
#[derive(Debug, Default)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    pub(crate) fn add(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.0.push_mut(Finding::new(rule, span, message))
    }
}

impl Related {
    /// Whether both show the same message at the same text, through whichever include or macro.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (&self.at, &other.at) {
            (Site::Text(a), Site::Text(b)) => {
                a.written() == b.written() && self.message == other.message
            }
            _ => self == other,
        }
    }
}
