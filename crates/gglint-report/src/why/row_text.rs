//! Keeps the values of a discarded row out of the output.
//!
//! A value can hold line breaks, the `*` that ends a row, and then anything that a log can hold. So a
//! name that a file gives only below its first row is shown only if the project has that name too.

use gglint_logs::Facts;
use gglint_model::{Leg, Model};
use gglint_names::{Pattern, Text, same_ignoring_case};
use gglint_tables::{Side, Table};

use super::LogFile;
use super::incident::Incident;
use super::place::leg_of;
use super::processes::Processes;

/// Takes out each name that may be a row's value, and gives whether there was any.
pub(super) fn withhold(incident: &mut Incident, files: &[LogFile], processes: &Processes) -> bool {
    let mut certain = Facts::default();
    for &(file, failure) in &incident.accounts {
        let file = &files[file];
        if file.log.first_row.is_none_or(|row| failure.first_line < row) {
            certain.absorb(&failure.facts);
        }
        // The file's own name, or its banner, is no value.
        let own_process = processes.group_for(file.log.process.as_ref(), file);
        if own_process == incident.facts.process {
            certain.process = own_process;
        }
    }
    let facts = &mut incident.facts;
    let log = &files[incident.accounts[0].0].path;
    let models = match &facts.process {
        Some(name) => processes.nearest(name, log),
        None => Vec::from_iter(processes.only_replicat_for(facts)),
    };
    let is_process_known = certain.process.is_some() || !models.is_empty();
    let mut is_withheld = facts.process.take_if(|_| !is_process_known).is_some();
    let leg = |model: &&'_ Model| known_names(&leg_of(facts, model)?, facts);
    let known = models.iter().find_map(leg).unwrap_or_default();
    for (name, certain, known) in [
        (&mut facts.source, certain.source, known.source),
        (&mut facts.target, certain.target, known.target),
        (&mut facts.column, certain.column, known.column),
        (&mut facts.constraint, certain.constraint, known.constraint),
    ] {
        if name.is_some() {
            is_withheld |= certain.is_none() && known.is_none();
            *name = certain.or(known);
        }
    }
    is_withheld
}

/// Those of the log's names that the statement spells out, or that its definitions have.
fn known_names(leg: &Leg, facts: &Facts) -> Option<Facts> {
    let mapping = leg.mapping();
    let tables = [Side::Source, Side::Target].map(|side| mapping.definition(side));
    let tables: Vec<&Table> = tables.into_iter().flatten().collect();
    if tables.is_empty() && !mapping.entry.source.is_exact() {
        return None;
    }
    // The project's spelling is used, because the log's may have more parts.
    let table = |logged: &Option<Text>, own: Pattern| {
        let logged = Pattern::parse(logged.as_deref()?)?;
        logged.may_overlap(&own).then(|| own.to_string().into())
    };
    let find = |logged: &Option<Text>, names: Vec<&Text>| {
        let logged = logged.as_deref()?.rsplit('.').next()?.trim_matches('"');
        names.into_iter().find(|name| same_ignoring_case(name, logged)).cloned()
    };
    let columns = tables.iter().flat_map(|it| it.columns()).map(|it| &it.name);
    let indexes = tables.iter().flat_map(|it| it.indexes()).filter_map(|it| it.name.as_ref());
    let keys = tables.iter().flat_map(|it| it.foreign_keys()).filter_map(|it| it.name.as_ref());
    Some(Facts {
        source: table(&facts.source, leg.source().clone()),
        target: table(&facts.target, leg.output()),
        column: find(&facts.column, columns.collect()),
        constraint: find(&facts.constraint, indexes.chain(keys).collect()),
        ..Facts::default()
    })
}
