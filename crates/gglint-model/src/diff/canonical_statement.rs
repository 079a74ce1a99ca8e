//! Puts each statement of a process into a canonical form for comparing, whatever its layout.

use gglint_catalog::{Entry, Expected, Match, ValueKind};
use gglint_names::{Database, Name, Text, upper};
use gglint_source::Span;
use gglint_syntax::{
    Arg, ArgKind, Body, Clause, ClauseKind, ExpansionKind, ExprKind, MapStatement, RawKind, Secret,
    Statement, raw_tokens,
};
use rustc_hash::FxHashSet;

use super::Renames;
use super::accounted::AccountedStatements;
use super::compare_statements::Weight;
use crate::canonical_text;
use crate::process::{Process, StatementId};
use crate::wording::joined;

pub(super) struct CanonicalStatement<'a> {
    /// The keyword, which a parameter shares with its opposite.
    pub family: &'a str,
    /// The canonical text, with secrets masked.
    pub text: String,
    /// The length of the prefix of `text` that names the subject, such as `MAP HR.JOBS`.
    subject: usize,
    /// Details that `text` omits but that must be compared. Never print them: they may hold a
    /// password.
    pub unprinted: Vec<Text>,
    pub span: Span,
    /// How much a difference in this item matters.
    pub weight: Weight,
    /// The statement and its position. `None` for a macro or a template tag.
    pub statement: Option<(StatementId, &'a Statement)>,
}

impl CanonicalStatement<'_> {
    pub fn subject(&self) -> &str {
        self.text.get(..self.subject).unwrap_or(&self.text)
    }

    pub fn secret(&self) -> Option<&Secret> {
        self.statement?.1.secret.as_ref()
    }

    pub fn is_broken(&self) -> bool {
        self.statement.is_some_and(|(_, it)| it.is_broken)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.text, &self.unprinted, self.secret())
            == (&other.text, &other.unprinted, other.secret())
            || self.is_same_but_for_masks(other)
    }
}

/// The statements in order, then unused macros and template tags. Unknown text is left out, because
/// it is reported as an obstacle.
pub(super) fn items<'a>(process: &'a Process, renames: Renames) -> Vec<CanonicalStatement<'a>> {
    let accounted = AccountedStatements::of(process);
    let statements = process.parsed.statements.iter_enumerated();
    let statements = statements.filter_map(|(position, statement)| {
        let (name, entry) = (statement.name(), gglint_catalog::parameter(statement.name()));
        let (parts, unprinted) = match &statement.body {
            Body::Unknown => return None,
            Body::Parameter(args) => (arguments(statement, entry, args), Vec::new()),
            Body::Mapping(map) => {
                let spelling = spelling(process, map, renames).into_iter().map(Text::from);
                (canonical_text::mapping(map), spelling.chain(hashed_key(map)).collect())
            }
        };
        let keyword = entry.filter(|_| statement.mapping().is_none()).map_or(name, |it| it.name());
        let len = parts.iter().fold(keyword.len(), |len, part| len + 1 + part.len());
        let mut text = String::with_capacity(len) + keyword;
        parts.iter().for_each(|part| text.extend([" ", part]));
        let subject =
            keyword.len() + parts.first().map_or(0, |it| it.trim_end_matches(',').len() + 1);
        let subject = match renames.is_empty() {
            true => subject,
            false => renames.text(text[..subject].to_owned()).len(),
        };
        let weight = match () {
            _ if is_harmless(statement) => Weight::Harmless,
            _ if accounted.contains(position) => Weight::Accounted,
            _ => Weight::Change,
        };
        Some(CanonicalStatement {
            family: entry.and_then(Entry::opposite).map_or(keyword, |it| it.name().min(keyword)),
            subject,
            text: renames.text(text),
            unprinted,
            span: statement.span,
            weight,
            statement: Some((position, statement)),
        })
    });
    statements.chain(unused_macros(process)).chain(template_tags(process)).collect()
}

pub(super) fn is_harmless(statement: &Statement) -> bool {
    statement.mapping().is_none()
        && gglint_catalog::parameter(statement.name())
            .is_some_and(|entry| entry.is_harmless(statement.keyword.span, statement.args()))
}

/// A parameter's arguments. Its options are sorted where their order cannot matter.
fn arguments(statement: &Statement, entry: Option<&'static Entry>, args: &[Arg]) -> Vec<String> {
    let matched = entry.map(|entry| (entry, entry.check(statement.keyword.span, args)));
    let keywords = matched.iter().flat_map(|(_, it)| &it.keywords);
    let keywords: FxHashSet<_> = keywords.map(|it| it.span).collect();
    let values_keep_case = matched.as_ref().is_some_and(|(entry, it)| has_exact_values(entry, it));
    let print = |arg: &Arg| {
        canonical_text::nested(arg, &|arg| match &arg.kind {
            ArgKind::Word(word) if values_keep_case && !keywords.contains(&arg.span) => {
                word.to_string()
            }
            ArgKind::Unknown(typed) => typed.replace("{{ ", "{{").replace(" }}", "}}"),
            _ => canonical_text::arg(arg),
        })
    };
    let starts = matched.map(|(entry, it)| option_starts(entry, &it)).unwrap_or_default();
    let mut options: Vec<_> = args.chunk_by(|_, next| !starts.contains(&next.span)).collect();
    let values = usize::from(args.first().is_some_and(|first| !starts.contains(&first.span)));
    options[values..].sort_by_cached_key(|option| print(&option[0]));
    options.into_iter().flatten().map(print).collect()
}

/// Whether the letter case of the parameter's values matters, as it does in a file name.
fn has_exact_values(entry: &'static Entry, matched: &Match) -> bool {
    let takes_file = |entry: &Entry| {
        entry.next([]).iter().any(|it| matches!(it, Expected::Value { kind: ValueKind::File, .. }))
    };
    matches!(entry.name(), "SETENV" | "JVMBOOTOPTIONS" | "JVMCLASSPATH" | "JVMOPTIONS")
        || takes_file(entry)
        || matched.options().any(|(option, _)| takes_file(option))
}

/// Where the options begin, if each is independent of the others.
fn option_starts(entry: &'static Entry, matched: &Match) -> FxHashSet<Span> {
    let own = matched.options().filter(|(option, _)| option.parent() == Some(entry));
    let mut seen = FxHashSet::default();
    let is_new = |(option, _): (&Entry, _)| {
        seen.insert(option.opposite().map_or(option.name(), |it| it.name().min(option.name())))
    };
    // In these parameters, an option narrows the INCLUDE or EXCLUDE before it.
    let has_clauses = matches!(entry.name(), "DDL" | "DDLERROR" | "DDLSUBST" | "PROCEDURE");
    let is_independent = !has_clauses && matched.faults.is_empty() && own.clone().all(is_new);
    own.filter(|_| is_independent).map(|(_, found)| found.span).collect()
}

/// The spellings that the canonical text loses but that may matter. These are the letter case of a
/// MySQL table, and double quotes, which make a literal before release 12 and keep a name's case in
/// PostgreSQL.
fn spelling<'a>(process: &Process, map: &'a MapStatement, renames: Renames<'a>) -> Vec<&'a str> {
    let mut all = Vec::new();
    if process.settings.database == Some(Database::MySql) {
        let names = [&map.source].into_iter().chain(&map.target);
        for name in names.map(|it| &it.pattern) {
            let qualifiers = name.container.iter().chain(&name.schema);
            let parts = qualifiers.map(|it| renames.new_name(&it.text).unwrap_or(it));
            all.extend(parts.chain([&name.table]).map(|part| part.text.as_str()));
        }
    }
    if process.settings.quotes_make_text()
        || process.settings.database == Some(Database::PostgreSql)
    {
        let names = map.clauses.iter().flat_map(names_in).filter(|name| name.quoted);
        let mut quoted: Vec<_> = names.map(|name| name.text.as_str()).collect();
        quoted.sort_unstable();
        all.extend(quoted);
    }
    all
}

/// The KEYCOLS in their written order, if a @RANGE hashes them. The canonical text sorts them, but
/// another order may send a row to another slice.
fn hashed_key(map: &MapStatement) -> impl Iterator<Item = Text> {
    let columns = map.columns("KEYCOLS").filter(|_| map.hashes_key()).unwrap_or_default();
    columns.iter().map(|column| upper(&column.name.text))
}

fn names_in(clause: &Clause) -> Vec<&Name> {
    let mut names: Vec<_> = match &clause.kind {
        ClauseKind::Columns(columns) => columns.iter().map(|it| &it.name).collect(),
        ClauseKind::ColMap { entries, .. } => entries.iter().map(|it| &it.target.name).collect(),
        _ => Vec::new(),
    };
    clause.walk(&mut |value| {
        if let ExprKind::Name(name) = &value.kind {
            names.push(name);
        }
    });
    names
}

fn unused_macros(process: &Process) -> impl Iterator<Item = CanonicalStatement<'_>> {
    let parsed = &process.parsed;
    let called = parsed.expansions.iter().filter_map(|it| match it.kind {
        ExpansionKind::Macro(position) => Some(position),
        ExpansionKind::Include(_) => None,
    });
    let called: FxHashSet<_> = called.collect();
    let unused = parsed.macros.iter().enumerate().filter(move |(at, _)| !called.contains(at));
    unused.map(|(_, it)| {
        let text = joined(["MACRO", &upper(&it.name)], " ");
        let words = source(process, it.body).split_whitespace().collect();
        other("MACRO", text, words, it.span, Weight::Accounted)
    })
}

/// Template tags are compared too, because a tag such as `{% set %}` can change the value of an
/// unchanged placeholder.
fn template_tags(process: &Process) -> impl Iterator<Item = CanonicalStatement<'_>> {
    let files = process.parsed.files.iter().filter(|_| process.parsed.is_template);
    let tokens = files.flat_map(|file| raw_tokens(file));
    tokens.filter(|it| it.kind == RawKind::Placeholder).filter_map(|token| {
        let inside = source(process, token.span).strip_prefix("{%")?;
        let words = inside.trim_matches(['%', '}', '-', '+']).split_whitespace().collect();
        Some(other("{%", "{% … %}".to_owned(), words, token.span, Weight::Change))
    })
}

fn source(process: &Process, span: Span) -> &str {
    &process.parsed.files[span.file].text[span.start as usize..span.end as usize]
}

fn other<'a>(
    family: &'a str,
    text: String,
    unprinted: Vec<&'a str>,
    span: Span,
    weight: Weight,
) -> CanonicalStatement<'a> {
    CanonicalStatement {
        family,
        subject: text.len(),
        text,
        unprinted: unprinted.into_iter().map(Text::from).collect(),
        span,
        weight,
        statement: None,
    }
}
