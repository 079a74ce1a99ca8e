//! The changes in Markdown, for a comment on a pull request.

use std::io;
use std::io::Write;

use gglint_model::diff::Weight;

use super::headline::headline;
use super::wording::subject;
use super::{Diff, statements};
use crate::escape::sanitised;
use crate::listing::title;
use crate::output::Output;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
/// Lists stop at this size, so that the remaining headlines still fit.
const MAX_LISTED_BYTES: usize = 45_000;
const MAX_ITEMS: usize = 25;
const MAX_QUOTED_CHARACTERS: usize = 300;

pub(super) fn write(out: &mut Output, diff: &Diff) -> io::Result<()> {
    let mut page = format!("### GoldenGate mappings\n\n{}\n", diff.verdict());
    if let Some(heading) = diff.uncompared() {
        let items = diff.comparison.uncompared.iter().map(|it| diff.obstacle(it, code));
        add(&mut page, &heading, items);
    }
    let processes = diff.comparison.processes.iter().map(|it| diff.process_change(it, code));
    add(&mut page, &diff.processes_headline(), processes);
    let changes: Vec<_> = diff.comparison.statements_of(Weight::Change).collect();
    let items = changes.iter().map(|change| {
        let (latest, detail) = (change.latest(), statements::detail(change, code));
        let (process, at) = (code(&title(latest.model)), code(&diff.line_of(latest).to_string()));
        let colon = if detail.is_empty() { "" } else { ": " };
        format!("{} {} in {process} ({at}){colon}{detail}", code(&latest.text), change.edit.id())
    });
    add(&mut page, &statements::headline(changes.len()), items);
    for section in diff.comparison.sections() {
        let items = section.iter().map(|change| {
            let (end, detail) = (change.latest(), diff.detail(change, code));
            let (process, at) = (code(&title(end.model)), code(&diff.line(end).to_string()));
            let colon = if detail.is_empty() { "" } else { ": " };
            format!("{} in {process} ({at}){colon}{detail}", code(&subject(change)))
        });
        add(&mut page, &headline(section), items);
    }
    add(&mut page, "Notes", diff.notes(code).into_iter());
    if page.len() > MAX_BYTES {
        page.truncate(page[..page.floor_char_boundary(MAX_BYTES)].rfind('\n').unwrap_or(0));
        page += "\n\nThe rest does not fit. Run `gglint diff` to see it.\n";
    }
    out.write_all(page.as_bytes())
}

fn add(page: &mut String, heading: &str, mut items: impl ExactSizeIterator<Item = String>) {
    if items.len() > 0 {
        page.extend(["\n**", heading, "**\n\n"]);
    }
    for _ in 0..MAX_ITEMS {
        let Some(item) = (page.len() < MAX_LISTED_BYTES).then(|| items.next()).flatten() else {
            break;
        };
        page.extend(["- ", &item, "\n"]);
    }
    if items.len() > 0 {
        *page += &format!("- and {} more\n", items.len());
    }
}

/// Puts text in a code span, so that it cannot become markup, a link or a mention.
fn code(text: &str) -> String {
    let mut text = sanitised(text).into_owned();
    if let Some((end, _)) = text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    // Backticks are replaced rather than fenced, because some renderers mishandle a long fence.
    format!("`{}`", text.replace('`', "'"))
}
