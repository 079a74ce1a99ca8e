//! The sets of columns that might identify a table's rows. Only the data can show that one does.

use gglint_names::{Name, TableName};
use gglint_tables::{Column, Index, Key, KeyKind, PassedOver, Place, Side};

use super::key_routes::is_same;
use super::{KeyRoutes, ListedRoute};
use crate::mapping::{KeyRisk, Mapping};
use crate::wording::agree;

#[derive(Debug)]
pub struct KeyCandidate {
    /// The columns of the source table.
    pub columns: Vec<Name>,
    /// The strongest comes first.
    pub evidence: Vec<KeyEvidence>,
    /// Why some statement on the routes cannot use these columns.
    pub objection: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct KeyEvidence {
    strength: Strength,
    /// A sentence without its full stop.
    pub text: String,
    /// The place in the definitions.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    UsableKey,
    Keycols,
    UnusableKey,
    Identity,
    Index,
    NotNull,
}

/// Columns, under the names that they have where the evidence was found.
type Clue = (Vec<Name>, KeyEvidence);

impl KeyRoutes<'_> {
    /// The candidates, those with the strongest evidence first.
    pub fn candidates(&self) -> Vec<KeyCandidate> {
        let mut all = Vec::<KeyCandidate>::new();
        for (columns, evidence) in self.routes.iter().flat_map(clues_on) {
            let has_columns = |known: &&mut KeyCandidate| {
                known.columns.len() == columns.len()
                    && columns.iter().all(|it| known.columns.iter().any(|own| is_same(own, it)))
            };
            match all.iter_mut().find(has_columns) {
                Some(known) if known.evidence.contains(&evidence) => {}
                Some(known) => known.evidence.push(evidence),
                None => {
                    let objection = self.key_on(&columns).err();
                    all.push(KeyCandidate { columns, evidence: vec![evidence], objection });
                }
            }
        }
        all.iter_mut().for_each(|it| it.evidence.sort_by_key(|evidence| evidence.strength));
        all.sort_by_key(|it| (it.objection.is_some(), it.evidence[0].strength));
        all
    }
}

/// The clues of one route, under the source's column names.
fn clues_on(route: &ListedRoute) -> Vec<Clue> {
    let first = route.legs[0].mapping();
    let source = first.key(Side::Source).natural;
    let mut clues = source.map_or_else(Vec::new, |key| clues_in(&key, &first.source_name()));
    for (at, leg) in route.legs.iter().enumerate() {
        let mapping = leg.mapping();
        let mut own = Vec::from_iter(keycols_clue(&mapping));
        if mapping.own_side() == Side::Target && mapping.own_target().is_some() {
            let key = mapping.key(Side::Target).natural;
            own.extend(key.iter().flat_map(|key| clues_in(key, &mapping.name_on(Side::Target))));
        }
        clues.extend(own.into_iter().filter_map(|(columns, evidence)| {
            let columns = columns.iter().map(|name| route.source_column(at, name));
            Some((columns.collect::<Option<_>>()?, evidence))
        }));
    }
    clues.retain(|(columns, _)| !columns.is_empty());
    clues
}

fn keycols_clue(mapping: &Mapping) -> Option<Clue> {
    let listed = mapping.map().columns("KEYCOLS")?;
    let file = &mapping.model.parsed.files[mapping.span().file];
    let text = format!("KEYCOLS at {}:{} uses it", file.name(), file.line_number(mapping.span()));
    let evidence = KeyEvidence { strength: Strength::Keycols, text, place: None };
    (mapping.key_risk() != KeyRisk::WrongRow && listed.iter().all(|it| it.name.is_exact()))
        .then(|| (listed.iter().map(|it| it.name.clone()).collect(), evidence))
}

/// The clues in the definition of one table, which has this key by itself.
fn clues_in(key: &Key, name: &TableName) -> Vec<Clue> {
    let (table, mut clues) = (key.table, Vec::new());
    let mut add = |columns: Vec<&Column>, strength, text: String, place: &Place| {
        let columns = columns.iter().map(|it| Name::stored(&it.name, table.database)).collect();
        clues.push((columns, KeyEvidence { strength, text, place: Some(place.clone()) }));
    };
    if key.kind == KeyKind::Unique && key.index.is_none() {
        let text = format!("For {name}, it is {}", key.reason());
        add(key.columns().collect(), Strength::UsableKey, text, key.place());
    }
    let flaw = |index: &Index| key.passed_over().find(|(it, _)| std::ptr::eq(*it, index));
    for index in table.indexes().iter().filter(|it| !it.function_based) {
        let (strength, remark) = match flaw(index).map(|(_, why)| why) {
            _ if !index.is_unique() => (Strength::Index, ", which is not unique".to_owned()),
            Some(why @ PassedOver::Partial) => (Strength::Index, format!(", which {why}")),
            Some(why) => (Strength::UnusableKey, format!(", which {why}")),
            None => (Strength::UsableKey, String::new()),
        };
        let text = format!("{name} has the {index} on it{remark}");
        add(table.columns_at(&index.columns).collect(), strength, text, &index.place);
    }
    let viable = || table.columns().iter().filter(|it| it.can_be_key());
    for column in viable().filter(|it| it.is_identity()) {
        let text = format!("It is an identity column of {name}");
        add(vec![column], Strength::Identity, text, &table.place_of(column));
    }
    let required: Vec<_> = viable().filter(|it| it.is_nullable() == Some(false)).collect();
    // All the columns but a LOB are the very key that finds the wrong row.
    let changes_nothing =
        required.len() == viable().count() && key.leaves_out_unbounded() == Some(true);
    if key.kind == KeyKind::AllColumns && !changes_nothing {
        let are = agree(
            required.len(),
            "This is the only NOT NULL column",
            "These are the NOT NULL columns",
        );
        add(required, Strength::NotNull, format!("{are} of {name}"), &table.place);
    }
    clues
}
