//! Extractors find parameter text in other kinds of file, such as JSON, scripts and templates.
//!
//! An extractor turns one host file into variants, and each variant is checked as a process of its
//! own. Locations, masking, suppressions, baselines and fixes all go through the variant's map of
//! offsets, so a new kind of file needs only its function and a line in [`EXTRACTORS`].

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gglint_catalog::ProcessKind;
use gglint_embedded::{Declared, EmbeddedFile, Found, HostKind, Unread};
use gglint_source::SourceFile;
use gglint_tables::Group;

use crate::config::Config;
use crate::{Error, WorkspaceOptions};

/// The extractors that a workspace uses. The first one that finds a variant in a file wins.
pub(crate) const EXTRACTORS: &[Extractor] =
    &[Extractor { extensions: gglint_embedded::EXTENSIONS, extract: payloads_and_scripts }];

#[derive(Clone, Copy, Debug)]
pub struct Extractor {
    /// A folder walk also takes the files with these extensions, in any letter case.
    pub extensions: &'static [&'static str],
    /// It must give the same result for the same inputs, because a fix is proved by running it
    /// again on the fixed host. An error is reported as a file that could not be checked.
    pub extract: fn(&Arc<SourceFile>, &mut ExtractContext) -> Result<Extracted, Error>,
}

/// What an extractor may use besides the host file.
pub struct ExtractContext<'a> {
    pub options: &'a WorkspaceOptions,
    pub config: &'a Config,
    /// Reads another file, such as a template's variables. An edit to that file then invalidates
    /// the variants.
    pub read: &'a mut dyn FnMut(&Path) -> Result<Arc<SourceFile>, Error>,
}

#[derive(Debug, Default)]
pub struct Extracted {
    /// If there are none, a host that has a parameter file's name or that the user named is read as
    /// it is. Any other host is skipped quietly.
    pub variants: Vec<Variant>,
    /// The parts of the host to mask, other than those in the variants' own text.
    pub secrets: Vec<Range<usize>>,
    /// The groups and distribution paths that the host declares, for processes in any file.
    pub declared: Declared,
    /// The parts of the host that look like parameters, and that could not be read.
    pub unread: Vec<Unread>,
}

/// One process that a host file gives.
#[derive(Debug)]
pub struct Variant {
    /// The text and its name, built with [`gglint_source::DerivedText`].
    pub text: Arc<SourceFile>,
    /// A variant is never paired with a variant of another environment.
    pub environment: Option<String>,
    /// The options and `gglint.toml` override it.
    pub kind: Option<ProcessKind>,
    /// The process's mode and input trail. It takes the place of a command file's ADD.
    pub group: Option<Group>,
    /// What the text declares, if it is a rendered command file.
    pub commands: Declared,
}

impl Extractor {
    pub(crate) fn takes(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own))
    }
}

impl Variant {
    pub fn new(text: SourceFile) -> Self {
        let (text, commands) = (Arc::new(text), Declared::default());
        Self { text, environment: None, kind: None, group: None, commands }
    }
}

fn payloads_and_scripts(
    host: &Arc<SourceFile>,
    _: &mut ExtractContext,
) -> Result<Extracted, Error> {
    let Found { files, declared, secrets, unread, .. } =
        HostKind::of(&host.path).map(|kind| kind.read(host)).unwrap_or_default();
    let variants = files.into_iter().map(|EmbeddedFile { text, group }| Variant {
        group: group.or_else(|| declared.group_of(text.name())),
        ..Variant::new(text)
    });
    Ok(Extracted { variants: variants.collect(), secrets, declared, unread })
}
