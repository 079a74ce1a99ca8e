use gglint_model::{KeyRisk, Mapping};

use super::keyless::Keyless;
use super::{keyless_lob_table, target_key_not_sent};
use crate::{Check, Findings, Impact, Outweigher, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "keyless-table",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A table with no usable key and no KEYCOLS",
    for_owner: Some(
        "Nothing identifies a row of this table, so an update or a delete can hit the wrong row \
         or miss it.",
    ),
    explanation: "\
With no primary key and no usable unique key, GoldenGate finds a row by comparing all its \
columns. Identical rows cannot be told apart, and each update or delete may scan the whole table. \
If any column has another value on the target, Replicat does not find the row.

Give the table a key, or name columns that are unique together with KEYCOLS. `gglint keycols \
TABLE` lists the candidates. Given the columns, it shows the edits for the table's TABLE and MAP \
statements, and `--write` makes them. gglint never guesses KEYCOLS: the finding offers the \
source's key only if there is one.

A key is not usable if it is disabled or not validated, or if it is on an expression, a virtual \
column or an invisible column. From release 19 on, a key whose columns all allow NULL is not \
usable either. GLOBALS can lift some of these limits, and gglint takes that into account.

The rule needs table definitions. It is silent for pass-through pumps, initial loads, targets \
that only receive inserts, and Java adapter targets.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.*;
=== schema.sql
CREATE TABLE shop.visit (visit_no NUMBER NOT NULL, door NUMBER);
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.visit, KEYCOLS (visit_no);
TABLE shop.*;
",
    check: Check::Mapping(check),
};

fn check(mapping: &Mapping, found: &mut Findings) {
    let Some(keyless) = Keyless::of(mapping) else { return };
    let keycols = match mapping.map().clause("KEYCOLS") {
        Some(_) => "KEYCOLS only lists the columns that would be used anyway",
        None => "no KEYCOLS",
    };
    let message = format!(
        "{} and {keycols}, so all its columns act as the key: identical rows cannot be told \
         apart, and each update or delete may scan the table",
        keyless.subject(mapping)
    );
    let finding = found.add(&RULE, mapping.span(), message);
    keyless.complete(mapping, finding);
    let not_sent = Outweigher::any(&target_key_not_sent::RULE);
    finding.outweighed_by(not_sent.at(mapping.span()).about(mapping.source_name()));
    if keyless.risk == KeyRisk::WrongRow {
        finding.restated_by(&keyless_lob_table::RULE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{fixed, found, one, silent};

    const EXTRACT: &str = "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\n";
    const REPLICAT: &str = "REPLICAT r\nUSERIDALIAS t\n";
    const KEYLESS: &str = "\n=== s.sql\nCREATE TABLE a.t (x NUMBER, y NUMBER);\n";

    #[test]
    fn silent_where_no_key_is_needed() {
        for process in [
            "EXTRACT p\nPASSTHRU\nEXTTRAIL aa\nTABLE a.*;".to_owned(),
            "EXTRACT p\nRMTHOST h, MGRPORT 7809\nRMTTRAIL aa\nTABLE a.*;".to_owned(),
            "REPLICAT r\nMAP a.*, TARGET a.*;".to_owned(),
            "REPLICAT r\nTARGETDB LIBFILE libggjava.so SET property=k.props\nMAP a.*, TARGET a.*;"
                .to_owned(),
            format!("{REPLICAT}IGNOREUPDATES\nIGNOREDELETES\nMAP a.t, TARGET b.t;"),
            format!("{REPLICAT}INSERTUPDATES\nINSERTDELETES\nMAP a.t, TARGET b.t;"),
        ] {
            silent(&RULE, &format!("{process}{KEYLESS}"));
        }
        one(&RULE, &format!("{REPLICAT}IGNOREDELETES\nMAP a.t, TARGET b.t;{KEYLESS}"));
    }

    #[test]
    fn unknown_text_may_give_the_table_a_key() {
        silent(&RULE, &format!("{EXTRACT}INCLUDE lost.inc\nTABLE a.*;{KEYLESS}"));
        silent(&RULE, &format!("=== e.prm.j2\n{EXTRACT}TABLE a.t, {{{{ options }}}};{KEYLESS}"));
    }

    #[test]
    fn a_nullable_unique_key_depends_on_the_release_and_globals() {
        let project =
            format!("{EXTRACT}TABLE a.t;\n=== s.sql\nCREATE TABLE a.t (x NUMBER UNIQUE);\n");
        assert!(one(&RULE, &project).text.contains("no usable key"));
        silent(&RULE, &format!("{project}=== GLOBALS\nALLOWNULLABLEKEYS"));
        silent(&RULE, &format!("{project}=== gglint.toml\nrelease = 12.3"));
    }

    #[test]
    fn a_wildcard_is_expanded_from_the_target_alone() {
        let project = format!("{REPLICAT}MAP p.z.*, TARGET a.*;{KEYLESS}");
        assert_eq!(one(&RULE, &project).table.unwrap(), "P.Z.T");
    }

    #[test]
    fn ddl_without_a_schema_serves_only_the_one_it_can_belong_to() {
        let ddl = "\n=== s.sql\nCREATE TABLE t (x NUMBER);\n";
        assert_eq!(one(&RULE, &format!("{EXTRACT}TABLE a.*;{ddl}")).table.unwrap(), "A.T");
        silent(&RULE, &format!("{EXTRACT}TABLE a.*;\nTABLE b.*;{ddl}"));
        silent(
            &RULE,
            &format!(
                "{EXTRACT}TABLE a.*;{ddl}=== f.prm\nEXTRACT f\nUSERIDALIAS s\nEXTTRAIL bb\n\
                 TABLE b.*;"
            ),
        );
        let named = found(&RULE, &format!("{EXTRACT}TABLE a.t;\nTABLE b.*;{ddl}"));
        assert_eq!(named.iter().map(|it| it.table.as_deref()).collect::<Vec<_>>(), [Some("A.T")]);
    }

    #[test]
    fn the_fix_puts_the_sources_key_ahead_of_the_wildcard() {
        let ddl = "=== s.sql\nCREATE TABLE a.t (id NUMBER PRIMARY KEY, y NUMBER);\n\
                   CREATE TABLE b.t (id NUMBER, y NUMBER);";
        let wildcard = "MAP a.*, TARGET b.*, FILTER (y > 1);\n";
        assert_eq!(
            fixed(&RULE, &format!("{REPLICAT}{wildcard}{ddl}")),
            format!("{REPLICAT}MAP a.T, TARGET b.T, FILTER (y > 1), KEYCOLS (ID);\n{wildcard}")
        );
    }

    #[test]
    fn the_help_says_how_to_make_a_key_usable() {
        let help = |rest: &str| {
            let ddl = format!("=== s.sql\nCREATE TABLE a.t (x NUMBER NOT NULL, n NUMBER{rest};");
            one(&RULE, &format!("{EXTRACT}TABLE a.t;\n{ddl}")).text
        };
        for (rest, advice) in [
            (", PRIMARY KEY (x) DISABLE)", "`ALTER TABLE A.T ENABLE VALIDATE PRIMARY KEY`."),
            (", UNIQUE (x) DISABLE)", "`ALTER TABLE A.T ENABLE VALIDATE UNIQUE (X)`."),
            (", CONSTRAINT pk PRIMARY KEY (x) NOVALIDATE)", "VALIDATE CONSTRAINT PK`. If the old"),
            ("); CREATE UNIQUE INDEX a.i ON a.t (x) INVISIBLE", "`ALTER INDEX A.I VISIBLE`. Or"),
        ] {
            let help = help(rest);
            assert!(help.contains(advice) && !help.contains("Add a primary key"), "{help}");
        }
        // Once enabled, this one would still allow NULL.
        assert!(help(", UNIQUE (n) DISABLE)").contains("Add a primary key"));
    }
}
