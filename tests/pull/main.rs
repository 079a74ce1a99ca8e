//! `gglint pull` against a stand-in server on loopback, and what `check` and `diff` make of the result.

#[path = "../common/mod.rs"]
mod common;

mod drift;
mod nginx;
mod requests;
mod secrets;
mod snapshot;
mod stand_in;

use std::collections::BTreeMap;
use std::fs;

use common::{Project, Run};
use stand_in::{Deployment, PASSWORD, USER};

const EORD: &str =
    "EXTRACT eord\nUSERIDALIAS shop\nEXTTRAIL so\nTABLE shop.item;\nTABLE shop.visit;\n";
const RORD: &str = "REPLICAT rord\nUSERIDALIAS mart\nMAP shop.item, TARGET mart.item;\nMAP shop.visit, TARGET mart.visit;\n";

/// An Extract of release 23, with a path to [`west`].
fn east() -> Deployment {
    let east = Deployment::start("23.4.1.24.05");
    east.extract("EORD", "so", EORD);
    east.path("east2west", "so", "ro");
    east
}

/// A Replicat of release 19.
fn west() -> Deployment {
    let west = Deployment::start("19.1.0.0.4");
    west.replicat("RORD", "ro", RORD);
    west
}

/// Runs `gglint pull ARGS`. Every secret in these tests holds `Xyzzy`, and none may be printed.
fn pull_with(project: &Project, args: &str, password: &str) -> Run {
    let mut command = project.command(&format!("pull {args}"));
    let run = Run::of(command.env("GGLINT_USER", USER).env("GGLINT_PASSWORD", password));
    assert!(!format!("{run:?}").contains("Xyzzy"), "{run:#?}");
    run
}

/// Pulls a deployment, and makes sure that no secret reached the folder.
fn pull(project: &Project, deployment: &Deployment, folder: &str) -> Run {
    let run = pull_with(project, &format!("{} {folder}", deployment.arguments()), PASSWORD);
    for (path, text) in files(project, folder) {
        assert!(!text.contains("Xyzzy"), "{path}:\n{text}");
    }
    run
}

/// The text of every file below a folder.
fn files(project: &Project, folder: &str) -> BTreeMap<String, String> {
    let root = project.path(folder);
    let all = walkdir::WalkDir::new(&root).into_iter().flatten();
    let files = all.filter(|it| it.file_type().is_file()).map(|it| {
        let name = it.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (name, fs::read_to_string(it.path()).unwrap())
    });
    files.collect()
}
