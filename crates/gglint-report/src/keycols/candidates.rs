//! The candidates for a table's key, each with its evidence and the query that tests it.

use std::io::{self, Write};

use gglint_model::wording::{joined, shell_word};
use gglint_names::{Name, Pattern};

use super::sql::SqlTable;
use super::{Keycols, heading, line};
use crate::output::Output;

pub(super) fn write(out: &mut Output, all: &Keycols) -> io::Result<()> {
    let (candidates, source) = (all.routes.candidates(), SqlTable::source(&all.routes.origin()));
    let command = format!(
        "gglint keycols {}",
        shell_word(&Pattern::stored(&source.name, source.database).to_string())
    );
    for (number, candidate) in (1..).zip(&candidates) {
        writeln!(out)?;
        heading(out, &format!("Candidate {number}: {}", joined(&candidate.columns, ", ")))?;
        for evidence in &candidate.evidence {
            let place =
                evidence.place.as_ref().map(|it| format!(" ({})", all.locator.of_place(it)));
            line(out, 2, &format!("{}{}.", evidence.text, place.unwrap_or_default()))?;
        }
        if let Some(objection) = &candidate.objection {
            line(out, 2, &format!("It cannot be used, because {objection}."))?;
            continue;
        }
        line(
            out,
            2,
            &format!("It is a key if this finds no row on the source{}:", source.container()),
        )?;
        line(out, 4, &source.proof(&candidate.columns))?;
        let columns = candidate.columns.iter().map(|it: &Name| shell_word(&it.to_string()));
        line(out, 2, &format!("To see the edits: {command} {}", joined(columns, " ")))?;
    }
    writeln!(out)?;
    if candidates.iter().any(|it| it.objection.is_none()) {
        return line(
            out,
            0,
            "gglint does not choose. A query shows today's rows, so ask the table's owner whether the columns will stay unique.",
        );
    }
    line(
        out,
        0,
        "Nothing in the definitions suggests a key. Ask the table's owner which columns identify a row, or add a key column.",
    )?;
    line(
        out,
        0,
        &format!("For the query that tests some columns, and the edits: {command} COLUMN..."),
    )
}
