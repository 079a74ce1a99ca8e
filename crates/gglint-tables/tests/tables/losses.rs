//! What a value can lose between two column types.

use std::path::Path;
use std::sync::Arc;

use gglint_names::Database::{self, Db2, MySql, Oracle, PostgreSql, SqlServer};
use gglint_tables::{DataType, TableSet, loss, read};

fn first_type(text: &str, database: Option<Database>) -> DataType {
    let file = read(Path::new("a.sql").into(), text.as_bytes(), database);
    let set = TableSet::build(&[(Arc::new(file), Default::default())]);
    assert_eq!(set.problems(), [], "{text}");
    set.iter().next().unwrap().1.columns()[0].data_type().clone()
}

fn declared(written: &str, database: Option<Database>) -> DataType {
    first_type(&format!("CREATE TABLE s.t (c {written});"), database)
}

/// The kind of loss, with `?` if it is not proved, or nothing if every value fits.
fn verdict(source: &DataType, target: &DataType) -> String {
    let verdict = loss(source, target);
    verdict
        .map_or(String::new(), |it| format!("{:?}{}", it.kind, if it.is_proved { "" } else { "?" }))
}

/// Each line is `source > target: verdict`.
#[track_caller]
fn check(from: impl Into<Option<Database>>, to: impl Into<Option<Database>>, cases: &str) {
    let (from, to) = (from.into(), to.into());
    let wrong = cases.lines().filter_map(|line| {
        let (types, expected) = line.trim().split_once(':').unwrap();
        let (source, target) = types.split_once(" > ").unwrap();
        let found = verdict(&declared(source, from), &declared(target, to));
        (found != expected.trim()).then(|| format!("{line}, but found {found:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn oracle_to_postgresql() {
    let cases = "NUMBER(4) > smallint:
        NUMBER(9) > integer:
        NUMBER(10) > integer: Range?
        NUMBER(11) > integer: Range
        NUMBER(19) > bigint: Range?
        NUMBER(20) > bigint: Range
        NUMBER(38) > bigint: Range?
        NUMBER(*,0) > bigint: Range?
        INTEGER > integer: Range?
        INTEGER > numeric(38):
        NUMBER > bigint: Range?
        NUMBER > numeric(38): Scale?
        NUMBER(1) > boolean: Range?
        NUMBER(5,2) > integer: Scale
        NUMBER(5,-3) > numeric(7): Range
        NUMBER(6,2) > real:
        NUMBER(7) > real:
        NUMBER(7,2) > real: SignificantDigits
        NUMBER(15,4) > double precision:
        NUMBER(16,4) > float8: SignificantDigits
        NUMBER > double precision: SignificantDigits?
        FLOAT > double precision: SignificantDigits?
        BINARY_DOUBLE > float(24): SignificantDigits
        BINARY_DOUBLE > float:
        NUMBER(20,6) > numeric:
        NUMBER(20,7) > numeric: DriverScale
        NUMBER > numeric: DriverScale?
        NUMBER(12) > varchar(5): Length
        DATE > date: TimeOfDay
        DATE > time: Date
        DATE > timestamp(0) without time zone:
        DATE > varchar(10): Length
        TIMESTAMP > timestamp(3): Seconds
        TIMESTAMP(9) > timestamp: Seconds?
        TIMESTAMP(6) WITH TIME ZONE > timestamp without time zone: TimeZone
        TIMESTAMP WITH TIME ZONE > timestamp(6) with time zone:
        TIMESTAMP WITH LOCAL TIME ZONE > timestamp: TimeZone?
        VARCHAR2(20 CHAR) > character varying(20):
        VARCHAR2(20) > varchar(19): Length
        VARCHAR2(20) > integer: Conversion?
        CLOB > text:
        CLOB > varchar(4000): Length?
        RAW(16) > uuid:
        BLOB > bytea:";
    check(Oracle, PostgreSql, cases);
}

#[test]
fn oracle_to_the_others() {
    let cases = "NUMBER(8,2) > decimal: Scale
        NUMBER(3) > tinyint: Range?
        NUMBER(4) > smallint unsigned: Sign?
        NUMBER(8,2) > double(8,1): Scale
        DATE > datetime:
        DATE > timestamp: Years?
        TIMESTAMP > datetime: Seconds
        TIMESTAMP WITH TIME ZONE > datetime(6): TimeZone?
        VARCHAR2(300) > tinytext: Length
        CLOB > text: Length?
        CLOB > longtext:
        NVARCHAR2(9) > nvarchar(9): CharacterSet?
        NVARCHAR2(9) > varchar(9) CHARACTER SET latin1: CharacterSet";
    check(Oracle, MySql, cases);
    let cases = "NUMBER > float(53): SignificantDigits?
        DATE > datetime2(0):
        DATE > smalldatetime: Seconds
        TIMESTAMP(3) > datetime: Seconds
        TIMESTAMP(9) > datetime2: Seconds?
        TIMESTAMP WITH TIME ZONE > datetimeoffset:
        NVARCHAR2(9) > [nvarchar](9) COLLATE Latin1_General_CI_AS:
        NCLOB > varchar(max): CharacterSet?
        NVARCHAR2(9) > varchar(9) COLLATE SQL_Latin1_General_CP1_CI_AS: CharacterSet
        NVARCHAR2(9) > varchar(27) COLLATE Latin1_General_100_CI_AS_SC_UTF8:";
    check(Oracle, SqlServer, cases);
    let cases = "NUMBER(6) > DECIMAL: Range
        NUMBER(20) > DECFLOAT(16): SignificantDigits
        NUMBER(20) > DECFLOAT:
        RAW(9) > VARCHAR(8) FOR BIT DATA: Length
        VARCHAR2(9 CHAR) > VARCHAR(9 CODEUNITS32):";
    check(Oracle, Db2, cases);
}

#[test]
fn the_others_to_oracle() {
    let cases = "integer > NUMBER(10):
        integer > NUMBER(9): Range
        bigint > INTEGER:
        numeric > NUMBER:
        double precision > NUMBER:
        double precision > NUMBER(10,2): Scale?
        double precision > FLOAT(53):
        boolean > NUMBER(1):
        timestamp > DATE: Seconds
        timestamptz > TIMESTAMP: TimeZone
        varchar(20) > VARCHAR2(20): Bytes?
        varchar(20) > VARCHAR2(80 BYTE):
        varchar(20) > VARCHAR2(20 CHAR):
        integer[] > NUMBER(1):";
    check(PostgreSql, Oracle, cases);
    let cases = "money > NUMBER(19,4):
        smallmoney > NUMBER(10,4):
        tinyint > NUMBER(3):
        datetime > TIMESTAMP(3):
        rowversion > RAW(8):";
    check(SqlServer, Oracle, cases);
}

#[test]
fn unsigned_integers_and_character_sets() {
    let cases = "int(10) unsigned > integer: Range
        int unsigned > bigint:
        bigint unsigned > numeric(20):
        tinyint(1) > boolean: Range?
        timestamp > timestamp:";
    check(MySql, PostgreSql, cases);
    let cases = "int(11) > int(4):
        int > bigint unsigned: Sign
        boolean > tinyint(1):
        text CHARSET utf8mb4 > text COLLATE utf8_bin: CharacterSet
        char(2) CHARSET latin1 > char(2) CHARSET utf8mb4:";
    check(MySql, MySql, cases);
    check(SqlServer, MySql, "tinyint > tinyint: Range\ntinyint > tinyint unsigned:");
}

#[test]
fn a_column_takes_its_tables_character_set_until_it_is_converted() {
    let source = declared("char(2) CHARSET utf8mb4", Some(MySql));
    for (script, expected) in [
        ("(c char(2)) ENGINE=InnoDB DEFAULT CHARSET=latin1;", "CharacterSet"),
        ("(c char(2) CHARACTER SET utf8mb4) DEFAULT CHARACTER SET = latin1;", ""),
        ("(c char(2)) CHARSET latin1; ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4;", ""),
    ] {
        let target = first_type(&format!("CREATE TABLE t {script}"), Some(MySql));
        assert_eq!(verdict(&source, &target), expected, "{script}");
    }
}

#[test]
fn a_guessed_dialect_proves_only_what_all_dialects_agree_on() {
    let cases = "BIGINT > INTEGER: Range?
        DECIMAL(8,4) > DECIMAL(8,2): Scale
        DECIMAL(8,4) > INTEGER: Scale
        VARCHAR(9) > VARCHAR(8): Length
        TIMESTAMP(9) > TIMESTAMP(3): Seconds";
    check(None, None, cases);
    check(Oracle, None, "DATE > DATE: TimeOfDay?");
    check(None, PostgreSql, "DATE > date:");
    check(None, Oracle, "VARCHAR(9) > VARCHAR(9):");
}

#[test]
fn a_trigger_shows_that_a_date_is_oracles() {
    let script = "CREATE TABLE t (c DATE);
        CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW BEGIN :NEW.c := NULL; END;\n/";
    let target = declared("date", Some(PostgreSql));
    assert_eq!(verdict(&first_type(script, None), &target), "TimeOfDay");
}

#[test]
fn absurd_sizes_do_not_overflow() {
    let cases = "NUMBER(2147483647,-32768) > NUMBER(1): Range
        TIMESTAMP(4294967295) > DATE: Seconds
        VARCHAR2(4294967294 CHAR) > VARCHAR2(4294967294): Bytes?";
    check(Oracle, Oracle, cases);
}

#[test]
fn a_defgen_file_tells_lengths_scales_and_times_of_day() {
    for (fields, target, expected) in [
        ("64 80 0 0 0 1 0 80 80 0 0 0 0 0 1 0 0 0", "varchar(19)", "Length"),
        ("64 80 0 0 0 1 0 80 80 0 0 0 0 0 1 0 0 0", "varchar(20)", ""),
        ("64 80 0 0 0 1 0 80 80 0 0 0 0 0 1 0 0 0", "varchar(50)", "Length?"),
        ("64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 0 2", "integer", ""),
        ("134 10 0 2 0 1 0 8 8 8 0 0 0 0 1 0 0 3", "integer", "Scale"),
        ("134 10 0 2 0 1 0 8 8 8 0 0 0 0 1 0 0 3", "numeric(3,2)", ""),
        ("192 19 0 0 0 1 0 19 19 19 0 5 0 0 1 0 0 0", "date", "TimeOfDay"),
        ("192 29 0 0 0 1 0 29 29 29 0 6 0 0 1 0 0 0", "timestamp(3)", ""),
    ] {
        let text = format!(
            "Database type: ORACLE\nDefinition for table S.T\nColumns: 1\nC {fields}\nEnd of definition"
        );
        let found = verdict(&first_type(&text, None), &declared(target, Some(PostgreSql)));
        assert_eq!(found, expected, "{fields} into {target}");
    }
}
