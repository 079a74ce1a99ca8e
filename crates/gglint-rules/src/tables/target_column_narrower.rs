use gglint_model::wording::{MAX_NAMED, list_at_most};
use gglint_model::{Feed, Mapping};
use gglint_tables::{Column, Loss, LossKind, Side, loss};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "target-column-narrower",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A target column that cannot hold every value of its source column",
    for_owner: Some(
        "A column of the copy cannot hold every value, so such a value is cut short or stops \
         replication.",
    ),
    explanation: "\
Replication works until the first value that does not fit. Then Replicat abends, or it stores \
less than it was sent: fewer decimal places or characters, a date without its time of day, a time \
without its zone.

Widen the target column, or shorten the value on purpose in COLMAP.

The finding is a warning if the declared types prove the loss. It is only info if the loss \
depends on the data, as with a plain NUMBER or a CLOB. It is also info for the usual conversions \
between databases, such as NUMBER(10) to integer. The manual's page on column types lists what is \
compared.",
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

struct Narrowed<'a> {
    loss: Loss,
    source: &'a Column,
    target: &'a Column,
}

impl Narrowed<'_> {
    fn described(&self) -> String {
        let (from, to) = (self.source.data_type(), self.target.data_type());
        format!("{} ({} from {})", self.target.name, to.described(), from.described())
    }
}

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(feeds) = mapping.feeds() else { return };
    if !feeds.source.is_known() || !feeds.target.is_known() {
        return;
    }
    let narrowed = feeds.without_identical_columns().filter_map(|(target, feed)| {
        let Feed::Column(source) = feed else { return None };
        let loss = loss(source.data_type(), target.data_type())?;
        (!target.is_computed()).then_some(Narrowed { loss, source, target })
    });
    let mut narrowed: Vec<_> = narrowed.collect();
    if !narrowed.is_empty() {
        let incoming = mapping.incoming();
        narrowed.retain(|it| incoming.removal_of(&it.source.name).is_none());
    }
    if narrowed.is_empty() || !mapping.has_database_target() {
        return;
    }
    // A warning names only the columns that earn it.
    let is_proved = narrowed.iter().any(|it| it.loss.is_proved);
    narrowed.retain(|it| it.loss.is_proved == is_proved);
    narrowed.sort_by_key(|it| it.loss.kind);

    let clauses = narrowed.chunk_by(|a, b| a.loss.kind == b.loss.kind).map(|alike| {
        let columns = list_at_most(alike.iter().map(Narrowed::described), 5);
        format!("in {columns}, so {}", alike[0].loss.kind.outcome())
    });
    // The same name, such as DATE, can stand for different types in two databases.
    let is_mixed = feeds.source.database != feeds.target.database;
    let database = if is_mixed { format!("{} ", feeds.source.database) } else { String::new() };
    let message = format!(
        "{} is narrower than its {database}source {}",
        mapping.name_on(Side::Target),
        clauses.collect::<Vec<_>>().join("; and ")
    );
    let finding = found.add(&RULE, mapping.span(), message).table(mapping.source_name());
    finding.help(help(&narrowed, is_proved)).details(narrowed.iter().map(Narrowed::described));
    for Narrowed { target, .. } in narrowed.iter().take(MAX_NAMED) {
        let declared = format!("{} is {}", target.name, target.data_type().described());
        finding.related(&feeds.target.place_of(target), declared);
    }
    if !is_proved {
        finding.at_most(Severity::Info);
    }
}

fn help(narrowed: &[Narrowed], is_proved: bool) -> String {
    let has = |kind| narrowed.iter().any(|it| it.loss.kind == kind);
    let general = if is_proved {
        "Widen the target to match the source."
    } else {
        "Check that the source holds no such value, or widen the target."
    };
    let particular = [
        (LossKind::TimeOfDay, "A timestamp type keeps the time of day."),
        (LossKind::Bytes, "Declare the length in characters, or allow four bytes for each."),
        (LossKind::DriverScale, "Give numeric a scale, or set UnboundedNumericScale in odbc.ini."),
    ];
    let particular = particular.into_iter().filter(|(kind, _)| has(*kind)).map(|(_, text)| text);
    let is_guessed =
        |it: &Narrowed| it.source.data_type().is_guessed || it.target.data_type().is_guessed;
    let doubt = (!is_proved && narrowed.iter().any(is_guessed))
        .then_some("The DDL does not show its database, so a type may mean something else there.");
    std::iter::once(general).chain(particular).chain(doubt).collect::<Vec<_>>().join(" ")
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
    fn one_warning_names_each_proved_loss_with_its_outcome() {
        let project = replicat("MAP a.t, TARGET b.t;")
            + "=== a.sql\nCREATE TABLE a.t (d DATE, n NUMBER(12), plain NUMBER);
=== b.sql\nCREATE TABLE b.t (d date, n integer, plain bigint, j jsonb);";
        let found = one(&RULE, &project);
        let expected = "its Oracle source in n (integer from NUMBER(12)), so Replicat abends at the first value that \
                        does not fit; and in d (date from DATE), so the time of day is dropped";
        assert!(found.severity == "warning" && found.text.contains(expected), "{found:?}");
        assert!(!found.text.contains("plain"), "{found:?}");
    }

    #[test]
    fn compares_a_defgen_source() {
        let project = replicat("MAP a.t, TARGET b.t;")
            + "=== a.def\nDatabase type: ORACLE\nDefinition for table A.T\nColumns: 1
C 134 10 0 2 0 1 0 8 8 8 0 0 0 0 1 0 0 3\nEnd of definition
=== b.sql\nCREATE TABLE b.t (c NUMBER(8));";
        assert!(one(&RULE, &project).text.contains("NUMBER(8) from a number of scale 2"));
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
