//! Where the parameters that a report echoes differ from the project's files.

use gglint_model::Model;
use gglint_model::diff::{StatementChange, StatementVersion};
use gglint_project::versions::echoed::{Comparison, EchoedProcess};
use gglint_rules::edits::outside_macros;
use gglint_syntax::{MASK, Secret};
use serde::Serialize;

use super::LogFile;
use super::processes::Processes;
use crate::listing::{FileLine, Locator};

#[derive(Serialize)]
pub(super) struct Drift {
    pub report: String,
    pub process: Option<String>,
    /// The parameter file. `None` if the process is not in the project.
    pub file: Option<String>,
    pub differences: Vec<Difference>,
    pub not_compared: Vec<&'static str>,
}

#[derive(Serialize)]
pub(super) struct Difference {
    /// What was done to the files since the process read them.
    pub edit: &'static str,
    pub in_report: Option<Quoted>,
    pub in_files: Option<Quoted>,
}

/// A statement in canonical form, with its secrets masked.
#[derive(Serialize)]
pub(super) struct Quoted {
    pub text: String,
    pub file: String,
    pub line: u64,
}

impl Drift {
    /// `None` for a file that echoes no parameters.
    pub fn of(file: &LogFile, processes: &Processes, locator: &Locator) -> Option<Self> {
        let (echo, report) = (file.log.echo.as_ref()?, locator.file(&file.path).to_string());
        let process = processes.group_for(file.log.process.as_ref(), file);
        let models = process.iter().flat_map(|name| processes.nearest(name, &file.path));
        let compare = |model: &Model| {
            let readings = EchoedProcess::readings(&echo.text, echo.is_whole, model);
            let each = readings.map(|echoed| {
                let Comparison { changes, not_compared } = echoed.compare();
                let difference = |change: &StatementChange| Difference {
                    edit: change.edit.id(),
                    in_report: change.old.as_ref().map(|it| {
                        let line = place_of(it, locator).line as usize;
                        let line = echo.lines.get(line.saturating_sub(1)).copied().unwrap_or(1);
                        Quoted::of(it, report.clone(), line)
                    }),
                    in_files: change.new.as_ref().map(|it| {
                        let at = place_of(it, locator);
                        Quoted::of(it, at.file.to_string(), at.line.into())
                    }),
                };
                (changes.iter().map(difference).collect::<Vec<_>>(), not_compared)
            });
            let (differences, not_compared) = each.min_by_key(|(it, _)| it.len())?;
            Some((locator.file(&model.parsed.root.path).to_string(), differences, not_compared))
        };
        // Of several processes with one name, the report is that of the one it is most like.
        let best = models.filter_map(compare).min_by_key(|(_, differences, _)| differences.len());
        let (file, differences, not_compared) = match best {
            Some((file, differences, not_compared)) => (Some(file), differences, not_compared),
            None => Default::default(),
        };
        Some(Self { report, process: process.map(Into::into), file, differences, not_compared })
    }
}

fn place_of(statement: &StatementVersion, locator: &Locator) -> FileLine {
    locator.of(statement.model, outside_macros(&statement.model.parsed, statement.span))
}

impl Quoted {
    fn of(statement: &StatementVersion, file: String, line: u64) -> Self {
        Self { text: statement.text.replace(Secret::WITHHELD, MASK), file, line }
    }
}
