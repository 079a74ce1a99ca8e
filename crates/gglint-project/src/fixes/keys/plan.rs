//! Finds a place for each statement's edit that disturbs no other table and no other process.

use std::collections::BTreeMap;
use std::ptr;

use anyhow::bail;
use gglint_model::wording::joined;
use gglint_model::{Exemption, KeyedStatement, Mapping, RouteKey, obstacles};
use gglint_names::Case;
use gglint_rules::keycols_edit::{KeycolsEdit, Placement, needs_exclude};
use gglint_source::{FileId, Span};

use super::proof::{self, Verdict};
use crate::fixes::readers::Readers;
use crate::fixes::save::save_all;
use crate::fixes::trial::{OriginalProcess, Trial};
use crate::fixes::{Reformatted, WrittenComment};
use crate::load::Loader;
use crate::repairs::Edit;
use crate::{Error, Report, System};

/// Edits that are proved to change nothing but one table's key, in any process.
pub struct KeyPlan {
    /// The edits of the files on disk, in order.
    pub edits: Vec<Edit>,
    /// The positions of the statements that change, in [`RouteKey::statements`].
    pub changed: Vec<usize>,
    /// Whether the model still finds the table keyless, because the key is all its columns.
    pub is_still_keyless: bool,
}

/// A statement that cannot be edited.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    /// Its position in [`RouteKey::statements`].
    pub statement: usize,
    /// Completes "it cannot be edited, because …".
    pub reason: String,
}

pub(super) fn plan(
    key: &RouteKey,
    report: &Report,
    readers: &Readers,
    loader: &Loader,
) -> Result<KeyPlan, Vec<Refusal>> {
    let changed: Vec<_> = (0..key.statements.len()).filter(|&at| is_due(key, at)).collect();
    let mut placements = vec![Placement::InMacro; key.statements.len()];
    let mut first_reasons = BTreeMap::new();
    loop {
        let made = changed.iter().map(|&at| (at, edit(key, at, placements[at], report)));
        let (mut edits, mut refusals) = (Vec::new(), Vec::new());
        for (statement, made) in made {
            match made {
                Ok(edit) => edits.push((statement, edit)),
                Err(reason) => refusals.push(Refusal { statement, reason }),
            }
        }
        if refusals.is_empty() {
            match prove(key, &edits, report, readers, loader) {
                Ok((edits, is_still_keyless)) => {
                    return Ok(KeyPlan { edits, changed, is_still_keyless });
                }
                Err(found) => refusals = found,
            }
        }
        // Each refused edit moves further out of the shared text, until it can move no more.
        let mut has_moved = false;
        refusals.sort_by_key(|it| it.statement);
        refusals.dedup_by_key(|it| it.statement);
        for Refusal { statement, reason } in &mut refusals {
            let placement = &mut placements[*statement];
            has_moved |= *placement != Placement::AboveInclude;
            if *placement != Placement::InMacro {
                *reason = first_reasons.entry(*statement).or_insert(reason.clone()).clone();
            }
            *placement = match placement {
                Placement::InMacro => Placement::AtStatement,
                _ => Placement::AboveInclude,
            };
        }
        if !has_moved {
            return Err(refusals);
        }
    }
}

/// The statements of the same process, with their positions.
fn siblings<'k, 'a>(
    key: &'k RouteKey<'a>,
    at: usize,
) -> impl Iterator<Item = (usize, &'k KeyedStatement<'a>)> {
    let model = key.statements[at].leg.model;
    key.statements.iter().enumerate().filter(move |(_, it)| ptr::eq(it.leg.model, model))
}

fn lacks_key(statement: &KeyedStatement) -> bool {
    statement.exemption.is_none() && !proof::lists(&statement.leg.mapping(), &statement.columns)
}

/// Whether the statement has to change.
fn is_due(key: &RouteKey, at: usize) -> bool {
    let statement = &key.statements[at];
    // An exclude takes the table out of every wildcard, so each of them has to be split.
    let loses_table = || {
        statement.leg.mapping().entry.source.has_wildcard()
            && statement.exemption != Some(Exemption::PassThru)
            && siblings(key, at).any(|(other, it)| excludes_for(key, other, at) && lacks_key(it))
    };
    lacks_key(statement) || loses_table()
}

/// Whether the edit of the statement at `giver` needs an exclude that also reaches the one at `at`.
fn excludes_for(key: &RouteKey, giver: usize, at: usize) -> bool {
    let [giver, other] = [giver, at].map(|it| key.statements[it].leg.mapping());
    needs_exclude(&giver) && giver.entry.trail == other.entry.trail
}

/// One statement's edit, in the file on disk.
fn edit(key: &RouteKey, at: usize, placement: Placement, report: &Report) -> Result<Edit, String> {
    let leg = &key.statements[at].leg;
    let (mapping, files) = (leg.mapping(), &leg.model.parsed.files);
    if leg.model.parsed.root.rendering().is_some() {
        return Err("it is rendered from a template, which other variables may render too".into());
    }
    if let Some((span, obstacle)) = obstacles(leg.model).next() {
        let file = &files[span.file];
        return Err(format!("{}:{} {}", file.name(), file.line_number(span), obstacle.describe()));
    }
    let has_exclude = siblings(key, at)
        .any(|(other, _)| other < at && excludes_for(key, other, at) && is_due(key, other));
    let comments = &suppressions_to_copy(&mapping, report);
    let columns = key.statements[at].keycols();
    let (span, new) =
        KeycolsEdit { columns, placement, comments, has_exclude }.for_mapping(&mapping)?;
    let in_host = files[span.file].edit_in_host(span, &new);
    Ok((in_host.ok_or("the new text does not map back into the payload or script")?, new))
}

/// The comments that accept a finding at a wildcard, and may have to accept it at the table's own
/// statement too. Those about a missing key are not needed there.
fn suppressions_to_copy(mapping: &Mapping, report: &Report) -> Vec<String> {
    let site = mapping.text().outside_macros(mapping.statement().span);
    let (name, mut lines) = (mapping.source_name(), Vec::new());
    for comment in WrittenComment::covering(report, site) {
        let (tables, rules) = (&comment.says.tables, &comment.says.rules);
        if (tables.is_empty() || tables.iter().any(|it| it.matches(&name, Case::Insensitive)))
            && rules.iter().any(|rule| !rule.name.contains("keyless"))
            && !site.contains(comment.span)
        {
            lines.extend(comment.lines());
        }
    }
    lines
}

/// Gives the distinct edits and whether the table stays keyless, or else the statements whose edits
/// a process cannot take.
fn prove(
    key: &RouteKey,
    edits: &[(usize, Edit)],
    report: &Report,
    readers: &Readers,
    loader: &Loader,
) -> Result<(Vec<Edit>, bool), Vec<Refusal>> {
    // Processes that share a text may each ask for the same edit, perhaps under two names of a file.
    let place = |span: &Span| (readers.real_path(span.file), span.start, span.end);
    let mut distinct: Vec<_> = edits.iter().map(|(_, edit)| edit.clone()).collect();
    distinct.sort_by(|a, b| (place(&a.0), &a.1).cmp(&(place(&b.0), &b.1)));
    distinct.dedup_by(|a, b| (place(&a.0), &a.1) == (place(&b.0), &b.1));
    let blame = |is_blamed: &dyn Fn(usize, Span) -> bool, reason: &str| {
        let blamed = edits.iter().filter(|(statement, (span, _))| is_blamed(*statement, *span));
        blamed.map(|&(statement, _)| Refusal { statement, reason: reason.into() }).collect()
    };
    let files = by_file(&distinct).into_iter().map(|(id, edits)| (&*report.sources[id], edits));
    let Some(trial) = Trial::of_layout(files, readers) else {
        let overlaps = |span: Span| distinct.iter().filter(|it| it.0.contains(span)).count() > 1;
        let blamed: Vec<_> = blame(&|_, span| overlaps(span), SHARED);
        return Err(if blamed.is_empty() { blame(&|_, _| true, SHARED) } else { blamed });
    };
    let mut units: Vec<_> = distinct.iter().flat_map(|it| readers.of_file(it.0.file)).collect();
    units.sort_unstable();
    units.dedup();
    let (mut refusals, mut is_still_keyless) = (Vec::<Refusal>::new(), false);
    for &unit in units {
        let before = OriginalProcess::new(&readers.units[unit], loader);
        let is_own = |at: usize| ptr::eq(key.statements[at].leg.model, before.model());
        let own = edits.iter().filter(|(at, _)| is_own(*at)).map(|(at, _)| &key.statements[*at]);
        let fault = match proof::judge(&trial, &before, &own.collect::<Vec<_>>()) {
            Verdict::Keyed => continue,
            Verdict::StillKeyless => {
                is_still_keyless = true;
                continue;
            }
            Verdict::Fails(fault) => fault,
        };
        let (name, is_read) = (&readers.units[unit].summary.name, |span: Span| {
            readers.of_file(span.file).contains(&unit)
        });
        // Another process's edit of a shared file is the likelier cause.
        let shared = format!("{name} reads the same text, and {fault}");
        let blamed: Vec<_> = blame(&|at, span| !is_own(at) && is_read(span), &shared);
        refusals.extend(match blamed.is_empty() {
            true => blame(&|_, span| is_read(span), &format!("{name} {fault}")),
            false => blamed,
        });
    }
    if refusals.is_empty() { Ok((distinct, is_still_keyless)) } else { Err(refusals) }
}

const SHARED: &str = "another statement on the routes needs a different edit of the same text";

fn by_file(edits: &[Edit]) -> BTreeMap<FileId, Vec<&Edit>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    edits.iter().for_each(|edit| files.entry(edit.0.file).or_default().push(edit));
    files
}

impl KeyPlan {
    /// Each file with its new bytes, in path order.
    pub fn files(&self, report: &Report) -> Result<Vec<Reformatted>, Error> {
        let of = |(id, edits): (FileId, Vec<&Edit>)| {
            let file = &report.sources[id];
            Reformatted::of(file, &edits, report, None)
                .map_err(|reason| Error::new(&file.path, format!("cannot be edited: {reason}")))
        };
        let mut files = by_file(&self.edits).into_iter().map(of).collect::<Result<Vec<_>, _>>()?;
        files.sort_by(|a, b| a.draft.file.path.cmp(&b.draft.file.path));
        Ok(files)
    }

    /// Writes all the files or none.
    pub fn save(files: &[Reformatted], system: &System) -> anyhow::Result<()> {
        let refused = save_all(files.iter().map(|it| &it.draft), "edited", system)?;
        if !refused.is_empty() {
            let each = refused.iter().map(|(path, why)| format!("{}: {why}", system.display(path)));
            bail!("no file was changed, because of {}", joined(each, "; "));
        }
        Ok(())
    }
}
