//! One root file, read and checked. It is the unit of caching.

use std::path::Path;
use std::sync::Arc;

use gglint_model::{
    Definitions, Model, PreviousModel, Process, SchemaBindings, SchemaUse, flow, parallel,
};
use gglint_rules::Finding;
use gglint_source::TiVec;
use gglint_syntax::Parsed;
use gglint_tables::Group;

use crate::coverage::Counts;
use crate::definitions::Loaded;
use crate::load::{Folder, Loader, SettingsResolver, reason_to_refuse};
use crate::repairs::withhold_deletions;
use crate::suppress::Suppressions;
use crate::{Error, Gap, Reason};

#[derive(Debug)]
pub(crate) struct Unit {
    pub folder: Arc<Folder>,
    pub is_fragment: bool,
    /// `None` for a side that is still loading in the background.
    pub definitions: [Option<Arc<Loaded>>; 2],
    /// Set if some definitions lack a schema, which the neighbours help to settle.
    pub schemas: Option<SchemaUse>,
    /// Before suppressions and the choice of rules.
    pub findings: Vec<Finding>,
    pub suspects: gglint_rules::Suspects,
    pub summary: flow::ProcessSummary,
    pub suppressions: Suppressions,
    pub counts: Counts,
    pub gaps: Vec<Gap>,
    /// Set if the file holds no parameters when it is read by itself.
    pub refusal: Option<Reason>,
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
    /// `outdated` is the same file before an edit.
    pub fn load(
        loader: &Loader,
        folder: Arc<Folder>,
        path: &Path,
        outdated: Option<Arc<Self>>,
    ) -> Result<Self, Error> {
        let resolver = SettingsResolver { loader, folder: &folder, path };
        let is_edited = loader.options.live && (outdated.is_some() || loader.has_buffer(path));
        let (before, earlier) = outdated.and_then(Self::retire).unzip();
        let (file, includes) = (loader.file(path)?, &mut resolver.includes());
        let parsed = match is_edited {
            true => gglint_syntax::parse_edited(file, includes, before),
            false => gglint_syntax::parse(file, includes),
        };
        let group = resolver.group();
        let process = resolver.process(parsed, group.as_ref());
        let keys = resolver.definitions(Some(&process))?;
        // A MAP that is still being typed is no entry yet, but completion needs its tables.
        let has_tables =
            process.parsed.statements.iter().any(|it| matches!(it.name(), "MAP" | "TABLE"));
        let loaded = keys.map(|key| match has_tables {
            true => loader.definitions.set(&key),
            false => Some(Arc::default()),
        });
        let [source, target] = loaded
            .each_ref()
            .map(|side| side.as_ref().map(|it| it.tables.clone()).unwrap_or_default());
        let definitions = Definitions { source, target };
        let used = definitions.has_schemaless().then(|| SchemaUse::of(&process, &definitions));
        let bindings = SchemaBindings::of(&used);
        let model = Model::new(Arc::new(process), definitions, bindings, earlier.as_ref());
        earlier.into_iter().for_each(parallel::discard);
        Ok(Self::check(loader, folder, model, group, loaded, used))
    }

    /// What the next version of the file can use, if no report holds on to this one.
    fn retire(unit: Arc<Self>) -> Option<(Parsed, PreviousModel)> {
        let Self { kept, summary, findings, .. } = Arc::into_inner(unit)?;
        parallel::discard((summary, findings));
        let Kept::Model(model) = kept else { return None };
        Arc::into_inner(model)?.into_previous()
    }

    /// The same file checked again, now that its neighbours have settled the schemas.
    pub fn with_bindings(&self, loader: &Loader, bindings: &SchemaBindings) -> Option<Self> {
        let model = self.model().filter(|it| self.schemas.is_some() && it.bindings != *bindings)?;
        let (process, definitions) = (model.process.clone(), model.definitions.clone());
        let model = Model::new(process, definitions, bindings.clone(), None);
        let (folder, group, loaded) =
            (self.folder.clone(), self.group.clone(), self.definitions.clone());
        Some(Self::check(loader, folder, model, group, loaded, self.schemas.clone()))
    }

    fn check(
        loader: &Loader,
        folder: Arc<Folder>,
        model: Model,
        group: Option<Group>,
        loaded: [Option<Arc<Loaded>>; 2],
        schemas: Option<SchemaUse>,
    ) -> Self {
        let options = &loader.options;
        let is_open = || model.parsed.files.iter().any(|file| loader.has_buffer(&file.path));
        let is_kept = options.keep_models || schemas.is_some() || (options.live && is_open());
        let ((mut findings, suspects), (summary, counts, gaps)) = parallel::join(
            model.entries.len(),
            || {
                if options.skip_rules {
                    Default::default()
                } else {
                    (gglint_rules::check(&model), gglint_rules::Suspects::of(&model))
                }
            },
            || {
                let counts = Counts::of(&model);
                (
                    flow::ProcessSummary::of(&model, group.as_ref()),
                    counts,
                    Gap::in_process(&model, &counts),
                )
            },
        );
        withhold_deletions(&mut findings);
        Self {
            folder,
            is_fragment: model.is_fragment,
            definitions: loaded,
            findings,
            suspects,
            summary,
            suppressions: Suppressions::of(&model.parsed),
            counts,
            gaps,
            refusal: reason_to_refuse(&model.parsed),
            group,
            kept: Kept::of(model, is_kept),
            schemas,
        }
    }

    /// Its process, which is read again if it was not kept.
    pub fn process(&self, loader: &Loader) -> Arc<Process> {
        self.model().map(|model| model.process.clone()).unwrap_or_else(|| {
            let resolver = SettingsResolver { loader, folder: &self.folder, path: self.path() };
            let parsed = gglint_syntax::parse(self.parsed().root.clone(), &mut resolver.includes());
            Arc::new(resolver.process(parsed, self.group.as_ref()))
        })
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
        Self::Files(Box::new(Parsed { statements: TiVec::new(), seams: None, ..process.parsed }))
    }
}
