//! A live workspace keeps results across edits, and must always agree with a fresh one.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use gglint_project::{Report, System, Workspace, WorkspaceOptions};
use gglint_source::SourceFile;

const TABLES: [&str; 6] = ["aa", "ab", "ac", "ba", "bb", "none"];
const WILDCARDS: [&str; 3] = ["*", "a*", "*b"];

const DDL: &str = "
CREATE TABLE s.aa (id NUMBER PRIMARY KEY, v VARCHAR2(9));
CREATE TABLE t.aa (id NUMBER PRIMARY KEY, v VARCHAR2(9));
CREATE TABLE s.ab (id NUMBER, v VARCHAR2(9));
CREATE TABLE t.ab (id NUMBER, v VARCHAR2(9));
CREATE TABLE s.ac (id NUMBER PRIMARY KEY, v VARCHAR2(9));
CREATE TABLE t.ac (id NUMBER PRIMARY KEY, v VARCHAR2(9), w DATE NOT NULL);
CREATE TABLE s.ba (id NUMBER PRIMARY KEY, v VARCHAR2(9));
ALTER TABLE s.ba ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;
CREATE TABLE t.ba (id NUMBER PRIMARY KEY, v VARCHAR2(9));
CREATE TABLE s.bb (id NUMBER, v CLOB);
CREATE TABLE u.aa (id NUMBER, v VARCHAR2(3));
";

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    ", KEYCOLS (v)", ", KEYCOLS (nope)", ", COLMAP (USEDEFAULTS, w = v)", ", COLMAP (nope = id)", ", FILTER (v > 1)",
    ", HANDLECOLLISIONS", ", INSERTALLRECORDS", ", EXCEPTIONSONLY", ", ${more}", ", COLMAP (",
];

#[rustfmt::skip]
const PARAMETERS: &[&str] = &[
    "HANDLECOLLISIONS", "NOHANDLECOLLISIONS", "INSERTALLRECORDS", "NOINSERTALLRECORDS", "ALLOWDUPTARGETMAP",
    "NOALLOWDUPTARGETMAP", "PASSTHRU", "MAPEXCLUDE s.a*", "MAPEXCLUDE s.ab", "COLMATCH PREFIX x", "INCLUDE gone.inc",
    "SOURCECATALOG p", "USERIDALIAS t", "TARGETDB LIBFILE x", "FETCHOPTIONS MISSINGCOLS", "EXTTRAIL aa", "EXTTRAIL bb",
    "HANDLECOLL", "MAP", "MAP s.${x}, TARGET t.*;", "{% if a %}", "{% else %}", "{% endif %}", "REPLICAT r", "EXTRACT r",
];

fn line(rng: &mut Rng) -> String {
    if rng.u8(..4) == 0 {
        return rng.choice(PARAMETERS).unwrap().to_string();
    }
    let table = if rng.u8(..3) == 0 { rng.choice(WILDCARDS) } else { rng.choice(TABLES) }.unwrap();
    let schema = rng.choice(["t", "t", "t", "u"]).unwrap();
    let option = if rng.bool() { "" } else { rng.choice(OPTIONS).unwrap() };
    format!("MAP s.{table}, TARGET {schema}.*{option};")
}

fn outcome(report: &Report) -> Vec<String> {
    let findings = report.findings.iter().map(|it| {
        let tables = Vec::from_iter(it.tables());
        format!("{:?} {} {} {tables:?}", it.span.range(), it.rule.name, it.message)
    });
    let mappings = report.models().flat_map(|model| model.mappings()).map(|it| {
        format!(
            "{} {} {:?} {}",
            it.position.index(),
            it.source_name(),
            it.target_name(),
            it.is_certain
        )
    });
    findings.chain(mappings).chain([format!("{:?}", report.summary.counts)]).collect()
}

fn check(workspace: &mut Workspace, path: &Path, text: &str) -> Vec<String> {
    workspace.set_buffer(Arc::new(SourceFile::new(path, text)));
    outcome(&workspace.check(&[path.to_owned()]).unwrap())
}

#[test]
fn after_lines_are_added_changed_moved_and_removed_the_report_equals_a_fresh_one() {
    let system = System::in_memory([("schema.sql", DDL), ("r.prm", "")]);
    let path = system.absolute(Path::new("r.prm"));
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut lines = vec!["REPLICAT r".to_owned(), "USERIDALIAS t".to_owned()];
        lines.extend((0..8).map(|_| line(rng)));
        let mut live =
            Workspace::new(&system, WorkspaceOptions { live: true, ..WorkspaceOptions::default() });
        for _ in 0..20 {
            let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
            match rng.u8(..4) {
                0 => lines[at] = line(rng),
                1 => lines.swap(at, other),
                2 if lines.len() > 4 => _ = lines.remove(at),
                _ => lines.insert(at + 1, line(rng)),
            }
            let text = lines.join("\n");
            let fresh = &mut Workspace::new(
                &system,
                WorkspaceOptions { keep_models: true, ..WorkspaceOptions::default() },
            );
            assert_eq!(check(&mut live, &path, &text), check(fresh, &path, &text), "{text}");
        }
    }
}
