//! Hover text on keys: how a mapping's rows are found, and whether a column is part of the key.

use gglint_catalog::ProcessKind;
use gglint_model::wording::{MAX_NAMED, agree, count, joined, list};
use gglint_model::{EntryId, KeyChoice, KeyRisk, Mapping, Role, Switch};
use gglint_names::Name;
use gglint_tables::Side;

use crate::FileView;
use crate::markup::Markup;
use crate::risk::label;

pub fn table(view: FileView, mapping: &Mapping, text: &mut Markup) {
    let (model, (side, key), risk) = (view.model, mapping.key_in_use(), mapping.key_risk());
    if model.role_for(mapping.entry) == Some(Role::Forward) {
        text.say("A pump forwards the records, so it needs no key.");
        return;
    }
    text.paragraph();
    match key.choice() {
        KeyChoice::Unknown => return unknown(view, mapping, text),
        KeyChoice::AllColumns if risk == KeyRisk::Unknown => {
            text.text("No key and, unless text that could not be read gives it, no KEYCOLS")
        }
        KeyChoice::AllColumns => text.text("No key and no KEYCOLS"),
        KeyChoice::KeyCols if risk.is_keyless() => {
            text.text("No key, and KEYCOLS only lists the columns that would be used anyway")
        }
        KeyChoice::KeyCols => text.text("KEYCOLS sets the key"),
        _ => text.text(format!("The key comes from {}", with_article(&key.reason()))),
    };
    let finds_rows = model.is(ProcessKind::Replicat) && mapping.needs_key();
    match (key.where_clause(), key.choice()) {
        (Some(clause), _) if finds_rows => {
            text.text(", so Replicat finds a row with ").code(clause)
        }
        (None, KeyChoice::AllColumns) => text.text(", so all columns act as the key"),
        (None, _) => text,
        (Some(_), KeyChoice::AllColumns) => {
            text.text(format!(", so all usable columns act as the key: {}", list(key.columns())))
        }
        (Some(_), _) => text.text(format!(": {}", list(key.columns()))),
    };
    text.text(".");
    if risk == KeyRisk::WrongRow {
        let natural = mapping.key(mapping.side_with_known_key()).natural;
        let unbounded: Vec<_> = (natural.iter().flat_map(|it| it.left_out()))
            .filter(|(_, why)| why.is_unbounded())
            .map(|(it, _)| format!("{} ({})", it.name, it.data_type()).replace(" ()", ""))
            .collect();
        let columns =
            if unbounded.is_empty() { "A LOB or the like".to_owned() } else { list(&unbounded) };
        text.text(format!(
            " {columns} {} not compared: of two rows that differ only there, an update or a delete \
             can hit the wrong one.",
            agree(unbounded.len().max(1), "is", "are"),
        ));
    }
    let natural = key.natural.iter().filter(|_| key.choice() == KeyChoice::AllColumns);
    if natural.clone().any(|it| it.is_in_doubt()) {
        text.text(" It may have a primary key over every column, which a DEFGEN file shows alike.");
    }
    for (index, why) in natural.flat_map(|it| it.passed_over()).take(3) {
        text.text(format!(" GoldenGate passes over the {index}, which {why}."));
    }
    if mapping.only_inserts() {
        text.text(" Only inserts are applied here, so no row has to be found.");
    }
    if side != model.own_side() {
        text.text(" That is going by the source, since nothing shows the target's key.");
    } else if mapping.is_target_assumed() && key.keycols.is_none() {
        text.text(
            " One definition serves both sides, so the target is assumed to match the source.",
        );
    }
    if side == Side::Target && mapping.both_tables().is_some() {
        let source = mapping.key(Side::Source);
        match source.choice() {
            KeyChoice::Unknown => {}
            _ if source.columns() == key.columns() => {}
            KeyChoice::AllColumns => {
                _ = text.text(format!(" The source table has {}.", source.lack()))
            }
            _ => _ = text.text(format!(" The source table's key is {}.", list(source.columns()))),
        }
    }
    let is_unenforced =
        mapping.table(Side::Target).is_some_and(|it| it.has_enforced_unique_key() == Some(false));
    if is_unenforced && mapping.is_on(Switch::HandleCollisions) {
        text.say(
            "The target enforces no unique key, so a repeated insert does not collide: it adds a \
             duplicate row.",
        );
    }
}

fn with_article(reason: &str) -> String {
    if reason.starts_with("the ") { reason.to_owned() } else { format!("the {reason}") }
}

fn unknown(view: FileView, mapping: &Mapping, text: &mut Markup) {
    text.text("The key is ").strong("not known").text(": ");
    let (side, key) = mapping.key_in_use();
    text.text(match mapping.definition(side) {
        Some(_) => format!("{}.", key.reason()),
        None if view.report.summary.is_waiting => {
            "the table definitions are still being read.".to_owned()
        }
        None => "no table definition was found. Put DDL or a dictionary export in a schema folder \
                 beside this file, or name it under defs in gglint.toml."
            .to_owned(),
    });
}

/// Lists the tables of a wildcard, with those that lack a key first.
pub fn wildcard(view: FileView, position: EntryId, text: &mut Markup) {
    let mappings = view.model.mappings_of(position);
    let mut all: Vec<_> = mappings.clone().map(|it| it.key_risk()).zip(0_u32..).collect();
    all.sort_by_key(|(risk, _)| *risk);
    if all.is_empty() {
        text.say(
            "Every known table that it selects is excluded or mapped by an earlier statement.",
        );
        return;
    }
    text.say(format!("It maps {}", count(all.len(), "table")));
    if view.model.partly_known().any(|entry| entry == position) {
        text.text(" that the definitions list, and perhaps others");
    }
    match all.partition_point(|(risk, _)| risk.is_keyless()) {
        0 => text.text(":"),
        keyless => text.text(", ").strong(format!("{keyless} without a key")).text(":"),
    };
    for &(risk, at) in all.iter().take(MAX_NAMED) {
        let Some(mapping) = mappings.clone().nth(at as usize) else { continue };
        let (_, key) = mapping.key_in_use();
        text.item().text(mapping.source_name());
        match (risk, key.choice()) {
            (KeyRisk::WrongRow | KeyRisk::NoKey, _) => text.text(": ").strong(label(risk)),
            (KeyRisk::Unknown, _) => text.text(format!(": {}", label(risk))),
            (_, KeyChoice::AllColumns | KeyChoice::Unknown) => text.text(": needs no key"),
            _ => {
                text.text(format!(": key ({})", joined(key.columns().iter().take(MAX_NAMED), ", ")))
            }
        };
    }
    if all.len() > MAX_NAMED {
        text.item().text(format!("and {} more", all.len() - MAX_NAMED));
    }
}

pub fn column(view: FileView, entry: EntryId, side: Side, name: &Name) -> Option<Markup> {
    let (mapping, column) = view.column(entry, side, name)?;
    let mut text = Markup::default();
    text.strong(&column.name).text(format!(" {}", column.data_type()));
    let traits = [
        (column.is_nullable() == Some(false), " NOT NULL"),
        (column.has_default(), ", with a default"),
        (column.is_identity(), ", identity"),
        (column.is_computed(), ", computed"),
        (column.is_invisible(), ", invisible"),
    ];
    traits.iter().filter(|(holds, _)| *holds).for_each(|(_, words)| _ = text.text(words));
    text.say(format!("A column of the {} table {}.", side.id(), mapping.name_on(side)));
    let key = mapping.key(side);
    if let Some(why) = column.left_out() {
        text.text(format!(" It is {why}, so it cannot be part of a key."));
    } else if key.columns().contains(&column.name) {
        text.text(match key.choice() {
            KeyChoice::AllColumns => {
                format!(" The table has {}, so it is compared with all the others.", key.lack())
            }
            _ => format!(" It is part of the key ({}).", key.reason()),
        });
    }
    Some(text)
}
