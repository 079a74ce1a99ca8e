use gglint_model::wording::{MAX_NAMED, list_at_most};
use gglint_model::{Feed, Mapping};
use gglint_tables::{DataType, Side, TypeKind};

use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "target-column-narrower",
    severity: Severity::Warning,
    summary: "A target column that cannot hold every value of its source column",
    explanation: "\
Replication works until the first value that does not fit, and then Replicat abends. With fewer \
decimal places or fractions of a second there is no error at all: the value is rounded.

Widen the target, or cut the value on purpose in COLMAP. It is info when the source has no \
declared limit, such as a plain NUMBER or a CLOB, since the target's was then chosen from the \
data. Only DDL and dictionary exports are compared.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(200));
CREATE TABLE shop_dr.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80));
",
    good: "
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(200));
CREATE TABLE shop_dr.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(200));
",
    check: Check::Mapping(check),
};

/// What a narrower column does to its values, from the worst to the mildest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Overflow,
    Rounding,
    /// The source has no limit.
    Possible,
}

fn loss(source: &DataType, target: &DataType) -> Option<Loss> {
    use TypeKind::{Binary, Character, Extended, Lob, Number, Temporal};
    let is_less = |target: Option<i32>, source| target.zip(source).is_some_and(|(a, b)| a < b);
    let scale = |it: &DataType| it.scale.map(i32::from);
    let whole_digits = |it: &DataType| Some(i32::from(it.precision?) - scale(it)?);
    match (source.kind, target.kind) {
        (Character | Extended | Lob, Character | Extended) | (Binary | Lob, Binary) => {
            match (source.length, target.length?) {
                (Some(source), target) => (target < source).then_some(Loss::Overflow),
                (None, _) => Some(Loss::Possible),
            }
        }
        (Number, Number) if is_less(whole_digits(target), whole_digits(source)) => {
            Some(Loss::Overflow)
        }
        (Number, Number) | (Temporal, Temporal) if is_less(scale(target), scale(source)) => {
            Some(Loss::Rounding)
        }
        (Number, Number) if source.scale.is_none() && target.precision.is_some() => {
            Some(Loss::Possible)
        }
        _ => None,
    }
}

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(feeds) = mapping.feeds() else { return };
    if !feeds.source.has_constraints() || !feeds.target.has_constraints() {
        return;
    }
    let narrower = feeds.without_identical_columns().filter_map(|(target, feed)| {
        let Feed::Column(source) = feed else { return None };
        let loss = loss(source.data_type(), target.data_type())?;
        (!target.is_computed()).then_some((loss, source, target))
    });
    let mut narrower: Vec<_> = narrower.collect();
    let Some(worst) = narrower.iter().map(|(loss, ..)| *loss).min() else { return };
    if !mapping.has_database_target() {
        return;
    }
    narrower.retain(|(loss, ..)| worst == Loss::Possible || *loss != Loss::Possible);
    let described = narrower.iter().map(|(_, source, target)| {
        format!("{} ({} from {})", target.name, target.data_type(), source.data_type())
    });
    let described: Vec<_> = described.collect();
    let outcome = match worst {
        Loss::Rounding => "values are rounded without an error",
        _ => "Replicat abends at the first value that does not fit",
    };
    let message = format!(
        "{} is narrower than its source in {}, so {outcome}",
        mapping.name_on(Side::Target),
        list_at_most(&described, 5)
    );
    let finding = found.add(&RULE, mapping.span(), message).table(mapping.source_name());
    finding.help("Widen the target to match the source.").details(described);
    for (_, _, target) in narrower.iter().take(MAX_NAMED) {
        finding.related(&target.place(), format!("{} is {}", target.name, target.data_type()));
    }
    if worst == Loss::Possible {
        finding.at_most(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(source: &str, target: &str, options: &str) -> String {
        let map = replicat(&format!("MAP a.t, TARGET b.t{options};"));
        format!("{map}=== s.sql\nCREATE TABLE a.t (c {source});\nCREATE TABLE b.t (c {target});")
    }

    #[test]
    fn tells_overflow_from_rounding() {
        for (source, target, outcome) in [
            ("VARCHAR2(20)", "CHAR(10)", "abends"),
            ("RAW(32)", "RAW(16)", "abends"),
            ("NUMBER(8)", "NUMBER(8,2)", "abends"),
            ("NUMBER(8,4)", "NUMBER(8,2)", "rounded"),
            ("TIMESTAMP(9)", "TIMESTAMP(3)", "rounded"),
        ] {
            let found = one(&RULE, &project(source, target, ""));
            assert!(found.severity == "warning" && found.text.contains(outcome), "{found:?}");
        }
        assert_eq!(one(&RULE, &project("NUMBER", "NUMBER(9)", "")).severity, "info");
    }

    #[test]
    fn spares_a_column_that_fits_or_is_cut_on_purpose() {
        for (source, target) in [
            ("VARCHAR2(20 BYTE)", "VARCHAR2(20 CHAR)"),
            ("VARCHAR2(20)", "CLOB"),
            ("NUMBER(8,2)", "NUMBER"),
            ("NUMBER(8)", "INTEGER"),
            ("DATE", "TIMESTAMP(0)"),
        ] {
            silent(&RULE, &project(source, target, ""));
        }
        silent(&RULE, &project("CHAR(9)", "CHAR(3)", ", COLMAP (c = @STREXT (c, 1, 3))"));
    }
}
