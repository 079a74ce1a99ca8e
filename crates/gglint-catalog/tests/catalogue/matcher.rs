//! What the grammars accept and refuse.

use gglint_catalog::{self as catalog, Fact, Mode, ProcessKind};

use crate::{Outcome, parse};

/// Each line is a statement, and after ` => ` the fault that it must give.
fn check(lines: &str) {
    let mut wrong = Vec::new();
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (text, expected) = line.split_once(" => ").unwrap_or((line, ""));
        let found = Outcome::of(text).faults.join("; ");
        if found != expected {
            wrong.push(format!("{text} => {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn accepts_statements_as_people_write_them() {
    check(
        r#"
        reportcount every 1 minute, rate
        REPORTCOUNT 5000 RECORDS
        WARNLONGTRANS 90m CHECKINTERVAL 20 MINUTES
        BR BRINTERVAL 2H, BRDIR /u02/br
        CACHEMGR CACHESIZE 1.5GB, CACHEDIRECTORY /u03/tmp 20 GB, CACHEDIRECTORY /u04/tmp
        DEFERAPPLYINTERVAL 10MINS
        DISCARDFILE ./dirrpt/r.dsc,megabytes 20,purge
        DISCARDROLLOVER ON friday AT 4:05
        BEGIN 2026-03-01 08:15:00.5
        END 2026-03-02:09:00
        REPERROR 1403, DISCARD
        REPERROR (-803, TRANSABORT, MAXRETRIES 3, DELAYSECS 5)
        REPERROR (DEFAULT, RETRYOP MAXRETRIES 2)
        REPERROR RESET
        DDL INCLUDE MAPPED OBJTYPE 'INDEX', EXCLUDE OBJNAME "hr".tmp* INSTR 'TRASH'
        DDL INCLUDE ALL EXCLUDE OPTYPE COMMENT
        DDL INCLUDE OPTYPE CREATE EVENTACTIONS (SHELL ('note $1', VAR $1 = @DDL (TEXT)), LOG)
        DDLERROR 955 IGNORE INCLUDE OBJNAME hr.* IGNOREMISSINGOBJECTS
        DDLERROR DEFAULT DISCARD RETRYOP MAXRETRIES 2 RETRYDELAY 9
        DDLERROR RESTARTSKIP 4
        DDLOPTIONS ADDTRANDATA RETRYOP RETRYDELAY 5 MAXRETRIES 5, REPORT
        DDLSUBST 'USERS' WITH 'DATA' INCLUDE OBJTYPE 'TABLE'
        USERID ogg@orcl, PASSWORD AAC0F1, AES256, ENCRYPTKEY key1, SYSDBA
        USERID /
        USERID ogg, PASSWORD x ENCRYPTKEY DEFAULT THREADS (1, 3-5)
        SOURCEDB shop@db1:3306, USERID ogg, PASSWORD x, SESSIONCHARSET utf8
        SOURCEDB USERIDALIAS src DOMAIN east
        TARGETDB LIBFILE libggjava.so SET property=dirprm/k.props
        SETENV (NLS_LANG = SIMPLIFIED CHINESE_CHINA.ZHS16GBK)
        SETENV ("TZ=UTC")
        RMTHOST [fe80::1], COMPRESS, MGRPORT 7809, ENCRYPT AES192, KEYNAME k, PARAMS -w 30
        RMTHOST 10.0.0.7 PORT 7819
        RMTTASK replicat, GROUP rload, FORMAT RELEASE 12.2
        EXTTRAIL ./dirdat/aa, MEGABYTES 100
        TRANLOGOPTIONS EXCLUDETAG + EXCLUDEUSER ogg
        TRANLOGOPTIONS ASMUSER sys@asm, ASMPASSWORD x, ENCRYPTKEY DEFAULT
        TRANLOGOPTIONS ALTARCHIVELOGDEST PRIMARY INSTANCE a1 +ARCH, ALTARCHIVELOGDEST INSTANCE a2 /b
        TRANLOGOPTIONS SOURCE_OS_TIMEZONE GMT-05:00
        DBOPTIONS FETCHTIMEOUT, FETCHCHECKFREQ
        DBOPTIONS SETTAG NOSUPPRESSTRIGGERS;
        DBOPTIONS INTEGRATEDPARAMS(parallelism 4, disable_on_error 'N')
        FETCHOPTIONS, NOUSESNAPSHOT, MISSINGROW REPORT
        DYNAMICPORTLIST 7810-7820, 7830, 7840 - 7850
        AUTORESTART JAGENT, RETRIES 3
        ACCESSRULE, PROG SERVER, IPADDR 10.1.*, PRI 1, ALLOW
        SQLEXEC 'call tidy ()' EVERY 2 HOURS
        MAP a.b, TARGET a.b, THREADRANGE (1-4, id), REPERROR (1, EXCEPTION), HANDLECOLLISIONS THREADS (2);
        MAP a.b, TARGET a.b, COMPARECOLS (ON UPDATE KEYINCLUDING (ts), ON DELETE ALL);
        MAP a.b, TARGET a.b, RESOLVECONFLICT (UPDATEROWEXISTS, (sums, USEDELTA, COLS (n)), (DEFAULT, USEMAX (ts)));
        TABLE a.b, EVENTACTIONS (IGNORE TRANS, CP BOTH), FILTER (@RANGE (1, 3, id));
        TABLE a.b, TOKENS (t = @GETENV ("gghEADER", "optype"), u = @GETENV ('STATS', 'TABLE', 'a.b', 'DML'));
        TABLE a.b, FILTER (@COLTEST (c, NULL, INVALID) AND @STRFIND (c, '_x') > -1);
    "#,
    );
}

#[test]
fn names_the_fault_and_what_it_rests_on() {
    check("
        REPORTCOUNT EVERY 500 => Missing at 500 in REPORTCOUNT, Documented
        REPORTCOUNT EVERY 5 MINUTS => UnknownOption at MINUTS in REPORTCOUNT, Documented
        REPORTCOUNT EVERY many RECORDS => WrongType at many in REPORTCOUNT, Documented
        BATCHSQL BATCHSIZE 10 => UnknownOption at BATCHSIZE in BATCHSQL, Recalled
        BATCHSQL OPSPERBATCH 0 => OutOfRange at 0 in BATCHSQL OPSPERBATCH, Field
        AUTOSTART E* => UnknownOption at E* in AUTOSTART, Documented
        AUTOSTART * => WrongType at * in AUTOSTART, Documented
        DISCARDFILE r.dsc, APEND => UnknownOption at APEND in DISCARDFILE, Documented
        DISCARDFILE r.dsc, MEGABYTES => Missing at MEGABYTES in DISCARDFILE MEGABYTES, Documented
        DISCARDFILE r.dsc, MEGABYTES 5000 => OutOfRange at 5000 in DISCARDFILE MEGABYTES, Documented
        EXTTRAIL => Missing at EXTTRAIL in EXTTRAIL, Documented
        GETINSERTS now => Surplus at now in GETINSERTS, Documented
        GETINSERTS GETDELETES => Surplus at GETDELETES in GETINSERTS, Field
        PORT 99999999999999999999 => OutOfRange at 99999999999999999999 in PORT, Documented
        DYNAMICPORTLIST 7820-7810 => WrongType at 7820-7810 in DYNAMICPORTLIST, Documented
        REPORT AT 25:00 => WrongType at 25:00 in REPORT, Documented
        WARNLONGTRANS 2x => WrongType at 2x in WARNLONGTRANS, Documented
        REPERROR (1403) => Missing at 1403 in REPERROR, Documented
        REPERROR (1403, SKIP) => UnknownOption at SKIP in REPERROR, Documented
        DDL INCLUDE MAPED => UnknownOption at MAPED in DDL, Documented
        TRANLOGOPTIONS NEWOPTION 1 => UnknownOption at NEWOPTION in TRANLOGOPTIONS, Recalled
        DBOPTIONS INTEGRATEDPARAMS (PARALLELISM) => Missing at PARALLELISM in DBOPTIONS INTEGRATEDPARAMS PARALLELISM, Documented
        MAP a.b, TARGET a.b, RESOLVECONFLICT (INSERTROWEXISTS, (DEFAULT, USEMAX)); => Missing at USEMAX in RESOLVECONFLICT USEMAX, Documented
        TABLE a.b, FILTER (@IF (c, 1)); => Missing at 1 in @IF, Documented
        TABLE a.b, FILTER (@STREXT (c, 1, 2, 3)); => Surplus at 3 in @STREXT, Documented
        TABLE a.b, FILTER (@STRLEN); => Missing at @STRLEN in @STRLEN, Recalled
        TABLE a.b, TOKENS (t = @GETENV ('GGHEADER', 'OP')); => UnknownOption at 'OP' in @GETENV GGHEADER, Recalled
    ");
}

#[test]
fn goes_on_after_a_fault() {
    check("
        DISCARDFILE r.dsc, APEND, MEGABYTES 5000 => UnknownOption at APEND in DISCARDFILE, Documented; OutOfRange at 5000 in DISCARDFILE MEGABYTES, Documented
        DISCARDFILE r.dsc, MEGABYTES lots, KEEP => WrongType at lots in DISCARDFILE MEGABYTES, Documented; UnknownOption at KEEP in DISCARDFILE, Documented
        REPORTCOUNT EVERY many MINUTS => WrongType at many in REPORTCOUNT, Documented; UnknownOption at MINUTS in REPORTCOUNT, Documented
        TRANLOGOPTIONS NEWOPTION 1 two, BUFSIZE big => UnknownOption at NEWOPTION in TRANLOGOPTIONS, Recalled; WrongType at big in TRANLOGOPTIONS BUFSIZE, Documented
        TRANLOGOPTIONS NEWOPTION 1, EXCLUDEUSR gg => UnknownOption at NEWOPTION in TRANLOGOPTIONS, Recalled; UnknownOption at EXCLUDEUSR in TRANLOGOPTIONS, Recalled
        DBOPTIONS INTEGRATEDPARAMS (PARALLELISM) FETCHBATCHSIZE x => Missing at PARALLELISM in DBOPTIONS INTEGRATEDPARAMS PARALLELISM, Documented; WrongType at x in DBOPTIONS FETCHBATCHSIZE, Documented
    ");
}

#[test]
fn one_cause_is_one_fault() {
    check("
        REPORTCOUNT EVERY MINUTES, RATE => WrongType at MINUTES in REPORTCOUNT, Documented
        REPORTCOUNT EVERY 5MINUTS, RATE => WrongType at 5MINUTS in REPORTCOUNT, Documented
        DISCARDFILE r.dsc, MEGABYTS 50, APPEND => UnknownOption at MEGABYTS in DISCARDFILE, Documented
        DISCARDFILE r.dsc, MEGABYTES = 50 => WrongType at = in DISCARDFILE MEGABYTES, Documented
        GETINSERTS for all tables => Surplus at for in GETINSERTS, Documented
    ");
}

#[test]
fn a_placeholder_silences_only_what_it_could_stand_for() {
    check("
        REPORTCOUNT {{ interval }}
        REPORTCOUNT EVERY ${N} MINUTES
        CHECKPARAMS ${NOTHING}
        REPERROR ({{ rule }})
        RMTHOST {{ host }}, MGRPORT {{ port }}, {{ more }} 30
        TABLE a.b, FILTER (@IF (${ALL_THREE}));
        REPORTCOUNT EVERY ${N} MINUTS => UnknownOption at MINUTS in REPORTCOUNT, Documented
        DISCARDFILE ${DIR}/r.dsc, MEGABYTES lots => WrongType at lots in DISCARDFILE MEGABYTES, Documented
        EXTTRAIL ${TRAIL}, FORMT RELEASE 19.1 => UnknownOption at FORMT in EXTTRAIL, Recalled
    ");
}

#[test]
fn a_hidden_option_takes_what_follows_it_up_to_the_next_keyword() {
    check("
        TRANLOGOPTIONS _SECRET 1 two (3), INTEGRATEDPARAMS (_OTHER Y, PARALLELISM 2) _LAST
        TRANLOGOPTIONS _SECRET 1 BUFSIZE big => WrongType at big in TRANLOGOPTIONS BUFSIZE, Documented
    ");
}

#[test]
fn reports_each_keyword_with_its_place_and_what_follows() {
    let parsed = parse("EXTTRAIL aa, FORMAT RELEASE 12.2 _X");
    let statement = &parsed.statements.raw[0];
    let matched =
        catalog::parameter("EXTTRAIL").unwrap().check(statement.keyword.span, statement.args());
    let found = matched.keywords.iter().map(|found| {
        (
            found.option.map(|option| option.name()),
            found.span.start,
            found.is_hidden,
            found.rest.len(),
        )
    });
    assert!(found.eq([(Some("FORMAT"), 13, false, 3), (None, 20, false, 2), (None, 33, true, 0)]));
}

#[test]
fn a_fault_carries_its_candidates_and_its_code() {
    let parsed = parse("AUTOSTART EXTRAKT *");
    let statement = &parsed.statements.raw[0];
    let entry = catalog::parameter("AUTOSTART").unwrap();
    let fault = entry.check(statement.keyword.span, statement.args()).faults.remove(0);
    assert!(fault.expected.iter().any(|expected| expected.keyword() == Some("EXTRACT")));
    assert_eq!((fault.text, fault.code()), (Some("EXTRAKT"), Some("OGG-01966")));
}

#[test]
fn a_long_statement_needs_no_deep_stack() {
    check(&format!("TRANLOGOPTIONS {}", "EXCLUDEUSER a ${X} ".repeat(2000)));
    check(&format!("DDL {}", "INCLUDE MAPPED ".repeat(50_000)));
}

#[test]
fn looks_entries_up_by_kind() {
    assert!(catalog::parameter("@IF").is_none() && catalog::function("MAP").is_none());
    assert!(
        catalog::parameter("KEYCOLS").is_none() && catalog::mapping_option("KEYCOLS").is_some()
    );
    let ignore = catalog::parameter("GETREPLICATES").unwrap().opposite().unwrap();
    assert_eq!(
        (ignore.name(), ignore.code(Fact::Removed)),
        ("IGNOREREPLICATES", Some("OGG-30485"))
    );
    assert!(ignore.processes().eq([ProcessKind::Extract]));
}

#[test]
fn a_bar_on_integrated_apply_does_not_bind_extract() {
    let entry = catalog::parameter("ALLOWDUPTARGETMAP").unwrap();
    assert!(entry.barred_modes(ProcessKind::Replicat).has(Mode::Integrated));
    assert!(!entry.barred_modes(ProcessKind::Extract).has(Mode::Integrated));
}

#[test]
fn a_statement_is_harmless_only_if_all_of_it_is() {
    for (text, expected) in [
        ("REPORTCOUNT EVERY 5 MINUTES, RATE", true),
        ("WARNLONGTRANS 2h, CHECKINTERVAL 10m", true),
        ("DDLOPTIONS NOREPORT", true),
        ("TRANLOGOPTIONS BUFSIZE 4096000", false),
        ("TRANLOGOPTIONS READQUEUESIZE 64 INTEGRATEDPARAMS (max_sga_size 256)", true),
        ("TRANLOGOPTIONS READQUEUESIZE 64, EXCLUDEUSER ogg", false),
        ("TRANLOGOPTIONS READQUEUESIZE 64, NEWOPTION", false),
        ("TRANLOGOPTIONS _SECRET 1", false),
        ("TRANLOGOPTIONS INTEGRATEDPARAMS (${MORE})", false),
        ("DBOPTIONS INTEGRATEDPARAMS (PARALLELISM 4)", false),
        ("REPORTCOUNT EVERY 5 MINUTES IGNOREDELETES", false),
        ("GROUPTRANSOPS 1000", false),
    ] {
        let parsed = parse(text);
        let statement = &parsed.statements.raw[0];
        let entry = catalog::parameter(statement.name()).unwrap();
        assert_eq!(entry.is_harmless(statement.keyword.span, statement.args()), expected, "{text}");
    }
}
