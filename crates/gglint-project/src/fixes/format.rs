//! Finds the files that the formatter would change, and turns the proved changes into drafts.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_format::Formatting;
use gglint_model::parallel;
use gglint_source::SourceFile;
use gglint_syntax::{Layout, Parsed};
use rustc_hash::FxHashSet;

use super::format_proof::{Proposal, refusals};
use super::save::save_all;
use super::{Draft, rewrite};
use crate::load::{Includes, Loader, reason_to_refuse};
use crate::repairs::Edit;
use crate::{Coverage, Error, Gap, Reason, Report, Workspace, paths, reason_to_skip};

/// The extensions that included files usually have.
const INCLUDE_EXTENSIONS: [&str; 4] = ["inc", "mac", "oby", "obey"];

/// What the formatter makes of some paths. Nothing in it is proved yet.
#[derive(Default)]
pub struct Survey {
    /// The files that would change, in path order.
    proposals: Vec<Proposal>,
    /// How many files need no change.
    pub unchanged: usize,
    /// How many statements the formatter does not touch, such as those with an error.
    pub left_alone: usize,
    /// The files that were passed over.
    pub coverage: Coverage,
    /// The files that the user named and that are not the formatter's, such as scripts.
    pub foreign: Vec<PathBuf>,
    pub failures: Vec<Error>,
}

impl Survey {
    pub fn changed(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.proposals.iter().map(|it| &*it.file.path)
    }
}

/// A file's proved new text.
pub struct Reformatted {
    pub draft: Draft,
    /// The new text with its secrets masked.
    pub masked: String,
}

enum Outcome {
    Read { proposal: Proposal, includes: Vec<PathBuf> },
    Skipped(Reason),
    Foreign,
}

impl Workspace {
    /// Formats files and folders in memory. A folder also stands for the files in it that its
    /// parameter files include.
    pub fn survey_format(&self, paths: &[PathBuf]) -> Result<Survey, Error> {
        let paths: Vec<_> = paths.iter().map(|path| self.system().absolute(path)).collect();
        let named: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let requested = self.requested(&paths)?;
        let mut survey = Survey { failures: requested.failures, ..Survey::default() };
        let (mut files, mut gaps, loader) = (requested.files, requested.gaps, &self.loader);
        files.retain(|it| named.contains(&**it) || paths::is_parameter_file(it));
        let mut seen: FxHashSet<_> = files.iter().cloned().collect();
        while !files.is_empty() {
            files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            // A broken configuration ends the run, as it ends a check.
            for folder in files.chunk_by(|a, b| a.parent() == b.parent()) {
                loader.folder(paths::folder_of(&folder[0]))?;
            }
            let outcomes = parallel::map(&files, 1, |path| survey_file(path, loader));
            let mut included = Vec::new();
            for (path, outcome) in files.into_iter().zip(outcomes) {
                match outcome {
                    Ok(Outcome::Read { proposal, includes }) => {
                        included.extend(includes.into_iter().filter(|it| seen.insert(it.clone())));
                        survey.left_alone += proposal.formatting.left_alone;
                        match proposal.formatting.edits.is_empty() {
                            true => survey.unchanged += 1,
                            false => survey.proposals.push(proposal),
                        }
                    }
                    Ok(_) if named.contains(&*path) && !loader.options.force_exclude => {
                        survey.foreign.push(path);
                    }
                    Ok(Outcome::Skipped(reason)) => gaps.push(Gap::new(reason, &*path)),
                    Ok(Outcome::Foreign) => {}
                    Err(failure) => survey.failures.push(failure),
                }
            }
            included.retain(|path| {
                let folder = loader.folder(paths::folder_of(path));
                path.ancestors().any(|it| named.contains(it))
                    && folder.is_ok_and(|it| !it.config.excludes(path))
            });
            files = included;
        }
        survey.coverage.extend(gaps);
        survey.proposals.sort_by(|a, b| a.file.path.cmp(&b.file.path));
        Ok(survey)
    }

    /// Gives the survey's changes that are proved, and turns each other change into one of its
    /// failures. `input` is the file's bytes, if they came from standard input.
    pub fn prove_format(
        &mut self,
        survey: &mut Survey,
        input: Option<&[u8]>,
    ) -> Result<Vec<Reformatted>, Error> {
        let proposals = std::mem::take(&mut survey.proposals);
        if proposals.is_empty() {
            return Ok(Vec::new());
        }
        // The survey has chosen the files, and the proof needs a reader for each.
        self.loader.options.force_exclude = false;
        let paths: Vec<_> = proposals.iter().map(|it| it.file.path.to_path_buf()).collect();
        let report = self.check(&paths)?;
        let judged: Vec<_> =
            proposals.iter().zip(refusals(&proposals, &report, &self.loader)).collect();
        let outcomes = parallel::map(&judged, 1, |&(proposal, refusal)| {
            let edits: Vec<_> = proposal.formatting.edits.iter().collect();
            let outcome = refusal
                .map_or_else(|| Reformatted::of(&proposal.file, &edits, &report, input), Err);
            outcome.map_err(|reason| refused(&proposal.file.path, reason))
        });
        let mut proved = Vec::new();
        for (proposal, outcome) in proposals.into_iter().zip(outcomes) {
            match outcome {
                Ok(file) => {
                    proved.push(file);
                    survey.proposals.push(proposal);
                }
                Err(failure) => survey.failures.push(failure),
            }
        }
        Ok(proved)
    }

    /// Writes the changes that are proved, and leaves only those in the survey.
    pub fn save_format(&mut self, survey: &mut Survey) -> anyhow::Result<()> {
        let system = &self.system().clone();
        loop {
            let files = self.prove_format(survey, None).map_err(|error| error.fatal(system))?;
            let unwritable = save_all(files.iter().map(|it| &it.draft), "formatted", system)?;
            if unwritable.is_empty() {
                return Ok(());
            }
            // The files were proved together, so the rest are proved again without these.
            survey.failures.extend(unwritable.iter().map(|(path, why)| refused(path, why)));
            let unwritable: FxHashSet<_> = unwritable.into_iter().map(|(path, _)| path).collect();
            survey.proposals.retain(|it| !unwritable.contains(&it.file.path));
        }
    }

    /// The proved edits that format a range of a file of the latest report.
    pub fn format_range(
        &self,
        report: &Report,
        path: &Path,
        range: Range<usize>,
    ) -> Result<Vec<Edit>, Error> {
        let file = self.loader.file(path)?;
        let Outcome::Read { proposal, .. } = format_file(file, range, &self.loader)? else {
            return Ok(Vec::new());
        };
        if !proposal.formatting.edits.is_empty()
            && let [Some(reason)] =
                refusals(std::slice::from_ref(&proposal), report, &self.loader)[..]
        {
            return Err(refused(path, reason));
        }
        Ok(proposal.formatting.edits)
    }
}

fn refused(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::new(path, format!("was not formatted: {reason}"))
}

fn survey_file(path: &Path, loader: &Loader) -> Result<Outcome, Error> {
    let file = loader.file(path)?;
    match reason_to_skip(&file) {
        Some(reason) => Ok(Outcome::Skipped(reason)),
        None => format_file(file.clone(), 0..file.text.len(), loader),
    }
}

fn format_file(
    file: Arc<SourceFile>,
    range: Range<usize>,
    loader: &Loader,
) -> Result<Outcome, Error> {
    let folder = loader.folder(paths::folder_of(&file.path))?;
    let (layout, parsed) =
        Layout::with_parse(file.clone(), &mut Includes { loader, folder: &folder });
    if !paths::is_parameter_file(&file.path) && is_foreign(&parsed, loader) {
        return Ok(Outcome::Foreign);
    }
    let formatting = gglint_format::format(&layout, &parsed, folder.config.line_width(), range);
    let includes = parsed.files.iter().filter(|it| it.id != file.id);
    let includes = includes.map(|it| it.path.to_path_buf()).collect();
    Ok(Outcome::Read { proposal: Proposal { file, formatting }, includes })
}

/// Whether a file without a parameter file's name is a script, a payload or another program's.
fn is_foreign(parsed: &Parsed, loader: &Loader) -> bool {
    let file = &parsed.root;
    let name = Path::new(file.name().strip_suffix(".j2").unwrap_or(file.name()));
    let is_include = name
        .extension()
        .is_some_and(|own| INCLUDE_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)));
    let is_host = || {
        let folder = loader.folder(paths::folder_of(&file.path));
        let roots = folder.and_then(|folder| loader.roots(&file.path, &folder, false));
        let is_obeyed = is_include && !paths::is_obey_file(name);
        !is_obeyed && roots.is_ok_and(|all| all.iter().any(|it| it.variant().is_some()))
    };
    file.text.starts_with("#!")
        || (!is_include && loader.may_be_host(name))
        || reason_to_refuse(parsed).is_some_and(|it| it != Reason::Empty)
        || is_host()
}

impl Reformatted {
    /// Applies sorted edits to a file, or to the bytes of standard input that stand for it.
    pub(super) fn of(
        file: &Arc<SourceFile>,
        edits: &[&Edit],
        report: &Report,
        input: Option<&[u8]>,
    ) -> Result<Self, &'static str> {
        let mut draft = Draft::of(file, report);
        draft.bytes = rewrite::rewritten(file, input.unwrap_or(&draft.bytes), edits)
            .ok_or("its encoding cannot hold the new text")?;
        draft.file = Arc::new(SourceFile::decode(file.path.clone(), &draft.bytes));
        if draft.file.encoding != file.encoding {
            return Err("it would be read in another character set");
        }
        // No new text holds a password, so the same edits apply to the masked text.
        let masked = report.masked(file.id);
        let moved = |(span, new): &&Edit| (file.span(masked.range(span.range())), new.clone());
        let hidden: Vec<_> = masked.hidden().collect();
        // In a payload on one line, a mask may reach over the statement that is edited.
        let is_shown = |(span, _): &&&Edit| {
            let next = hidden.partition_point(|it| it.end <= span.start as usize);
            hidden.get(next).is_none_or(|it| it.start >= span.end as usize)
        };
        let edits = edits.iter().filter(is_shown).map(moved).collect();
        Ok(Self { draft, masked: Formatting { edits, ..<_>::default() }.apply(&masked.text) })
    }
}
