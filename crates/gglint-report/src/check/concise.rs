//! One line for each group of findings.

use std::io;
use std::io::Write;

use super::told::Told;
use super::{CheckRun, headline_with_impact, style};
use crate::escape::sanitised;
use crate::output::{BOLD, Output};

pub(super) fn write(out: &mut Output, run: &CheckRun) -> io::Result<()> {
    for group in Told::all(run) {
        let finding = group.findings[0];
        let place = run.place(finding.span);
        let text =
            group.notes(run).fold(headline_with_impact(finding), |text, it| text + ". " + &it);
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
            sanitised(&text)
        )?;
    }
    Ok(())
}
