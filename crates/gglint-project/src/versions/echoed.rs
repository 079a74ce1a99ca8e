//! Compares the parameters that a report echoes with the project's process.
//!
//! A report prints an INCLUDE or a macro call, and may or may not print the text that it stands for
//! after it. Each way gives one reading, and the caller takes the reading that differs least.

use std::sync::Arc;

use gglint_model::diff::{Edit, StatementChange};
use gglint_model::{Model, Process};
use gglint_names::is_one_of;
use gglint_source::SourceFile;
use gglint_syntax::{Host, Secret};
use rustc_hash::FxHashSet;

/// One reading of a report's parameters.
pub struct EchoedProcess<'a> {
    echoed: Model,
    project: &'a Model,
    is_whole: bool,
    has_nolist: bool,
}

/// The report is the old version of each change, and the project the new.
pub struct Comparison<'a> {
    pub changes: Vec<StatementChange<'a>>,
    pub not_compared: Vec<&'static str>,
}

impl<'a> EchoedProcess<'a> {
    /// Each reading has the lines of `text`. `is_whole` is false if the echo stops early.
    pub fn readings(
        text: &'a str,
        is_whole: bool,
        project: &'a Model,
    ) -> impl Iterator<Item = Self> {
        let has = |test: fn(&str) -> bool| text.lines().any(test);
        let has_nolist = has(|line| starts_with(line, &["NOLIST"]));
        let choices = |is_present| [false, true].into_iter().take(1 + usize::from(is_present));
        let (includes, calls) = (choices(has(is_include)), choices(has(is_call)));
        let both = includes.flat_map(move |a| calls.clone().map(move |b| (a, b)));
        both.map(move |(reads_includes, drops_calls)| {
            let text = prepared(text, reads_includes, drops_calls);
            let root = SourceFile::new(project.parsed.root.path.with_file_name("echo.prm"), text);
            let parsed = gglint_syntax::parse(Arc::new(root), &mut ProjectIncludes(project));
            let process = Arc::new(Process::read(parsed, project.settings.clone()));
            let (definitions, bindings, upstream) = Default::default();
            let echoed = Model::new(process, definitions, bindings, upstream, None);
            Self { echoed, project, is_whole, has_nolist }
        })
    }

    pub fn compare(&self) -> Comparison<'_> {
        let (echoed, project) = (&self.echoed, self.project);
        let mut changes = StatementChange::between(echoed, project);
        let added = changes.iter().filter(|it| it.edit == Edit::Added);
        let added: FxHashSet<_> = added.map(|it| it.latest().span).collect();
        let from_end = project.parsed.statements.iter().rev();
        let tail = from_end.take_while(|it| added.contains(&it.span) || !is_compared(it.name()));
        let unreached: FxHashSet<_> = tail.filter(|_| !self.is_whole).map(|it| it.span).collect();
        let is_unsure = |model: &Model| {
            !model.gaps.is_empty() || model.parsed.statements.iter().any(|it| it.is_broken)
        };
        let report_may_lack = self.has_nolist || is_unsure(echoed);
        let files_may_lack = is_unsure(project);
        changes.retain(|change| {
            let latest = change.latest();
            let is_real = match change.edit {
                Edit::Added => !report_may_lack && !unreached.contains(&latest.span),
                Edit::Removed => !files_may_lack,
                Edit::Changed => !latest.text.contains("{{"),
                Edit::Moved => true,
            };
            is_real && is_compared(latest.keyword())
        });
        let has_unknown = project
            .parsed
            .statements
            .iter()
            .any(|it| !it.name().is_empty() && gglint_catalog::parameter(it.name()).is_none());
        let limits = [
            (!self.is_whole, "what follows the last parameter that the report echoes"),
            (self.has_nolist, "what NOLIST keeps out of the report"),
            (
                !self.has_nolist && report_may_lack,
                "statements that could not be read in the report",
            ),
            (echoed.parsed.files.iter().count() > 1, "the included files, which are not echoed"),
            (files_may_lack || project.parsed.is_template, "text of the files that is not known"),
            (has_unknown, "parameters that gglint does not know"),
            (echoed.parsed.root.text.contains(Secret::WITHHELD), "what the report masks"),
        ];
        let not_compared = limits.into_iter().filter_map(|(holds, text)| holds.then_some(text));
        Comparison { changes, not_compared: not_compared.collect() }
    }
}

/// An unknown word in a report cannot be told from a message, and the rest only shape the echo.
fn is_compared(keyword: &str) -> bool {
    gglint_catalog::parameter(keyword).is_some()
        && !is_one_of(keyword, &["MACRO", "LIST", "NOLIST"])
}

fn starts_with(line: &str, keywords: &[&str]) -> bool {
    line.split_whitespace().next().is_some_and(|word| is_one_of(word, keywords))
}

fn is_include(line: &str) -> bool {
    starts_with(line, &["INCLUDE", "OBEY"])
        && line.contains(['.', '/', '\\'])
        && !line.contains('*')
}

fn is_call(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// The text of one reading, with the report's stars in the form that a comparison takes for a mask.
fn prepared(text: &str, reads_includes: bool, drops_calls: bool) -> String {
    let (mut result, mut is_in_macro, mut is_continued) = (String::new(), false, false);
    for line in text.lines() {
        is_in_macro |= starts_with(line, &["MACRO"]);
        let is_dropped = !is_in_macro
            && !is_continued
            && ((is_include(line) && !reads_includes) || (is_call(line) && drops_calls));
        let mut rest = if is_dropped { "" } else { line };
        while let Some((before, after)) = rest.split_once("***") {
            result.extend([before, Secret::WITHHELD]);
            rest = after.trim_start_matches('*');
        }
        result.extend([rest, "\n"]);
        is_in_macro &= !starts_with(line, &["END", "END;"]);
        is_continued = line.trim_end().ends_with(['&', ',', '(']);
    }
    result
}

/// Serves an include from the files that the project's process has read.
struct ProjectIncludes<'a>(&'a Model);

impl Host for ProjectIncludes<'_> {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let found = self.0.parsed.files.iter().find(|it| it.name().eq_ignore_ascii_case(name));
        found.cloned().ok_or_else(|| "was not found".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}
