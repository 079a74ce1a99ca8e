//! Every route as one line of text.

use std::io::{self, Write};

use gglint_model::Outcome;
use gglint_model::wording::{count, joined};

use super::RouteFields;
use crate::explain::Explanation;
use crate::listing::ColumnWidths;
use crate::output::{BOLD, Output};

const HEADER: [&str; 10] = [
    "Source",
    "Target",
    "Processes",
    "Inserts",
    "Updates",
    "Deletes",
    "Truncates",
    "On conflict",
    "At",
    "Why",
];

#[derive(Default)]
struct Totals {
    routes: usize,
    whole: usize,
    partial: usize,
    dropped: usize,
    unknown: usize,
    without_feeder: usize,
}

impl Totals {
    /// Truncates do not count, because most estates leave them out on purpose.
    fn add(&mut self, route: &RouteFields) {
        let on_rows = &route.operations.0[..3];
        let are = |outcome: Outcome| on_rows.iter().filter(|&&it| it == outcome.id()).count();
        self.routes += 1;
        self.without_feeder += usize::from(!route.feeder_known);
        *match (are(Outcome::Applied), are(Outcome::Dropped), are(Outcome::Unknown)) {
            (3, ..) => &mut self.whole,
            (_, 3, _) => &mut self.dropped,
            (.., 0) => &mut self.partial,
            _ => &mut self.unknown,
        } += 1;
    }
}

pub fn write_text(out: &mut Output, all: &Explanation) -> io::Result<()> {
    let (mut widths, mut totals) = (ColumnWidths::default(), Totals::default());
    for route in all.route_fields(false) {
        totals.add(&route);
        widths.fit(&cells(route));
    }
    if totals.routes > 0 {
        widths.write(out, &HEADER, all.route_fields(false).map(cells))?;
        writeln!(out)?;
    }
    let Totals { routes, whole, partial, dropped, unknown, without_feeder } = totals;
    let summary = format!(
        "{}: {whole} with every insert, update and delete applied, {partial} with some, {dropped} \
         with none, {unknown} unknown.",
        count(routes, "route")
    );
    writeln!(out, "{}", out.paint(BOLD, summary))?;
    if without_feeder > 0 {
        writeln!(
            out,
            "No feeder is known for {}, so what is shown holds only for changes that are in the \
             trail. `gglint check` prints the [[flows]] to add.",
            count(without_feeder, "route")
        )?;
    }
    Ok(())
}

fn cells(route: RouteFields) -> Vec<String> {
    let mut handlers = Vec::new();
    for conflict in route.conflicts.0.iter().flatten() {
        if !handlers.contains(&conflict.handler) {
            handlers.push(conflict.handler);
        }
    }
    let why = route.why(false);
    let environment = route.environment.map(|name| format!("{name}: ")).unwrap_or_default();
    let mut cells = Vec::with_capacity(HEADER.len());
    cells.extend([
        route.source,
        route.target.unwrap_or_else(|| "none".to_owned()),
        environment + &route.processes.join(" > "),
    ]);
    cells.extend(route.operations.0.map(str::to_owned));
    cells.extend([joined(handlers, ", "), route.at.to_string(), why]);
    cells
}
