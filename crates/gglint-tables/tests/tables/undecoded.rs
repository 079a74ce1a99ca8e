//! Files that are not UTF-8.

use std::sync::Arc;

use gglint_names::Pattern;
use gglint_tables::TableSet;

use crate::{file, keys};

fn latin_1(files: &[(&str, &str)]) -> TableSet {
    let files = files.iter().map(|(name, text)| {
        let bytes: Vec<_> = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
        (Arc::new(file(name, bytes)), Default::default())
    });
    TableSet::build(&files.collect::<Vec<_>>())
}

#[test]
fn what_cannot_be_decoded_is_a_problem_and_is_not_known() {
    let table = ("t.sql", "create table hr.t (a number);");
    for files in [
        &[("a.sql", "create table hr.gebühr (a number);")][..],
        &[("a.sql", "create table büro.t (a number);")],
        &[("a.sql", "create table hr.t (größe number);")],
        &[("a.sql", "create\u{a0}table hr.t (a number);")],
        &[("a.sql", "create table hr.t (a number primary\u{a0}key);")],
        &[table, ("a.sql", "alter table hr.t add (größe number);")],
        &[table, ("a.sql", "alter table hr.tü add primary key (a);")],
        &[("a.csv", "OWNER,TABLE_NAME,BAD_COLUMN\nHR,GEBÜHR,N")],
        &[("a.oby", "ADD TRANDATA hr.gebühr")],
        &[("a.def", "ÄÅÆÉÕÉã")],
    ] {
        let set = latin_1(files);
        assert!(set.iter().all(|(_, table)| !table.is_known()), "{files:?}");
        assert!(set.problems().iter().any(|it| it.message.contains("UTF-8")), "{files:?}");
    }
}

#[test]
fn a_schema_with_a_lost_name_is_not_listed() {
    let set = latin_1(&[("a.sql", "create table hr.ü (a date); create table oe.t (a date);")]);
    let lists = |name| set.lists_schema(&Pattern::parse(name).unwrap());
    assert_eq!((lists("hr.x"), lists("oe.x")), (false, true));
}

#[test]
fn a_git_lfs_pointer_is_refused() {
    let pointer =
        file("a.sql", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n");
    assert!(pointer.refusal().unwrap().message.contains("LFS"));
}

#[test]
fn comments_and_data_can_be_in_any_encoding() {
    let set = latin_1(&[("a.sql", "-- für\ncreate table hr.t (a char default 'ü' primary key);")]);
    assert_eq!((keys(&set).as_str(), set.problems()), ("HR.T primary(A)", &[][..]));
}
