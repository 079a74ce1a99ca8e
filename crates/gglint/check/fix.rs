//! `--fix` and `--diff`: writes or shows what a [`Fixer`] has made in memory.

use std::io::Write;
use std::{fs, io};

use anyhow::Context;
use gglint_model::wording::count;
use gglint_project::fixes::{Draft, Fixer};
use gglint_project::paths;
use similar::{ChangeTag, TextDiff};

use crate::save::Staged;
use crate::terminal::{Style, paint, plain};
use crate::{save, terminal};

/// Writes the files, and gives the number of fixes in them. No file is replaced until all are
/// staged, so one that cannot be written takes with it the fixes that depend on it.
pub fn save(mut fixer: Fixer) -> anyhow::Result<usize> {
    loop {
        let (mut staged, mut refused) = (Vec::new(), Vec::new());
        for draft in fixer.drafts() {
            match stage(draft) {
                Ok(file) => staged.push((&draft.file.path, file)),
                Err(error) => refused.push((draft.file.path.clone(), error.to_string())),
            }
        }
        if refused.is_empty() {
            for (path, file) in staged {
                file.commit().with_context(|| {
                    format!("{} and the files after it were not fixed", paths::display(path))
                })?;
            }
            return Ok(fixer.drafts().map(|draft| draft.fixes).sum());
        }
        drop(staged);
        fixer.start_over_without(refused)?;
        fixer.settle()?;
    }
}

fn stage(draft: &Draft) -> io::Result<Staged> {
    if fs::read(&draft.file.path)? != draft.original_bytes {
        return Err(io::Error::other("it changed while it was being checked"));
    }
    save::stage(&draft.file.path, &draft.bytes)
}

/// Gives whether anything would change.
pub fn print_diff(fixer: &Fixer) -> anyhow::Result<bool> {
    terminal::print(|out| {
        let drafts = fixer.drafts().filter(|it| fixer.report().sources.get(it.file.id).is_some());
        for draft in drafts {
            let (name, new) =
                (paths::display(&draft.file.path), fixer.report().masked_text(draft.file.id));
            writeln!(out, "--- {0}\n+++ {0}", plain(&name))?;
            for hunk in
                TextDiff::from_lines(&draft.original_masked, &new).unified_diff().iter_hunks()
            {
                writeln!(out, "{}", paint(terminal::BLUE, hunk.header()))?;
                for change in hunk.iter_changes() {
                    let style = match change.tag() {
                        ChangeTag::Equal => Style::new(),
                        ChangeTag::Delete => terminal::RED,
                        ChangeTag::Insert => terminal::GREEN,
                    };
                    let line = plain(change.value().trim_end_matches(['\r', '\n']));
                    writeln!(out, "{}", paint(style, format_args!("{}{line}", change.tag())))?;
                }
            }
        }
        Ok(())
    })?;
    let fixes = fixer.drafts().map(|draft| draft.fixes).sum();
    let files = count(fixer.drafts().count(), "file");
    terminal::note(format_args!("Would fix {} in {files}.", count(fixes, "finding")));
    Ok(fixes > 0)
}
