//! Splits wildcards into regions whose tables a process treats alike, so that comparing them needs
//! no definitions.
//!
//! A region is a pattern, and stands for the tables that it selects and no narrower pattern
//! selects. The first statement that selects a table decides its fate. So it is enough to compare
//! each wildcard and each overlap of two wildcards.

use gglint_names::{Database, Name, NameKind, Pattern, upper};
use gglint_tables::Side;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Renames;
use crate::mapping::Model;

/// The most pairs of wildcards that are tried for one process.
const MAX_PAIRS: usize = 1_000_000;

/// The canonical form of a name, which is equal for all the ways to write it.
pub(super) fn canonical(pattern: &Pattern, database: Database) -> Pattern {
    let part = |name: &Name| {
        let needs_quotes = name.quoted
            && !name.is_star()
            && !database.ignores_case()
            && (!name.is_exact() || database.fold(&name.text, false) != name.text);
        match name.kind {
            NameKind::Unknown => Name::unknown(&name.text.replace(' ', "")),
            _ if needs_quotes => name.clone(),
            kind => Name { text: upper(&name.text), quoted: false, kind },
        }
    };
    Pattern {
        container: pattern.container.as_ref().map(part),
        schema: pattern.schema.as_ref().map(part),
        table: part(&pattern.table),
    }
}

/// The wildcards and excludes of one process's two versions, and their overlaps. The returned flag
/// is false if some overlap could not be worked out.
pub(super) fn regions<'a>(
    models: impl Iterator<Item = (&'a Model, Renames<'a>)> + Clone,
) -> (Vec<Pattern>, bool) {
    let mut all = FxHashSet::default();
    for (model, renames) in models.clone() {
        let wide = model.entries.iter().filter(|it| it.is_live() && it.source.has_wildcard());
        all.extend(
            wide.map(|entry| renames.canonical(&entry.source, model.database(Side::Source))),
        );
    }
    // An exclude may have more or fewer parts than the wildcards that it cuts.
    let shapes: FxHashSet<_> =
        all.iter().map(|it| (it.container.clone(), it.schema.is_some())).collect();
    let star = Name::part("*", false);
    let excludes = models.flat_map(|it| it.0.excludes().iter().map(move |own| (it, own)));
    for ((model, renames), exclude) in excludes {
        let own = renames.canonical(&exclude.pattern, model.database(Side::Source));
        all.extend(shapes.iter().map(|(container, has_schema)| Pattern {
            container: container.as_ref().map(|it| own.container.as_ref().unwrap_or(it).clone()),
            schema: has_schema.then(|| own.schema.as_ref().unwrap_or(&star).clone()),
            table: own.table.clone(),
        }));
    }
    all.retain(|pattern| !pattern.has_unknown());

    let mut by_schema = FxHashMap::<_, Vec<_>>::default();
    for pattern in all.iter().filter(|it| it.has_wildcard()) {
        by_schema
            .entry(pattern.schema.as_ref().filter(|it| it.is_exact()))
            .or_default()
            .push(pattern);
    }
    let anywhere = by_schema.get(&None).map_or(&[][..], Vec::as_slice);
    let mut pairs = by_schema.iter().flat_map(|(schema, own)| {
        // Most wildcards are a prefix and a `*`. Two of those are nested or disjoint, so they add
        // no region.
        let odd = own.iter().filter(move |it| schema.is_none() || !is_prefix(it));
        let outside = anywhere.iter().filter(move |_| schema.is_some());
        odd.chain(outside).flat_map(move |&a| own.iter().map(move |&b| (a, b)))
    });
    let (mut overlaps, mut is_whole) = (Vec::new(), true);
    for (a, b) in pairs.by_ref().take(MAX_PAIRS) {
        if a.parts().count() == b.parts().count() && a.may_overlap(b) {
            let parts = a.parts().zip(b.parts()).map(|(a, b)| overlap(a, b));
            match parts.collect::<Option<Vec<_>>>() {
                Some(parts) => overlaps.extend(Pattern::from_parts(parts.into_iter())),
                None => is_whole &= !has_inexpressible_overlap(a, b),
            }
        }
    }
    is_whole &= pairs.next().is_none();
    drop(pairs);
    all.extend(overlaps);
    (all.into_iter().collect(), is_whole)
}

fn is_prefix(pattern: &Pattern) -> bool {
    pattern.container.as_ref().is_none_or(Name::is_exact)
        && pattern.table.text.strip_prefix(pattern.table.fixed_prefix()) == Some("*")
}

/// For a pair whose overlap was not found: true if `overlap` is too weak to express it, and false
/// if two exact parts differ in case, so that there is no overlap.
fn has_inexpressible_overlap(a: &Pattern, b: &Pattern) -> bool {
    let is_open =
        |(a, b): (&Name, &Name)| !a.is_exact() && !b.is_exact() || overlap(a, b).is_some();
    a.parts().zip(b.parts()).all(is_open)
}

/// A name that both select: `A*Z` for `A*` and `*Z`.
fn overlap(a: &Name, b: &Name) -> Option<Name> {
    let covers = |wide: &Name, narrow: &Name| wide.covers(narrow, Database::Oracle);
    let merged = || {
        let (a_pieces, b_pieces): (Vec<_>, Vec<_>) =
            (a.text.split('*').collect(), b.text.split('*').collect());
        let ([a_head, a_middle @ .., a_tail], [b_head, b_middle @ .., b_tail]) =
            (&a_pieces[..], &b_pieces[..])
        else {
            return None;
        };
        let longer = |a, b| std::cmp::max_by_key(a, b, |it: &&str| it.len());
        let (head, tail) = ([longer(*a_head, *b_head)], [longer(*a_tail, *b_tail)]);
        let text = [&head[..], a_middle, b_middle, &tail[..]].concat().join("*");
        Some(Name::part(&text, a.quoted || b.quoted))
    };
    let candidates =
        [a.clone(), b.clone()].into_iter().chain(std::iter::once_with(merged).flatten());
    candidates.into_iter().find(|both| covers(a, both) && covers(b, both))
}
