//! What the readers find in one host file.

use std::ops::Range;
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_tables::{DistributionPath, Group};

use crate::{HostKind, secrets};

#[derive(Debug, Default)]
pub struct Found {
    pub files: Vec<EmbeddedFile>,
    pub declared: Declared,
    /// The parts of the host to mask, outside the parameter text.
    pub secrets: Vec<Range<usize>>,
    pub unread: Vec<Unread>,
    /// The parts of the host that `files` came from.
    covered: Vec<Range<usize>>,
}

/// One parameter file, GLOBALS or include file.
#[derive(Debug)]
pub struct EmbeddedFile {
    pub text: SourceFile,
    /// What the same payload says about the process.
    pub group: Option<Group>,
}

/// What a host says about processes whose parameters may be in another file.
#[derive(Debug, Default)]
pub struct Declared {
    pub groups: Vec<Group>,
    pub paths: Vec<DistributionPath>,
}

/// Text that looks like parameters, and that could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    /// The line of the host counts from 1.
    pub line: Option<u32>,
    /// A clause that never quotes the host.
    pub reason: String,
}

impl Declared {
    /// The group that runs the parameter file of this name.
    pub fn group_of(&self, file_name: &str) -> Option<Group> {
        Group::running(file_name, self.groups.iter())
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.paths.is_empty()
    }
}

impl Found {
    /// Records that this range of `file`, which may be derived, was read as parameters.
    pub(crate) fn cover(&mut self, file: &SourceFile, range: Range<usize>) {
        self.covered.push(file.span_in_host(file.span(range)).range());
    }

    /// Records that this range of `file`, which may be derived, is never to be shown.
    pub(crate) fn hide(&mut self, file: &SourceFile, range: Range<usize>) {
        self.secrets.push(file.span_in_host(file.span(range)).range());
    }

    pub(crate) fn give_up(&mut self, file: &Arc<SourceFile>, at: usize, reason: &str) {
        let at = at.min(file.text.len());
        let line = Some(file.line_number(file.span(at..at)));
        self.unread.push(Unread { line, reason: reason.to_owned() });
    }

    /// The first of these offsets of the host that was not read as parameters.
    pub(crate) fn first_uncovered(
        &mut self,
        mut offsets: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        self.merge_covered();
        offsets.find(|&at| !is_inside(&self.covered, at))
    }

    pub(crate) fn finish(mut self, host: &SourceFile, kind: HostKind) -> Self {
        if !self.files.is_empty() {
            self.merge_covered();
            // In parameter text, `cust_key = id` is no secret. The parser's own search applies there.
            self.secrets.extend(secrets::find(&host.text, |at| is_inside(&self.covered, at)));
            if kind == HostKind::Script {
                self.secrets.extend(secrets::shell_words(&host.text, &self.covered));
            }
        }
        self
    }

    fn merge_covered(&mut self) {
        self.covered.sort_unstable_by_key(|range| range.start);
        self.covered.dedup_by(|next, last| {
            let overlaps = next.start <= last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
    }
}

fn is_inside(sorted: &[Range<usize>], at: usize) -> bool {
    sorted.get(sorted.partition_point(|range| range.end <= at)).is_some_and(|it| it.start <= at)
}
