//! The flows as a Mermaid flowchart.

use std::collections::BTreeMap;
use std::io;
use std::io::Write;

use gglint_model::Basis;
use gglint_model::flow::ProcessId;
use gglint_model::wording::count;
use gglint_source::TiVec;
use rustc_hash::FxHashMap;

use super::{Explanation, Row};
use crate::escape::sanitised;
use crate::listing::title;
use crate::output::Output;

pub(super) fn write(out: &mut Output, all: &Explanation) -> io::Result<()> {
    let mut rows = FxHashMap::<_, Vec<&Row>>::default();
    for row in all.rows.iter().filter(|row| row.fate.is_live() && row.role().is_some()) {
        rows.entry(&raw const *row.model).or_default().push(row);
    }
    let models: TiVec<ProcessId, _> = all.report.models_and_neighbours().collect();
    let rows_of = |id: ProcessId| rows.get(&std::sync::Arc::as_ptr(models[id]));
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for (id, model) in models.iter_enumerated() {
        let folder = model.parsed.root.path.parent().map(|path| all.locator.file(path));
        if let Some((folder, rows)) = folder.zip(rows_of(id)) {
            folders.entry(folder).or_default().push((id, rows));
        }
    }

    writeln!(out, "flowchart LR")?;
    let is_grouped = folders.len() > 1;
    for (number, (folder, processes)) in folders.iter().enumerate() {
        if is_grouped {
            writeln!(out, "  subgraph f{number} [\"{}\"]", escaped(folder))?;
        }
        for (id, rows) in processes {
            writeln!(
                out,
                "  p{}[\"{}<br>{}\"]",
                id.index(),
                escaped(&title(models[*id])),
                facts(rows)
            )?;
        }
        if is_grouped {
            writeln!(out, "  end")?;
        }
    }
    for edge in all.report.edges() {
        if rows_of(edge.from).and(rows_of(edge.to)).is_some() {
            let trail = edge.trail.and_then(|at| models[edge.from].trails[at].name.as_ref());
            let label = trail.map(|name| format!("|\"{}\"|", escaped(name))).unwrap_or_default();
            let arrow = if edge.basis == Basis::SharedTables { "-.->" } else { "-->" };
            writeln!(out, "  p{} {arrow}{label} p{}", edge.from.index(), edge.to.index())?;
        }
    }
    Ok(())
}

fn facts(rows: &[&Row]) -> String {
    let with = |test: fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count();
    let risks = [
        (with(|row| row.handles_collisions()), "HANDLECOLLISIONS"),
        (with(|row| row.is_keyless()), "no key"),
    ];
    let risks = risks.iter().filter(|(number, _)| *number > 0);
    risks.fold(count(rows.len(), "mapping"), |text, (number, risk)| {
        format!("{text}<br>{number} with {risk}")
    })
}

/// Escapes a label with entities such as `#34;`, which Mermaid shows as characters and never reads
/// as syntax or HTML.
fn escaped(text: &str) -> String {
    let is_safe = |it: char| it.is_alphanumeric() || " ./".contains(it);
    let escape =
        |it: char| if is_safe(it) { it.to_string() } else { format!("#{};", u32::from(it)) };
    sanitised(text).chars().map(escape).collect()
}
