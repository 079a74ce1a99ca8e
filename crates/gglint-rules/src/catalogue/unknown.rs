//! Decides what a name that the catalogue lacks was probably meant to be.

use gglint_catalog::{Entry, Evidence, Fact, Fault, FaultKind};
use gglint_model::Model;
use gglint_names::{closest, upper};
use gglint_source::Span;
use gglint_syntax::{Clause, Keyword, Statement};

/// A name that neither the catalogue nor the configuration knows.
pub enum Unknown<'a> {
    Parameter(&'a Statement, Diagnosis),
    /// An option of the given TABLE or MAP.
    MapOption(&'a Statement, &'a Clause),
    /// A word among the arguments of a parameter, an option or a function.
    Word(&'a Fault<'a>, &'a str),
    Function(&'a Keyword),
}

/// The likeliest reason why a statement starts with an unknown name.
pub enum Diagnosis {
    /// The statement is a command of GGSCI or Admin Client.
    Command,
    /// The name starts with `_`, as the parameters that only Oracle Support gives out do.
    Unpublished,
    /// A stray space splits this parameter's name, which ends at the span.
    SplitInTwo(&'static Entry, Span),
    /// The name has characters that no parameter has.
    NotAName,
    /// The name is an option of these parameters.
    OptionOf(Vec<&'static Entry>),
    /// The name is a typo for this parameter.
    Typo(&'static Entry),
    /// The name may be a real parameter that the catalogue lacks. The entry is the closest one.
    Unlisted(Option<&'static Entry>),
}

const COMMANDS: &str = "ADD ALTER CLEANUP CONNECT CREATE DELETE EDIT EXIT GGSCI INFO KILL LAG \
    MININGDBLOGIN REGISTER SEND SH SHELL START STATS STATUS STOP UNREGISTER VIEW";

impl Diagnosis {
    pub(super) fn of(model: &Model, statement: &Statement) -> Self {
        let name = statement.name();
        if COMMANDS.split(' ').any(|command| command == name) {
            return Self::Command;
        }
        if name.starts_with('_') {
            return Self::Unpublished;
        }
        if let Some((entry, end)) = split_in_two(statement) {
            return Self::SplitInTwo(entry, end);
        }
        if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return Self::NotAName;
        }
        let owners: Vec<_> =
            gglint_catalog::parameters().filter(|entry| entry.option(name).is_some()).collect();
        if !owners.is_empty() {
            return Self::OptionOf(owners);
        }
        match closest_parameter(model, name) {
            Some(entry) if is_typo(name, entry) => Self::Typo(entry),
            closest => Self::Unlisted(closest),
        }
    }
}

/// The parameter that an unknown name was probably meant to be.
pub(super) fn closest_parameter(model: &Model, name: &str) -> Option<&'static Entry> {
    let own = gglint_catalog::parameters()
        .filter(|entry| model.kind.is_none_or(|kind| entry.valid_for(kind)));
    // A lost space joins the name to its value, as in `MAPhr.jobs`.
    if name.contains(['.', '/', '@']) {
        return own
            .filter(|entry| name.starts_with(entry.name()))
            .max_by_key(|entry| entry.name().len());
    }
    closest(name, own.map(Entry::name)).and_then(gglint_catalog::parameter)
}

/// The faults that a misspelt parameter's arguments would still have under the right name.
pub(super) fn faults_as<'a>(meant: &'static Entry, statement: &'a Statement) -> Vec<Fault<'a>> {
    // The parser has a separate grammar for these, which it applies only under their real names.
    let has_own_grammar = matches!(meant.name(), "TABLE" | "MAP" | "MACRO" | "COMMENT");
    // With no arguments, a lost space may have joined the value to the name.
    if has_own_grammar || statement.args().is_empty() {
        return Vec::new();
    }
    let mut faults = meant.check(statement.keyword.span, statement.args()).faults;
    // A word that fits nowhere may be a password that the misspelt name left unmasked.
    faults.retain(|fault| {
        !matches!(fault.kind, FaultKind::Surplus | FaultKind::UnknownOption)
            || fault.meant().is_some()
    });
    faults
}

/// A name that adds NO, or is short, may well be a real parameter beside the known one.
fn is_typo(name: &str, meant: &Entry) -> bool {
    name.strip_prefix("NO") != Some(meant.name())
        && name.len() > 4
        && meant.evidence(Fact::Name) > Evidence::Recalled
}

fn split_in_two(statement: &Statement) -> Option<(&'static Entry, Span)> {
    let next = statement.args().first()?;
    let joined = format!("{}{}", statement.name(), upper(next.text()?));
    Some((gglint_catalog::parameter(&joined)?, next.span))
}

/// Whether `parameters` in the configuration lists this upper-case name.
pub fn is_declared(model: &Model, name: &str) -> bool {
    model.settings.declared_parameters.iter().any(|declared| declared == name)
}
