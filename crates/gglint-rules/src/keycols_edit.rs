//! Gives one table its KEYCOLS in one TABLE or MAP. The rules' fixes, the editor and
//! `gglint keycols` all make their edits here.

use std::sync::Arc;

use gglint_model::wording::joined;
use gglint_model::{Mapping, SourceText, Switch};
use gglint_names::{Name, Pattern};
use gglint_source::{SourceFile, Span};
use gglint_syntax::{
    Host, MASK, MapStatement, RawKind, Statement, comment_line, has_code, has_comment, masked,
    raw_tokens,
};
use gglint_tables::Side;

use crate::edits::indent;

type Edit = (Span, String);

/// The edit, or why it cannot be made. The reason completes "the edit cannot be made, because …".
type Outcome = Result<Edit, &'static str>;

const HAS_SECRET: &str = "its text would have to be copied, and holds a password";
const IS_SCATTERED: &str = "several macros or files each write a part of the statement";

/// Where the edit goes. Each place touches less shared text than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Placement {
    /// In the body of a macro, if that macro has no parameters.
    InMacro,
    /// At the statement, or at the macro call that gives it. The other calls stay as they are.
    #[default]
    AtStatement,
    /// Above the include that holds a wildcard, in the process's own file.
    AboveInclude,
}

#[derive(Clone, Copy, Default)]
pub struct KeycolsEdit<'a> {
    /// Without columns, a wildcard is only split.
    pub columns: &'a [Name],
    pub placement: Placement,
    /// Comment lines for the statement that is split from a wildcard.
    pub comments: &'a [String],
    /// Another edit already adds the exclude that this one would.
    pub has_exclude: bool,
}

/// Whether a statement above the wildcard is not enough to take the table from it. Oracle's rule
/// that the first statement wins does not hold under ALLOWDUPTARGETMAP or for event actions, and
/// Extract abends on a second TABLE if one has COLMAP.
pub fn needs_exclude(mapping: &Mapping) -> bool {
    let has = |option| mapping.map().clause(option).is_some();
    mapping.entry.source.has_wildcard()
        && (mapping.is_on(Switch::AllowDupTargetMap)
            || has("EVENTACTIONS")
            || (has("COLMAP") && mapping.own_side() == Side::Source))
}

impl KeycolsEdit<'_> {
    /// A table that a wildcard selects gets its own copy of the wildcard's statement, above it.
    pub fn for_mapping(&self, mapping: &Mapping) -> Outcome {
        let (source, statement) = (mapping.text(), mapping.statement());
        let is_split = mapping.entry.source.has_wildcard();
        if statement.is_broken {
            return Err("the statement has a syntax error");
        } else if !mapping.source.is_exact() || mapping.hides_options() {
            return Err("a placeholder hides part of the statement");
        } else if is_split && source.has_secret_in(statement.span) {
            return Err(HAS_SECRET);
        }
        // An option can be added to a macro's statement if the `;` follows the call.
        let edited = if is_split { statement.span } else { parts(statement)?.1 };
        let is_in_place = !source.is_in_macro(edited)
            || (self.placement == Placement::InMacro && source.is_fixed_text(edited));
        let (span, text) = match (is_in_place, is_split) {
            (true, true) => self.split(mapping, source, statement, self.site(mapping))?,
            (true, false) => self.in_statement(source, statement)?,
            (false, _) => self.at_call(mapping)?,
        };
        // The new text is shown, and a mask or an undecodable byte cannot be written back.
        if text.contains(MASK) || masked(&SourceFile::new(source.root_path(), &text), &[]) != text {
            Err(HAS_SECRET)
        } else if text.contains(|it: char| it.is_control() && !it.is_ascii_whitespace())
            || text.contains(char::REPLACEMENT_CHARACTER)
        {
            Err("its text has characters that cannot be written")
        } else {
            Ok((span.written(), text))
        }
    }

    /// The statement or the include above which a split statement goes.
    fn site<'a>(&self, mapping: &Mapping<'a>) -> (&'a SourceFile, Span) {
        let (source, span) = (mapping.text(), mapping.statement().span);
        let span = match self.placement {
            Placement::InMacro if source.is_fixed_text(span) => span,
            Placement::AboveInclude => source.in_root(span),
            _ => source.outside_macros(span),
        };
        (source.file_of(span), span)
    }

    fn option(&self) -> String {
        // Unquoted, these names would start a comment, a macro or a number.
        let written = |name: &Name| {
            let is_misread = name.text.eq_ignore_ascii_case("COMMENT")
                || name.text.starts_with(|it: char| it == '#' || it.is_ascii_digit());
            Name { quoted: name.quoted || is_misread, ..name.clone() }
        };
        format!("KEYCOLS ({})", joined(self.columns.iter().map(written), ", "))
    }

    fn added_option(&self) -> String {
        if self.columns.is_empty() { String::new() } else { format!(", {}", self.option()) }
    }

    /// Replaces the statement's KEYCOLS, or adds one at its end.
    fn in_statement(&self, source: SourceText, statement: &Statement) -> Outcome {
        let (map, end) = parts(statement)?;
        let Some(old) = map.clause("KEYCOLS") else {
            let last = map.clauses.last().map(|clause| clause.span);
            let last = last.unwrap_or(map.target.as_ref().unwrap_or(&map.source).span);
            let last = source.within(last, end).filter(|it| it.end <= end.start);
            let file = source.file_of(end);
            // A macro call that gave nothing, or the rest of a name, may stand before the `;`.
            let is_last = |it: &Span| {
                let rest = it.end as usize..end.start as usize;
                !has_code(file, rest.clone()) || file.text[rest].trim() == ","
            };
            let at = last.filter(is_last).map_or(end.at_start(), Span::at_end);
            return Ok((at, self.added_option()));
        };
        if old.span.origin == end.origin {
            return match has_comment(source.file_of(old.span), old.span) {
                true => Err("a comment inside its KEYCOLS would be lost"),
                false => Ok((old.span, self.option())),
            };
        }
        // A macro gives the option, so its call is written out.
        let call = source.call_behind(old.span).filter(|(call, _)| call.origin == end.origin);
        let (call, text) = call.ok_or(IS_SCATTERED)?;
        let text = text_for(source.file_of(call), &text);
        let mut tokens =
            raw_tokens(&text).skip_while(|it| !text.slice(it.span).eq_ignore_ascii_case("KEYCOLS"));
        let first = tokens.next().ok_or(IS_SCATTERED)?;
        let last = tokens.find(|it| text.slice(it.span) == ")").ok_or(IS_SCATTERED)?;
        Ok((
            call,
            applied(
                &text,
                text.span(0..text.text.len()),
                (first.span.to(last.span), self.option()),
            ),
        ))
    }

    /// Copies a wildcard's statement for one table, and puts the copy above `site`.
    fn split(
        &self,
        mapping: &Mapping,
        source: SourceText,
        statement: &Statement,
        (file, site): (&SourceFile, Span),
    ) -> Outcome {
        let mut name = mapping.source.clone();
        if mapping.entry.source_catalog.is_some() && self.placement != Placement::AboveInclude {
            name = Pattern { container: None, ..name };
        }
        let target = mapping.target().map(|it| format!(", TARGET {it}")).unwrap_or_default();
        let options = self.options(source, statement)?;
        let mut lines = self.comments.to_vec();
        if needs_exclude(mapping) && !self.has_exclude {
            let keyword = if mapping.own_side() == Side::Target { "MAP" } else { "TABLE" };
            lines.insert(0, format!("{keyword}EXCLUDE {}", mapping.source));
        }
        lines.push(format!("{} {name}{target}{options};", statement.name()));
        let at = above_suppressions(file, site);
        let separator = format!("{}{}", file.line_end(), indent(file, at));
        let lines = lines.iter().map(|line| text_for(file, line).text + &separator);
        Ok((at, lines.collect()))
    }

    /// The statement's options as they are written, with the new KEYCOLS and a leading comma.
    fn options(&self, source: SourceText, statement: &Statement) -> Result<String, &'static str> {
        let (map, end) = parts(statement)?;
        if end.origin != statement.span.origin {
            return Err(IS_SCATTERED);
        }
        let Some(first) = map.clauses.first() else { return Ok(self.added_option()) };
        let [names, first] = [map.target.as_ref().unwrap_or(&map.source).span, first.span]
            .map(|span| source.within(span, end));
        let (names, first) =
            names.zip(first).filter(|(a, b)| a.end <= b.start).ok_or(IS_SCATTERED)?;
        let file = source.file_of(end);
        let options = applied(
            file,
            first.at_start().to(end.at_start()),
            self.in_statement(source, statement)?,
        );
        // A macro may bring its own comma.
        let between = file.slice(names.at_end().to(first.at_start()));
        let comma = if between.contains(',') { "," } else { "" };
        let continuation = if between.contains('&') { " &" } else { "" };
        Ok(match file.line_of(names.end) == file.line_of(first.start) {
            true => format!("{comma} {options}"),
            false => format!("{comma}{continuation}\n{}{options}", indent(file, first)),
        })
    }

    /// Edits the text that a macro call expands to, and puts the result in place of the call. A call
    /// that starts with the wildcard stays, below the table's own statement.
    fn at_call(&self, mapping: &Mapping) -> Outcome {
        let (source, span) = (mapping.text(), mapping.statement().span);
        let (mut call, mut text) = source.call_behind(span).ok_or(IS_SCATTERED)?;
        let end = parts(mapping.statement())?.1;
        if end.origin == call.origin {
            text =
                format!("{}{}", text.trim_end(), source.file_of(end).slice(call.at_end().to(end)));
            call = call.to(end);
        }
        let text = Arc::new(text_for(source.file_of(call), &text));
        let parsed = gglint_syntax::parse(text.clone(), &mut NoIncludes);
        let mut maps = parsed.statements.iter().filter(|it| it.mapping().is_some());
        let statement = maps.nth(source.rank_in_call(mapping.statement()));
        let statement = statement.filter(|it| !it.is_broken).ok_or(IS_SCATTERED)?;
        let edit = if !mapping.entry.source.has_wildcard() {
            self.in_statement((&parsed).into(), statement)?
        } else if self.placement == Placement::AboveInclude
            || !has_code(&text, 0..statement.span.start as usize)
        {
            return self.split(mapping, (&parsed).into(), statement, self.site(mapping));
        } else {
            self.split(mapping, (&parsed).into(), statement, (&text, statement.span))?
        };
        let mut written = applied(&text, text.span(0..text.text.len()), edit);
        // A last comment would swallow what follows the call on its line.
        if raw_tokens(&text).last().is_some_and(|it| it.kind == RawKind::Comment) {
            written += source.file_of(call).line_end();
        }
        Ok((call, written))
    }
}

/// The statement's tree and its `;`.
fn parts(statement: &Statement) -> Result<(&MapStatement, Span), &'static str> {
    let map = statement.mapping().ok_or(IS_SCATTERED)?;
    Ok((map, map.terminator.ok_or(IS_SCATTERED)?))
}

/// A text without its outer blanks, and with the line ends of the file that it will go into.
fn text_for(file: &SourceFile, text: &str) -> SourceFile {
    let text = text.trim().replace("\r\n", "\n").replace('\r', "\n");
    SourceFile::new(file.path.clone(), text.replace('\n', file.line_end()))
}

/// The text of `range` after an edit that lies inside it.
fn applied(file: &SourceFile, range: Span, (at, new): Edit) -> String {
    let [before, after] = [range.start..at.start, at.end..range.end]
        .map(|it| file.slice(file.span(it.start as usize..it.end as usize)));
    format!("{before}{new}{after}")
}

/// The start of a statement, or of the suppression comments above it, which must stay beside it.
fn above_suppressions(file: &SourceFile, statement: Span) -> Span {
    let own = file.line_of(statement.start);
    if has_code(file, file.line_range(own).start..statement.start as usize) {
        return statement.at_start();
    }
    let above = (0..own).rev().take_while(|&line| !has_code(file, file.line_range(line)));
    let is_for_statement = |line: &u32| {
        comment_line(file, *line)
            .is_some_and(|it| it.is_directive && !it.body.to_lowercase().contains("ignore-file"))
    };
    above.filter(is_for_statement).last().map_or(statement.at_start(), |line| {
        let line = file.span(file.line_range(line));
        let start = line.start as usize + indent(file, line).len();
        file.span(start..start)
    })
}

/// Reads the text of one macro call by itself.
struct NoIncludes;

impl Host for NoIncludes {
    fn include(&mut self, _: &SourceFile, _: &str) -> Result<Arc<SourceFile>, String> {
        Err("is not read here".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        gglint_catalog::parameter(name).is_some()
    }
}
