//! Proves that formatting changes nothing but the look of a file.

use std::sync::Arc;

use gglint_format::{Formatting, has_same_words};
use gglint_model::parallel;
use gglint_source::SourceFile;
use gglint_syntax::Parsed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::readers::Readers;
use super::trial::{OriginalProcess, Trial};
use crate::Report;
use crate::baseline::have_same_anchors;
use crate::load::Loader;
use crate::suppress::have_same_reach;

/// The edits that the formatter proposes for one file.
pub(super) struct Proposal {
    pub file: Arc<SourceFile>,
    pub formatting: Formatting,
}

type Refusal = Option<&'static str>;

/// Why each proposal must not be applied. Those without a refusal are proved together.
pub(super) fn refusals(proposals: &[Proposal], report: &Report, loader: &Loader) -> Vec<Refusal> {
    let readers = &Readers::of_files(proposals.iter().map(|it| it.file.id), report, loader);
    let mut refusals = parallel::map(proposals, 1, |it| text_refusal(it, report, readers));
    let mut read_by = vec![Vec::new(); readers.units.len()];
    for (at, proposal) in proposals.iter().enumerate() {
        readers.of_file(proposal.file.id).iter().for_each(|&unit| read_by[unit].push(at));
    }
    let mut due: Vec<_> = (0..read_by.len()).collect();
    while !due.is_empty() {
        let failed = parallel::map(&due, 1, |&unit| {
            let process = OriginalProcess::new(&readers.units[unit], loader);
            let open: Vec<_> = read_by[unit].iter().filter(|&&at| refusals[at].is_none()).collect();
            let judge = |chosen: &[&usize]| {
                let chosen: Vec<_> = chosen.iter().map(|&&at| &proposals[at]).collect();
                process_refusal(&chosen, &process, readers)
            };
            let Some(reason) = judge(&open) else { return Vec::new() };
            // A file that passes by itself is refused only if no other takes the blame.
            let alone = open.iter().filter_map(|&at| Some((*at, judge(&[at])?)));
            match alone.collect::<Vec<_>>() {
                blamed if blamed.is_empty() => open.iter().map(|&&at| (at, reason)).collect(),
                blamed => blamed,
            }
        });
        // The readers of a refused file are tried again without it.
        due.clear();
        for (at, reason) in failed.into_iter().flatten() {
            if refusals[at].replace(reason).is_none() {
                due.extend(readers.of_file(proposals[at].file.id));
            }
        }
        due.sort_unstable();
        due.dedup();
    }
    refusals
}

/// The part of the proof that needs only the file's text.
fn text_refusal(proposal: &Proposal, report: &Report, readers: &Readers) -> Refusal {
    let Proposal { file, formatting } = proposal;
    if readers.of_file(file.id).is_empty() || report.sources.get(file.id).is_none() {
        return Some("gglint could not read a process that uses it");
    }
    let new = SourceFile::new(file.path.clone(), formatting.apply(&file.text));
    let reaches_into = |secret: std::ops::Range<usize>| {
        let next = formatting.edits.partition_point(|it| it.0.end as usize <= secret.start);
        formatting.edits.get(next).is_some_and(|it| (it.0.start as usize) < secret.end)
    };
    if report.masked(file.id).hidden().any(reaches_into) {
        Some("a password could change")
    } else if !has_same_words(file, &new) {
        Some("a name, a value or a comment could change")
    } else if !have_same_anchors(file, &new) {
        Some("a baseline could stop matching it")
    } else {
        None
    }
}

/// The part of the proof that reads one process again.
fn process_refusal(chosen: &[&Proposal], process: &OriginalProcess, readers: &Readers) -> Refusal {
    const CHANGES: &str = "a process that reads it could behave differently";
    if chosen.is_empty() {
        return None;
    }
    let old = &process.model().parsed;
    if !has_whole_statements(chosen, old, readers) {
        return Some("a process includes it in the middle of a statement");
    }
    let files = chosen.iter().map(|it| (&*it.file, it.formatting.edits.iter().collect()));
    let trial = Trial::of_layout(files, readers);
    match trial.and_then(|it| it.identical_process(process)) {
        Some(new) if new.parsed.errors.len() != old.errors.len() => Some(CHANGES),
        Some(new) if have_same_reach(old, &new.parsed) => None,
        Some(_) => Some("a suppression comment would cover other statements"),
        None => Some(CHANGES),
    }
}

/// Whether the process has each changed statement of its includes as a statement too. If not, a word
/// that the formatter took for a keyword may be a name.
fn has_whole_statements(chosen: &[&Proposal], parsed: &Parsed, readers: &Readers) -> bool {
    if parsed.files.iter().nth(1).is_none() {
        return true;
    }
    let includes = parsed.files.iter().filter(|it| it.id != parsed.root.id && !it.is_derived());
    let ids: FxHashMap<_, _> = includes.map(|it| (readers.real_path(it.id), it.id)).collect();
    let spans = parsed.statements.iter().map(|it| it.span);
    let spans: FxHashSet<_> = spans.map(|it| (it.file, it.start)).collect();
    chosen.iter().all(|Proposal { file, formatting }| {
        ids.get(&readers.real_path(file.id)).is_none_or(|&id| {
            formatting.statements.iter().all(|it| spans.contains(&(id, it.start)))
        })
    })
}
