//! The routes of one table, as text that can be pasted into a ticket.

use std::io::{self, Write};

use gglint_model::wording::{joined, list_at_most};
use gglint_model::{ColumnFate, Operation, Outcome, Role};

use super::fields::ColumnFields;
use super::{RouteFields, RouteIn};
use crate::escape::sanitised;
use crate::explain::Explanation;
use crate::listing::{title, write_columns};
use crate::output::{BLUE, Output};

const MAX_PROCESSES: usize = 10;

pub fn write(out: &mut Output, all: &Explanation) -> io::Result<()> {
    all.table_routes.iter().try_for_each(|route| write_route(out, all, route))
}

fn write_route(out: &mut Output, all: &Explanation, route: &RouteIn) -> io::Result<()> {
    let fields = RouteFields::of(all, route, true);
    let target = fields.target.as_deref().unwrap_or("no target");
    let environment = fields.environment.map(|it| format!(" in {it}")).unwrap_or_default();
    let heading = format!("Route {} -> {target}{environment}", fields.source);
    writeln!(out, "{}", out.paint(BLUE, sanitised(&heading)))?;
    let way = joined(route.1.legs.iter().map(|leg| title(leg.model)), " > ");
    let start = if fields.feeder_known { "" } else { ", for which no feeder is known" };
    match route.1.legs.len() {
        1 => writeln!(out, "  {}{start}\n", sanitised(&way))?,
        _ if fields.feeder_known => writeln!(out, "  {}\n", sanitised(&way))?,
        _ => writeln!(out, "  No known feeder > {}\n", sanitised(&way))?,
    }
    write_operations(out, &fields)?;
    match fields.columns.flatten() {
        Some(columns) => write_column_fates(out, columns)?,
        None if fields.target.is_some() => {
            writeln!(out, "\n  Its columns are not known without the source table's definition.")?;
        }
        None => {}
    }
    writeln!(out)
}

/// An operation has a line for each cause, and then one for its conflict.
fn write_operations(out: &mut Output, route: &RouteFields) -> io::Result<()> {
    let mut rows = Vec::new();
    for (at, operation) in Operation::ALL.into_iter().enumerate() {
        let conflict = route.conflicts.0[at].iter().map(|it| match &it.set_at {
            Some(place) => format!("{} ({place})", it.text),
            None => it.text.clone(),
        });
        let mut details = route.causes.0[at].iter().map(ToString::to_string).chain(conflict);
        let (name, outcome) = (operation.plural().to_owned(), route.operations.0[at].to_owned());
        rows.push(vec![name, outcome, details.next().unwrap_or_default()]);
        rows.extend(details.map(|detail| vec![String::new(), String::new(), detail]));
    }
    if rows.len() == Operation::ALL.len() && rows.iter().all(|row| row[1..] == rows[0][1..]) {
        rows.truncate(1);
        "all".clone_into(&mut rows[0][0]);
    }
    write_columns(out, &["Operation", "Outcome", "Detail"], &rows)
}

fn write_column_fates(out: &mut Output, columns: Vec<ColumnFields>) -> io::Result<()> {
    let row = |column: ColumnFields| {
        let detail = match column.loss {
            Some(loss) => format!("{loss} ({})", column.at),
            None if column.fate == ColumnFate::Copied.id() => String::new(),
            None => column.at.to_string(),
        };
        let name = |name: Option<String>| name.unwrap_or_else(|| "-".to_owned());
        vec![name(column.source), name(column.target), column.fate.replace('-', " "), detail]
    };
    writeln!(out)?;
    let rows: Vec<_> = columns.into_iter().map(row).collect();
    write_columns(out, &["Column", "Target column", "Outcome", "Detail"], &rows)
}

/// Which processes capture, forward and apply the table. One counts only if some change reaches it.
pub fn summary(all: &Explanation) -> String {
    let (mut by_role, mut in_doubt) = ([const { Vec::new() }; 3], Vec::new());
    for (_, listed) in &all.table_routes {
        let route = listed.route();
        let outcomes = Operation::ALL.map(|operation| route.arrival(operation).outcome);
        let best = outcomes[..3].iter().copied().min().unwrap_or(Outcome::Dropped);
        for leg in listed.legs.iter().filter(|leg| leg.fate().is_live()) {
            let Some(role) = leg.model.role_for(leg.mapping().entry) else { continue };
            let names = match (role, best) {
                _ if !route.supply.may_arrive() => continue,
                (Role::Apply, Outcome::Dropped) => continue,
                (Role::Apply, Outcome::Unknown) => &mut in_doubt,
                _ => &mut by_role[role as usize],
            };
            let name = title(leg.model);
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    let by = |names: &[String]| (!names.is_empty()).then(|| list_at_most(names, MAX_PROCESSES));
    let [captured, forwarded, applied] = by_role.each_ref().map(|names| by(names));
    let (perhaps, nothing) = (by(&in_doubt), || "nothing in these files".to_owned());
    let applied = applied.or_else(|| perhaps.is_none().then(nothing));
    let parts = [
        ("Captured", captured.or_else(|| Some(nothing()))),
        ("forwarded", forwarded),
        ("applied", applied),
        ("perhaps applied", perhaps),
    ];
    let parts = parts.into_iter().filter_map(|(done, names)| Some(format!("{done} by {}", names?)));
    joined(parts, "; ") + "."
}
