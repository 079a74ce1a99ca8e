//! The words of one diagnostic, which stands for all the findings that share a rule and a span.

use gglint_analysis::wording::{MAX_NAMED, list_at_most};
use gglint_analysis::{Finding, Related};

pub fn message(group: &[Finding]) -> String {
    let first = &group[0];
    let mut text = first.message.clone();
    if let Some(code) = first.ogg_code.filter(|code| !text.contains(code)) {
        text += &format!(" ({code})");
    }
    let others =
        group.iter().filter_map(|it| it.table.as_ref().filter(|_| it.table != first.table));
    let others = list_at_most(others, MAX_NAMED - 1);
    if !others.is_empty() {
        text += &format!("\nThe same goes for {others}.");
    }
    first.help.iter().for_each(|help| text.extend(["\n", help]));
    text
}

/// The related places of the tables that the message names, each once.
pub fn related(group: &[Finding]) -> Vec<&Related> {
    let mut all: Vec<&Related> = Vec::new();
    for related in group.iter().take(MAX_NAMED).flat_map(|finding| &finding.related) {
        if all.len() < 2 * MAX_NAMED && !all.iter().any(|known| known.is_same_as(related)) {
            all.push(related);
        }
    }
    all
}
