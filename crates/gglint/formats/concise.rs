//! One line for each finding.

use std::io::{self, Write};

use gglint_analysis::Severity;

use super::Places;
use crate::terminal::{self, Out, paint, plain};

pub(super) fn write(out: &mut Out, places: &Places) -> io::Result<()> {
    for finding in &places.report.findings {
        let place = places.of(&finding.span.into());
        let style = match finding.severity {
            Severity::Error => terminal::RED,
            Severity::Warning => terminal::YELLOW,
            Severity::Info => terminal::BLUE,
        };
        writeln!(
            out,
            "{}:{}:{}: {}: {}",
            paint(terminal::BOLD, plain(&place.file)),
            place.start.line,
            place.start.column,
            paint(style, format_args!("{}[{}]", finding.severity, finding.rule.name)),
            plain(&finding.message)
        )?;
    }
    Ok(())
}
