//! One root file, read and checked. It is the unit of caching.

use std::path::Path;
use std::sync::Arc;

use gglint_analysis::model::{Definitions, Model, Process, SchemaBindings, SchemaUse};
use gglint_analysis::{Finding, flow, parallel};
use gglint_source::Span;
use gglint_syntax::Parsed;
use gglint_tables::Group;

use crate::Error;
use crate::definitions::Loaded;
use crate::folder::Folder;
use crate::loader::Loader;
use crate::policy::Policy;
use crate::summary::{Counts, unknown_text};
use crate::suppress::Suppressions;

#[derive(Debug)]
pub(crate) struct Unit {
    pub folder: Arc<Folder>,
    pub is_fragment: bool,
    /// `None` for a side that is still loading in the background.
    pub definitions: [Option<Arc<Loaded>>; 2],
    /// Set if some definitions lack a schema, which the neighbours help to settle.
    pub schemas: Option<(SchemaUse, SchemaBindings)>,
    /// Before suppressions and the choice of rules.
    pub findings: Vec<Finding>,
    pub summary: flow::Summary,
    pub suppressions: Suppressions,
    pub counts: Counts,
    pub unknown_text: Vec<Span>,
    group: Option<Group>,
    kept: Kept,
}

#[derive(Debug)]
enum Kept {
    Model(Arc<Model>),
    /// Without its statements, which take ten times the memory of their text.
    Files(Box<Parsed>),
}

impl Unit {
    pub fn load(loader: &Loader, folder: Arc<Folder>, path: &Path) -> Result<Self, Error> {
        let policy = Policy { loader, folder: &folder, path };
        let group = policy.group();
        let mut process = Process::read(policy.parse(path)?, policy.settings(group.as_ref()));
        if let Some(database) = policy.login_database(&process) {
            process.settings.database = Some(database);
            process = Process::read(process.parsed, process.settings);
        }
        let keys = policy.definitions(Some(&process))?;
        // A MAP that is still being typed is no entry yet, but completion needs its tables.
        let has_tables =
            process.parsed.statements.iter().any(|it| matches!(it.name(), "MAP" | "TABLE"));
        let definitions =
            keys.map(
                |key| if has_tables { loader.definitions.set(&key) } else { Some(Arc::default()) },
            );
        Ok(Self::check(loader, folder, Arc::new(process), group, definitions, None))
    }

    /// The same file checked again, now that its neighbours have settled the schemas.
    pub fn with_bindings(&self, loader: &Loader, bindings: &SchemaBindings) -> Option<Self> {
        let process = self
            .model()
            .filter(|_| self.schemas.as_ref().is_some_and(|(_, used)| used != bindings))?
            .process
            .clone();
        let (folder, group, definitions) =
            (self.folder.clone(), self.group.clone(), self.definitions.clone());
        Some(Self::check(loader, folder, process, group, definitions, Some(bindings.clone())))
    }

    fn check(
        loader: &Loader,
        folder: Arc<Folder>,
        process: Arc<Process>,
        group: Option<Group>,
        loaded: [Option<Arc<Loaded>>; 2],
        bindings: Option<SchemaBindings>,
    ) -> Self {
        let [source, target] = loaded
            .each_ref()
            .map(|side| side.as_ref().map(|it| it.tables.clone()).unwrap_or_default());
        let definitions = Definitions { source, target };
        let used = definitions.has_schemaless().then(|| SchemaUse::of(&process, &definitions));
        let bindings = bindings.unwrap_or_else(|| SchemaBindings::of(&used));
        let model = Model::new(process, definitions, &bindings);
        let options = &loader.options;
        let is_open = || model.parsed.files.iter().any(|file| loader.has_buffer(&file.path));
        let is_kept = options.keep_models || used.is_some() || (options.live && is_open());
        let (findings, (summary, counts)) = parallel::join(
            model.entries.len(),
            || if options.skip_rules { Vec::new() } else { gglint_analysis::check(&model) },
            || (flow::Summary::of(&model, group.as_ref()), Counts::of(&model)),
        );
        Self {
            folder,
            is_fragment: model.is_fragment,
            definitions: loaded,
            findings,
            summary,
            suppressions: Suppressions::of(&model.parsed),
            counts,
            unknown_text: unknown_text(&model),
            group,
            kept: Kept::of(model, is_kept),
            schemas: used.map(|used| (used, bindings)),
        }
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        match &self.kept {
            Kept::Model(model) => Some(model),
            Kept::Files(_) => None,
        }
    }

    /// Its statements are there only if the model is.
    pub fn parsed(&self) -> &Parsed {
        match &self.kept {
            Kept::Model(model) => &model.parsed,
            Kept::Files(parsed) => parsed,
        }
    }

    pub fn path(&self) -> &Path {
        &self.parsed().root.path
    }

    pub fn is_waiting(&self) -> bool {
        self.definitions.iter().any(Option::is_none)
    }

    /// The files that it includes.
    pub fn included(&self) -> impl Iterator<Item = &Path> {
        let parsed = self.parsed();
        parsed.files.iter().filter(|file| file.id != parsed.root.id).map(|file| &*file.path)
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        let own = [Some(self.path()), self.folder.globals.as_deref()];
        own.into_iter()
            .flatten()
            .chain(self.included())
            .any(|read| read.as_os_str() == path.as_os_str())
    }
}

impl Kept {
    fn of(model: Model, is_wanted: bool) -> Self {
        if is_wanted || Arc::strong_count(&model.process) > 1 {
            return Self::Model(Arc::new(model));
        }
        let process = Arc::into_inner(model.process).expect("the count was just seen to be one");
        Self::Files(Box::new(Parsed { statements: Vec::new(), ..process.parsed }))
    }
}
