use gglint_source::OriginId;
use gglint_syntax::{Masked, expansion_text, masked};

use crate::support::*;

const LOGIN: &str = "MACRO #db PARAMS (#a, #b) BEGIN USERID #a, PASSWORD #b END;\n";

/// Every password in these tests is made of `zq` and signs.
fn leaks(text: &str) -> bool {
    let parsed = parsed(text);
    let file = masked(&parsed.root, &parsed.secrets);
    let calls = (1..=parsed.expansions.len()).map(|n| expansion_text(&parsed, OriginId(n as u32)));
    let calls: String = calls.collect();
    let all = format!("{file} {calls} {:?} {:?}", parsed.statements, parsed.errors);
    all.to_lowercase().contains("zq")
}

#[test]
fn no_password_is_shown() {
    let places = [
        "USERID gg, PASSWORD %",
        "userid gg,password %,sysdba",
        "USERID gg PASSWORD \"% %\" -- was %",
        "USERID gg, PASSWORD &\n  %\nLIST",
        "USERID gg, PASSWORD\n  %\nLIST",
        "USERID gg, &\n PASSWORD & -- why\n %",
        "USERID gg\nPASSWORD %",
        "USERID gg, PASWORD %",
        "USERNAME gg, PASS %",
        "USERNAME gg PASS %",
        "PASS %",
        "RMTHOST h, USER pass, PASSWORD %",
        "USERID gg, PASSOWRD %",
        "USERID gg, PASS %",
        "USERID gg, PASSWORDzq%",
        "USERID gg, PASSWORD=%",
        "USERID gg, PASSWORD\u{A0}%",
        "USERID gg, PASSWORD ‘%’",
        "USERID gg, PASSWORD \"%",
        "USERID gg, %",
        "USERID gg, &\n %",
        "USRID gg, PASSWORD %",
        "USERID gg/%@db",
        "USERID gg@db/zq%",
        "USERID gg/%",
        "USERID gg/%, SYSDBA",
        "USERID gg/zq@ZQ@%",
        "USERIDALIAS gg/%",
        "TRANLOGOPTIONS ASMUSER sys@asm, %",
        "TRANLOGOPTIONS MININGUSER gg, MININGPASS %",
        "-- expdp system/% full=y",
        "-- sqlplus -s c##gg/% @x.sql",
        "-- mysql -uroot -p%",
        "-- curl -u admin:% https://host",
        "-- ALTER CREDENTIALSTORE ADD USER gg/% ALIAS a",
        "MACRO #db_password BEGIN % END;",
        "USERID \"gg/%@db\"",
        "USRID gg/%@db",
        "gg/%@db",
        "DBLOGIN USERID gg PASSWORD %",
        "SOURCEDB dsn USERID gg, PASSWORD % AES128, ENCRYPTKEY k",
        "TRANLOGOPTIONS ASMUSER sys@asm, ASMPASSWORD %",
        "TRANLOGOPTIONS ASMUSER sys/%@asm",
        "TRANLOGOPTIONS MININGUSER gg MININGPASSWORD %",
        "DDLOPTIONS DEFAULTUSERPASSWORD %",
        "SQLEXEC 'alter user a identified by % replace %'",
        "SQLEXEC \"create user a IDENTIFIED BY '%'\"",
        "SQLEXEC 'alter user a identified by \"%\"",
        "SQLEXEC 'alter role a with password ''%'''",
        "TABLE a.b, WHERE (password = \"%\");",
        "TABLE a.b, WHERE (password =\n  '%');",
        "TABLE a.b, WHERE (password = &\n  '%');",
        "TABLE a.b, WHERE (qc_pass = 'Y' AND db_pass = '%');",
        "SETENV (PGPASSWORD=%)",
        "SETENV (MYSQL_PWD = \"%\")",
        "SETENV (DB_PASS='%')",
        "SETENV (DB_PASSWORD_PROD='%')",
        "SETENV (API_TOKEN = '%')",
        "SETENV (VAULT_TOKEN = %)",
        "SETENV(STORAGE_KEY=%)",
        "setenv (gh_token_prod = \"% %\")",
        "SETENV (X_KEY = Bearer %)",
        "SETENV ORAPWD %",
        "SETENV X_TOKEN=%",
        "SETENV (X_TOKEN %)",
        "SETENV (X_TOKEN, '%')",
        "SETENV (X_TOKEN: %)",
        "SETENV (X_TOKEN == %",
        "SETENV (X_TOKEN = '%)",
        "SETENV (X_TOKEN\"%\")",
        "SETENV (\"X_TOKEN\" = \"%\")",
        "SETENV (\"X_TOKEN=%\")",
        "SETENV (X_KEY = ‘%’)",
        "SETENV (X_KEY = &\n  %)",
        "SETENV X_KEY =\n  %",
        "SETENV &\n (X_KEY =\n '%')",
        "SETNV (X_KEY = '%')",
        "SET ENV (X_KEY = '%')",
        "export X_KEY=%",
        "API_TOKEN=%",
        "-- SETENV (X_KEY = '%')",
        "-- SETENV X_KEY %",
        "TABLE a.b, COLS (x\nSETENV (X_KEY = '%')\nTABLE a.c;",
        "SETENV (A = 'b', X_KEY = '%')",
        "SETENV (A = 'b') (X_KEY = '%')",
        "MACRO #m PARAMS (#v) BEGIN SETENV (X_KEY = #v) END;\n#m (%)",
        "RMTHOST pwd, USER gg, PASSWORD %",
        "USERID pwd, PASSWORD %",
        "USERIDALIAS PASSWORD %",
        "USERIDALIAS a PWD %",
        "SETENVA_TOKEN=zq1",
        "SETENV A=b DB_PASSWORD %",
        "SETENV ($A_TOKEN = %)",
        "ORAPWD zq1",
        "LIST\nVAULT_TOKEN = 'zq1'",
        "USERID gg, PASSWORD; %",
        "USERID: gg/%",
        "USERID=gg/%",
        "DBOPTIONS SSL_PASSWORD %",
        "JVMOPTIONS BOOTOPTIONS -Dapi.token=%",
        "SETENV (C = 'DSN=a;UID=b;PWD=%')",
        "TARGETDB DSN=a;UID=b;PWD=%;",
        "SOURCEDB mongodb://gg:%@host/db",
        "JVMOPTIONS BOOTOPTIONS -Djavax.net.ssl.trustStorePassword=%",
        "gg.handler.jdbc.password=%",
        "-- USERID gg, PASSWORD %",
        "--USERID gg, PASSWORD &\n--  %",
        "COMMENT the password for prod is %",
        "-- pwd: %",
        "-- sqlplus gg/%",
        "-- login as gg/%@db",
        "-- 数据库密码是%",
        "# password %",
        "/* old\n password is % */",
        "TABLE a.b; password %",
        "TABLE a.b\nUSRID gg PASSWORD %\n;",
        "TABLE a.b, COLS (x\nUSERID gg, PASSWORD %\nTABLE a.c;",
        "TABLE a.b, COLMAP (password = '%');",
        "TABLE a.b, SQLEXEC (ID q, QUERY 'alter user a identified by %', NOPARAMS);",
        "USERID gg, PASSWORD {{ p | default('%') }}",
        "USERID gg, PASSWORD {% if a %}%{% else %}%{% endif %}",
        "{% set db_password = '%' %}",
        "MACRO #m BEGIN USERID gg, PASSWORD %\nEND;\n#m ()",
        "MACRO #m BEGIN\n'%'\nEND;\nUSERID gg, PASSWORD #m ()",
        "~#db (gg, %)",
        "~#db (gg,\n %)",
        "~#db (gg, db, %)",
        "The password is %",
        "~#db (gg, %",
        "~#db gg, %",
        "~-- #db (gg, %)",
        "~MACRO #go PARAMS (#x) BEGIN #db (gg, #x) END;\n#go (%)\n-- #go (%)",
        "#anything (gg, %)",
        "INCLUDE gone.mac\n#anything (gg, %)",
        "-- #dblogin (gg, %)",
    ];
    let passwords = [
        "zq", "1zq", "zq#zq", "#zq", "zq;zq", "zq--zq", "zq(zq", "zq)zq", "zq,zq", "zq&zq",
        "zq$zq!", "zq=zq", "zq.zq", "zq@zq", "zq/zq", "zqézq", "zq'zq", "zq\"zq",
    ];
    let mut leaking = Vec::new();
    for place in places {
        // A quote inside quotes cannot be part of a password.
        let fits =
            |password: &&str| !(password.contains(['\'', '"']) && place.contains(['\'', '"', '‘']));
        for password in passwords.into_iter().filter(fits) {
            let text = place.replace("{%", "{\0").replace("%}", "\0}").replace('%', password);
            let text = text.replace('\0', "%").replace('~', LOGIN);
            if leaks(&text) {
                leaking.push(text.replace(LOGIN, "~"));
            }
        }
    }
    assert!(leaking.is_empty(), "{leaking:#?}");
}

#[test]
fn a_macro_that_is_only_a_password_is_masked_past_its_dashes() {
    for body in [" zq--zq ", "\nzq--zq\n", "\ngg/zq--zq\n"] {
        assert!(!leaks(&format!("MACRO #m BEGIN{body}END;\nUSERID gg, PASSWORD #m ()")), "{body}");
    }
}

#[test]
fn the_rest_of_a_login_is_kept() {
    clean(&[
        (
            "USERID gg@db, PASSWORD a;b--c(d', AES128, ENCRYPTKEY k\nLIST",
            "USERID gg@db PASSWORD ******** AES128 ENCRYPTKEY k | LIST",
        ),
        ("USERID gg, PASSWORD \"a b\" SYSDBA;", "USERID gg PASSWORD ******** SYSDBA"),
        ("USERID gg, PASSWORD ${PW}", "USERID gg PASSWORD <********>"),
        ("USERID gg/x@db", "USERID gg/********"),
        ("USERID gg, PASSWORD <your password>", "USERID gg PASSWORD <********>"),
        ("USERID gg, PASSWORD %AB%c", "USERID gg PASSWORD ********"),
        ("USERID gg, PASSWORD\nLIST", "USERID gg PASSWORD | LIST"),
        ("USERID gg, PASSWORD x not yet", "USERID gg PASSWORD ******** ******** ********"),
        ("USERID {{ u }} {{ more }}", "USERID <{{ u }}> <********>"),
        ("USERID gg PASSWORD blowfish", "USERID gg PASSWORD ********"),
        (&format!("{LOGIN}#db (gg, x)"), "USERID gg PASSWORD ********"),
        (
            "SQLEXEC 'alter user a identified by b account unlock'",
            "SQLEXEC 'alter user a identified by ******** account unlock'",
        ),
    ]);
}

#[test]
fn what_is_no_password_is_left_alone() {
    for text in [
        "USERIDALIAS gg_pwd DOMAIN passwords",
        "USERIDALIAS gg_password DOMAIN x",
        "USERID gg@db:1521/svc SYSDBA\nEXTTRAIL ./dirdat/aa",
        "DDLOPTIONS NOREPLICATEPASSWORD, USEPASSWORDVERIFIERLEVEL 11, REPORT",
        "DDLOPTIONS DEFAULTUSERPASSWORDALIAS a",
        "TRANLOGOPTIONS MININGUSER /, BUFSIZE 10",
        "ACCESSRULE, USER gg, IPADDR 10.0.0.0/8, ALLOW",
        "DDLOPTIONS PASSWORD AES128 ENCRYPTKEY k",
        "DDL EXCLUDE OBJNAME hr.password EXCLUDE INSTR 'IDENTIFIED BY' EXCLUDE INSTR 'PASSWORD' \
         REPORT",
        "MAP hr.password, TARGET hr.passwords, KEYCOLS (userid, password, id);",
        "MAP a.b, TARGET c.d, COLMAP (userid = id, password_age = a/@COMPUTE (b));",
        "-- gglint: ignore[clear-text-password] for now\nPASSTHRU",
        "RMTHOST pwd, MGRPORT 7809\nRMTHOST db-passwd MGRPORT 7809",
        "EXTRACT pwd\nUSERIDALIAS pwd DOMAIN pswd\nEXTTRAIL ./dirdat/pwd, FORMAT RELEASE 19.1",
        "SETENV (ORACLE_SID = 'shop')\nSETENV (NLS_LANG = \"AMERICAN_AMERICA.AL32UTF8\")",
        "MAP a.b, TARGET c.d, COLMAP (order_key = 'a',\nx_token = @GETENV ('TOKEN', 'key'));",
        "-- export key columns first",
        "-- change #123 (urgent)",
        "-- a pass-through pump\nTABLE 用户.密码;",
    ] {
        let parsed = parsed(text);
        assert_eq!(masked(&parsed.root, &parsed.secrets), text);
        assert!(!summary(&parsed).contains(['*', '!']), "{}", summary(&parsed));
    }
}

#[test]
fn masked_values_are_compared() {
    let secret = |text: String| parsed(&text).statements.pop().unwrap().secret;
    for place in [
        "USERID gg, PASSWORD %",
        "USERID gg/x@%",
        "SETENV (DB_PASS = '%')",
        "SQLEXEC 'alter user a identified by %'",
        "MAP a.b, TARGET c.d, WHERE (qc_pass = '%');",
        "MAP a.b, TARGET c.d, WHERE (= qc_pass = '%');",
        "~#db (gg, %)",
    ] {
        let with = |value| secret(place.replace('%', value).replace('~', LOGIN));
        assert_eq!(with("zq"), with("zq"), "{place}");
        assert_ne!(with("zq"), with("Zq"), "{place}");
        assert_eq!(format!("{0} {0:?}", with("zq").unwrap()), "******** ********");
    }
}

#[test]
fn the_secrets_of_a_colmap_follow_their_columns() {
    let secrets = |entries: &str| {
        let parsed = parsed(&format!("MAP a.b, TARGET c.d, COLMAP ({entries});"));
        parsed.statements.raw[0].mapping().unwrap().clauses[0].secrets()
    };
    let original = secrets("a_pwd = 'one', b_pwd = 'two'");
    assert_eq!(original, secrets("B_PWD = 'two', a_pwd = 'one'"));
    assert_ne!(original, secrets("b_pwd = 'one', a_pwd = 'two'"));
}

#[test]
fn a_mask_shows_no_length_and_keeps_the_places_around_it() {
    for password in ["z", "zq#zq", "\"zq zq zq zq zq\"", "zq zq"] {
        let text = format!("USERID gg, PASSWORD {password}, SYSDBA\nLIST");
        let parsed = parsed(&text);
        let masked = Masked::new(&parsed.root, &parsed.secrets);
        assert_eq!(masked.text, "USERID gg, PASSWORD ********, SYSDBA\nLIST");
        for (part, shown) in [("PASSWORD", "PASSWORD"), ("z", "********"), ("SYSDBA", "SYSDBA")] {
            let start = text.find(part).unwrap();
            assert_eq!(masked.slice(start..start + part.len()), shown);
        }
    }
}

#[test]
fn a_value_on_the_next_line_is_not_taken_for_an_empty_flag() {
    for text in ["TABLE a.b, WHERE (pwd =\n zq);", "TABLE a.b, WHERE (pwd = &\n zq);"] {
        assert!(!masked(&parsed(text).root, &[]).contains("zq"), "{text}");
    }
}
