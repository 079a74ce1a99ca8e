//! A unit is one process, read and checked: a root file or a variant of one, with all that it
//! includes. The workspace caches units, and invalidates each as a whole.

use std::path::Path;
use std::sync::Arc;

use gglint_model::flow::DefinedTables;
use gglint_model::{
    Activity, Definitions, Model, PreviousModel, Process, ProcessSummary, SchemaBindings,
    SchemaUse, Upstream, parallel,
};
use gglint_rules::Finding;
use gglint_source::{SourceFile, TiVec};
use gglint_syntax::Parsed;
use gglint_tables::{Group, Side};
use parking_lot::Mutex;

use crate::coverage::Counts;
use crate::definitions::{DefinitionFiles, LoadedDefinitions, SetKey};
use crate::load::{Folder, Loader, Root, SettingsResolver, reason_to_refuse};
use crate::pairing::Feeders;
use crate::repairs::withhold_deletions;
use crate::suppress::Suppressions;
use crate::{Error, Gap, Reason};

/// The definitions of the source and of the target. A side is `None` while it loads in the
/// background.
type LoadedSides = [Option<Arc<LoadedDefinitions>>; 2];

#[derive(Debug)]
pub(crate) struct Unit {
    pub root: Root,
    pub folder: Arc<Folder>,
    pub is_fragment: bool,
    pub definitions: LoadedSides,
    /// This is set if some definitions name no schema. The unit's neighbours then help to choose
    /// one.
    pub schemas: Option<SchemaUse>,
    /// These are all the findings, before suppressions and rule selection.
    pub findings: Vec<Finding>,
    pub summary: Arc<ProcessSummary>,
    pub defined_tables: Arc<DefinedTables>,
    /// The feeders that the unit was checked with. This is `None` while it waits to be checked.
    pub upstream: Option<Upstream>,
    pub suppressions: Arc<Suppressions>,
    pub counts: Counts,
    pub gaps: Vec<Gap>,
    /// This is set if the file holds no parameters when it is read by itself.
    pub refusal: Option<Reason>,
    /// The unit as checked in each further environment that gives it other feeders. Only a file that
    /// is no template can have any.
    pub elsewhere: Vec<(Arc<str>, Self)>,
    group: Option<Group>,
    files: DefinitionFiles,
    kept: Retained,
}

#[derive(Debug)]
enum Retained {
    Model(Arc<Model>),
    /// A reader that waits for its feeders, with the model that an edit has outdated.
    Process(Arc<Process>, Mutex<Option<Box<PreviousModel>>>),
    /// The parse without its statements, which take ten times the memory of their text.
    Files(Box<Parsed>),
}

impl Unit {
    /// Reads one process. A pump or a Replicat whose findings may depend on its feeders is left for
    /// [`Self::fed_by`] to check, and any other process is checked at once. `outdated` is the same
    /// unit before an edit.
    pub fn load(
        loader: &Loader,
        folder: Arc<Folder>,
        root: Root,
        outdated: Option<Arc<Self>>,
    ) -> Result<Self, Error> {
        let mut unit = Self::read(loader, folder, root, outdated)?;
        let is_kept = keeps_tree(loader, unit.parsed());
        let waits = unit.summary.has(Activity::Reads)
            && unit.refusal.is_none()
            && (is_kept || !unit.files.are_none());
        if !waits {
            unit = unit.fed_by(loader, Upstream::default(), None);
        }
        // Parsing a reader again costs less than holding every tree until all are paired.
        Ok(unit.without_tree_unless(is_kept))
    }

    /// Reads one process as far as its summary, and does not check it.
    pub fn read(
        loader: &Loader,
        folder: Arc<Folder>,
        root: Root,
        outdated: Option<Arc<Self>>,
    ) -> Result<Self, Error> {
        let resolver = SettingsResolver::new(loader, &folder, &root);
        let is_edited =
            loader.options.live && (outdated.is_some() || loader.has_buffer(&root.key.path));
        let (previous_parse, previous_model) = outdated.and_then(Self::into_previous).unzip();

        let (text, includes) = (root.text(loader)?, &mut resolver.includes());
        let parsed = match is_edited {
            true => gglint_syntax::parse_edited(text, includes, previous_parse),
            false => gglint_syntax::parse(text, includes),
        };
        let group = resolver.group();
        let process = Arc::new(resolver.process(parsed, group.as_ref()));
        let files = resolver.definition_files(Some(&process))?;
        Ok(Self {
            is_fragment: process.is_fragment,
            summary: Arc::new(resolver.summary(&process, group.as_ref())),
            suppressions: Suppressions::of(&process.parsed).into(),
            // An extractor has already decided that its variants are parameters.
            refusal: root.variant().is_none().then(|| reason_to_refuse(&process.parsed)).flatten(),
            kept: Retained::Process(process, Mutex::new(previous_model.map(Box::new))),
            upstream: None,
            definitions: [(); 2].map(|()| Some(Arc::default())),
            schemas: None,
            findings: Vec::new(),
            defined_tables: Arc::default(),
            counts: Counts::default(),
            gaps: Vec::new(),
            elsewhere: Vec::new(),
            files,
            root,
            folder,
            group,
        })
    }

    /// Gives what the next version of the unit can reuse, unless a report still holds this one.
    fn into_previous(unit: Arc<Self>) -> Option<(Parsed, PreviousModel)> {
        let Self { kept, summary, findings, .. } = Arc::into_inner(unit)?;
        parallel::drop_in_background((summary, findings));
        let Retained::Model(model) = kept else { return None };
        Arc::into_inner(model)?.into_previous()
    }

    /// Checks the process with its feeders in each environment, unless that is done already.
    pub fn checked_with(
        &self,
        loader: &Loader,
        main: Feeders,
        others: Vec<(Arc<str>, Feeders)>,
    ) -> Option<Self> {
        let is_due = self.needs_check(&main)
            || self.elsewhere.len() > others.len()
            || others.iter().any(|(name, it)| self.in_environment(Some(name)).needs_check(it));
        let check = |Feeders { upstream, capture }| {
            self.fed_by(loader, upstream, capture).without_unused_tree(loader)
        };
        is_due.then(|| {
            let checked = check(main);
            let others = others.into_iter().map(|(name, feeders)| (name, check(feeders)));
            Self { elsewhere: others.collect(), ..checked }
        })
    }

    /// The unit as it was checked in an environment.
    pub fn in_environment(&self, name: Option<&str>) -> &Self {
        self.elsewhere.iter().find(|(own, _)| Some(&**own) == name).map_or(self, |(_, unit)| unit)
    }

    /// Whether the unit has yet to be checked with this chain of feeders.
    fn needs_check(&self, Feeders { upstream, capture }: &Feeders) -> bool {
        let Some(checked_with) = &self.upstream else { return true };
        let can_tell_more = || {
            !upstream.is_plain()
                || !checked_with.hops.is_empty()
                || self.model().is_some()
                || self.summary.facts.ddl.is_some()
                || self.summary.facts.has_source_defs
                || self.summary.facts.reads_tokens
                || [Some(self), *capture].into_iter().flatten().any(|unit| !unit.files.are_none())
        };
        checked_with != upstream && can_tell_more()
    }

    /// Checks the process with a chain of feeders, whose first is `origin`.
    pub fn fed_by(&self, loader: &Loader, upstream: Upstream, origin: Option<&Self>) -> Self {
        let process = self.process(loader);
        let previous = match &self.kept {
            Retained::Process(_, previous) => previous.lock().take(),
            _ => None,
        };
        let loaded =
            load_definitions(&process, self.files.keys(origin.map(|it| &it.files)), loader);
        let definitions = self.tables_in(&loaded);
        let schemas = definitions.has_schemaless().then(|| SchemaUse::of(&process, &definitions));
        let bindings = SchemaBindings::of(&schemas);
        let model = Model::new(process, definitions, bindings, upstream, previous.as_deref());
        previous.into_iter().for_each(parallel::drop_in_background);
        self.checked(loader, model, loaded, schemas)
    }

    /// Checks the unit again, now that its neighbours have settled the schemas.
    pub fn with_bindings(&self, loader: &Loader, bindings: &SchemaBindings) -> Option<Self> {
        self.model().filter(|it| self.schemas.is_some() && it.bindings != *bindings)?;
        let check = |unit: &Self| {
            let (process, upstream) =
                (unit.process(loader), unit.upstream.clone().unwrap_or_default());
            let model = Model::new(process, unit.tables(), bindings.clone(), upstream, None);
            unit.checked(loader, model, unit.definitions.clone(), unit.schemas.clone())
        };
        let others = self.elsewhere.iter().map(|(name, unit)| (name.clone(), check(unit)));
        Some(Self { elsewhere: others.collect(), ..check(self) })
    }

    /// Runs the rules.
    fn checked(
        &self,
        loader: &Loader,
        model: Model,
        definitions: LoadedSides,
        schemas: Option<SchemaUse>,
    ) -> Self {
        let (mut findings, (defined_tables, counts, gaps)) = parallel::join(
            model.entries.len(),
            || {
                if loader.options.skip_rules {
                    Default::default()
                } else {
                    gglint_rules::check(&model)
                }
            },
            || {
                let counts = Counts::of(&model);
                let gaps = Gap::in_process(&model, &counts);
                (Arc::new(DefinedTables::of(&model, &self.summary)), counts, gaps)
            },
        );
        withhold_deletions(&mut findings);
        Self {
            root: self.root.clone(),
            folder: self.folder.clone(),
            is_fragment: self.is_fragment,
            summary: self.summary.clone(),
            suppressions: self.suppressions.clone(),
            refusal: self.refusal,
            group: self.group.clone(),
            files: self.files.clone(),
            upstream: Some(model.upstream.clone()),
            kept: Retained::Model(Arc::new(model)),
            elsewhere: Vec::new(),
            definitions,
            schemas,
            findings,
            defined_tables,
            counts,
            gaps,
        }
    }

    /// Drops the syntax tree, unless the options, an open file or undecided schemas need it.
    pub fn without_unused_tree(self, loader: &Loader) -> Self {
        let is_kept = keeps_tree(loader, self.parsed());
        self.without_tree_unless(is_kept)
    }

    fn without_tree_unless(mut self, is_kept: bool) -> Self {
        if !is_kept && self.schemas.is_none() {
            self.kept = self.kept.without_statements();
        }
        self
    }

    /// Gives the unit's process, and parses it again if the model was not kept.
    pub fn process(&self, loader: &Loader) -> Arc<Process> {
        match &self.kept {
            Retained::Model(model) => model.process.clone(),
            Retained::Process(process, _) => process.clone(),
            Retained::Files(files) => {
                let resolver = SettingsResolver::new(loader, &self.folder, &self.root);
                let parsed = gglint_syntax::parse(files.root.clone(), &mut resolver.includes());
                Arc::new(resolver.process(parsed, self.group.as_ref()))
            }
        }
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        match &self.kept {
            Retained::Model(model) => Some(model),
            _ => None,
        }
    }

    /// The parse has its statements only if the model was kept.
    pub fn parsed(&self) -> &Parsed {
        match &self.kept {
            Retained::Model(model) => &model.parsed,
            Retained::Process(process, _) => &process.parsed,
            Retained::Files(parsed) => parsed,
        }
    }

    pub fn path(&self) -> &Path {
        &self.root.key.path
    }

    pub fn environment(&self) -> Option<&str> {
        self.root.variant()?.environment.as_deref()
    }

    pub fn tables(&self) -> Definitions {
        self.tables_in(&self.definitions)
    }

    fn tables_in(&self, loaded: &LoadedSides) -> Definitions {
        let [source, target] = loaded
            .each_ref()
            .map(|side| side.as_ref().map(|it| it.tables.clone()).unwrap_or_default());
        let named = self.files.named_in_file[Side::Source as usize].iter();
        let source_defs = named.filter_map(|(written, path)| {
            let file = source.files().iter().find(|file| **file.path() == **path)?;
            Some((written.clone(), file.clone()))
        });
        Definitions { source_defs: source_defs.collect(), source, target }
    }

    pub fn is_waiting(&self) -> bool {
        self.definitions.iter().any(Option::is_none)
    }

    /// The files that the root file includes, directly or not.
    pub fn included(&self) -> impl Iterator<Item = &Path> {
        let parsed = self.parsed();
        let files = parsed.files.iter().filter(|file| file.id != parsed.root.id);
        files.chain(self.included_templates()).map(|file| &*file.path)
    }

    /// The templates that went into the rendered text through Jinja's own tags.
    pub fn included_templates(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.parsed().files.iter().filter_map(|file| file.rendering()).flat_map(|it| &it.templates)
    }

    /// A unit that waits for its definitions may get them from any file.
    pub fn has_definitions_from(&self, path: &Path) -> bool {
        self.definitions.iter().any(|side| side.as_ref().is_none_or(|it| it.files.has(path)))
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        let own = [Some(self.path()), self.folder.globals.as_deref()];
        let inputs = self.root.extraction().into_iter().flat_map(|it| &it.inputs);
        own.into_iter()
            .flatten()
            .chain(self.included())
            .chain(inputs.map(|input| &**input))
            .any(|read| read.as_os_str() == path.as_os_str())
    }
}

fn load_definitions(process: &Process, keys: [SetKey; 2], loader: &Loader) -> LoadedSides {
    // A MAP that is still being typed is no entry yet, but completion needs its tables.
    let has_tables = process
        .parsed
        .statements
        .iter()
        .any(|it| matches!(it.name(), "MAP" | "TABLE" | "MAPEXCLUDE" | "TABLEEXCLUDE"));
    keys.map(|key| match has_tables {
        true => loader.definitions_for(&key),
        false => Some(Arc::default()),
    })
}

fn keeps_tree(loader: &Loader, parsed: &Parsed) -> bool {
    let is_open = || parsed.files.iter().any(|file| loader.has_buffer(&file.path));
    loader.options.keep_models || (loader.options.live && is_open())
}

impl Retained {
    /// A tree that something else still holds is kept whole, since dropping it would free nothing.
    fn without_statements(self) -> Self {
        let process = match self {
            Self::Process(process, _) => process,
            Self::Model(model) if Arc::strong_count(&model.process) == 1 => {
                match Arc::try_unwrap(model) {
                    Ok(model) => model.process,
                    Err(shared) => return Self::Model(shared),
                }
            }
            other => return other,
        };
        match Arc::try_unwrap(process) {
            Ok(Process { parsed, .. }) => Self::Files(Box::new(Parsed {
                statements: TiVec::new(),
                checkpoints: None,
                ..parsed
            })),
            Err(shared) => Self::Process(shared, Mutex::default()),
        }
    }
}
