//! Splits wildcards into regions whose tables a process treats alike, so that comparing them needs
//! no definitions.
//!
//! A region is a pattern, and stands for the tables that it selects and no narrower pattern
//! selects. The first statement that selects a table decides its fate. So it is enough to compare
//! each wildcard and each overlap of two wildcards, of which at least one has changed.

use gglint_names::{Database, Name, NameKind, Pattern, upper};
use gglint_tables::Side;
use rustc_hash::FxHashSet;

use super::Renames;
use super::delivery::LiveStatement;
use super::fingerprint::hash;
use crate::mapping::Model;
use crate::patterns::PatternOverlaps;
use crate::process::Fate;

/// The most pairs of wildcards that are tried for one process.
const MAX_PAIRS: usize = 1_000_000;
/// The most of those pairs that may overlap. Each overlap is compared like a table.
const MAX_OVERLAPS: usize = 100_000;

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
    statements: &[Vec<LiveStatement>; 2],
) -> (Vec<Pattern>, bool) {
    let (mut all, mut changed) = (FxHashSet::default(), changed_wildcards(statements));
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
    // An exclude that names its container is tried there alone, and not in every container.
    let shapes_in_one: FxHashSet<_> =
        shapes.iter().map(|it| (it.0.is_some().then(|| star.clone()), it.1)).collect();
    let mut excludes = [FxHashSet::default(), FxHashSet::default()];
    for ((model, renames), excludes) in models.clone().zip(&mut excludes) {
        for exclude in model.excludes() {
            let own = renames.canonical(&exclude.pattern, model.database(Side::Source));
            let shapes = if own.container.is_some() { &shapes_in_one } else { &shapes };
            let patterns = shapes.iter().map(|(container, has_schema)| Pattern {
                container: container
                    .as_ref()
                    .map(|it| own.container.as_ref().unwrap_or(it).clone()),
                schema: has_schema.then(|| own.schema.as_ref().unwrap_or(&star).clone()),
                table: own.table.clone(),
            });
            excludes.extend(patterns.map(|pattern| (pattern, exclude.trail, own.clone())));
        }
    }
    changed.extend(excludes[0].symmetric_difference(&excludes[1]).map(|it| it.0.clone()));
    all.extend(excludes.into_iter().flatten().map(|(pattern, ..)| pattern));
    all.retain(|pattern| !pattern.has_unknown());

    // Unknown text or a template's condition can change which statement wins, and no statement shows
    // that.
    let is_plain = |(model, _): (&Model, _)| model.is_whole() && model.parsed.branches.is_empty();
    let is_plain = all.len() > 1 && models.into_iter().all(is_plain);
    let wildcards: Vec<_> = all.iter().filter(|it| it.has_wildcard()).collect();
    let (overlaps, is_whole) = overlaps(&wildcards, |pattern| {
        // The overlaps of such a name may be beyond `overlap`, which must then be reported.
        let is_odd = pattern.parts().any(|part| part.quoted || part.text.contains('?'));
        !is_plain || is_odd || changed.contains(pattern)
    });
    all.extend(overlaps);
    (all.into_iter().collect(), is_whole)
}

/// The sources of the wildcard statements that are not in both versions with the same target, the
/// same settings and the same order.
fn changed_wildcards(statements: &[Vec<LiveStatement>; 2]) -> FxHashSet<Pattern> {
    let describe = |statement: &LiveStatement| {
        let (entry, LiveStatement { model, renames, .. }) = (statement.entry(), statement);
        let databases = [Side::Source, Side::Target].map(|side| model.database(side));
        let target = entry.target.as_ref().map(|it| renames.canonical(it, databases[1]));
        let applies = entry.fate == Fate::Applies;
        let rest = hash((target, entry.trail, applies, databases, statement.fingerprint()));
        (renames.canonical(&entry.source, databases[0]), rest)
    };
    let versions = statements.each_ref().map(|all| -> Vec<_> {
        all.iter().filter(|it| it.entry().source.has_wildcard()).map(describe).collect()
    });
    let sets = versions.each_ref().map(FxHashSet::from_iter);
    let [old, new] = [0, 1].map(|version| -> Vec<_> {
        versions[version].iter().filter(|it| sets[1 - version].contains(it)).collect()
    });
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let moved = old[..old.len() - end].iter().chain(&new[..new.len() - end]);
    sets[0].symmetric_difference(&sets[1]).chain(moved).map(|it| it.0.clone()).collect()
}

/// The overlaps of each changed wildcard with the others, and whether all could be worked out.
fn overlaps(wildcards: &[&Pattern], is_changed: impl Fn(&Pattern) -> bool) -> (Vec<Pattern>, bool) {
    let has_one_schema = |it: &Pattern| it.schema.as_ref().is_some_and(Name::is_exact);
    // Most wildcards are a prefix and a `*`. Two of those are nested or disjoint, so they add no
    // region.
    let is_odd = |it: &Pattern| !has_one_schema(it) || !is_prefix(it);
    if !wildcards.iter().any(|it| is_odd(it)) {
        return (Vec::new(), true);
    }
    let index = PatternOverlaps::from_iter(wildcards.iter().copied());
    let is_changed: Vec<_> = wildcards.iter().map(|it| is_changed(it)).collect();
    let is_changed = &is_changed;
    let changed = wildcards.iter().zip(is_changed).filter(|(_, is_changed)| **is_changed);
    let pairs = changed.flat_map(|(&a, _)| {
        // The order matters to `overlap`, and a changed wildcard gets its own turn to come first.
        index
            .candidates(a)
            .flat_map(move |(at, b)| [Some((a, b)), (!is_changed[at]).then_some((b, a))])
    });
    let pairs =
        pairs.flatten().filter(|(a, b)| is_odd(a) && (!has_one_schema(a) || a.schema == b.schema));
    let mut overlapping = Vec::new();
    for (tried, (a, b)) in pairs.enumerate() {
        if a.parts().count() == b.parts().count() && a.may_overlap(b) {
            overlapping.push((a, b));
        }
        if tried >= MAX_PAIRS || overlapping.len() > MAX_OVERLAPS {
            return (Vec::new(), false);
        }
    }
    let (mut overlaps, mut is_whole) = (Vec::new(), true);
    for (a, b) in overlapping {
        let parts = a.parts().zip(b.parts()).map(|(a, b)| overlap(a, b));
        match parts.collect::<Option<Vec<_>>>() {
            Some(parts) => overlaps.extend(Pattern::from_parts(parts.into_iter())),
            None => is_whole &= !has_inexpressible_overlap(a, b),
        }
    }
    (overlaps, is_whole)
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
