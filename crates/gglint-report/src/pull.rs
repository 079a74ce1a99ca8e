//! The output of `gglint pull`.

use std::io::{self, Write};
use std::path::Path;

use gglint_model::wording::{MAX_NAMED, count, list, list_at_most};
use gglint_project::snapshot::{Manifest, Member};

use crate::{Output, sanitised};

pub fn write_summary(out: &mut Output, manifest: &Manifest, folder: &Path) -> io::Result<()> {
    let folder = folder.display().to_string();
    let folder = sanitised(&folder);
    let of_kind =
        |kind| count(manifest.processes.iter().filter(|it| it.kind == kind).count(), kind);
    let reports = manifest.files.keys().filter(|name| name.ends_with(".rpt")).count();
    let pulled = list([
        of_kind("Extract"),
        of_kind("Replicat"),
        count(manifest.paths.len(), "path"),
        count(reports, "report"),
    ]);
    let release = manifest.release.as_ref().map(|it| format!(" of release {it}"));
    writeln!(out, "Pulled {pulled}{} into {folder}.", release.unwrap_or_default())?;

    let idle = |it: &Member| {
        let status = it.status.as_ref().filter(|status| *status != "running")?;
        Some(format!("{} ({status})", it.name))
    };
    let idle: Vec<_> = manifest.processes.iter().chain(&manifest.paths).filter_map(idle).collect();
    if !idle.is_empty() {
        writeln!(out, "Not running: {}.", list_at_most(idle, MAX_NAMED))?;
    }
    if !manifest.unused_files.is_empty() {
        let files = list_at_most(&manifest.unused_files, MAX_NAMED);
        writeln!(out, "Left out, because no process that was fetched reads them: {files}.")?;
    }
    for alike in manifest.missing.chunk_by(|a, b| a.reason == b.reason) {
        let (parts, reason) = (list_at_most(alike, 5), &alike[0].reason);
        writeln!(out, "Not fetched: {parts}: {}.", sanitised(reason))?;
    }
    writeln!(out, "Next, run `gglint check {folder}`.")
}
