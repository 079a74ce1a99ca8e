//! The in-memory system must behave as the real one does, because the rules' tests rely on it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use gglint_project::fixes::{self, Fixer, Standard};
use gglint_project::system::{FileSystem, MemoryFileSystem, WalkEntry, WalkOptions};
use gglint_project::{System, Workspace, WorkspaceOptions, paths};
use jiff::civil::date;

#[test]
fn both_file_systems_walk_list_and_match_alike() {
    let (folder, memory) = (tempfile::tempdir().unwrap(), MemoryFileSystem::default());
    let root = folder.path();
    for (name, text) in [
        (".gitignore", "old/\n*.bak\n"),
        (".hidden/a.prm", ""),
        ("a.prm", ""),
        ("a.bak", ""),
        ("old/b.prm", ""),
        ("sub/.ignore", "!kept.bak\n"),
        ("sub/kept.bak", ""),
        ("sub/deep/c.prm", ""),
        ("sub.prm", ""),
    ] {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
        memory.write(&root.join(name), text.as_bytes());
    }
    let answers = |fs: &dyn FileSystem| {
        let mut all = Vec::new();
        for (max_depth, use_ignore_files) in [(None, true), (None, false), (Some(1), true)] {
            let options = WalkOptions { max_depth, use_ignore_files };
            fs.walk(root, options, &mut |it: WalkEntry| all.push(format!("{options:?} {it:?}")));
        }
        for pattern in ["*.prm", "**/*.prm", "sub/../*/*.bak", "none/*"] {
            let found = fs.glob(root.join(pattern).to_str().unwrap()).unwrap();
            all.extend(found.iter().map(|path| format!("{pattern} {:?}", paths::clean(path))));
        }
        all.extend(fs.read_dir(&root.join("sub")).unwrap().iter().map(|it| format!("{it:?}")));
        for path in ["sub", "su", "sub.prm", "sub/../a.prm"].map(|name| root.join(name)) {
            all.push(format!("{path:?} {:?}", fs.metadata(&path).map(|it| it.kind).ok()));
        }
        all.sort();
        all
    };
    assert_eq!(answers(&memory), answers(System::real().fs()));
}

#[test]
fn a_suppression_expires_by_the_date_that_is_passed_in() {
    let (fs, here) = (MemoryFileSystem::default(), Path::new("/project"));
    let text = "REPLICAT r\nUSERIDALIAS t\n-- gglint: ignore[unknown-parameter] until 2030-05-01\n\
                BATCHSQLL\nMAP a.t, TARGET b.t;\n";
    fs.write(&here.join("r.prm"), text.as_bytes());
    let rules = |today| {
        let system = System::new(Arc::new(fs.clone()), here, today);
        let report = Workspace::new(&system, WorkspaceOptions::default()).check(&["r.prm".into()]);
        Vec::from_iter(report.unwrap().findings.iter().map(|finding| finding.rule.name))
    };
    assert_eq!(rules(|| date(2030, 5, 1)), [""; 0]);
    assert_eq!(rules(|| date(2030, 5, 2)), ["suppression-expired", "unknown-parameter"]);
}

#[test]
fn fixes_are_staged_through_the_file_system() {
    let (fs, here) = (MemoryFileSystem::default(), Path::new("/project"));
    let text =
        |name, word| format!("REPLICAT {name}\nUSERIDALIAS {name}\n{word}\nMAP a.t, TARGET b.t;\n");
    let path = |name| here.join(format!("{name}.prm"));
    ["ra", "rb"]
        .into_iter()
        .for_each(|name| fs.write(&path(name), text(name, "BATCHSQLL").as_bytes()));
    fs.make_read_only(&path("rb"));
    let system = System::new(Arc::new(fs.clone()), here, || date(2030, 5, 1));
    let (mut workspace, paths) =
        (Workspace::new(&system, WorkspaceOptions::default()), [".".into()]);
    let mut report = workspace.check(&paths).unwrap();
    let mut fixer = Fixer::new(&mut workspace, &paths, &mut report, Standard::Parses);
    fixer.settle().unwrap();
    assert_eq!(fixes::save(fixer).unwrap(), 1);
    assert_eq!(fs.read(&path("ra")).unwrap(), text("ra", "BATCHSQL").as_bytes());
    assert_eq!(fs.read(&path("rb")).unwrap(), text("rb", "BATCHSQLL").as_bytes());
    assert_eq!(report.failures[0].describe(&system), "rb.prm: was not fixed: it is read-only");
}
