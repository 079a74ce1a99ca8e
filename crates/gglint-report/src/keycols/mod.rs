//! What `gglint keycols` prints: the candidates for a key, or the edits for one and the rest of the job.

mod candidates;
mod job;
mod sql;

use std::io::{self, Write};

use gglint_model::wording::{count, joined};
use gglint_model::{KeyRoutes, Leg, RouteKey, StopReason};
use gglint_project::fixes::Reformatted;
use gglint_project::fixes::keys::{KeyPlan, Refusal};
use gglint_project::{Reason, Report};
use gglint_tables::Side;

use crate::escape::sanitised;
use crate::listing::{Locator, MAX_COLUMNS, short_key, title, write_columns};
use crate::output::{BLUE, Output};
use crate::text_diff;

/// One table and its routes, ready to be written.
pub struct Keycols<'r, 'a> {
    routes: &'r KeyRoutes<'a>,
    report: &'r Report,
    locator: Locator,
}

impl<'r, 'a> Keycols<'r, 'a> {
    pub fn new(routes: &'r KeyRoutes<'a>, report: &'r Report) -> Self {
        Self { routes, report, locator: Locator::new(&report.system) }
    }

    pub fn write_candidates(&self, out: &mut Output) -> io::Result<()> {
        heading(out, &format!("The key of {} now", self.routes.name()))?;
        let row = |leg: &Leg| {
            let mapping = leg.mapping();
            let key = match gglint_model::Exemption::of(&mapping) {
                Some(why) => format!("none needed: {}", why.describe()),
                None => short_key(&mapping.key_in_use().1, MAX_COLUMNS),
            };
            vec![title(leg.model), self.place(leg), key]
        };
        let rows: Vec<_> = self.routes.legs().into_iter().map(row).collect();
        write_columns(out, &["Process", "Statement", "Key"], &rows)?;
        candidates::write(out, self)?;
        self.write_notes(out)
    }

    /// The edits and the steps that remain. `is_written` says whether the files were changed.
    pub fn write_plan(
        &self,
        out: &mut Output,
        key: &RouteKey,
        (plan, files): (&KeyPlan, &[Reformatted]),
        is_written: bool,
    ) -> io::Result<()> {
        for Reformatted { draft, masked } in files {
            let name = self.locator.file(&draft.file.path);
            text_diff::write(out, &name, &draft.original_masked, masked)?;
            if draft.original_masked == *masked {
                line(out, 0, "The edit is not shown, because its line holds a password.")?;
            }
        }
        let (name, number) = (self.routes.name(), count(files.len(), "file"));
        let proved = format!("No process changes in anything but the key of {name}.");
        line(
            out,
            0,
            &match (files.is_empty(), is_written) {
                (true, _) => {
                    format!("Every statement that needs this key for {name} already has it.")
                }
                (false, true) => format!("Changed {number}. {proved}"),
                (false, false) => format!("Would change {number}; add --write to do so. {proved}"),
            },
        )?;
        for statement in &key.statements {
            if let Some(why) = statement.exemption {
                let who = self.subject(&statement.leg);
                line(out, 0, &format!("{who} gets no KEYCOLS, because {}.", why.describe()))?;
            }
        }
        if plan.is_still_keyless {
            line(
                out,
                0,
                "These are all the columns that GoldenGate would compare anyway, so `check` still reports the table.",
            )?;
        }
        job::write(out, self, key, plan)?;
        self.write_notes(out)
    }

    /// One message for each statement that cannot be edited, with what to write there by hand.
    pub fn refusals(&self, key: &RouteKey, refusals: &[Refusal]) -> Vec<String> {
        let each = refusals.iter().map(|Refusal { statement, reason }| {
            let statement = &key.statements[*statement];
            let (who, columns) = (self.subject(&statement.leg), joined(&statement.columns, ", "));
            format!("{who} cannot be given KEYCOLS ({columns}), because {reason}")
        });
        each.collect()
    }

    /// What was not looked at, and so may need an edit that is not shown.
    fn write_notes(&self, out: &mut Output) -> io::Result<()> {
        let mut notes = Vec::new();
        for route in &self.routes.routes {
            let (first, last) = (&route.legs[0], route.last_leg());
            if !first.mapping().is_captured() {
                let reader = title(first.model);
                notes.push(format!(
                    "No Extract is known to feed {reader} this table. Its TABLE needs the same key."
                ));
            }
            if let Some(stop) = &route.stop
                && !(matches!(stop.reason, StopReason::Excluded { .. }) && stop.is_certain)
            {
                let writer = title(last.model);
                notes.push(format!("No Replicat is known to apply this table from {writer}. Its MAP needs the same key."));
            }
            let sides = [(first, Side::Source)]
                .into_iter()
                .chain(route.stop.is_none().then_some((last, Side::Target)));
            for (leg, side) in sides {
                let mapping = leg.mapping();
                let table =
                    if side == Side::Source { mapping.table(side) } else { mapping.own_target() };
                if !table.is_some_and(|it| it.has_all_columns()) {
                    let name = mapping.name_on(side);
                    notes.push(format!("The columns of {name} are not known, so they were not checked. Give its definition with --{}-defs.", side.id()));
                }
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        notes.retain(|note| seen.insert(note.clone()));
        notes.extend(self.report.summary.coverage.notes_on(&self.report.system, |reason| {
            reason.is_whole_file()
                || matches!(reason, Reason::UnreadDefinitions | Reason::NotFetched)
        }));
        for parsed in self.report.parses() {
            let unread = parsed
                .errors
                .iter()
                .find(|it| it.kind == gglint_syntax::SyntaxErrorKind::IncludeNotFound);
            notes.extend(unread.map(|error| {
                let at = self.locator.in_file(&parsed.files[error.span.file], error.span);
                format!(
                    "The include at {at} was not found, and may hold a statement for this table."
                )
            }));
        }
        if !notes.is_empty() {
            writeln!(out)?;
        }
        notes.iter().try_for_each(|note| line(out, 0, note))
    }

    fn place(&self, leg: &Leg) -> String {
        let mapping = leg.mapping();
        self.locator.of(leg.model, mapping.text().outside_macros(mapping.span())).to_string()
    }

    /// Such as `Pump PSHOP (dirprm/pshop.prm:6)`.
    fn subject(&self, leg: &Leg) -> String {
        format!("{} ({})", title(leg.model), self.place(leg))
    }
}

fn heading(out: &mut Output, text: &str) -> io::Result<()> {
    writeln!(out, "{}", out.paint(BLUE, sanitised(text)))
}

fn line(out: &mut Output, indent: usize, text: &str) -> io::Result<()> {
    writeln!(out, "{:indent$}{}", "", sanitised(text))
}
