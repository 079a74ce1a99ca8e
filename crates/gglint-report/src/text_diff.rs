//! A unified diff of two texts. The caller masks their passwords.

use std::io::{self, Write};

use similar::{ChangeTag, TextDiff};

use crate::escape::sanitised;
use crate::output::{BLUE, GREEN, Output, RED, Style};

pub(crate) fn write(out: &mut Output, name: &str, old: &str, new: &str) -> io::Result<()> {
    writeln!(out, "--- {0}\n+++ {0}", sanitised(name))?;
    for hunk in TextDiff::from_lines(old, new).unified_diff().iter_hunks() {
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
    Ok(())
}
