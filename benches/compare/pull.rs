//! Serves an estate on loopback for `gglint pull`, from the stand-in server that the tests use.

#[path = "../../tests/pull/stand_in.rs"]
#[allow(dead_code, reason = "only the tests need its faults")]
mod stand_in;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use self::stand_in::{Deployment, PASSWORD, USER};
use crate::measure::Run;

/// An estate that is served until the benchmark ends.
pub struct Served {
    root: PathBuf,
    arguments: String,
}

impl Served {
    pub fn start(root: PathBuf) -> Result<Self> {
        let deployment = Deployment::start("23.4.1.24.05");
        for file in fs::read_dir(root.join("dirprm"))? {
            let file = file?;
            let text = fs::read_to_string(file.path())?;
            let name = file.file_name().to_string_lossy().into_owned();
            let Some(group) = name.strip_suffix(".prm").map(str::to_uppercase) else {
                deployment.file(&name, &text);
                continue;
            };
            let collection = if group.starts_with('R') {
                deployment.replicat(&group, "aa", &text);
                "replicats"
            } else {
                deployment.extract(&group, "aa", &text);
                "extracts"
            };
            // A report starts with its process's parameters.
            deployment.report(collection, &group, &text);
        }
        Ok(Self { root, arguments: format!("pull {} snapshot", deployment.arguments()) })
    }

    /// Each run but the first replaces a snapshot, as a nightly job does.
    pub fn pull<'a>(&'a self, gglint: &'a Path) -> Run<'a> {
        let environment = &[("GGLINT_USER", USER), ("GGLINT_PASSWORD", PASSWORD)];
        Run { environment, ..crate::run(gglint, &self.root, &self.arguments) }
    }
}
