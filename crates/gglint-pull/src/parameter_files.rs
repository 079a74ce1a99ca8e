//! Fetches the files that the processes include, and gives all parameter files as they are saved.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use gglint_project::snapshot::{Missing, Part};
use gglint_source::SourceFile;
use gglint_syntax::{Host, Parsed, SyntaxErrorKind, parse};

use crate::mask::{Secrets, edited};
use crate::server::ask;
use crate::{Failure, Server, Service, answer};

/// The most includes that one pull asks for.
const MAX_INCLUDES: usize = 10_000;

/// An include that could not be fetched is unknown text, and no fault of the file that names it.
const ACCEPTED: &str = "-- gglint: ignore[include-not-found] it could not be fetched";

/// The include that stands for the parameters of a process that could not be fetched.
const UNKNOWN: &str = "not-fetched";

pub(crate) fn fetch_file(server: &mut dyn Server, name: &str) -> Result<String, Failure> {
    let answer = ask(server, Service::Administration, &["config", "files", name])?;
    answer::text(&answer["lines"]).ok_or_else(|| Failure::unusable("the answer holds no lines"))
}

/// The text for a process whose parameters could not be fetched. Without it, the tables that the
/// process applies would look as if nothing applied them.
pub(crate) fn unknown_process(keyword: &str, name: &str) -> String {
    format!("{keyword} {name}\nINCLUDE {UNKNOWN} {ACCEPTED}\n")
}

/// The files so far, under their names on the server.
#[derive(Default)]
pub(crate) struct ParameterFiles {
    files: BTreeMap<String, Arc<SourceFile>>,
    lower_case_names: HashSet<String>,
    /// The includes that gave no file, by their paths as written.
    failed: BTreeMap<String, Failure>,
}

impl ParameterFiles {
    /// Two names that differ only in case would be one file on Windows and macOS.
    pub fn add(&mut self, name: &str, text: String) -> Result<Arc<SourceFile>, Failure> {
        if !self.lower_case_names.insert(name.to_ascii_lowercase()) {
            return Err(Failure::unusable("another file has that name, in other letter case"));
        }
        let file = Arc::new(SourceFile::new(Path::new(name), text));
        self.files.insert(name.to_owned(), file.clone());
        Ok(file)
    }

    /// Fetches what the files include, and gives each file's masked text. An include that could not
    /// be fetched is added to `missing`.
    pub fn finish(
        mut self,
        server: &mut dyn Server,
        secrets: &mut Secrets,
        missing: &mut Vec<Missing>,
    ) -> Result<BTreeMap<String, String>, Failure> {
        let mut unfetched = BTreeMap::<String, Vec<u32>>::new();
        let mut reasons = BTreeMap::new();
        for root in self.files.values().cloned().collect::<Vec<_>>() {
            let parsed = parse(root, &mut Includes { files: &mut self, server });
            if let Some(failure) = self.failed.values().find(|it| it.is_lasting()) {
                return Err(failure.clone());
            }
            secrets.learn(&parsed);
            for (file, line, reason) in self.unfetched_includes(&parsed) {
                unfetched.entry(file.clone()).or_default().push(line);
                reasons.insert((file, line), reason);
            }
        }
        // The include is named by its place, because its path may hold anything.
        missing.extend(reasons.into_iter().map(|((file, line), reason)| Missing {
            part: Part::Include,
            name: format!("{file}:{}", line + 1),
            reason,
        }));
        let saved = self.files.iter().map(|(name, file)| {
            let lines = unfetched.remove(name).unwrap_or_default();
            (name.clone(), with_accepted_includes(secrets.mask_parameters(file), lines))
        });
        Ok(saved.collect())
    }

    /// The file, the line and the reason for each include that may exist but was not fetched.
    fn unfetched_includes(&self, parsed: &Parsed) -> Vec<(String, u32, String)> {
        let errors = parsed.errors.iter().filter(|it| it.kind == SyntaxErrorKind::IncludeNotFound);
        let unfetched = errors.filter_map(|error| {
            let file = &parsed.files[error.span.file];
            let path = file.slice(error.span).trim_matches(['"', '\'']);
            let failure = self.failed.get(path)?;
            let line = file.line_of(error.span.start);
            let is_unfetched = *failure != Failure::NotFound && path != UNKNOWN;
            is_unfetched.then(|| (file.name().to_owned(), line, failure.to_string()))
        });
        unfetched.collect()
    }
}

/// Ends each of these lines with a comment, so that every line keeps its number.
fn with_accepted_includes(text: String, mut lines: Vec<u32>) -> String {
    if lines.is_empty() {
        return text;
    }
    lines.sort_unstable();
    lines.dedup();
    let file = SourceFile::new(Path::new(""), text);
    let edits = lines.into_iter().map(|line| {
        let range = file.line_range(line);
        let code = file.text[range.clone()].split(" --").next().unwrap_or_default();
        let end = range.start + code.trim_end().len();
        (end..end, format!(" {ACCEPTED}"))
    });
    edited(&file.text, edits.collect())
}

struct Includes<'a> {
    files: &'a mut ParameterFiles,
    server: &'a mut dyn Server,
}

impl Includes<'_> {
    fn fetch(&mut self, path: &str) -> Result<Arc<SourceFile>, Failure> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        if let Some(file) = self.files.files.get(name) {
            return Ok(file.clone());
        }
        // This also keeps ENCKEYS and `.properties` files on the server.
        let stem = name.strip_suffix(".inc").or(name.strip_suffix(".prm"));
        if !stem.is_some_and(answer::is_name) {
            return Err(Failure::unusable(
                "the REST API gives only .inc and .prm files with plain names",
            ));
        }
        if self.files.files.len() + self.files.failed.len() > MAX_INCLUDES {
            return Err(Failure::Unreachable(format!("there are over {MAX_INCLUDES} files")));
        }
        match fetch_file(self.server, name) {
            Ok(text) => self.files.add(name, text),
            Err(Failure::NotFound) if path.trim_start_matches("./") != name => {
                Err(Failure::unusable("the REST API cannot reach other folders"))
            }
            Err(failure) => Err(failure),
        }
    }
}

impl Host for Includes<'_> {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        if !self.files.failed.contains_key(path) {
            match self.fetch(path) {
                Ok(file) => return Ok(file),
                Err(failure) => self.files.failed.insert(path.to_owned(), failure),
            };
        }
        Err("was not fetched".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}
