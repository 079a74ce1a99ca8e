//! What `gglint format` prints.

use std::io::{self, Write};

use gglint_model::wording::count;
use gglint_project::System;
use gglint_project::fixes::{Reformatted, Survey};

use crate::escape::sanitised;
use crate::output::Output;
use crate::text_diff;

pub fn write_names(out: &mut Output, survey: &Survey, system: &System) -> io::Result<()> {
    let mut names = survey.changed().map(|path| system.display(path));
    names.try_for_each(|name| writeln!(out, "Would reformat {}", sanitised(&name)))
}

pub fn write_diffs(out: &mut Output, files: &[Reformatted], system: &System) -> io::Result<()> {
    files.iter().try_for_each(|Reformatted { draft, masked }| {
        text_diff::write(out, &system.display(&draft.file.path), &draft.original_masked, masked)
    })
}

pub fn foreign_notes(survey: &Survey, system: &System) -> impl Iterator<Item = String> {
    survey.foreign.iter().map(|path| {
        format!("{} was left as it is, since it is not a parameter file.", system.display(path))
    })
}

/// The closing lines: the counts of files, and what the formatter did not touch.
pub fn summary(survey: &Survey, is_dry_run: bool, system: &System) -> Vec<String> {
    let verb = if is_dry_run { "would be reformatted" } else { "reformatted" };
    let (changed, unchanged) =
        (count(survey.changed().len(), "file"), count(survey.unchanged, "file"));
    let mut lines = vec![format!("{changed} {verb}, {unchanged} already formatted.")];
    if survey.left_alone > 0 {
        let statements = count(survey.left_alone, "statement");
        lines.push(format!(
            "Left as written: {statements}, such as any with an error, a placeholder or an unknown word."
        ));
    }
    lines.extend(survey.coverage.notes(system));
    lines
}
