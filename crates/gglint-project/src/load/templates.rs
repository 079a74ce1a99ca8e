//! Renders a template once for each environment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_model::wording::list;
use gglint_source::{DerivedText, IncludedPiece, Rendering, SourceFile};
use gglint_syntax::Masked;
use gglint_tables::Group;
use gglint_template::{Cause, Content, Refusal, Rendered, Unknown, Variables, VariablesFile};

use super::recognise::reads_like_parameters;
use super::{Extraction, Folder, Includes, Loader, cached, reason_to_skip};
use crate::config::variables_files;
use crate::extract::Variant;
use crate::{Error, paths};

impl From<Refusal> for Error {
    fn from(Refusal { path, line, message }: Refusal) -> Self {
        Self { line, ..Self::new(&path, message) }
    }
}

impl Loader {
    /// Refuses options that would otherwise go unnoticed in a project without templates.
    pub fn check_template_options(&self, asked: &[PathBuf]) -> Result<(), Error> {
        for path in self.option_variables()? {
            self.variables(&path)?;
        }
        let Some(wanted) = &self.options.environment else { return Ok(()) };
        let mut names = BTreeSet::new();
        for file in asked {
            let folder = self.folder(paths::folder_of(file))?;
            if folder.config.environments.contains_key(wanted) {
                return Ok(());
            }
            names.extend(folder.config.environments.keys().cloned());
        }
        let known = match names.is_empty() {
            true => format!("add [environments.{wanted}] to gglint.toml"),
            false => format!("gglint.toml has {}", list(&names)),
        };
        let message = format!("there is no environment `{wanted}`; {known}");
        Err(Error::new(self.system().working_folder(), message))
    }

    fn has_variables(&self, folder: &Folder) -> bool {
        !(self.options.vars.is_empty() && folder.config.environments.is_empty())
    }

    /// Whether the file is a template of parameters, and there are variables to render it with.
    pub fn is_rendered(&self, path: &Path, folder: &Folder) -> bool {
        if !self.has_variables(folder) {
            return false;
        }
        let is_ours = |file: &SourceFile| match paths::is_parameter_file(path) {
            true => reason_to_skip(file).is_none(),
            false => reads_like_parameters(file),
        };
        self.file(path).is_ok_and(|file| is_template(&file) && is_ours(&file))
    }

    pub(super) fn render(
        &self,
        host: &Arc<SourceFile>,
        folder: &Folder,
    ) -> Result<Extraction, Error> {
        let (wanted, named) = (&self.options.environment, &folder.config.environments);
        let environments: Vec<_> = match named.is_empty() {
            true => vec![(None, &[][..])],
            false => {
                let chosen = named.iter().filter(|(name, _)| wanted.iter().all(|it| it == *name));
                chosen.map(|(name, files)| (Some(name), &files[..])).collect()
            }
        };
        let (mut extraction, from_options) = (Extraction::default(), self.option_variables()?);
        for (environment, files) in environments {
            let files = [files, &from_options].concat();
            let all = files.iter().map(|path| self.variables(path));
            let variables = all.collect::<Result<Variables, _>>()?;
            let find = &mut |name: &str| self.find_template(name, &host.path, folder);
            let rendered =
                gglint_template::render(host, &variables, find).map_err(|mut refusal| {
                    refusal.message.extend(environment.map(|name| format!(" (in {name})")));
                    refusal
                })?;
            extraction.inputs.extend(rendered.included.iter().map(|file| file.path.to_path_buf()));
            extraction.inputs.extend_from_slice(&files);
            let name = environment.map(|name| Arc::from(name.as_str()));
            let rendering = Rendering { environment: name, variables: files, ..Default::default() };
            let mut variant = Variant::new(derive(host, rendered, rendering));
            variant.environment = environment.cloned();
            if is_command_template(&host.path) {
                gglint_embedded::read_commands(&variant.text, &mut variant.commands);
            }
            extraction.variants.push(variant);
        }
        extraction.inputs.extend(self.command_files(folder).templates.iter().cloned());
        extraction.inputs.sort_unstable();
        extraction.inputs.dedup();
        Ok(extraction)
    }

    /// The text for an INCLUDE or OBEY in rendered text, if the file that it names is a template too.
    pub(super) fn rendered_include(
        &self,
        includes: &Includes,
        from: &SourceFile,
        written: &str,
    ) -> Option<Result<Arc<SourceFile>, String>> {
        from.rendering()?;
        let find = |written: &str| self.include(includes, &from.path, written).ok();
        let file = find(&format!("{written}.j2"))
            .or_else(|| find(written))
            .filter(|it| is_template(it))?;
        let text = self.rendered_with(&file.path, from, |variant| variant.text.clone());
        text.map_err(|error| error.message).transpose()
    }

    /// The GLOBALS of the environment that `from` was rendered for.
    pub(super) fn rendered_globals(
        &self,
        folder: &Folder,
        from: &SourceFile,
    ) -> Option<Arc<SourceFile>> {
        from.rendering()?;
        let nearby = self.command_files(folder);
        let template = nearby.templates.iter().find(|it| !is_command_template(it));
        let path = template.or(folder.globals.as_ref())?;
        self.file(path).ok().filter(|file| is_template(file))?;
        self.rendered_with(path, from, |variant| variant.text.clone()).ok()?
    }

    /// The group that the command templates near a folder add for the rendered process `from`.
    pub(super) fn rendered_group(
        &self,
        folder: &Folder,
        from: &SourceFile,
        file_name: &str,
    ) -> Option<Group> {
        from.rendering()?;
        let (mut groups, mut distribution_paths) = (Vec::new(), Vec::new());
        for path in self.command_files(folder).templates.iter().filter(|it| is_command_template(it))
        {
            // A template that cannot be rendered adds nothing, and the summary names the reader.
            let _ = self.rendered_with(path, from, |Variant { commands, .. }| {
                groups.extend(commands.group_of(file_name));
                distribution_paths.extend_from_slice(&commands.paths);
            });
        }
        Some(Group { paths: distribution_paths, ..Group::running(file_name, groups.iter())? })
    }

    /// Reads what another template gives in the environment that `from` was rendered for.
    fn rendered_with<T>(
        &self,
        path: &Path,
        from: &SourceFile,
        read: impl FnOnce(&Variant) -> T,
    ) -> Result<Option<T>, Error> {
        let extraction = self.extraction(path, &*self.folder(paths::folder_of(path))?)?;
        let mut variants = extraction.variants.iter();
        Ok(variants.find(|it| it.text.environment() == from.environment()).map(read))
    }

    /// The templates of GLOBALS and of command files that speak for a folder's templates.
    pub(super) fn companion_templates(&self, folder: &Folder) -> Vec<PathBuf> {
        if !self.has_variables(folder) {
            return Vec::new();
        }
        let bases = [&*folder.path, paths::folder_of(&folder.path)];
        let usual = bases.iter().flat_map(|base| paths::COMMAND_FOLDERS.map(|it| base.join(it)));
        let further = usual.chain(folder.home.clone()).flat_map(|it| self.disk.list(&it));
        let is_companion =
            |path: &PathBuf| is_command_template(path) || paths::is_named(path, "GLOBALS.j2");
        let own = folder.listing.iter().filter(|it| is_companion(it)).cloned();
        let all = own.chain(further.filter(is_companion));
        all.filter(|it| folder.contains(it) && !folder.config.excludes(it)).collect()
    }

    fn option_variables(&self) -> Result<Vec<PathBuf>, Error> {
        let here = self.system().working_folder();
        let patterns = self.options.vars.iter().map(|path| path.to_string_lossy());
        variables_files(patterns, here, &self.disk).map_err(|message| Error::new(here, message))
    }

    fn variables(&self, path: &Path) -> Result<Arc<VariablesFile>, Error> {
        let file = self.file(path)?;
        cached(&self.path_caches.variables, file.id, || Ok(Arc::new(VariablesFile::read(&file)?)))
    }

    /// Looks where Ansible does: in the role's `templates`, in the role, beside the template, and at
    /// the top of the project, which is where playbooks usually are.
    fn find_template(&self, name: &str, host: &Path, folder: &Folder) -> Option<Arc<SourceFile>> {
        let role = host.ancestors().find(|it| it.ends_with("templates")).and_then(Path::parent);
        let bases = role.into_iter().chain([paths::folder_of(host), &folder.root]);
        let folders = bases.flat_map(|base| [base.join("templates"), base.to_owned()]);
        let mut candidates = folders.map(|it| paths::clean(&it.join(name)));
        self.file(&candidates.find(|it| self.disk.is_file(it) && folder.contains(it))?).ok()
    }
}

fn is_command_template(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("j2"))
        && paths::is_obey_file(&path.with_extension(""))
}

fn is_template(file: &SourceFile) -> bool {
    deployed_name(file) != file.name() || gglint_template::has_tags(&file.text)
}

fn deployed_name(template: &SourceFile) -> &str {
    match template.name().rsplit_once('.') {
        Some((name, extension)) if extension.eq_ignore_ascii_case("j2") => name,
        _ => template.name(),
    }
}

/// Where the parser expects no password, a secret would reach messages and reports. So there it
/// becomes a placeholder.
fn derive(host: &Arc<SourceFile>, mut rendered: Rendered, mut rendering: Rendering) -> SourceFile {
    if rendered.pieces.iter().any(|piece| piece.content == Content::Secret) {
        let masked = Masked::new(&SourceFile::new(host.path.clone(), rendered.text()), &[]);
        let (hidden, mut end): (Vec<_>, _) = (masked.hidden().collect(), 0);
        for piece in &mut rendered.pieces {
            let start = end;
            end += piece.text.len();
            let mask = hidden.get(hidden.partition_point(|mask| mask.end < end));
            if piece.content == Content::Secret && mask.is_none_or(|mask| mask.start > start) {
                let unknown = Unknown::new("secret", Cause::Secret);
                (piece.text, piece.content) = (unknown.placeholder(), Content::Unknown(unknown));
            }
        }
    }

    // A new line might land inside a loop or a branch, where it means more than it does today.
    let mut text = DerivedText::new(host, |new| !new.contains(['{', '}', '\n', '\r']));
    rendering.templates = rendered.included;
    let mut end = 0;
    for piece in rendered.pieces {
        let (in_text, is_copy) = (end..end + piece.text.len(), piece.content == Content::Copy);
        end = in_text.end;
        match is_copy && piece.in_included.is_none() {
            true => text.copy(piece.in_host),
            false => text.substitute(piece.in_host, &piece.text),
        }
        if let Content::Unknown(unknown) = piece.content {
            rendering.unknowns.push((in_text.clone(), unknown.to_string()));
        }
        if let Some((file, range)) = piece.in_included {
            let in_template = file.span(range);
            rendering.included.push(IncludedPiece { in_text, in_template, is_copy });
        }
    }
    text.finish_rendering(deployed_name(host), rendering)
}
