use std::cell::LazyCell;

use gglint_catalog::ProcessKind;
use gglint_model::{MapEntry, Mapping, Model, TableKey};
use gglint_names::{Name, Pattern, closest, is_one_slip_from, same_ignoring_case, upper};
use gglint_tables::Side;
use rustc_hash::FxHashSet;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "misspelt-name",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A MAP whose source table or target schema looks like a misspelling of a defined one",
    for_owner: Some("A name looks misspelt, so changes to this table do not reach the copy."),
    explanation: "\
A MAP with a misspelt source table matches nothing, so Replicat runs without a message while the \
target goes stale. With a misspelt target schema, Replicat abends at the first change.

Correct the name. If it is right, refresh the table definitions.

The rule needs a dictionary export or DDL that lists the intended schema. It is silent for names \
that differ only in a number or a suffix, such as SALES_2024 and SALES_2025. It is also silent if \
another MAP already maps the table that it would suggest, or if the Extract spells the name in \
the same way.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.itme, TARGET shop_dr.item;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY);
CREATE TABLE shop_dr.item (item_no NUMBER PRIMARY KEY);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

/// In a shorter name, one changed letter makes another word.
const SHORTEST_NAME: usize = 4;

fn check(model: &Model, found: &mut Findings) {
    let definitions = &model.definitions;
    if !model.is(ProcessKind::Replicat)
        || definitions.source.is_empty() && definitions.target.is_empty()
    {
        return;
    }
    let named_sources = LazyCell::new(|| {
        let named = model.mappings().filter(|it| !it.is_expanded());
        named.filter_map(|it| it.table_id(Side::Source)).collect::<FxHashSet<_>>()
    });
    let mapped_pairs = LazyCell::new(|| {
        let ids = |it: Mapping| [Side::Source, Side::Target].map(|side| it.table_id(side));
        model.mappings().map(ids).collect::<FxHashSet<_>>()
    });
    for position in model.entries.keys() {
        let Some(mapping) = model.mappings_of(position).next() else { continue };
        let is_defined = |side| mapping.table_id(side).is_some();
        if is_defined(Side::Source) && is_defined(Side::Target) || mapping.statement().is_broken {
            continue;
        }
        if let Some(meant) = meant_source(&mapping)
            && definitions.source.matching(&meant).all(|id| !named_sources.contains(&id))
            && !is_written_upstream(model, mapping.source)
        {
            report_source(&mapping, &meant, found);
        }
        if let Some(meant) = meant_target(&mapping) {
            // The same table may go to a second schema, of which nothing is defined.
            let source = mapping.table_id(Side::Source);
            let is_copied = |id| mapped_pairs.contains(&[source, Some(id)]);
            if !definitions.target.matching(&meant.receiving(mapping.source)).any(is_copied) {
                report_target(model, mapping.entry, &meant, found);
            }
        }
    }
}

/// The defined table that the source is probably a misspelling of.
fn meant_source(mapping: &Mapping) -> Option<Pattern> {
    let (written, sources) = (mapping.source, &mapping.definitions().source);
    if mapping.table_id(Side::Source).is_some()
        || mapping.is_expanded()
        || !written.is_exact()
        || !sources.lists_schema(written)
        || sources.matching(written).next().is_some()
    {
        return None;
    }
    // A target of the same name shows that the name is right and that the definitions lack it.
    let target = mapping.definition(Side::Target);
    if target.is_some_and(|it| same_ignoring_case(&it.name.table, &written.table.text)) {
        return None;
    }
    let named = |name: &str| Pattern { table: Name::exact(name, true), ..written.clone() };
    let mut candidates = mapping.definitions().similar(Side::Source, written);
    candidates.extend(target.map(|it| &*it.name.table));
    let nearest = closest(&written.table.text, candidates)?;
    let meant = named(may_be_slip(&written.table.text, nearest).then_some(nearest)?);
    let table = sources.get(sources.matching(&meant).next()?);
    // The suggestion may be the target itself, to which the MAP renames an undefined table.
    let is_target = target.is_some_and(|target| target.place == table.place);
    let table = Name::stored(&table.name.table, table.database);
    (!is_target).then_some(Pattern { table, ..meant })
}

/// Whether a feeder names this very table or sequence, or renames other tables to its schema.
fn is_written_upstream(model: &Model, name: &Pattern) -> bool {
    let supply = model.upstream.supply(&TableKey::new(name, None));
    supply.steps.iter().any(|step| step.entry.source.is_exact() || step.entry.is_renamed())
}

/// The TARGET with the defined schema that its own schema is probably a misspelling of.
fn meant_target(mapping: &Mapping) -> Option<Pattern> {
    let (written, targets) = (mapping.entry.target.as_ref()?, &mapping.definitions().target);
    if mapping.table_id(Side::Target).is_some() || !mapping.has_database_target() {
        return None;
    }
    let schema = written.schema.as_ref().filter(|it| it.is_exact())?;
    if targets.schema_names(schema).next().is_some() {
        return None;
    }
    let is_slip =
        |name: &&str| is_one_slip_from(&schema.text, name) && may_be_slip(&schema.text, name);
    let slips = mapping.definitions().similar_schemas(Side::Target, &schema.text).filter(is_slip);
    let mut slips =
        slips.map(|name| Pattern { schema: Some(Name::exact(name, false)), ..written.clone() });
    slips.find(|meant| holds_target(mapping, &meant.receiving(&mapping.entry.source)))
}

/// Whether the definitions list the schema and have a target in it, other than the source itself.
fn holds_target(mapping: &Mapping, target: &Pattern) -> bool {
    let first = |side, name: &Pattern| {
        let tables = mapping.definitions().side(side);
        tables.matching(name).next().map(|id| tables.get(id))
    };
    let source = Pattern { table: target.table.clone(), ..mapping.entry.source.clone() };
    mapping.definitions().target.lists_schema(target)
        && first(Side::Target, target).is_some_and(|table| {
            table.name.schema.is_some()
                && first(Side::Source, &source).is_none_or(|source| source.place != table.place)
        })
}

/// False for a name that is short, or that looks like another member of one series.
fn may_be_slip(written: &str, defined: &str) -> bool {
    let series = |name: &str| {
        let name = upper(name);
        let stem = name.rsplit_once('_').filter(|(_, suffix)| suffix.len() == 1);
        stem.map_or(&*name, |(stem, _)| stem).replace(|it: char| it.is_ascii_digit(), "")
    };
    // CUSTOMERS_SQ and CUSTOMERS_MV are likely a sequence and a view, which definitions do not list.
    let adds_suffix = written
        .rsplit_once('_')
        .is_some_and(|(stem, suffix)| !suffix.is_empty() && same_ignoring_case(stem, defined));
    defined.len() >= SHORTEST_NAME
        && !adds_suffix
        && series(written).trim_end_matches('_') != series(defined).trim_end_matches('_')
}

fn report_source(mapping: &Mapping, meant: &Pattern, found: &mut Findings) {
    let name = mapping.source_name();
    let message = format!(
        "The source has no table {name}, so this MAP never gets a change and its target goes stale"
    );
    let finding = found.add(&RULE, mapping.span(), message).table(name);
    finding.help(format!(
        "Did you mean {}? If the table is new, refresh the definitions.",
        meant.table
    ));
}

fn report_target(model: &Model, entry: &MapEntry, meant: &Pattern, found: &mut Findings) {
    let Some(target) = &model.map(entry).target else { return };
    let Some((written, meant)) = target.pattern.schema.as_ref().zip(meant.schema.as_ref()) else {
        return;
    };
    let message = format!(
        "The target's definitions have no schema {}, so Replicat probably abends at the first \
         change",
        written.folded(model.database(Side::Target))
    );
    let finding = found.add(&RULE, target.span, message).ogg("OGG-00199").impact(Impact::Stops);
    finding.help(format!("Did you mean {meant}? If the schema exists, add its definitions."));
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(body: &str) -> String {
        let tables = ["shop.item", "shop.sales_2024", "mirror.item", "mirror.items", "copy_a.item"];
        let ddl = tables.map(|it| format!("CREATE TABLE {it} (n INT PRIMARY KEY);\n")).concat();
        format!("{}=== s.sql\n{ddl}", replicat(body))
    }

    #[test]
    fn suggests_a_table_or_a_schema() {
        for (body, meant) in [
            ("MAP shop.itme, TARGET mirror.*;", "mean ITEM?"),
            ("MAP shop.tiem, TARGET mirror.item;", "mean ITEM?"),
            ("MAP shop.item, TARGET miror.item;", "mean MIRROR?"),
            ("MAP shop.*, TARGET mirorr.*;", "mean MIRROR?"),
        ] {
            assert!(one(&RULE, &project(body)).text.contains(meant), "{body}");
        }
    }

    #[test]
    fn spares_a_name_that_may_be_right() {
        for body in [
            "MAP shop.price, TARGET mirror.price;",
            "MAP shop.sales_2025, TARGET mirror.*;",
            "MAP shop.items, TARGET mirror.items;",
            "MAP shop.itme, TARGET shop.item;",
            "MAP shop.item, TARGET mirror.item;\nMAP shop.itex, TARGET other.itex;",
            "MAP other.itme, TARGET mirror.item;",
            "MAP shop.item, TARGET shops.item;",
            "MAP shop.*, TARGET shops.*;",
            "MAP shop.item, TARGET mirror2.item;",
            "MAP shop.item, TARGET copy_b.item;",
            "MAP shop.item, TARGET miror.price;",
            "MAP shop.item, TARGET mirror.item;\nMAP shop.item, TARGET mirrors.item;",
        ] {
            silent(&RULE, &project(body));
        }
    }

    #[test]
    fn a_sequence_named_after_its_table_is_no_slip() {
        let with = |map| project(map) + "CREATE TABLE shop.customers (n INT PRIMARY KEY);";
        silent(&RULE, &with("MAP shop.customers_sq, TARGET mirror.*;"));
        one(&RULE, &with("MAP shop.custoemrs, TARGET mirror.*;"));
    }

    fn fed_by(tables: &str) -> String {
        project("MAP shop.itme, TARGET mirror.*;\nMAP shop.sales_2024, TARGET other.*;")
            + "=== e.prm\n"
            + &extract(&format!("{tables}\nTABLE shop.sales_2024;"))
    }

    #[test]
    fn a_name_that_the_extract_writes_is_right() {
        silent(&RULE, &fed_by("TABLE shop.item, TARGET shop.itme;"));
        silent(&RULE, &fed_by("SEQUENCE shop.itme;"));
    }

    #[test]
    fn the_slip_is_the_map_s_only_finding() {
        let found = all(&fed_by("TABLE shop.item;"));
        let at_map = found.iter().filter(|it| it.file != "e.prm" && it.line == 3);
        assert_eq!(at_map.map(|it| it.rule).collect::<Vec<_>>(), [RULE.name]);
    }
}
