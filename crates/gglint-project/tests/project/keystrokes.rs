//! A check of one file reads its whole project, but only the first time.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_project::system::{
    FileSystem, MemoryFileSystem, Metadata, StagedFile, WalkEntry, WalkOptions,
};
use gglint_project::{System, Workspace, WorkspaceOptions};
use gglint_source::SourceFile;
use parking_lot::Mutex;

/// Records each path that it is asked about.
#[derive(Debug, Default)]
struct Recording {
    files: MemoryFileSystem,
    asked: Mutex<Vec<PathBuf>>,
}

impl Recording {
    fn at(&self, path: &Path) -> &MemoryFileSystem {
        self.asked.lock().push(path.to_owned());
        &self.files
    }
}

impl FileSystem for Recording {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.at(path).metadata(path)
    }

    fn is_symlink(&self, path: &Path) -> bool {
        self.at(path).is_symlink(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.at(path).canonicalize(path)
    }

    fn read_dir(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.at(folder).read_dir(folder)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        self.at(path).open(path)
    }

    fn walk(&self, folder: &Path, options: WalkOptions, visit: &mut dyn FnMut(WalkEntry)) {
        self.at(folder).walk(folder, options, visit);
    }

    fn glob(&self, pattern: &str) -> Result<Vec<PathBuf>, glob::PatternError> {
        self.at(pattern.as_ref()).glob(pattern)
    }

    fn tracked_files(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.at(folder).tracked_files(folder)
    }

    fn stage(&self, path: &Path, bytes: &[u8]) -> io::Result<Box<dyn StagedFile>> {
        self.at(path).stage(path, bytes)
    }
}

#[test]
fn a_keystroke_reads_no_other_file_again_even_after_a_save() {
    let (fs, root) = (Arc::new(Recording::default()), Path::new("/project"));
    let replicat = "REPLICAT rb\nUSERIDALIAS gg\nMAP a.t, TARGET a.t;\n";
    for (name, text) in [
        ("gglint.toml", "[environments.prod]\nvars = \"prod.yml\"\n"),
        ("prod.yml", "schema: a\n"),
        ("web/package.json", "{}"),
        ("a/dirprm/ea.prm", "EXTRACT ea\nUSERIDALIAS gg\nEXTTRAIL ./dirdat/aa\nTABLE a.t;\n"),
        ("b/dirprm/rb.prm", replicat),
        ("b/dirprm/s.sql", "CREATE TABLE a.t (x NUMBER);"),
    ] {
        fs.files.write(&root.join(name), text.as_bytes());
    }
    let system = System::new(fs.clone(), root, || jiff::civil::date(2027, 1, 1));
    let options = WorkspaceOptions { live: true, ..WorkspaceOptions::default() };
    let (mut workspace, open) = (Workspace::new(&system, options), [root.join("b/dirprm/rb.prm")]);
    // The address of a parse shows whether its unit was kept.
    let type_a_key = |workspace: &mut Workspace| {
        workspace.set_buffer(Arc::new(SourceFile::new(&*open[0], replicat)));
        let report = workspace.check(&open).unwrap();
        let extract = report.parses().find(|it| it.root.name() == "ea.prm").unwrap();
        (std::ptr::from_ref(extract), report)
    };
    workspace.check(&open).unwrap();
    let (extract, _held) = type_a_key(&mut workspace);

    fs.files.write(&open[0], replicat.as_bytes());
    fs.files.write(&root.join("web/package.json"), b"[]");
    workspace.rescan(&[]);
    fs.asked.lock().clear();
    assert_eq!(type_a_key(&mut workspace).0, extract);
    let mut asked = fs.asked.lock();
    asked.retain(|path| !path.ends_with("gglint-baseline.jsonl"));
    assert_eq!(*asked, [""; 0].map(PathBuf::from));
}
