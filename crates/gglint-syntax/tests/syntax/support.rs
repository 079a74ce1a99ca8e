//! Parses text and prints the tree, one statement after another with ` | ` between them.
//!
//! Arguments are separated by spaces, `<…>` is unknown, `[…]` is a chain of operators, `!` marks a
//! broken statement and `@n` its template branch.

use std::path::Path;
use std::sync::Arc;

use gglint_names::{Name, NameKind, Pattern};
use gglint_source::SourceFile;
use gglint_syntax::*;

const PARAMETERS: &str = "REPLICAT EXTRACT USERID USERIDALIAS SETENV DDL DDLOPTIONS DBOPTIONS \
    HANDLECOLLISIONS NOHANDLECOLLISIONS SQLEXEC REPERROR EXTTRAIL RMTHOST TABLEEXCLUDE MAPEXCLUDE \
    REPORT REPORTCOUNT PORT LIST SOURCECATALOG TRANLOGOPTIONS TARGETDB SOURCEDB JVMOPTIONS CHARSET \
    PURGEOLDEXTRACTS COMMIT_SERIALIZATION GETUPDATES MAP TABLE MACRO INCLUDE END COLMATCH";

pub fn is_parameter(name: &str) -> bool {
    PARAMETERS.split(' ').any(|known| known == name)
}

pub struct Files(pub Vec<Arc<SourceFile>>);

impl Host for Files {
    fn include(&mut self, _: &SourceFile, path: &str) -> Result<Arc<SourceFile>, String> {
        let file = self.0.iter().find(|file| path.ends_with(file.name()));
        file.cloned().ok_or_else(|| "was not found".to_owned())
    }

    fn is_parameter(&self, name: &str) -> bool {
        is_parameter(name)
    }
}

/// The first file is the root.
pub fn parse_files(files: &[(&str, &str)]) -> Parsed {
    let files = files.iter().map(|(name, text)| Arc::new(SourceFile::new(Path::new(name), *text)));
    let mut host = Files(files.collect());
    parse(host.0[0].clone(), &mut host)
}

pub fn parsed(text: &str) -> Parsed {
    parse_files(&[("root.prm", text)])
}

/// Each text has no error, and this tree.
#[track_caller]
pub fn clean(cases: &[(&str, &str)]) {
    let found: Vec<_> = cases.iter().map(|(text, _)| summary(&parsed(text))).collect();
    compare(cases.iter().map(|(text, tree)| (*text, tree.to_string())).zip(found));
}

/// Each text has one error, given as `line kind` and a part of its message, and this tree.
#[track_caller]
pub fn faulty(cases: &[(&str, &str, &str, &str)]) {
    compare(cases.iter().map(|&(text, place, words, tree)| {
        let parsed = parsed(text);
        let says_it = parsed.errors.iter().all(|error| format!("{error:?}").contains(words));
        let found = if says_it { summary(&parsed) } else { format!("{:?}", parsed.errors) };
        ((text, format!("{tree} => {place}")), found)
    }));
}

#[track_caller]
fn compare<'a>(cases: impl Iterator<Item = ((&'a str, String), String)>) {
    let wrong = cases.filter(|((_, expected), found)| expected != found);
    let report: String = wrong
        .map(|((text, expected), found)| {
            format!("{text:?}\n  wanted {expected}\n  found  {found}\n")
        })
        .collect();
    assert!(report.is_empty(), "\n{report}");
}

/// The tree, then each error's line and kind.
pub fn summary(parsed: &Parsed) -> String {
    let errors = parsed.errors.iter().map(|error| {
        let line = parsed.files[error.span.file].line_of(error.span.start) + 1;
        format!(" => {line} {:?}", error.kind)
    });
    join(&parsed.statements.raw, " | ", statement) + &errors.collect::<String>()
}

/// The text after the repair of its one error.
pub fn repaired(text: &str) -> String {
    let errors = parsed(text).errors;
    assert_eq!(errors.len(), 1, "{text}: {errors:?}");
    let mut edits = errors[0].repair.clone().expect(text).edits;
    edits.sort();
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|(span, new)| text.replace_range(span.range(), new));
    text
}

fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn spaced<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(|item| format!(" {}", show(item))).collect()
}

fn statement(statement: &Statement) -> String {
    let body = match &statement.body {
        Body::Parameter(args) => spaced(args, arg),
        Body::Mapping(map) => {
            format!(" {}{}", pattern(&map.source.pattern), options(&map.target, &map.clauses))
        }
        Body::Unknown => "<>".to_owned(),
    };
    let broken = if statement.is_broken { "!" } else { "" };
    let branch =
        if statement.branch.0 > 0 { format!(" @{}", statement.branch.0) } else { String::new() };
    format!("{broken}{}{body}{branch}", statement.name())
}

fn options(target: &Option<ObjectName>, clauses: &[Clause]) -> String {
    spaced(target.as_slice(), |target| format!("> {}", pattern(&target.pattern)))
        + &spaced(clauses, clause)
}

pub fn pattern(pattern: &Pattern) -> String {
    pattern.parts().map(name).collect::<Vec<_>>().join(".")
}

fn name(name: &Name) -> String {
    if name.kind == NameKind::Unknown { format!("<{name}>") } else { name.to_string() }
}

fn arg(argument: &Arg) -> String {
    match &argument.kind {
        ArgKind::Word(text) => text.to_string(),
        ArgKind::String(text) => format!("'{text}'"),
        ArgKind::Quoted(text) => format!("\"{text}\""),
        ArgKind::Equals => "=".to_owned(),
        ArgKind::Group(args) => format!("({})", join(args, " ", arg)),
        ArgKind::Unknown(text) => format!("<{text}>"),
    }
}

fn clause(clause: &Clause) -> String {
    let entries = |entries: &[Assignment]| {
        spaced(entries, |entry| format!("{}={}", name(&entry.target.name), expr(&entry.value)))
    };
    let inside = match &clause.kind {
        ClauseKind::Columns(columns) => spaced(columns, |column| name(&column.name)),
        ClauseKind::ColMap { use_defaults, entries: list } => {
            use_defaults.map_or("", |_| "defaults").to_owned() + &entries(list)
        }
        ClauseKind::Tokens(list) => entries(list),
        ClauseKind::Filter { options, condition } => expr(condition) + &spaced(options, arg),
        ClauseKind::Where(condition) => expr(condition),
        ClauseKind::SqlExec { options, params } => {
            spaced(options, arg) + &entries(params.as_deref().unwrap_or_default())
        }
        ClauseKind::MapException { target, clauses } => {
            options(&target.as_deref().cloned(), clauses)
        }
        ClauseKind::Other(args) => spaced(args, arg),
        ClauseKind::Unknown => return "<>".to_owned(),
    };
    format!("{}{{{}}}", clause.keyword.text, inside.trim())
}

fn expr(expression: &Expr) -> String {
    match &expression.kind {
        ExprKind::Number(text) => format!("#{text}"),
        ExprKind::String(text) => format!("'{text}'"),
        ExprKind::Name(column) => name(column),
        ExprKind::Path(parts) => join(parts, ".", name),
        ExprKind::Call { function, args: None } => function.text.to_string(),
        ExprKind::Call { function, args: Some(args) } => {
            format!("{}({})", function.text, join(args, " ", expr))
        }
        ExprKind::Parenthesized(inner) => format!("({})", expr(inner)),
        ExprKind::Prefix(operator, inner) => format!("{:?}:{}", operator.kind, expr(inner)),
        ExprKind::Chain(first, rest) => {
            let rest =
                spaced(rest, |(operator, next)| format!("{:?} {}", operator.kind, expr(next)));
            format!("[{}{rest}]", expr(first))
        }
        ExprKind::Unknown => "<>".to_owned(),
    }
}
