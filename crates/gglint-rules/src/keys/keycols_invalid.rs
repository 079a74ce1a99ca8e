use gglint_model::{MapEntry, Model};
use gglint_names::{closest, same_ignoring_case};
use gglint_syntax::{Clause, ClauseKind};
use gglint_tables::LeftOut;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "keycols-invalid",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "KEYCOLS that names a missing, repeated or LOB column",
    for_owner: Some(
        "The columns that are meant to identify a row cannot be used, so replication stops.",
    ),
    explanation: "\
The process stops if a column in KEYCOLS does not exist (OGG-00201), or has a type that cannot be \
part of a key (OGG-00917).

Correct the list. In a TABLE, KEYCOLS names columns of the source, and in a MAP it names columns \
of the target. Under a wildcard, every table must have those columns. `gglint keycols TABLE` \
lists the candidates for a key.

A column that is listed twice is only a warning. It usually stands where another column was \
meant.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.visit, KEYCOLS (vist_no);
=== schema.sql
CREATE TABLE shop.visit (visit_no NUMBER NOT NULL, door NUMBER);
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.visit, KEYCOLS (visit_no);
",
    check: Check::Clause(check),
};

/// No database allows a wider key, and comparing more would take quadratic time.
const MAX_COLUMNS: usize = 1000;

fn check(model: &Model, entry: &MapEntry, clause: &Clause, found: &mut Findings) {
    let (ClauseKind::Columns(listed), "KEYCOLS") = (&clause.kind, clause.keyword.text.as_str())
    else {
        return;
    };
    let listed = || listed.iter().take(MAX_COLUMNS).filter(|column| column.name.is_exact());
    let side = model.own_side();
    for (at, column) in listed().enumerate() {
        let is_same = |other: &&gglint_syntax::ColumnName| {
            same_ignoring_case(&other.name.text, &column.name.text)
                && other.name.covers(&column.name, model.database(side))
        };
        if let Some(first) = listed().take(at).find(is_same) {
            let message = format!(
                "KEYCOLS lists {} twice, so the key may lack a column that was meant",
                column.name
            );
            found
                .add(&RULE, column.span, message)
                .at_most(Severity::Warning)
                .related(first.span, "first listed here");
        }
    }

    for mapping in model.mappings_of(model.position_of(entry)).filter(|it| it.is_certain) {
        let Some(table) = mapping.table(side).filter(|it| it.has_all_columns()) else { continue };
        // An error needs a full definition of this very table, not an assumed target or a
        // wildcard's match.
        let is_proof =
            !mapping.is_target_assumed() && !mapping.is_expanded() && table.has_constraints();
        for column in listed() {
            let finding = match table.column(&column.name).map(|it| (it, it.left_out())) {
                None => {
                    let message = format!(
                        "KEYCOLS names {}, which {} does not have",
                        column.name,
                        mapping.name_on(side)
                    );
                    let finding = found.add(&RULE, column.span, message).ogg("OGG-00201");
                    if let Some(meant) = closest(
                        &column.name.text,
                        table.columns().iter().map(|it| it.name.as_str()),
                    ) {
                        finding.help(format!("Did you mean {meant}?"));
                    }
                    finding.related(&table.place, "the table is defined here")
                }
                Some((found_column, Some(LeftOut::Lob))) => {
                    let message = format!(
                        "KEYCOLS names {}, a large object, which cannot be part of a key",
                        column.name
                    );
                    let finding = found.add(&RULE, column.span, message).ogg("OGG-00917");
                    finding.help(
                        "Use other columns that are unique together, or give the table a primary \
                         key.",
                    );
                    finding.related(&table.place_of(found_column), "the column is defined here")
                }
                Some(_) => continue,
            };
            finding.table(mapping.source_name()).at_most(if is_proof {
                Severity::Error
            } else {
                Severity::Warning
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{one, silent};

    const DDL: &str = "=== s.sql\nCREATE TABLE a.t (old_id NUMBER, body CLOB);\n\
                       CREATE TABLE b.t (new_id NUMBER, \"Mixed\" DATE);";

    fn map(keycols: &str) -> String {
        format!("REPLICAT r\nUSERIDALIAS t\nMAP a.t, TARGET b.t, KEYCOLS ({keycols});\n{DDL}")
    }

    #[test]
    fn a_map_names_target_columns() {
        silent(&RULE, &map("NEW_ID, \"Mixed\""));
        assert_eq!(one(&RULE, &map("old_id")).severity, "error");
    }

    #[test]
    fn a_repeat_needs_no_definition() {
        let table = |keycols| {
            format!("EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE z.t, KEYCOLS ({keycols});")
        };
        assert_eq!(one(&RULE, &table("id, day, ID")).severity, "warning");
        silent(&RULE, &table("id, \"id\""));
    }

    #[test]
    fn a_lob_is_refused() {
        let found = one(
            &RULE,
            &format!("EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t, KEYCOLS (body);\n{DDL}"),
        );
        assert!(found.text.contains("large object"));
    }
}
