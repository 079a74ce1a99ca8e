use gglint_names::{Database, Pattern};
use gglint_tables::{SupportMode, dictionary_query};

use crate::{columns, file, keys, logged, set, table};

/// Users store exports, so this file must stay readable as it is.
const VERSION_1: &str = include_str!("export-1.csv");
const KEYS: &str = "PDBA.MILL.BIN primary(SITE NO), PDBA.MILL.Note all(BIN_NO SITE)+lob";

fn version_2() -> String {
    VERSION_1.replace("oracle-1", "oracle-2")
}

/// An export of these rows, which start at KIND.
fn export(format: &str, rows: &[&str]) -> String {
    let rows = rows.iter().chain(&["END"]).map(|row| format!("gglint-{format},{row}\n"));
    format!("{}\n{}", VERSION_1.lines().next().unwrap(), rows.collect::<String>())
}

#[test]
fn extended_size_is_judged_in_bytes() {
    let key = |format, column: &str| {
        let rows = ["TABLE,,S,T", "COLUMN,,S,T,,1,A,DATE", &format!("COLUMN,,S,T,,2,B,{column}")];
        keys(&set(&[("a.csv", &export(format, &rows))]))
    };
    assert_eq!(key("oracle-1", "NVARCHAR2(2000)"), "S.T all(A B)");
    assert_eq!(key("oracle-1", "NVARCHAR2(2001)"), "S.T all(A)+lob");
    assert_eq!(key("oracle-2", "NVARCHAR2(3000)"), "S.T all(A B)");
    assert_eq!(key("oracle-2", "VARCHAR2(2000 CHAR),extended"), "S.T all(A)+lob");
}

#[test]
fn mysql_names_keep_their_case_and_backslashes() {
    let rows = [
        r"TABLE,,s,a\\t",
        r"COLUMN,,s,a\\t,,1,x,int",
        r"TABLE,,s,A\\T",
        r"COLUMN,,s,A\\T,,1,y,int",
    ];
    let set = set(&[("a.tsv", &export("mysql-1", &rows).replace(',', "\t"))]);
    assert_eq!(keys(&set), r"s.A\T all(y), s.a\t all(x)");
    assert_eq!(columns(table(&set, r#"s."A\T""#)), "y");
}

#[test]
fn ddl_gives_the_replica_identity_that_version_1_lacks() {
    let ddl = "create table s.t (a int); alter table s.t replica identity nothing;";
    for (format, detail, is_unsupported) in
        [("postgresql-1", "", true), ("postgresql-2", "REPLICA IDENTITY FULL", false)]
    {
        let rows = [&format!("TABLE,,s,t,,0,,{detail}"), "COLUMN,,s,t,,1,a,integer"];
        let set = set(&[("a.csv", &export(format, &rows)), ("a.sql", ddl)]);
        assert_eq!(table(&set, "s.t").unsupported_replica_identity().is_some(), is_unsupported);
    }
}

#[test]
fn an_export_gives_every_fact() {
    let set = set(&[("a.csv", VERSION_1)]);
    assert_eq!(keys(&set), KEYS);
    let (bin, note) = (table(&set, "mill.bin"), table(&set, "mill.\"Note\""));
    assert_eq!(columns(bin), "NO!# SITE!= KG TONNES~?");
    assert_eq!((logged(bin).as_str(), logged(note).as_str()), ("NO SITE KG", "BIN_NO SITE"));
    assert_eq!((bin.support_mode(), bin.is_partitioned()), (Some(SupportMode::IdKey), Some(true)));
    assert_eq!((bin.place.line, bin.columns()[2].data_type().scale), (2, Some(2)));
    assert_eq!(set.get(set.parent(note, &note.foreign_keys()[0]).unwrap()).name, bin.name);
    assert!(!table(&set, "mill.bins").is_table());
    assert!(set.lists_schema(&Pattern::parse("pdba.mill.x").unwrap()));
    assert!(!set.lists_schema(&Pattern::parse("pdbb.mill.x").unwrap()));
}

#[test]
fn an_export_reads_the_same_however_it_was_saved() {
    let (header, rows) = VERSION_1.split_once('\n').unwrap();
    let reversed: Vec<_> = rows.lines().rev().collect();
    for text in [
        version_2(),
        VERSION_1.replace(',', ";"),
        VERSION_1.replace(',', "\t").replace('\n', "\r\n"),
        VERSION_1.replace(',', " | ").replace("8 | 2", "8,2"),
        VERSION_1.replace('\n', "\n\n,,,\n"),
        format!(
            "Tables, as \"exported\n\nSQL> @export\n{}\n{rows}{header}\n\n21 rows selected.",
            header.to_lowercase()
        ),
        format!("{header}\n{}", reversed.join("\n")),
        format!("{VERSION_1}{VERSION_1}"),
    ] {
        assert_eq!(keys(&set(&[("a.csv", &text)])), KEYS, "{text}");
    }
}

#[test]
fn a_damaged_export_is_refused_with_its_cause() {
    for (text, cause) in [
        (&VERSION_1[..VERSION_1.len() / 2], "cut short"),
        (&VERSION_1.replace("oracle-1", "oracle-3"), "later gglint"),
        (&VERSION_1.replace("GGLINT_FORMAT", "X"), "lacks the column GGLINT_FORMAT"),
        (&VERSION_1.replace("FLAGS", "X"), "lacks the column FLAGS"),
        (&VERSION_1.replace("PRIMARY", "PRIME"), "line 7"),
        (&VERSION_1.replace("gglint-oracle-1,PRIMARY", ",PRIMARY"), "line 7"),
        (
            &format!(
                "{}{}",
                version_2(),
                version_2().replace("PDBA", "PDBB").replace("END", "LOG")
            ),
            "cut short",
        ),
        (VERSION_1.split_once('\n').unwrap().1, "no header"),
    ] {
        let message = file("a.csv", text).refusal().unwrap().message.clone();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_key_that_lacks_a_row_makes_its_table_unknown() {
    let set = set(&[("a.csv", &VERSION_1.replace("BIN_PK,1", "BIN_PK,4"))]);
    assert!(set.problems()[0].message.contains("BIN is unknown: the export lacks a column"));
}

#[test]
fn an_export_outranks_ddl() {
    let set = set(&[("a.csv", VERSION_1), ("pdba.*=a.sql", "create table mill.bin (x number);")]);
    assert_eq!(keys(&set), KEYS);
}

#[test]
fn a_query_is_not_taken_for_definitions() {
    for database in [Database::Oracle, Database::PostgreSql, Database::MySql] {
        for name in ["export.sql", "export.lst"] {
            let file = file(name, dictionary_query(database).unwrap());
            assert_eq!((file.format(), file.refusal()), (None, None));
        }
    }
}

#[test]
fn the_not_unique_view_in_any_layout() {
    for text in [
        "\"OWNER\",\"TABLE_NAME\",\"BAD_COLUMN\"\n\"MILL\",\"BIN_LOG\",\"N\"\n\"MILL\",\"NOTE\",\"Y\"",
        "Keyless tables\n\nbad_column;table_name;owner\n;;\nn;bin_log;mill\r\ny;note;mill\n",
        "SQL> select owner, table_name, bad_column from x;\n\nOWNER TABLE_NAME B\n\
         ----- ---------- -\nMILL  BIN_LOG\t N\n\nOWNER TABLE_NAME B\n----- ---------- -\n\
         MILL  NOTE\t Y\n\n2 rows selected.\n\nSQL> spool off",
        "OWNER TABLE_NAME B\n----- ---------- -\nMILL  BIN_LOG    N\n      NOTE       Y",
        "OWNER\n--------\nTABLE_NAME\n------------\nB\n-\nMILL\nBIN_LOG\nN\n\nOWNER\n--------\n\
         TABLE_NAME\n------------\nB\n-\n\nMILL\nNOTE\nY\n\n",
        "OWNER TABLE_NAME B\n----- ---------- -\nMILL  BIN_LOG    N\nMILL  NOTE       Y\n\n\
         OWNER TABLE_NAME X\n----- ---------- -\nMILL  BIN        N\n\nOWNER OBJECT     XY\n\
         ----- ---------- --\nMILL  SACK       N",
        "SQL> select * from dba_goldengate_not_unique;\nMILL BIN_LOG N\nMILL NOTE Y",
    ] {
        let set = set(&[("a.lst", text)]);
        assert_eq!(keys(&set), "MILL.BIN_LOG all(), MILL.NOTE all()+lob", "{text}");
        assert_eq!(set.problems(), [], "{text}");
    }
    assert!(file("not_unique.csv", "OWNER,BAD_COLUMN\nMILL,Y").refusal().is_some());
    let full = "OWNER TABLE_NAME B\n----- ---------- -\nMILL  TEN_LETTER N\n1 row selected.";
    assert_eq!(keys(&set(&[("a.lst", full)])), "MILL.TEN_LETTER all()");
    let wrapped = "OWNER TABLE_NAME B\n----- ---------- -\nMILL  A_VERY_LON N\n      G_NAME\n";
    assert_eq!(keys(&set(&[("a.lst", wrapped)])), "MILL.A_VERY_LONG_NAME all()");
}

#[test]
fn the_not_unique_view_overrules_a_key_in_ddl() {
    let view = "OWNER,TABLE_NAME,BAD_COLUMN\nS,T,Y";
    let set =
        set(&[("a.csv", view), ("a.sql", "create table s.t (a number primary key, b clob);")]);
    assert_eq!(keys(&set), "S.T all(A)+lob");
}

#[test]
fn columns_whose_rows_lie_apart_keep_their_order_and_their_lines() {
    let rows = [
        "TABLE,,S,T",
        "COLUMN,,S,T,,3,C,DATE",
        "TABLE,,S,U",
        "COLUMN,,S,U,,3,C,DATE",
        "COLUMN,,S,T,,1,A,DATE",
        "COLUMN,,S,T,,3,C,DATE",
    ];
    let set = set(&[("a.csv", &export("oracle-2", &rows))]);
    let places = |name| {
        let table = table(&set, name);
        let places = table.columns().iter().map(|it| (&*it.name, table.place_of(it)));
        places.map(|(name, place)| (name, place.line, place.column)).collect::<Vec<_>>()
    };
    assert_eq!(places("s.t"), [("A", 6, 1), ("C", 3, 1)]);
    assert_eq!(places("s.u"), [("C", 5, 1)]);
}
