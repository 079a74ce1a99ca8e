//! The one record of what a run did not check, and why. `check`, `diff`, `explain` and the editor
//! all read this record, so that "nothing to report" says what it covers.

mod counts;
mod notes;
mod suggested_flow;

use std::path::Path;
use std::sync::Arc;

use gglint_model::{Hidden, Model, UnknownCause};
use gglint_source::Span;
use gglint_syntax::{BranchId, Statement, SyntaxError, SyntaxErrorKind};
use rustc_hash::FxHashSet;

pub(crate) use self::counts::Counts;
pub(crate) use self::notes::MISSED_CHECKS;
pub use self::suggested_flow::SuggestedFlow;
use crate::Error;

/// Why something was not checked. Notes are printed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// An ignore file lists a file that git tracks, or git could not say whether it does.
    Ignored,
    LfsPointer,
    DanglingLink,
    OutsideLink,
    /// A link to a folder of the project that the walk does not reach otherwise.
    FolderLink,
    Excluded,
    OtherProgram,
    UnusedInclude,
    /// A payload or a script looks as if it holds parameters, and they could not be read.
    UnreadHost,
    Empty,
    NoDefinition,
    NoTargetDefinition,
    UnknownKey,
    AssumedTarget,
    PartlyKnownWildcard,
    UncertainTables,
    /// The unknown text may hold whole statements or options.
    UnknownText,
    /// The unknown text is only a name or a value.
    Placeholder,
    /// A template was rendered, but without this value.
    UnknownVariable,
    UnreadDefinitions,
    /// `gglint pull` could not fetch a part of the deployment.
    NotFetched,
    /// A process that was not asked about has unknown text, and shares a route with one that was.
    UnknownPartner,
    /// So many statements name one table that they were not compared with each other.
    CrowdedTable,
    /// A capture's changes go to another host, and no marked root lets a run find that host's files.
    TargetOutOfReach,
    /// No feeder of a pump or a Replicat is known.
    Unpaired,
}

impl Reason {
    /// The reason's name in JSON output.
    pub fn id(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::LfsPointer => "lfs-pointer",
            Self::DanglingLink => "dangling-link",
            Self::OutsideLink => "outside-link",
            Self::FolderLink => "folder-link",
            Self::Excluded => "excluded",
            Self::OtherProgram => "other-program",
            Self::UnusedInclude => "unused-include",
            Self::UnreadHost => "unread-host",
            Self::Empty => "empty",
            Self::NoDefinition => "no-definition",
            Self::NoTargetDefinition => "no-target-definition",
            Self::UnknownKey => "unknown-key",
            Self::AssumedTarget => "assumed-target",
            Self::PartlyKnownWildcard => "partly-known-wildcard",
            Self::UncertainTables => "uncertain-tables",
            Self::UnknownText => "unknown-text",
            Self::Placeholder => "placeholder",
            Self::UnknownVariable => "unknown-variable",
            Self::UnreadDefinitions => "unread-definitions",
            Self::NotFetched => "not-fetched",
            Self::UnknownPartner => "unknown-partner",
            Self::CrowdedTable => "crowded-table",
            Self::TargetOutOfReach => "target-out-of-reach",
            Self::Unpaired => "unpaired",
        }
    }

    /// Whether the reason applies to a whole file or folder, none of which was read as parameters.
    pub fn is_whole_file(self) -> bool {
        self <= Self::Empty
    }
}

/// One thing that was not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub reason: Reason,
    pub path: Arc<Path>,
    /// The line number counts from 1.
    pub line: Option<u32>,
    /// The wildcard, what is wrong with a definition, or that reading stopped at a limit.
    pub detail: Option<String>,
    /// How many of the file's mappings the gap concerns. It is 0 if the reason does not count
    /// mappings.
    pub mappings: usize,
    /// The `[[flows]]` entry that would pair an unpaired reader, if the run holds any writer.
    pub flow: Option<Box<SuggestedFlow>>,
}

impl Gap {
    pub fn new(reason: Reason, path: impl Into<Arc<Path>>) -> Self {
        Self { reason, path: path.into(), line: None, detail: None, mappings: 0, flow: None }
    }

    pub(crate) fn unread_definitions(Error { path, line, message }: Error) -> Self {
        Self { line, detail: Some(message), ..Self::new(Reason::UnreadDefinitions, path) }
    }

    /// Lists what is left unchecked in one process, because of its text or its definitions.
    pub(crate) fn in_process(model: &Model, counts: &Counts) -> Vec<Self> {
        let at = |reason, span: Span| {
            let file = &model.parsed.files[span.file];
            Self { line: Some(file.line_number(span)), ..Self::new(reason, file.path.clone()) }
        };
        let counted = [
            (Reason::NoDefinition, counts.without_definition),
            (Reason::NoTargetDefinition, counts.without_target),
            (Reason::UnknownKey, counts.unknown_keys),
            (Reason::AssumedTarget, counts.assumed_targets),
            (Reason::UncertainTables, counts.uncertain),
        ];
        let counted =
            counted.into_iter().filter(|&(_, mappings)| mappings > 0).map(|(reason, mappings)| {
                Self { mappings, ..Self::new(reason, model.parsed.root.path.clone()) }
            });
        let wildcards = model.partly_known().map(|position| {
            let entry = &model.entries[position];
            let place = at(Reason::PartlyKnownWildcard, model.map(entry).source.span);
            Self { detail: Some(entry.source.to_string()), ..place }
        });
        let is_limit = |error: &&SyntaxError| error.kind == SyntaxErrorKind::LimitExceeded;
        let limit = model.parsed.errors.iter().find(is_limit).map(|error| error.span);
        let lacks_variable = |Statement { span, branch, .. }: &Statement| {
            let rendering = model.parsed.files[span.file].rendering();
            rendering.is_some_and(|it| *branch != BranchId::ALWAYS || it.is_unknown(&span.range()))
        };
        let unknown = model.unknowns().filter_map(|unknown| {
            let reason = match unknown.cause {
                // These two causes are reported as findings instead.
                UnknownCause::SyntaxError | UnknownCause::Misspelt => return None,
                _ if unknown.hides >= Hidden::Options => Reason::UnknownText,
                // The variables that are to blame are named instead.
                _ if lacks_variable(unknown.statement) => return None,
                _ => Reason::Placeholder,
            };
            let span = unknown.statement.span;
            let detail = (limit == Some(span)).then(|| "reading stopped at a limit".to_owned());
            Some(Self { detail, ..at(reason, span) })
        });
        counted.chain(wildcards).chain(unknown).chain(Self::unknown_variables(model)).collect()
    }

    /// Names each value that rendering lacked, at the first place where it matters.
    fn unknown_variables(model: &Model) -> Vec<Self> {
        let mut gaps = Vec::new();
        for file in model.parsed.files.iter() {
            let Some(rendering) = file.rendering() else { continue };
            let mut seen = FxHashSet::default();
            for (range, why) in &rendering.unknowns {
                if seen.insert(why) {
                    let span = file.span(range.clone());
                    let included = rendering.span_in_included(span).and_then(|span| {
                        Some((rendering.templates.iter().find(|it| it.id == span.file)?, span))
                    });
                    let (file, span) = included.unwrap_or((file, span));
                    let (line, detail) = (Some(file.line_number(span)), Some(why.clone()));
                    let place = Self::new(Reason::UnknownVariable, file.path.clone());
                    gaps.push(Self { line, detail, ..place });
                }
            }
        }
        gaps
    }
}

/// The gaps of a run, without duplicates, sorted by reason, file and line.
#[derive(Debug, Default)]
pub struct Coverage(Vec<Gap>);

impl FromIterator<Gap> for Coverage {
    fn from_iter<I: IntoIterator<Item = Gap>>(gaps: I) -> Self {
        let mut gaps: Vec<_> = gaps.into_iter().collect();
        gaps.sort_by(|a, b| {
            let [a, b] = [a, b].map(|it| (it.reason, it.path.as_os_str(), it.line, &it.detail));
            a.cmp(&b)
        });
        // A file that gives several processes is named once, with the mappings of them all.
        gaps.dedup_by(|later, first| {
            let mappings = std::mem::replace(&mut later.mappings, first.mappings);
            let is_same = later == first;
            first.mappings += if is_same { mappings } else { 0 };
            later.mappings = mappings;
            is_same
        });
        Self(gaps)
    }
}

impl Coverage {
    pub fn gaps(&self) -> &[Gap] {
        &self.0
    }

    pub(crate) fn extend(&mut self, gaps: Vec<Gap>) {
        if !gaps.is_empty() {
            *self = gaps.into_iter().chain(self.0.drain(..)).collect();
        }
    }

    pub fn with_reason(&self, reason: Reason) -> &[Gap] {
        let start = self.0.partition_point(|gap| gap.reason < reason);
        &self.0[start..self.0.partition_point(|gap| gap.reason <= reason)]
    }

    /// The definitions that could not be read, or could not be given a schema.
    pub fn problems(&self) -> impl Iterator<Item = Error> + Clone {
        self.with_reason(Reason::UnreadDefinitions).iter().map(|gap| Error {
            line: gap.line,
            ..Error::new(&gap.path, gap.detail.as_deref().unwrap_or_default())
        })
    }
}
