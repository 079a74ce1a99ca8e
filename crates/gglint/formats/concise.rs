//! One line for each group of findings.

use std::io;
use std::io::Write;

use gglint_rules::Finding;

use super::{View, style};
use crate::terminal::{BOLD, Out, paint, plain};

pub(super) fn write(out: &mut Out, view: &View) -> io::Result<()> {
    for group in view.report.groups() {
        let finding = &group[0];
        let place = view.place(finding.span);
        let others =
            Finding::other_tables(group).map(|others| format!(". {others}")).unwrap_or_default();
        writeln!(
            out,
            "{}:{}:{}: {}: {}",
            paint(BOLD, plain(&place.file)),
            place.start.line,
            place.start.column,
            paint(
                style(finding.severity),
                format_args!("{}[{}]", finding.severity, finding.rule.name)
            ),
            plain(&(finding.headline() + &others))
        )?;
    }
    Ok(())
}
