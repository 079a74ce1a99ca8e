//! Asks a server for all that a snapshot holds.
//!
//! The parameter files come first, and the pull fails if the login is refused or the connection is
//! lost among them. Whatever fails after that is only listed as missing.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, bail};
use gglint_catalog::{ProcessKind, Release};
use gglint_project::snapshot::{Manifest, Member, Missing, Part};
use gglint_source::SourceFile;
use serde_json::Value;

use crate::answer::{self, DistributionPath, Process};
use crate::mask::Secrets;
use crate::parameter_files::{ParameterFiles, fetch_file, unknown_process};
use crate::server::ask;
use crate::{Failure, Server, Service, command_file};

/// From release 23 on, the server gives no more lines of a report than this.
const MAX_REPORT_LINES: usize = 100_000;

/// A deployment, with its secrets masked.
#[derive(Debug)]
pub struct Snapshot {
    pub manifest: Manifest,
    /// Each file's text, under its path in the snapshot's `dirprm`.
    pub files: BTreeMap<String, String>,
}

/// `progress` is told what is being fetched.
pub fn fetch(server: &mut dyn Server, progress: &dyn Fn(String)) -> anyhow::Result<Snapshot> {
    let mut pull = Pull { server, progress, manifest: Manifest::new() };
    let (mut parameters, mut secrets) = (ParameterFiles::default(), Secrets::default());
    let processes = pull.processes(&mut parameters)?;
    pull.globals(&mut parameters).context("GLOBALS could not be fetched")?;
    progress("Fetching includes".to_owned());
    let mut files = parameters
        .finish(pull.server, &mut secrets, &mut pull.manifest.missing)
        .context("an include could not be fetched")?;
    pull.unused_files(&files);
    let reports = pull.reports(&processes, &secrets);
    pull.parameter_names();
    let paths = pull.paths();
    pull.release(&reports);
    files.extend(reports);
    files.insert(command_file::NAME.to_owned(), command_file::text(&processes, &paths));
    Ok(Snapshot { manifest: pull.manifest, files })
}

struct Pull<'a> {
    server: &'a mut dyn Server,
    progress: &'a dyn Fn(String),
    manifest: Manifest,
}

fn collection(kind: ProcessKind) -> &'static str {
    if kind == ProcessKind::Replicat { "replicats" } else { "extracts" }
}

fn title(kind: ProcessKind) -> &'static str {
    if kind == ProcessKind::Replicat { "Replicat" } else { "Extract" }
}

impl Pull<'_> {
    fn ask(&mut self, path: &[&str]) -> Result<Value, Failure> {
        ask(self.server, Service::Administration, path)
    }

    fn miss(&mut self, part: Part, name: &str, reason: impl ToString) {
        let (name, reason) = (name.to_owned(), reason.to_string());
        self.manifest.missing.push(Missing { part, name, reason });
    }

    fn processes(&mut self, files: &mut ParameterFiles) -> anyhow::Result<Vec<Process>> {
        let mut listed = Vec::new();
        for kind in [ProcessKind::Extract, ProcessKind::Replicat] {
            let names = match self.ask(&[collection(kind)]).and_then(|it| answer::names(&it)) {
                Err(Failure::NotFound) => bail!(
                    "no Administration Service answers at this address (HTTP 404); give that \
                     service's own port, or https://HOST/services/DEPLOYMENT behind a proxy"
                ),
                names => names.with_context(|| format!("the {}s were not listed", title(kind)))?,
            };
            listed.extend(names.into_iter().map(|name| (kind, name)));
        }
        let mut processes = Vec::new();
        for (done, (kind, name)) in listed.iter().enumerate() {
            if !answer::is_name(name) {
                self.miss(Part::Process, "", "its name cannot be a file's name");
                continue;
            }
            (self.progress)(format!("Fetching process {} of {}", done + 1, listed.len()));
            let process = self.process(*kind, name, &processes, files);
            processes.extend(process.with_context(|| format!("{name} could not be fetched"))?);
        }
        let member = |it: &Process| Member {
            name: it.name.clone(),
            kind: title(it.kind).to_owned(),
            mode: it.mode.clone(),
            status: it.status.clone(),
        };
        self.manifest.processes = processes.iter().map(member).collect();
        Ok(processes)
    }

    /// Gives `None` for a name that has no parameters of its own.
    fn process(
        &mut self,
        kind: ProcessKind,
        name: &str,
        earlier: &[Process],
        files: &mut ParameterFiles,
    ) -> Result<Option<Process>, Failure> {
        let answer = match self.ask(&[collection(kind), name]) {
            Err(failure) if failure.is_lasting() => return Err(failure),
            answer => answer,
        };
        let details = answer.as_ref().unwrap_or(&Value::Null);
        let process = Process::read(name, kind, details);
        let config = answer::text(&details["config"]).filter(|it| !it.trim().is_empty());
        if process.mode.as_deref() == Some("alias") || is_thread(name, config.as_deref(), earlier) {
            return Ok(None);
        }
        let file = format!("{name}.prm");
        let text = match config.map_or_else(|| fetch_file(self.server, &file), Ok) {
            Ok(text) => text,
            Err(failure) if failure.is_lasting() => return Err(failure),
            Err(failure) => {
                self.miss(Part::Process, name, failure);
                unknown_process(&title(kind).to_uppercase(), name)
            }
        };
        if let Err(failure) = files.add(&file, text) {
            self.miss(Part::Process, name, failure);
            return Ok(None);
        }
        match answer {
            Err(failure) => self.miss(Part::Trails, name, failure),
            Ok(_) if process.input.is_none() || process.has_unread_trail => {
                self.miss(Part::Trails, name, "the answer has a form that gglint does not know");
            }
            Ok(_) => {}
        }
        Ok(Some(process))
    }

    fn globals(&mut self, files: &mut ParameterFiles) -> Result<(), Failure> {
        match fetch_file(self.server, "GLOBALS").and_then(|text| files.add("GLOBALS", text)) {
            Ok(_) | Err(Failure::NotFound) => {}
            Err(failure) if failure.is_lasting() => return Err(failure),
            Err(failure) => self.miss(Part::Globals, "", failure),
        }
        Ok(())
    }

    /// A file that a deleted process left behind would be checked as if it ran, so it is only named.
    fn unused_files(&mut self, used: &BTreeMap<String, String>) {
        let names = self.ask(&["config", "files"]).and_then(|it| answer::names(&it));
        let is_unused = |name: &String| {
            let stem = name.strip_suffix(".prm").or(name.strip_suffix(".inc"));
            stem.is_some_and(answer::is_name) && !used.contains_key(name)
        };
        self.manifest.unused_files = names.into_iter().flatten().filter(is_unused).collect();
    }

    fn reports(&mut self, processes: &[Process], secrets: &Secrets) -> Vec<(String, String)> {
        let mut reports = Vec::new();
        for (done, Process { name, kind, .. }) in processes.iter().enumerate() {
            (self.progress)(format!("Fetching report {} of {}", done + 1, processes.len()));
            let file = format!("{name}.rpt");
            let answer = self.ask(&[collection(*kind), name, "info", "reports", &file]);
            match answer.map(|it| answer::text(&it["lines"])) {
                Ok(Some(text)) => {
                    if text.lines().count() == MAX_REPORT_LINES {
                        self.miss(Part::Report, name, "the server gives only 100,000 lines of it");
                    }
                    let text = secrets.mask_report(&SourceFile::new(Path::new(&file), text));
                    reports.push((format!("dirrpt/{file}"), text));
                }
                // A process that has never run has no report.
                Err(Failure::NotFound) => {}
                Ok(None) => self.miss(Part::Report, name, "the answer holds no lines"),
                Err(failure) => self.miss(Part::Report, name, failure),
            }
        }
        reports
    }

    fn parameter_names(&mut self) {
        match self.ask(&["parameters"]).and_then(|it| answer::names(&it)) {
            Ok(mut names) => {
                names.retain(|name| answer::is_plain(name, "_"));
                self.manifest.parameters = names;
            }
            Err(failure) => self.miss(Part::ParameterNames, "", failure),
        }
    }

    fn paths(&mut self) -> Vec<DistributionPath> {
        (self.progress)("Fetching distribution paths".to_owned());
        let mut paths = Vec::<DistributionPath>::new();
        for (service, collection, title, option) in [
            (Service::Distribution, "sources", "Distribution Service", "--distribution-url"),
            (Service::Receiver, "targets", "Receiver Service", "--receiver-url"),
        ] {
            let names = ask(self.server, service, &[collection]);
            let names = names.and_then(|it| answer::path_names(&it)).unwrap_or_else(|failure| {
                let reason = match failure {
                    Failure::NotFound => format!("it is not at this address; give {option}"),
                    failure => failure.to_string(),
                };
                self.miss(Part::Paths, title, reason);
                Vec::new()
            });
            for name in names {
                match self.path(service, collection, &name) {
                    // A path within one deployment is known to both services.
                    Some(path) if paths.iter().any(|it| it.ends() == path.ends()) => {}
                    path => paths.extend(path),
                }
            }
        }
        let member = |it: &DistributionPath| Member {
            name: it.name.clone(),
            kind: "path".to_owned(),
            mode: None,
            status: it.status.clone(),
        };
        self.manifest.paths = paths.iter().map(member).collect();
        paths
    }

    fn path(&mut self, service: Service, collection: &str, name: &str) -> Option<DistributionPath> {
        if !answer::is_plain(name, "_-.:") || name.starts_with('.') {
            self.miss(Part::Path, "", "its name cannot be part of an address");
            return None;
        }
        let answer = ask(self.server, service, &[collection, name]);
        let path = answer.and_then(|it| DistributionPath::read(name, &it));
        let path = path.map_err(|failure| self.miss(Part::Path, name, failure)).ok()?;
        if path.has_filter {
            self.miss(Part::Filter, name, "gglint cannot read a path's rules");
        }
        Some(path)
    }

    /// The server's own word comes first, because a report may be older than the last upgrade.
    fn release(&mut self, reports: &[(String, String)]) {
        let summary = self.summary().unwrap_or_default();
        let build = |member: &str| summary["build"][member].as_str();
        let banners = || reports.iter().flat_map(|(_, text)| text.lines().take(20).map(str::trim));
        let versions = banners().filter_map(|line| line.strip_prefix("Version "));
        let release = |text: &str| text.split_whitespace().next()?.parse::<Release>().ok();
        let release = build("version").and_then(release).or(versions.filter_map(release).max());
        let products = banners().filter_map(|it| it.strip_prefix("Oracle GoldenGate "));
        let products = products.filter_map(|it| Some(it.split_once("for ")?.1));
        let database =
            build("dbms").into_iter().chain(products).find_map(gglint_tables::database_named);
        self.manifest.release = release.map(|it| it.id().to_owned());
        self.manifest.database = database.map(|it| it.id().to_owned());
        if release.is_none() {
            self.miss(
                Part::Release,
                "",
                "neither the server nor a report names one that gglint knows",
            );
        }
    }

    /// The Service Manager has a summary too, and may be of another release than the deployment.
    fn summary(&mut self) -> Option<Value> {
        let named = ask(self.server, Service::NamedAdministration, &["config", "summary"]);
        named.ok().or_else(|| {
            let health = self.ask(&["config", "health"]).ok()?;
            (health["serviceName"] == "adminsrvr").then(|| self.ask(&["config", "summary"]).ok())?
        })
    }
}

/// Whether this is a thread of an earlier Replicat: its name goes on from that Replicat's, and its
/// parameters are those of that Replicat.
fn is_thread(name: &str, config: Option<&str>, earlier: &[Process]) -> bool {
    let words = config.unwrap_or_default().lines().map(|line| line.split_whitespace());
    let mut groups = words.filter_map(|mut words| {
        words.next().filter(|it| it.eq_ignore_ascii_case("REPLICAT")).and(words.next())
    });
    groups.next().map(str::to_ascii_uppercase).is_some_and(|group| {
        name != group && name.starts_with(&group) && earlier.iter().any(|it| it.name == group)
    })
}
