//! `--diff`: the fixes as a unified diff, with passwords masked.

use std::io;

use gglint_model::wording::count;
use gglint_project::fixes::Fixer;

use crate::output::Output;
use crate::text_diff;

pub fn write(out: &mut Output, fixer: &Fixer) -> io::Result<()> {
    let drafts = fixer.drafts().filter(|it| fixer.report().sources.get(it.file.id).is_some());
    for draft in drafts {
        let (name, new) = (
            fixer.report().system.display(&draft.file.path),
            fixer.report().masked_text(draft.file.id),
        );
        text_diff::write(out, &name, &draft.original_masked, &new)?;
    }
    Ok(())
}

/// The note that follows the diff.
pub fn note(fixer: &Fixer) -> String {
    let fixes = count(fixer.drafts().map(|draft| draft.fixes).sum(), "finding");
    format!("Would fix {fixes} in {}.", count(fixer.drafts().count(), "file"))
}
