//! `--diff`: the fixes as a unified diff, with passwords masked.

use std::io::{self, Write};

use gglint_model::wording::count;
use gglint_project::fixes::Fixer;
use similar::{ChangeTag, TextDiff};

use crate::escape::sanitised;
use crate::output::{BLUE, GREEN, Output, RED, Style};

pub fn write(out: &mut Output, fixer: &Fixer) -> io::Result<()> {
    let drafts = fixer.drafts().filter(|it| fixer.report().sources.get(it.file.id).is_some());
    for draft in drafts {
        let (name, new) = (
            fixer.report().system.display(&draft.file.path),
            fixer.report().masked_text(draft.file.id),
        );
        writeln!(out, "--- {0}\n+++ {0}", sanitised(&name))?;
        for hunk in TextDiff::from_lines(&draft.original_masked, &new).unified_diff().iter_hunks() {
            writeln!(out, "{}", out.paint(BLUE, hunk.header()))?;
            for change in hunk.iter_changes() {
                let style = match change.tag() {
                    ChangeTag::Equal => Style::new(),
                    ChangeTag::Delete => RED,
                    ChangeTag::Insert => GREEN,
                };
                let line = sanitised(change.value().trim_end_matches(['\r', '\n']));
                writeln!(out, "{}", out.paint(style, format_args!("{}{line}", change.tag())))?;
            }
        }
    }
    Ok(())
}

/// The note that follows the diff.
pub fn note(fixer: &Fixer) -> String {
    let fixes = count(fixer.drafts().map(|draft| draft.fixes).sum(), "finding");
    format!("Would fix {fixes} in {}.", count(fixer.drafts().count(), "file"))
}
