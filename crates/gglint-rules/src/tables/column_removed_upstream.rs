use gglint_model::wording::{agree, list};
use gglint_model::{Feed, Incoming, MapEntry, Mapping, Model, Removed, Switch};
use gglint_names::{Name, Text, is_one_of, same_ignoring_case, upper};
use gglint_source::Span;
use gglint_syntax::{Clause, ClauseKind, Expr};
use gglint_tables::{Column, Side};
use rustc_hash::FxHashSet;

use super::inference::note_inference;
use super::references::{column, each_column, guarded_columns};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "column-removed-upstream",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A statement needs a column that an Extract or a pump keeps out of the trail",
    for_owner: Some(
        "A column that is needed further on is removed on the way, so values or whole changes \
         do not reach the copy.",
    ),
    explanation: "\
This statement needs a column that never arrives, because an Extract or a pump leaves it out of \
the trail with COLS, COLSEXCEPT or a COLMAP without USEDEFAULTS. A COLMAP that reads the column \
gets no value, and a filter cannot test it. If it is part of the key, Replicat finds no row. If \
it is NOT NULL on the target, each insert fails.

Have the Extract or the pump pass the column on, or stop using it here. `gglint explain --table \
NAME` shows the table's route.

The rule needs this process to be paired with the one that writes its trail. It needs table \
definitions only to know the target's own key and NOT NULL columns. It is silent if the \
expression checks the column with @COLTEST, @PRESENT or @ABSENT. If the writing process drops a \
column of its own key, [key-column-dropped](key-column-dropped.md) reports that in its file.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (USEDEFAULTS, buy_price = cost);
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, COLSEXCEPT (cost);
",
    good: "
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Entry(check),
};

/// One use of a column that is not in the trail.
struct Need<'a> {
    column: Text,
    span: Span,
    outcome: &'static str,
    removed: Removed<'a>,
}

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    if model.upstream.hops.is_empty() || model.upstream.is_plain() {
        return;
    }
    for mapping in model.mappings_of(model.position_of(entry)).filter(|it| it.is_certain) {
        let incoming = mapping.incoming();
        if !incoming.is_reshaped() || mapping.is_on(Switch::PassThru) {
            continue;
        }
        let mut needs = Vec::new();
        for clause in &mapping.map().clauses {
            read_in(clause, &mapping, &incoming, &mut needs);
        }
        needed_by_target(&mapping, &incoming, &mut needs);
        report(&mapping, needs, found);
    }
}

fn read_in<'a>(
    clause: &Clause,
    mapping: &Mapping,
    incoming: &Incoming<'a>,
    needs: &mut Vec<Need<'a>>,
) {
    let (expressions, outcome): (Vec<&Expr>, _) = match &clause.kind {
        ClauseKind::Filter { condition, .. } | ClauseKind::Where(condition) => {
            (vec![condition], "the condition cannot be tested and changes are discarded")
        }
        ClauseKind::ColMap { entries, .. }
        | ClauseKind::Tokens(entries)
        | ClauseKind::SqlExec { params: Some(entries), .. } => {
            let values = entries.iter().map(|entry| &entry.value);
            (values.collect(), "this gets no value, or the process abends")
        }
        _ => return,
    };
    for expression in expressions {
        let guarded = guarded_columns(expression);
        each_column(expression, &mut |name, span, _| {
            let is_guarded = guarded.iter().any(|it| same_ignoring_case(&it.text, &name.text));
            if let Some(removed) = incoming.removal_of(&name.text)
                && !is_guarded
                && may_be_column(mapping, name)
            {
                needs.push(Need { column: upper(&name.text), span, outcome, removed });
            }
        });
    }
}

/// COLS removes every name that it does not list, even a word that never was a column.
fn may_be_column(mapping: &Mapping, name: &Name) -> bool {
    let table = mapping.table(Side::Source).filter(|it| it.has_all_columns());
    let is_literal = name.quoted && mapping.settings().quotes_make_text();
    name.is_exact()
        && !is_literal
        && !is_one_of(&name.text, &["NULL", "ROWID", "SYSKEY"])
        && table.is_none_or(|table| column(table, name).is_some())
}

/// Adds the columns that the target's key and its NOT NULL columns are copied from.
fn needed_by_target<'a>(mapping: &Mapping, incoming: &Incoming<'a>, needs: &mut Vec<Need<'a>>) {
    if !mapping.has_database_target() || mapping.hides_options() {
        return;
    }
    let (feeds, colmap) = (mapping.feeds(), mapping.map().clause("COLMAP"));
    let mut need = |source: &str, span, outcome| {
        let removed = incoming.removal_of(source).filter(|it| !is_own_key(mapping, it, source));
        needs.extend(removed.map(|removed| Need { column: upper(source), span, outcome, removed }));
    };
    let copied_from = |target: &Column| match feeds?.of(target) {
        Feed::Column(source) => Some(source.name.clone()),
        _ => None,
    };
    if mapping.needs_key() {
        let span = mapping.map().clause("KEYCOLS").map_or(mapping.span(), |it| it.span);
        for name in mapping.key(Side::Target).columns() {
            let source = match feeds {
                Some(it) => column(it.target, &Name::exact(&name, true)).and_then(copied_from),
                None => colmap.is_none().then_some(name),
            };
            if let Some(source) = source {
                need(&source, span, "Replicat cannot find the row of an update or a delete");
            }
        }
    }
    if let Some(feeds) = feeds.filter(|_| mapping.is_on(Switch::GetInserts)) {
        let mandatory = feeds.target.columns().iter().filter(|it| it.is_mandatory());
        for source in mandatory.filter_map(copied_from) {
            need(&source, mapping.span(), "inserts fail on the target's NOT NULL");
        }
    }
}

/// Whether the writer drops a column of its own key, which is a fault in the writer's file.
fn is_own_key(mapping: &Mapping, removed: &Removed, name: &str) -> bool {
    let is_it = |other: &str| same_ignoring_case(other, name);
    let is_in_key = match &removed.entry.options().keycols {
        Some((_, keycols)) => keycols.iter().any(|it| is_it(it)),
        None => mapping.table(Side::Source).zip(mapping.key(Side::Source).index()).is_some_and(
            |(table, index)| table.columns_at(&index.columns).any(|it| is_it(&it.name)),
        ),
    };
    is_in_key && removed.by.keyword != "COLMAP"
}

/// Reports one finding for each option of a writer that removes columns.
fn report(mapping: &Mapping, mut needs: Vec<Need>, found: &mut Findings) {
    let mut seen = FxHashSet::default();
    needs.retain(|need| seen.insert(need.column.clone()));
    while let Some(&Need { span, outcome, removed, .. }) = needs.first() {
        let same = needs.extract_if(.., |it| it.removed.by == removed.by);
        let columns: Vec<_> = same.map(|need| need.column).collect();
        let (writer, keyword, table) =
            (&removed.writer.name, removed.by.keyword, mapping.source_name());
        let message = format!(
            "{writer} keeps {} of {table} out of the trail with {keyword}, so {outcome}",
            list(&columns)
        );
        let them = agree(columns.len(), "it", "them");
        let finding = found.add(&RULE, span, message).table(table).details(&columns);
        finding.help(format!("Have {writer} pass {them} on, or do without {them} here."));
        finding.related(removed.by.span, format!("this leaves {them} out"));
        note_inference(mapping, finding);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(tables: &str, options: &str) -> String {
        let map = replicat(&format!("MAP a.t, TARGET b.t{options};"));
        format!("{map}=== e.prm\n{}", extract(tables))
    }

    fn ddl(target: &str) -> String {
        format!(
            "=== s.sql\nCREATE TABLE a.t (id INT PRIMARY KEY, n INT);\nCREATE TABLE b.t ({target});"
        )
    }

    const EXCEPT: &str = "TABLE a.t, COLSEXCEPT (n);";

    #[test]
    fn reports_each_way_to_remove_a_column_and_each_way_to_read_it() {
        for tables in [
            EXCEPT,
            "TABLE a.*, COLS (id);",
            "TABLE a.t, COLSEXCEPT (n);\nTABLE a.*;",
            "TABLE z.u, TARGET a.t, COLMAP (id = code);",
        ] {
            for options in [
                ", COLMAP (USEDEFAULTS, m = @COMPUTE (n + n))",
                ", FILTER (n > 1)",
                ", WHERE (N = 1)",
                ", SQLEXEC (SPNAME p, PARAMS (code = n))",
                ", KEYCOLS (n)",
            ] {
                assert!(one(&RULE, &project(tables, options)).text.contains("keeps N of A.T"));
            }
        }
    }

    #[test]
    fn follows_a_pump() {
        let pump = "=== p.prm\nEXTRACT p\nRMTHOST far, MGRPORT 7809\nRMTTRAIL bb\nTABLE a.*;\n";
        assert_eq!(one(&RULE, &(project(EXCEPT, ", FILTER (n > 1)") + pump)).table.unwrap(), "A.T");
    }

    #[test]
    fn reports_what_the_target_itself_needs() {
        let with = |target| project(EXCEPT, "") + &ddl(target);
        assert!(one(&RULE, &with("id INT, n INT PRIMARY KEY")).text.contains("cannot find"));
        assert!(one(&RULE, &with("id INT PRIMARY KEY, n INT NOT NULL")).text.contains("inserts"));
        silent(&RULE, &with("id INT PRIMARY KEY, n INT"));
        silent(&RULE, &with("id INT PRIMARY KEY, n INT DEFAULT 0 NOT NULL"));
    }

    #[test]
    fn spares_a_column_that_may_be_there_or_is_not_needed() {
        for (tables, options) in [
            (EXCEPT, ", FILTER (id > 1)"),
            (EXCEPT, ", COLMAP (USEDEFAULTS, n = 0), KEYCOLS (n)"),
            (EXCEPT, ", COLMAP (USEDEFAULTS, m = @IF (@COLTEST (n, MISSING), 0, n))"),
            ("TABLE a.t, COLS (id);", ", COLMAP (USEDEFAULTS, m = @COLSTAT (NULL))"),
            ("TABLE a.t, COLS (id, {{ more }});", ", FILTER (n > 1)"),
            ("TABLE a.t;\nTABLE a.u, COLSEXCEPT (n);", ", FILTER (n > 1)"),
            ("TABLE z.u, TARGET a.t, COLMAP (id = id, n = 1);", ", FILTER (n > 1)"),
            ("TABLE a.t, COLSEXCEPT (n);\nTABLE z.u, TARGET a.t;", ", FILTER (n > 1)"),
        ] {
            silent(&RULE, &project(tables, options));
        }
    }

    #[test]
    fn a_writer_that_drops_its_own_key_gets_the_only_finding() {
        let dropped =
            project("TABLE a.t, COLSEXCEPT (id);", "") + &ddl("id INT PRIMARY KEY, n INT");
        assert_eq!(
            all(&dropped).iter().map(|it| it.rule).collect::<Vec<_>>(),
            ["key-column-dropped"]
        );
    }
}
