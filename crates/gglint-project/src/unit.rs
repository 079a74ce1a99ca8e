//! A unit is one process, read and checked: a root file or a variant of one, with all that it
//! includes. The workspace caches units, and invalidates each as a whole.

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
use crate::definitions::LoadedDefinitions;
use crate::load::{Folder, Loader, Root, SettingsResolver, reason_to_refuse};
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
    pub suspects: gglint_rules::Suspects,
    pub summary: flow::ProcessSummary,
    pub suppressions: Suppressions,
    pub counts: Counts,
    pub gaps: Vec<Gap>,
    /// This is set if the file holds no parameters when it is read by itself.
    pub refusal: Option<Reason>,
    group: Option<Group>,
    kept: Retained,
}

#[derive(Debug)]
enum Retained {
    Model(Arc<Model>),
    /// The parse without its statements, which take ten times the memory of their text.
    Files(Box<Parsed>),
}

/// What a unit is built from, apart from its model.
struct Inputs {
    root: Root,
    folder: Arc<Folder>,
    group: Option<Group>,
    definitions: LoadedSides,
    schemas: Option<SchemaUse>,
}

impl Unit {
    /// Reads and checks one process. `outdated` is the same unit before an edit.
    pub fn load(
        loader: &Loader,
        folder: Arc<Folder>,
        root: Root,
        outdated: Option<Arc<Self>>,
    ) -> Result<Self, Error> {
        let resolver = SettingsResolver::new(loader, &folder, &root);
        let is_edited =
            loader.options.live && (outdated.is_some() || loader.has_buffer(&root.key.path));
        let (previous_parse, previous_model) = outdated.and_then(Self::into_previous).unzip();

        // 1. Parse the text, with its macros and includes.
        let (text, includes) = (root.text(loader)?, &mut resolver.includes());
        let parsed = match is_edited {
            true => gglint_syntax::parse_edited(text, includes, previous_parse),
            false => gglint_syntax::parse(text, includes),
        };

        // 2. Read the statements as a process.
        let group = resolver.group();
        let process = resolver.process(parsed, group.as_ref());

        // 3. Load the table definitions that the process needs.
        let loaded = load_definitions(&process, &resolver, loader)?;
        let definitions = tables_of(&loaded);
        let schemas = definitions.has_schemaless().then(|| SchemaUse::of(&process, &definitions));

        // 4. Join the process and the definitions in a model.
        let bindings = SchemaBindings::of(&schemas);
        let model = Model::new(Arc::new(process), definitions, bindings, previous_model.as_ref());
        previous_model.into_iter().for_each(parallel::drop_in_background);

        // 5. Run the rules.
        Ok(Self::check(loader, model, Inputs { root, folder, group, definitions: loaded, schemas }))
    }

    /// Gives what the next version of the unit can reuse, unless a report still holds this one.
    fn into_previous(unit: Arc<Self>) -> Option<(Parsed, PreviousModel)> {
        let Self { kept, summary, findings, .. } = Arc::into_inner(unit)?;
        parallel::drop_in_background((summary, findings));
        let Retained::Model(model) = kept else { return None };
        Arc::into_inner(model)?.into_previous()
    }

    /// Checks the unit again, now that its neighbours have settled the schemas.
    pub fn with_bindings(&self, loader: &Loader, bindings: &SchemaBindings) -> Option<Self> {
        let model = self.model().filter(|it| self.schemas.is_some() && it.bindings != *bindings)?;
        let (process, definitions) = (model.process.clone(), model.definitions.clone());
        let model = Model::new(process, definitions, bindings.clone(), None);
        let inputs = Inputs {
            root: self.root.clone(),
            folder: self.folder.clone(),
            group: self.group.clone(),
            definitions: self.definitions.clone(),
            schemas: self.schemas.clone(),
        };
        Some(Self::check(loader, model, inputs))
    }

    fn check(loader: &Loader, model: Model, inputs: Inputs) -> Self {
        let Inputs { root, folder, group, definitions, schemas } = inputs;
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
            definitions,
            findings,
            suspects,
            summary,
            suppressions: Suppressions::of(&model.parsed),
            counts,
            gaps,
            // An extractor has already decided that its variants are parameters.
            refusal: root.variant().is_none().then(|| reason_to_refuse(&model.parsed)).flatten(),
            root,
            group,
            kept: Retained::of(model, is_kept),
            schemas,
        }
    }

    /// Gives the unit's process, and parses it again if the model was not kept.
    pub fn process(&self, loader: &Loader) -> Arc<Process> {
        self.model().map(|model| model.process.clone()).unwrap_or_else(|| {
            let resolver = SettingsResolver::new(loader, &self.folder, &self.root);
            let parsed = gglint_syntax::parse(self.parsed().root.clone(), &mut resolver.includes());
            Arc::new(resolver.process(parsed, self.group.as_ref()))
        })
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        match &self.kept {
            Retained::Model(model) => Some(model),
            Retained::Files(_) => None,
        }
    }

    /// The parse has its statements only if the model was kept.
    pub fn parsed(&self) -> &Parsed {
        match &self.kept {
            Retained::Model(model) => &model.parsed,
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
        tables_of(&self.definitions)
    }

    pub fn is_waiting(&self) -> bool {
        self.definitions.iter().any(Option::is_none)
    }

    /// The files that the root file includes, directly or not.
    pub fn included(&self) -> impl Iterator<Item = &Path> {
        let parsed = self.parsed();
        parsed.files.iter().filter(|file| file.id != parsed.root.id).map(|file| &*file.path)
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

fn load_definitions(
    process: &Process,
    resolver: &SettingsResolver,
    loader: &Loader,
) -> Result<LoadedSides, Error> {
    // A MAP that is still being typed is no entry yet, but completion needs its tables.
    let has_tables =
        process.parsed.statements.iter().any(|it| matches!(it.name(), "MAP" | "TABLE"));
    Ok(resolver.definitions(Some(process))?.map(|key| match has_tables {
        true => loader.definitions.set(&key),
        false => Some(Arc::default()),
    }))
}

fn tables_of(loaded: &LoadedSides) -> Definitions {
    let [source, target] =
        loaded.each_ref().map(|side| side.as_ref().map(|it| it.tables.clone()).unwrap_or_default());
    Definitions { source, target }
}

impl Retained {
    fn of(model: Model, is_wanted: bool) -> Self {
        if is_wanted || Arc::strong_count(&model.process) > 1 {
            return Self::Model(Arc::new(model));
        }
        let process = Arc::into_inner(model.process).expect("the count was just seen to be one");
        Self::Files(Box::new(Parsed {
            statements: TiVec::new(),
            checkpoints: None,
            ..process.parsed
        }))
    }
}
