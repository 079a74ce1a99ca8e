//! Where a process's text starts: at an ordinary file, or at one variant of a host file.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_embedded::{Declared, HostKind, Unread};
use gglint_names::Text;
use gglint_source::{MAX_FILE_BYTES, SourceFile, Span, too_large};
use rustc_hash::FxHashMap;

use super::{Folder, Loader, cached};
use crate::extract::{ExtractContext, Extracted, Variant};
use crate::{Error, Gap, Reason, paths};

/// Identifies a unit from one check to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnitKey {
    pub path: PathBuf,
    /// It is `name` or `environment/name`, and a repeat ends in `#2`, `#3` and so on. Baselines
    /// store it. It is empty for an ordinary file.
    pub variant: Text,
}

#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub key: UnitKey,
    /// The host's extraction, and this variant's index in it.
    derived: Option<(Arc<Extraction>, usize)>,
}

/// What an extractor made of one version of a host file.
#[derive(Debug, Default)]
pub(crate) struct Extraction {
    pub variants: Vec<Variant>,
    /// The spans of the host that the extractor wants masked.
    pub secrets: Vec<Span>,
    /// The other files that the extractor read.
    pub inputs: Vec<PathBuf>,
    pub declared: Declared,
    pub unread: Vec<Unread>,
}

impl Root {
    pub fn ordinary(path: &Path) -> Self {
        Self { key: UnitKey { path: path.to_owned(), variant: Text::default() }, derived: None }
    }

    pub fn extraction(&self) -> Option<&Arc<Extraction>> {
        self.derived.as_ref().map(|(extraction, _)| extraction)
    }

    pub fn variant(&self) -> Option<&Variant> {
        self.derived.as_ref().map(|(extraction, index)| &extraction.variants[*index])
    }

    pub fn text(&self, loader: &Loader) -> Result<Arc<SourceFile>, Error> {
        self.variant().map_or_else(|| loader.file(&self.key.path), |it| Ok(it.text.clone()))
    }

    /// The same variant of an edited host, or `None` if the edit has lost it.
    pub fn after_edit(
        &self,
        host: &Arc<SourceFile>,
        folder: &Folder,
        loader: &Loader,
    ) -> Option<Self> {
        let extraction = Arc::new(loader.extract(host, folder).ok()?);
        Self::each_variant(&host.path, &extraction).find(|root| root.key == self.key)
    }

    fn each_variant(path: &Path, extraction: &Arc<Extraction>) -> impl Iterator<Item = Self> {
        let mut seen = FxHashMap::<String, usize>::default();
        extraction.variants.iter().enumerate().map(move |(index, variant)| {
            let name = match &variant.environment {
                Some(environment) => format!("{environment}/{}", variant.text.name()),
                None => variant.text.name().to_owned(),
            };
            let count = *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            let variant = if count == 1 { name } else { format!("{name}#{count}") }.into();
            let key = UnitKey { path: path.to_owned(), variant };
            Self { key, derived: Some((extraction.clone(), index)) }
        })
    }
}

impl Loader {
    /// Whether an extractor looks into files of this name.
    pub fn may_be_host(&self, path: &Path) -> bool {
        self.extractors.iter().any(|extractor| extractor.takes(path))
    }

    /// Whether a folder walk takes a file of this name.
    pub fn may_hold_parameters(&self, path: &Path) -> bool {
        paths::is_parameter_file(path) || self.may_be_host(path)
    }

    /// The processes that a file gives. An ordinary file gives one, and is not read yet.
    pub fn roots(&self, path: &Path, folder: &Folder, is_named: bool) -> Result<Vec<Root>, Error> {
        if self.may_be_host(path) || self.is_rendered(path, folder) {
            let extraction = self.extraction(path, folder)?;
            if let Some(Unread { line, reason }) = extraction.unread.first()
                && is_named
                && extraction.variants.is_empty()
            {
                let message = format!("was not checked, because {reason}");
                return Err(Error { line: *line, ..Error::new(path, message) });
            }
            if !extraction.variants.is_empty() || !(is_named || paths::is_parameter_file(path)) {
                return Ok(Root::each_variant(path, &extraction).collect());
            }
        }
        Ok(vec![Root::ordinary(path)])
    }

    /// The parts of a file that look like parameters, and that no extractor could read.
    pub fn unread_parts(&self, path: &Path, folder: &Folder) -> Vec<Gap> {
        let extraction = self.may_be_host(path).then(|| self.extraction(path, folder).ok());
        let gap = |Unread { line, reason }: &Unread| Gap {
            line: *line,
            detail: Some(reason.clone()),
            ..Gap::new(Reason::UnreadHost, path)
        };
        extraction.flatten().map_or_else(Vec::new, |it| it.unread.iter().map(gap).collect())
    }

    /// Whether a file is JSON or a script that has nothing to do with GoldenGate.
    pub fn is_unrelated_host(&self, path: &Path, folder: &Folder) -> bool {
        let says_nothing = |it: Arc<Extraction>| it.variants.is_empty() && it.unread.is_empty();
        HostKind::of(path).is_some()
            && (!folder.contains(path) || self.extraction(path, folder).is_ok_and(says_nothing))
    }

    /// Whether a file on disk is JSON or a script that a quick search rules out.
    pub fn is_foreign_host(&self, path: &Path) -> bool {
        !paths::may_hold_commands(path)
            && self.without_parsing(path).is_some_and(|it| it.unread.is_empty())
    }

    /// Whether a file that has changed was ruled out before, and is again.
    pub fn is_still_foreign_host(&self, path: &Path) -> bool {
        let before = self.path_caches.extractions.lock().get(path).cloned();
        before.is_some_and(|it| it.is_ok_and(|it| it.unread.is_empty()))
            && self.is_foreign_host(path)
    }

    pub(super) fn extraction(
        &self,
        path: &Path,
        folder: &Folder,
    ) -> Result<Arc<Extraction>, Error> {
        cached(&self.path_caches.extractions, path.to_owned(), || {
            match self.without_parsing(path) {
                Some(extraction) => Ok(Arc::new(extraction)),
                None => self.extract(&self.file(path)?, folder).map(Arc::new),
            }
        })
    }

    /// Settles the JSON files and scripts that need no parser, so that their text is not kept.
    fn without_parsing(&self, path: &Path) -> Option<Extraction> {
        let kind = HostKind::of(path).filter(|_| !self.has_buffer(path))?;
        let (mut head, limit) = (Vec::new(), kind.max_bytes() as u64);
        let size = self.disk.open(path).and_then(|(file, size)| {
            head.reserve(size.min(limit) as usize + 1);
            file.take(limit).read_to_end(&mut head).map(|_| size)
        });
        match size {
            Ok(size) if kind.is_worth_parsing(&SourceFile::decode(path, &head).text) => {
                let unread = (size > limit).then(|| vec![kind.too_large()])?;
                Some(Extraction { unread, ..Extraction::default() })
            }
            _ => Some(Extraction::default()),
        }
    }

    /// Drops the cached extractions that an edit to this file may change.
    pub fn invalidate_extractions(&mut self, edited: &Path) {
        if HostKind::of(edited).is_some() {
            self.path_caches.nearby_hosts.get_mut().clear();
            self.path_caches.hosts_apart.get_mut().clear();
        }
        self.path_caches.extractions.get_mut().retain(|host, extraction| {
            host != edited
                && extraction.as_ref().is_ok_and(|it| it.inputs.iter().all(|input| input != edited))
        });
    }

    fn extract(&self, host: &Arc<SourceFile>, folder: &Folder) -> Result<Extraction, Error> {
        if !self.may_be_host(&host.path) {
            return self.render(host, folder);
        }
        let mut inputs = Vec::new();
        for extractor in self.extractors.iter().filter(|extractor| extractor.takes(&host.path)) {
            let read = &mut |path: &Path| self.file(inputs.push_mut(self.system().absolute(path)));
            let mut context =
                ExtractContext { options: &self.options, config: &folder.config, read };
            let Extracted { variants, secrets, declared, unread } =
                (extractor.extract)(host, &mut context)?;
            if variants.iter().any(|variant| variant.text.text.len() as u64 > MAX_FILE_BYTES) {
                return Err(Error::new(&host.path, format!("gives text that is {}", too_large())));
            }
            if !(variants.is_empty() && declared.is_empty() && unread.is_empty()) {
                let secrets = secrets.into_iter().map(|range| host.span(range)).collect();
                return Ok(Extraction { variants, secrets, inputs, declared, unread });
            }
        }
        Ok(Extraction { inputs, ..Extraction::default() })
    }
}
