//! The mappings as text: a table for each process or, with `--table`, a block for each statement.

use std::io;
use std::io::Write;

use gglint_catalog::ProcessKind;
use gglint_model::wording::count;
use gglint_model::{
    Aspect, Fate, KeyChoice, KeyDescription, Mapping, MappingKey, Model, Role, Switch,
    entry_settings,
};
use gglint_rules::edits::outside_macros;
use gglint_source::Span;
use gglint_tables::Side;

use super::{Explanation, Row, routes};
use crate::escape::sanitised;
use crate::listing::{Locator, MAX_COLUMNS, short_key, title, write_columns};
use crate::output::{BLUE, BOLD, Output};

pub(super) fn write(out: &mut Output, all: &Explanation) -> io::Result<()> {
    match all.filter.routes && all.filter.one_table().is_none() {
        true => routes::write_list(out, all)?,
        false => write_mappings(out, all)?,
    }
    all.notes.iter().try_for_each(|note| writeln!(out, "{}", sanitised(note)))
}

fn write_mappings(out: &mut Output, all: &Explanation) -> io::Result<()> {
    for rows in all.rows.chunk_by(|a, b| std::ptr::eq(a.model, b.model)) {
        let process = ProcessWriter { model: rows[0].model, locator: &all.locator };
        let file = all.locator.file(&process.model.parsed.root.path);
        writeln!(
            out,
            "{} in {}",
            out.paint(BLUE, sanitised(&title(process.model))),
            sanitised(&file)
        )?;
        match all.filter.table {
            Some(table) if table.is_exact() => {
                rows.iter().try_for_each(|row| process.write_block(out, row))?;
            }
            _ => process.write_table(out, rows)?,
        }
        writeln!(out)?;
    }
    let live = || all.rows.iter().filter(|row| row.fate.is_live());
    let summary = match all.filter.table {
        Some(table)
            if all.rows.is_empty() && all.table_routes.is_empty() && !all.filter.keyless =>
        {
            format!("No TABLE or MAP selects {table}.")
        }
        Some(table) if table.is_exact() && !all.filter.keyless => {
            routes::write_tables(out, all)?;
            routes::summary(all)
        }
        _ => format!(
            "{}: {} with HANDLECOLLISIONS, {} with no key.",
            count(live().count(), "mapping"),
            live().filter(|row| row.handles_collisions()).count(),
            live().filter(|row| row.is_keyless()).count(),
        ),
    };
    writeln!(out, "{}", out.paint(BOLD, sanitised(&summary)))
}

struct ProcessWriter<'a> {
    model: &'a Model,
    locator: &'a Locator,
}

impl ProcessWriter<'_> {
    /// Names a place: `line 3` in the process's own file, and `file:3` in any other.
    fn at(&self, span: Span) -> String {
        let line = self.locator.of(self.model, span);
        if span.file == self.model.parsed.root.id {
            format!("line {}", line.line)
        } else {
            line.to_string()
        }
    }

    /// Why the statement does not apply.
    fn fate(&self, row: &Row) -> Option<String> {
        let at = self.at(row.taken_at()?);
        Some(match row.fate {
            Fate::Excluded(_) => format!("never applies: excluded at {at}"),
            _ => format!("never applies: {at} maps it first"),
        })
    }

    /// Why these columns are the key, and where the key is declared.
    fn reason(&self, mapping: &Mapping, key: &MappingKey) -> String {
        let clause = mapping.map().clause("KEYCOLS").filter(|_| key.keycols.is_some());
        let place = key
            .matching_source
            .map(|index| &index.place)
            .or(key.natural.as_ref().map(|it| it.place()));
        let at = clause
            .map(|it| self.at(it.span))
            .or_else(|| Some(self.locator.of_place(place?).to_string()));
        at.map_or_else(|| key.reason(), |at| format!("{} ({at})", key.reason()))
    }

    fn write_table(&self, out: &mut Output, rows: &[Row]) -> io::Result<()> {
        let is_replicat = self.model.is(ProcessKind::Replicat);
        let has_target = self.model.entries.iter().any(|entry| entry.target.is_some());
        let columns = [
            ("At", true),
            ("Source", true),
            ("Target", has_target),
            ("Collisions", is_replicat),
            ("Key", true),
            ("Why", true),
        ];
        let header: Vec<_> = columns.iter().filter(|it| it.1).map(|it| it.0).collect();
        let mut table = Vec::with_capacity(rows.len());
        for row in rows {
            let mapping = row.mapping();
            let mut cells = Vec::with_capacity(header.len());
            cells.extend([
                self.at(outside_macros(&self.model.parsed, mapping.span())),
                mapping.source_name().to_string(),
            ]);
            cells.extend(
                has_target
                    .then(|| mapping.target_name().map(|it| it.to_string()).unwrap_or_default()),
            );
            let is_forwarded = row.role() == Some(Role::Forward);
            if let Some(rest) = self
                .fate(row)
                .or(is_forwarded.then(|| "none needed: it is only forwarded".to_owned()))
            {
                cells.push(rest);
                table.push(cells);
                continue;
            }
            cells.extend(is_replicat.then(|| self.collisions(&mapping)));
            let (side, key) = mapping.key_in_use();
            let is_stand_in = side != self.model.own_side() && key.choice() != KeyChoice::Unknown;
            let source =
                (side == Side::Target && key.keycols.is_none()).then(|| mapping.key(Side::Source));
            let source = source
                .filter(|it| it.choice() != KeyChoice::Unknown && it.columns() != key.columns());
            let blanks = cells.len();
            let whose = |is_source| if is_source { "source: " } else { "" };
            cells.extend([
                whose(is_stand_in).to_owned() + &short_key(&key, MAX_COLUMNS),
                self.reason(&mapping, &key),
            ]);
            table.push(cells);
            if let Some(source) = source {
                let own = [
                    whose(true).to_owned() + &short_key(&source, MAX_COLUMNS),
                    self.reason(&mapping, &source),
                ];
                table.push(std::iter::repeat_n(String::new(), blanks).chain(own).collect());
            }
        }
        write_columns(out, &header, &table)
    }

    fn collisions(&self, mapping: &Mapping) -> String {
        let state = mapping.in_force(Switch::HandleCollisions);
        let mut text = if state.on { "ON" } else { "off" }.to_owned();
        text.extend(state.only.map(|threads| format!(" for {threads}")));
        text.extend((!state.is_certain).then_some("?"));
        text.extend(state.set_at.map(|span| format!(" ({})", self.at(span))));
        text
    }

    fn write_block(&self, out: &mut Output, row: &Row) -> io::Result<()> {
        let (model, mapping) = (self.model, row.mapping());
        let target = mapping.target_name().map(|it| format!(" -> {it}")).unwrap_or_default();
        writeln!(
            out,
            "  {}",
            out.paint(BOLD, sanitised(&format!("{}{target}", mapping.source_name())))
        )?;
        let mut table = Vec::new();
        let mut add = |label: &str, text: String| table.push(vec![format!("  {label}"), text]);
        let written = &mapping.map().source.pattern;
        let is_supposed = row.is_supposed() && row.fate.is_live();
        let doubt = if is_supposed { ", if the table exists" } else { "" };
        let statement = mapping.statement().name();
        add("Statement", format!("{statement} {written} ({}){doubt}", self.at(mapping.span())));
        for step in model.parsed.trace(mapping.statement().span) {
            add("", format!("reached through {}", self.at(step.site)));
        }
        if let Some(fate) = self.fate(row) {
            add("Effect", fate);
            return write_columns(out, &[], &table);
        }
        if let Some(at) = mapping.entry.source_catalog {
            add("Container", format!("SOURCECATALOG ({})", self.at(model.statement(at).span)));
        }
        if model.is(ProcessKind::Replicat) {
            let scope =
                mapping.in_force(Switch::HandleCollisions).scope.map(|at| &model.scopes[at]);
            let end = scope.filter(|scope| scope.on).map(|scope| match scope.closed_by {
                Some(at) => format!(", until {}", self.at(model.statement(at).span)),
                None => ", never closed".to_owned(),
            });
            add("Collisions", self.collisions(&mapping) + &end.unwrap_or_default());
        }
        let sides = [("Source key", Side::Source), ("Target key", Side::Target)];
        let keys = row.role().map_or(1, |role| [1, 0, 2][role as usize]);
        for (label, side) in sides.into_iter().take(keys) {
            let key = mapping.key(side);
            let text = match key.choice() {
                KeyChoice::AllColumns => KeyDescription::from(&key).to_string(),
                _ => short_key(&key, usize::MAX),
            };
            let is_assumed =
                side == Side::Target && key.keycols.is_none() && mapping.is_target_assumed();
            let assumed = if is_assumed { ", assumed to match the source" } else { "" };
            add(label, format!("{text}: {}{assumed}", self.reason(&mapping, &key)));
        }
        for setting in entry_settings(model, row.position) {
            let label = match setting.aspect {
                Aspect::Switch(Switch::HandleCollisions) => continue,
                Aspect::Switch(_) => "Switch",
                Aspect::Filter => "Filter",
                Aspect::Columns => "Columns",
                Aspect::ErrorRules => "On error",
                Aspect::Trail => "Trail",
                Aspect::Login => "Login",
                Aspect::Options | Aspect::Target | Aspect::Key => "Option",
            };
            add(label, format!("{} ({})", setting.text, self.at(setting.set_at)));
        }
        write_columns(out, &[], &table)
    }
}
