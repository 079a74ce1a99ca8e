//! Completion, syntax and signatures.

use gglint_catalog as catalog;

fn next(text: &str) -> String {
    let mut words = text.split(' ');
    let name = words.next().unwrap();
    let entry =
        catalog::parameter(name).or(catalog::function(name)).or(catalog::mapping_option(name));
    entry.unwrap().next(words).iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

#[test]
fn offers_what_may_come_next() {
    assert_eq!(next("UPDATERECORDFORMAT"), "FULL, COMPACT");
    assert_eq!(next("UPDATERECORDFORMAT full"), "");
    assert_eq!(next("REPORTCOUNT EVERY 5"), "RECORDS, SECONDS, MINUTES, HOURS");
    assert_eq!(next("DISCARDFILE r.dsc , MEGABYTES"), "a number from 1 to 4096");
    assert_eq!(next("HANDLECOLLISIONS"), "THREADS");
    assert_eq!(next("COMPARECOLS ( ON UPDATE KEYINCLUDING ( a )"), "ON");
    assert_eq!(next("@GETENV ( 'LAG' ,"), "'SEC', 'MSEC', 'MIN'");
    assert_eq!(next("CHECKPARAMS ) ( ( word"), "");
}

#[test]
fn shows_syntax_without_the_notation_of_the_data_files() {
    for (name, syntax) in [
        ("DECRYPTTRAIL", "DECRYPTTRAIL [<cipher>] [KEYNAME <key>]"),
        ("EOFDELAY", "EOFDELAY <seconds 1..60>"),
        ("GETENV", "GETENV (<variable>)"),
        ("TRANSMEMORY", "TRANSMEMORY <option>..."),
    ] {
        assert_eq!(catalog::parameter(name).unwrap().syntax(), syntax);
    }
}

#[test]
fn a_signature_follows_the_repeated_arguments() {
    for (name, expected) in [
        ("@IF", "<condition> <if-true> <if-false>"),
        ("@DATE", "<output-format> <input-format> <value> <input-format> <value>"),
        ("@RANGE", "<this-range> <range-count> <column> <column> <column>"),
        ("@VALONEOF", "<value> <candidate> <candidate> <candidate> <candidate>"),
        ("@DATENOW", ""),
    ] {
        let signature = catalog::function(name).unwrap().signature();
        let active = (0..5).filter_map(|argument| signature.active(argument));
        let labels: Vec<_> =
            active.map(|index| &signature.label[signature.parameters[index].clone()]).collect();
        assert_eq!(labels.join(" "), expected);
    }
}
