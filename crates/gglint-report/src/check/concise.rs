//! One line for each group of findings.

use std::io;
use std::io::Write;

use gglint_rules::Finding;

use super::{CheckRun, style};
use crate::escape::sanitised;
use crate::output::{BOLD, Output};

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    for group in run.report.groups() {
        let finding = &group[0];
        let place = run.place(finding.span);
        let others =
            Finding::other_tables(group).map(|others| format!(". {others}")).unwrap_or_default();
        writeln!(
            out,
            "{}:{}:{}: {}: {}",
            out.paint(BOLD, sanitised(&place.file)),
            place.start.line,
            place.start.column,
            out.paint(
                style(finding.severity),
                format_args!("{}[{}]", finding.severity, finding.rule.name)
            ),
            sanitised(&(finding.headline() + &others))
        )?;
    }
    Ok(())
}
