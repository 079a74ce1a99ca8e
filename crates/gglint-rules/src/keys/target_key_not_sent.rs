use gglint_model::wording::{agree, list};
use gglint_model::{Feed, Feeds, Incoming, KeyChoice, Mapping, Updates};
use gglint_names::is_one_of;
use gglint_syntax::{Expr, ExprKind};
use gglint_tables::{Column, Format, Side};

use super::keyless::offer_source_key;
use crate::key_repair::repair_advice;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "target-key-not-sent",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A column of the target's key that updates and deletes do not carry",
    for_owner: Some(
        "Updates and deletes cannot find their row in the copy, so replication stops at the \
         first one.",
    ),
    explanation: "\
Inserts apply, but Replicat abends at the first update or delete. The source and the target each \
choose their own key, and Replicat needs every column of the target's key to find a row. It \
cannot find the row if a key column of the target:

- has nothing mapped to it,
- gets a new value with each change, such as `@DATENOW ()`, or
- is not logged by the source.

This is most common on a keyless target. There every column is part of the key, including an \
identity or audit column that only the target has.

Give the MAP a KEYCOLS with only columns that identify a row and that the source logs. `gglint \
keycols TABLE` lists the candidates.

For a keyless target, this finding is shown in place of `keyless-table`. If you ignore or accept \
it, that one appears.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (USEDEFAULTS, loaded_at = @DATENOW ());
=== schema.sql
CREATE TABLE shop.item (item_no NUMBER PRIMARY KEY, label VARCHAR2(80));
CREATE TABLE shop_dw.item (item_no NUMBER, label VARCHAR2(80), loaded_at DATE);
CREATE INDEX shop_dw.item_ix ON shop_dw.item (item_no);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (USEDEFAULTS, loaded_at = @DATENOW ()),
  KEYCOLS (item_no);
",
    check: Check::Mapping(check),
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Unmapped,
    Volatile,
    Unlogged,
}

/// The first [`Cause`] that applies, and the key columns that have it.
fn fault<'a>(mapping: &Mapping<'a>) -> Option<(Cause, Vec<&'a Column>)> {
    let feeds = mapping.feeds().filter(|_| mapping.own_side() == Side::Target)?;
    let key = mapping.key(Side::Target);
    let incoming = mapping.incoming();
    let cause = |column: &'a Column| Some((cause(&feeds, &incoming, column)?, column));
    let faults: Vec<_> = match key.keycols {
        // `keycols-not-logged` reports an unlogged column of KEYCOLS.
        Some(listed) => {
            let columns = listed.iter().filter_map(|it| feeds.target.column(&it.name));
            columns.filter_map(cause).filter(|(cause, _)| *cause != Cause::Unlogged).collect()
        }
        None => match key.index() {
            Some(index) => feeds.target.columns_at(&index.columns).filter_map(cause).collect(),
            None => key.natural?.columns().filter_map(cause).collect(),
        },
    };
    let first = faults.iter().map(|&(cause, _)| cause).min().filter(|_| mapping.needs_key())?;
    Some((
        first,
        faults.into_iter().filter(|&(cause, _)| cause == first).map(|(_, column)| column).collect(),
    ))
}

fn cause<'a>(feeds: &Feeds<'a>, incoming: &Incoming<'a>, column: &Column) -> Option<Cause> {
    let is_unlogged = |source: &'a Column| incoming.unsent(source, Updates::All).is_some();
    match feeds.of(column) {
        Feed::Nothing => Some(Cause::Unmapped).filter(|_| !column.is_computed()),
        Feed::Column(source) => is_unlogged(source).then_some(Cause::Unlogged),
        Feed::Expression(value) if is_volatile(value) => Some(Cause::Volatile),
        Feed::Expression(value) => {
            feeds.read_by(value).into_iter().any(is_unlogged).then_some(Cause::Unlogged)
        }
        Feed::Unknown => None,
    }
}

/// Whether the expression gives a different value for each change of the same row.
fn is_volatile(value: &Expr) -> bool {
    const PER_CHANGE: [&str; 9] = [
        "COMMITTIMESTAMP",
        "JULIANTIMESTAMP",
        "TIMESTAMP",
        "CSN",
        "XID",
        "OPTYPE",
        "LOGRBA",
        "LOGPOSITION",
        "FILERBA",
    ];
    let is_per_change = |arg: &Expr| match &arg.kind {
        ExprKind::String(key) => is_one_of(key, &PER_CHANGE),
        _ => false,
    };
    let mut is_volatile = false;
    value.walk(&mut |inner| {
        if let ExprKind::Call { function, args } = &inner.kind {
            is_volatile |= function.text == "@DATENOW"
                || (function.text == "@GETENV" && args.iter().flatten().any(is_per_change));
        }
    });
    is_volatile
}

fn check(mapping: &Mapping, found: &mut Findings) {
    if let Some((cause, columns)) = fault(mapping) {
        report(mapping, cause, &columns, found);
    }
}

fn report(mapping: &Mapping, cause: Cause, columns: &[&Column], found: &mut Findings) {
    let (key, target) = (mapping.key(Side::Target), mapping.name_on(Side::Target));
    let names = list(columns.iter().map(|column| &column.name));
    let subject = match key.choice() {
        KeyChoice::AllColumns => format!(
            "{target} has {}, so Replicat finds its rows by all columns, including {names}",
            key.lack()
        ),
        _ => format!("Replicat finds rows of {target} by {names} ({})", key.reason()),
    };
    let (why, code) = match cause {
        Cause::Unmapped => ("which nothing is mapped to", "OGG-00918"),
        Cause::Volatile => (
            agree(
                columns.len(),
                "which gets a new value with each change",
                "which get new values with each change",
            ),
            "OGG-01296",
        ),
        Cause::Unlogged => ("which the source does not log", "OGG-01169"),
    };
    let finding = found.add(
        &RULE,
        mapping.span(),
        format!("{subject}, {why}: updates and deletes will fail"),
    );
    finding
        .table(mapping.source_name())
        .details(columns.iter().map(|column| &column.name))
        .ogg(code);
    if let Some(table) = mapping.table(Side::Target) {
        let first = columns[0];
        finding.related(&table.place_of(first), format!("{} is defined here", first.name));
    }
    let has_source_key = offer_source_key(mapping, finding);
    let natural = key.natural.as_ref().filter(|_| key.keycols.is_none());
    if let Some(advice) = natural.and_then(repair_advice) {
        finding.help(advice);
    } else if !has_source_key {
        finding.help(
            "Give KEYCOLS that names only columns which identify a row and which the source logs.",
        );
    }
    if let Some(logging) = mapping
        .incoming()
        .captured_table()
        .and_then(|it| it.logging())
        .filter(|_| cause == Cause::Unlogged)
    {
        let limit = if logging.format == Format::Export {
            ""
        } else {
            "; schema-level logging would not show here"
        };
        finding.related(&logging.place, format!("the source's supplemental logging{limit}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{all, one, silent};

    fn project(options: &str, logging: &str, target: &str) -> String {
        format!(
            "REPLICAT r\nUSERIDALIAS t\nMAP a.t, TARGET b.t{options};\n=== s.sql\n\
             CREATE TABLE a.t (id NUMBER PRIMARY KEY, code NUMBER NOT NULL{logging});\n\
             CREATE TABLE b.t ({target});"
        )
    }

    const KEY_ONLY: &str = ", SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS";

    #[test]
    fn takes_the_place_of_keyless_table() {
        let found = all(&project("", "", "id NUMBER, code NUMBER, row_no NUMBER"));
        assert_eq!(found.iter().map(|it| it.rule).collect::<Vec<_>>(), [RULE.name]);
        assert!(found[0].text.contains("ROW_NO") && found[0].text.contains("KEYCOLS (ID)"));
    }

    #[test]
    fn another_key_matters_only_if_it_is_known_not_to_be_logged() {
        let target = "id NUMBER, code NUMBER PRIMARY KEY";
        assert!(one(&RULE, &project("", KEY_ONLY, target)).text.contains("does not log"));
        silent(&RULE, &project("", "", target));
        silent(&RULE, &project("", ", SUPPLEMENTAL LOG DATA (ALL) COLUMNS", target));
    }

    #[test]
    fn a_column_that_extract_fetches_is_sent() {
        let beside = |target| {
            let extract = crate::testing::extract("TABLE a.t, FETCHCOLS (code);");
            format!("{}\n=== e.prm\n{extract}", project("", KEY_ONLY, target))
        };
        silent(&RULE, &beside("id NUMBER, code NUMBER PRIMARY KEY"));
        silent(&RULE, &beside("id NUMBER, code NUMBER"));
        one(&super::super::keyless_table::RULE, &beside("id NUMBER, code NUMBER"));
    }

    #[test]
    fn replicat_prefers_the_index_that_matches_the_source() {
        silent(&RULE, &project("", KEY_ONLY, "id NUMBER NOT NULL UNIQUE, code NUMBER PRIMARY KEY"));
    }

    #[test]
    fn a_constant_or_a_renamed_column_is_sent() {
        let colmap = ", COLMAP (USEDEFAULTS, site = 'N', item = id)";
        silent(
            &RULE,
            &project(colmap, KEY_ONLY, "site CHAR(1), item NUMBER, PRIMARY KEY (site, item)"),
        );
    }

    #[test]
    fn a_history_table_needs_no_key() {
        silent(
            &RULE,
            &project(", INSERTALLRECORDS", KEY_ONLY, "id NUMBER, seq NUMBER PRIMARY KEY"),
        );
    }
}
