//! Renders one template, with the templates that it asks for.

use std::sync::Arc;

use gglint_source::{MAX_FILE_BYTES, SourceFile, too_large};
use indexmap::IndexMap;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Error, ErrorKind, OutputSpan};
use rustc_hash::FxHashMap;

use crate::output::{Assembler, missing_line_ends};
use crate::rewrite::{Origin, Rewritten, Role};
use crate::runtime::Runtime;
use crate::{MAX_STEPS, Refusal, Rendered, Variables, header, library};

/// The host's name among the templates. No file has it.
const HOST: &str = "\0";
const MAX_TEMPLATES: usize = 1000;
/// Each round of rendering finds the templates of one more level, or one more import.
const MAX_ROUNDS: usize = 32;

/// `find` gives the template that an include, an import or `extends` names.
pub fn render(
    host: &Arc<SourceFile>,
    variables: &Variables,
    find: &mut dyn FnMut(&str) -> Option<Arc<SourceFile>>,
) -> Result<Rendered, Refusal> {
    let (syntax, start) = header::read(&host.text).map_err(|why| {
        Refusal::new(host, Some(0), format!("has a `#jinja2:` line that cannot be used: {why}"))
    })?;
    let mut templates =
        Templates { host, syntax, environment: library::environment(), all: IndexMap::new() };
    templates.add(HOST, host.clone(), start, Role::Host)?;
    let mut is_found = FxHashMap::default();
    for _ in 0..MAX_ROUNDS {
        let runtime = Runtime::new(variables, is_found.clone());
        let template = templates.environment.get_template(HOST);
        let result = template.and_then(|it| it.render_with_spans(runtime.context()));
        runtime.release();
        let wanted = std::mem::take(&mut *runtime.wanted.lock());
        if wanted.is_empty() || result.as_ref().is_err_and(is_out_of_fuel) {
            let (text, spans) = result.map_err(|error| templates.refusal(&error))?;
            return templates.assemble(&text, &spans, &runtime);
        }
        if is_found.len() + wanted.len() > MAX_TEMPLATES {
            break;
        }
        for name in wanted {
            let file = find(&name);
            is_found.insert(name.clone(), file.is_some());
            if let Some(file) = file {
                templates.add(&name, file, 0, Role::Included)?;
            }
        }
    }
    let limit = format!("more than {MAX_TEMPLATES} templates, or more than {MAX_ROUNDS} deep");
    Err(Refusal::new(host, None, format!("cannot be rendered: it includes {limit}")))
}

/// The error and its causes, outermost first.
fn causes(error: &Error) -> impl Iterator<Item = &Error> {
    std::iter::successors(Some(error), |&it| std::error::Error::source(it)?.downcast_ref())
}

fn is_out_of_fuel(error: &Error) -> bool {
    causes(error).any(|cause| cause.kind() == ErrorKind::OutOfFuel)
}

struct Templates<'a> {
    host: &'a Arc<SourceFile>,
    /// The host's settings, which hold for the other templates too.
    syntax: SyntaxConfig,
    environment: Environment<'static>,
    all: IndexMap<String, (Arc<SourceFile>, Rewritten)>,
}

impl Templates<'_> {
    fn add(
        &mut self,
        name: &str,
        file: Arc<SourceFile>,
        start: usize,
        role: Role,
    ) -> Result<(), Refusal> {
        let mut rewritten = Rewritten::new(&file.text, start, &self.syntax, role)
            .map_err(|(offset, message)| Refusal::new(&file, offset, message))?;
        let text = std::mem::take(&mut rewritten.text);
        self.all.insert(name.to_owned(), (file, rewritten));
        let added = self.environment.add_template_owned(name.to_owned(), text);
        added.map_err(|error| self.refusal(&error))
    }

    fn refusal(&self, error: &Error) -> Refusal {
        let cause = causes(error).last().unwrap_or(error);
        let detail = cause.detail().unwrap_or_default();
        let why = match cause.kind() {
            ErrorKind::OutOfFuel => {
                format!("it takes more than the limit of {} million steps", MAX_STEPS / 1_000_000)
            }
            ErrorKind::WriteFailure | ErrorKind::SyntaxError => detail.to_owned(),
            _ if detail.contains("recursion limit") => {
                "it calls or includes itself too deeply".into()
            }
            // Any other detail may quote a value.
            kind => kind.to_string(),
        };
        let place = causes(error).filter_map(|it| Some((self.all.get(it.name()?)?, it.range())));
        let (file, offset) =
            place.last().map_or((self.host, None), |((file, rewritten), range)| {
                (file, range.map(|range| rewritten.origin(range.start).range.start))
            });
        Refusal::new(file, offset, format!("cannot be rendered: {why}"))
    }

    fn assemble(
        &self,
        text: &str,
        spans: &[OutputSpan],
        runtime: &Runtime,
    ) -> Result<Rendered, Refusal> {
        let host = self.host;
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(Refusal::new(host, None, format!("gives text that is {}", too_large())));
        }
        let placeholders = &runtime.placeholders.lock();
        let mut assembler = Assembler { placeholders, pieces: Vec::new(), in_host: 0..0 };
        for span in spans {
            if let Some((file, rewritten)) = self.all.get(span.name()) {
                let origin = rewritten.origin(span.source_range().start);
                assembler.add(&text[span.output_range()], origin, file, span.name() == HOST);
            }
        }
        let end = Origin { range: host.text.len()..host.text.len(), is_text: false };
        assembler.add(&missing_line_ends(&host.text, text), end, host, true);
        let included = self.all.values().skip(1).map(|(file, _)| file.clone()).collect();
        Ok(Rendered { pieces: assembler.pieces, included })
    }
}
