//! Runs the real binary on a project in a temporary folder.

// Each test binary uses a part of this.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gglint");

/// Whether this run rewrites the generated files, where another would compare them.
pub fn regenerates() -> bool {
    std::env::var_os("GGLINT_REGENERATE").is_some()
}

pub struct Project {
    /// The folder above the project, so that nothing else lies beside it.
    _temporary: tempfile::TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// A line of `=== path` starts each file. Text before the first is named after its group.
    pub fn new(files: &str) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().join("project");
        fs::create_dir(&root).unwrap();
        let project = Self { _temporary: temporary, root };
        project.add(files);
        project
    }

    /// Adds or replaces files, in the format of [`Self::new`].
    pub fn add(&self, files: &str) {
        for (path, text) in gglint_rules::example::files(files) {
            self.write(path, text);
        }
    }

    /// Lays the contents of a folder over the project.
    pub fn copy_from(&self, folder: &Path) {
        let mut pending = vec![folder.to_owned()];
        while let Some(path) = pending.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => self.write(path.strip_prefix(folder).unwrap(), fs::read(&path).unwrap()),
            }
        }
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The binary, in the project's folder. `args` is split at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args.split_whitespace()).current_dir(&self.root);
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &str, input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        std::io::Seek::rewind(&mut file).unwrap();
        Run::of(self.command(args).stdin(Stdio::from(file)))
    }

    /// The findings of `gglint check ARGS`, each as `file:line rule`, then its table if it has one.
    pub fn findings(&self, args: &str) -> Vec<String> {
        let json = self.run(&format!("check --output-format json {args}")).json();
        let describe = |it: &Value| {
            let text = |key: &str| it[key].as_str().unwrap_or_default();
            let line = &it["start"]["line"];
            format!("{}:{line} {} {}", text("file"), text("rule"), text("table")).trim().to_owned()
        };
        json["findings"].as_array().unwrap().iter().map(describe).collect()
    }

    pub fn git(&self, args: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        git.args(["-c", "commit.gpgsign=false"]).args(args.split_whitespace());
        let run = Run::of(git.current_dir(&self.root));
        assert_eq!(run.status, 0, "{run:#?}");
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().unwrap_or(-1);
        Self { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// Asserts the exit status, and that standard output or standard error holds the text.
    #[track_caller]
    pub fn expect(&self, status: i32, text: &str) -> &Self {
        let Self { stdout, stderr, .. } = self;
        assert!(
            self.status == status && (stdout.contains(text) || stderr.contains(text)),
            "wanted status {status} and {text:?}, got status {}\n{stdout}\n{stderr}",
            self.status
        );
        self
    }
}
