//! TABLE and MAP, and their options.

use gglint_names::Pattern;

use super::argument::argument;
use super::expression::{blank, expression, parse_expression};
use super::*;
use crate::option_shape::OptionShape;
use crate::{Assignment, Clause, ClauseKind, ColumnName, MapStatement, ObjectName};

/// Parses everything after TABLE or MAP. The rule fails only if the source cannot be read.
pub(super) fn statement<'a>(keyword: Span) -> impl Rule<'a, Box<MapStatement>> {
    let mapping = custom(move |input| {
        input.parse(commas().then(required(word(&["TARGET"]).not(), Expected::TableName)))?;
        // The statement is large, so it is boxed first and filled in place.
        let source = blank_name(keyword);
        let mut map = Box::new(MapStatement {
            source,
            target: None,
            clauses: Box::default(),
            terminator: None,
        });
        parse_table_name(input, &mut map.source)?;
        let mut clauses = Vec::new();
        parse_options(input, &mut map.target, &mut clauses)?;
        map.clauses = clauses.into();
        Ok(map)
    });
    mapping.then_ignore(required(end(), Expected::Option).or_not())
}

#[inline]
fn blank_name(span: Span) -> ObjectName {
    let pattern = Pattern { container: None, schema: None, table: Name::unknown("") };
    ObjectName { pattern, span }
}

/// Parses a name that has one to three parts, with dots between them.
fn parse_table_name(input: &mut Cursor<'_, '_>, object: &mut ObjectName) -> Filled {
    let (start, texts) = (input.cursor(), input.state().texts);
    let mut tokens = input.parse(required(value(), Expected::TableName))?;
    // IBM i names a member as `library/file(member)`.
    if input.peek_ref().is_some_and(|next| next.kind == Kind::Open) && has(tokens, Kind::Slash) {
        input.parse(parenthesised(value()).or_not())?;
        tokens = input.slice_since(&start..);
    }
    let (qualifier, table) = split_at_last_dot(tokens);
    let (container, schema) = qualifier.map(split_at_last_dot).unzip();
    let container = container.flatten();
    let fault = match table.is_empty() || schema.is_some_and(<[_]>::is_empty) {
        true => Some(Expected::NamePart),
        false => container.and_then(|tokens| container_fault(texts, tokens)),
    };
    if let Some(expected) = fault {
        return fail(input, expected, tokens.len());
    }
    if let Some(container) = container {
        object.pattern.container = Some(name(texts, container, Name::part));
    }
    if let Some(schema) = schema {
        object.pattern.schema = Some(name(texts, schema, Name::part));
    }
    object.pattern.table = name(texts, table, Name::part);
    object.span = span_of(tokens);
    Ok(())
}

/// The tokens before the last dot, if there is a dot, and the tokens after it.
#[inline]
fn split_at_last_dot(tokens: Tokens) -> (Option<Tokens>, Tokens) {
    match tokens.iter().rposition(|token| token.kind == Kind::Dot) {
        Some(dot) => (Some(&tokens[..dot]), &tokens[dot + 1..]),
        None => (None, tokens),
    }
}

/// What is wrong with the part of a name that stands before its schema.
fn container_fault(texts: &Texts, tokens: Tokens) -> Option<Expected> {
    let mut parts = tokens.split(|token| token.kind == Kind::Dot);
    match parts.try_fold(0, |count, part| (!part.is_empty()).then_some(count + 1)) {
        None => Some(Expected::NamePart),
        Some(1) => None,
        // A NonStop source is `\NODE.$VOLUME.SUBVOLUME.FILE`, whose node and volume stay together.
        Some(2) if texts.is(&tokens[0], "\\") => None,
        Some(_) => Some(Expected::FewerParts),
    }
}

/// Parses TARGET and the other options, in any order, up to a fault that cannot be skipped.
fn parse_options(
    input: &mut Cursor<'_, '_>,
    target: &mut Option<ObjectName>,
    clauses: &mut Vec<Clause>,
) -> Result<(), EmptyErr> {
    let texts = input.state().texts;

    let starts_option = |token: &Token| is_name_part(token.kind) || texts.is(token, "*");
    while input.parse(commas()).is_ok() && input.peek_ref().is_some_and(starts_option) {
        let start = input.cursor();
        let name = input.parse(option_name())?;
        if target.is_none() && is_target(texts, name) {
            if parse_table_name(input, target.insert(blank_name(name[0].span))).is_err() {
                *target = None;
                break;
            }
            continue;
        }
        let (keyword, after_name) = (keyword(texts, name), input.save());
        let kind = match OptionShape::of_upper(&keyword.text) {
            Some(OptionShape::Target) => fail(input, Expected::OneTarget, 1),
            None if name[0].kind == Kind::Dot => fail(input, Expected::NamePart, name.len()),
            None if has(name, Kind::Dot) && target.is_none() => {
                fail(input, Expected::TargetKeyword, name.len())
            }
            None if has(name, Kind::Dot) => fail(input, Expected::OneTable, name.len()),
            None if has(name, Kind::Placeholder) => {
                input.parse(option_arguments(false)).map(|_| ClauseKind::Unknown)
            }
            None if name[0].kind != Kind::Word => fail(input, Expected::Option, name.len()),
            shape => parse_option(input, shape),
        };
        let Ok(kind) = kind else {
            input.rewind(after_name);
            if OptionShape::of_upper(&keyword.text).is_some() && skip_faulty_list(input) {
                continue;
            }
            break;
        };
        // Most statements have one option at most, and a `Vec` would start with room for four.
        clauses.reserve_exact(usize::from(clauses.is_empty()));
        clauses.push(Clause { span: span_of(input.slice_since(&start..)), keyword, kind });
    }
    Ok(())
}

/// The most options of one statement that are skipped. Each costs a pass over the statement.
const MAX_SKIPPED: usize = 10;

/// Moves past the parentheses of an option that has a fault, so that the options after it are
/// checked too. Returns false if it is in doubt where the option ends.
#[cold]
fn skip_faulty_list(input: &mut Cursor<'_, '_>) -> bool {
    let (tokens, mut depth) = (rest(input), 0_isize);
    let depths = tokens.iter().map(|token| {
        depth += isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
        depth
    });
    let depths: Vec<_> = depths.collect();
    // A MAPEXCEPTION's own `)` is left over too, so that option is skipped as a whole.
    let is_balanced = depths.last() == Some(&0) && depths.iter().all(|&depth| depth >= 0);
    let close = depths.iter().position(|&depth| depth == 0).filter(|&at| at > 0 && is_balanced);
    let state = input.state();
    let (Some(close), Some(failure), ..MAX_SKIPPED) = (close, state.failure, state.recovered.len())
    else {
        return false;
    };
    state.failure = None;
    state.recovered.push(failure);
    (0..=close).for_each(|_| input.skip());
    true
}

#[inline]
fn is_target(texts: &Texts, name: &[Token]) -> bool {
    match name {
        [only] => only.secrecy == Secrecy::Public && texts.is(only, "TARGET"),
        // A macro's argument may complete a word.
        _ => keyword(texts, name).text == "TARGET",
    }
}

/// Matches an option's name, or the table name or placeholder that stands in its place. In
/// `TARGET"hr"`, the name ends before the quote.
fn option_name<'a>() -> impl Rule<'a, Tokens<'a>> {
    token(Kind::Word).then(token(Kind::Quoted).rewind()).to_slice().or(value())
}

/// Parses what follows an option's name.
fn parse_option(
    input: &mut Cursor<'_, '_>,
    shape: Option<OptionShape>,
) -> Result<ClauseKind, EmptyErr> {
    let texts = input.state().texts;
    match shape {
        Some(OptionShape::Columns) => {
            let some = required(commas().then(column()).rewind(), Expected::Column);
            input.parse(body(some.ignore_then(items(column(), commas()))).map(ClauseKind::Columns))
        }
        Some(OptionShape::ColMap) => {
            let list = assignments(&["USEDEFAULTS", "BINARYINPUT"]);
            input.parse(list.map_with(|entries, extra| {
                let marker = extra.slice().iter().find(|token| texts.is(token, "USEDEFAULTS"));
                ClauseKind::ColMap { use_defaults: marker.map(|marker| marker.span), entries }
            }))
        }
        Some(OptionShape::Tokens) => input.parse(assignments(&[]).map(ClauseKind::Tokens)),
        Some(OptionShape::Filter) => input.parse(filter()),
        Some(OptionShape::Where) => {
            input.parse(body(required(expression(), Expected::Operand)).map(ClauseKind::Where))
        }
        Some(OptionShape::SqlExec) => input.parse(sql_exec()),
        Some(OptionShape::MapException) => input.parse(body(custom(|input| {
            let (mut target, mut clauses) = (None, Vec::new());
            parse_options(input, &mut target, &mut clauses)?;
            Ok(ClauseKind::MapException { target: target.map(Box::new), clauses })
        }))),
        Some(OptionShape::ErrorRule)
            if input.peek_ref().is_some_and(|next| next.kind != Kind::Open) =>
        {
            let pair = commas().ignore_then(argument()).repeated().at_most(2).collect();
            input.parse(pair.map(other))
        }
        Some(shape) => input.parse(option_arguments(shape == OptionShape::Value).map(other)),
        // One misspelling or one stray sentence must not become several unknown options.
        None => {
            input.state().has_unknown_option = true;
            let known = token(Kind::Word).filter(|word| OptionShape::of(texts.raw(word)).is_some());
            let arguments = known.not().ignore_then(argument()).repeated().collect();
            input.parse(arguments.map(other))
        }
    }
}

fn other(arguments: Vec<crate::Arg>) -> ClauseKind {
    ClauseKind::Other(arguments.into())
}

fn body<'a, O>(inside: impl Rule<'a, O>) -> impl Rule<'a, O> {
    required(parenthesised(inside), Expected::Open)
}

/// Matches the arguments that cannot be mistaken for the next option. With `takes_word`, the first
/// argument may be any word.
fn option_arguments<'a>(takes_word: bool) -> impl Rule<'a, Vec<crate::Arg>> {
    custom(move |input: &mut Cursor<'a, '_>| {
        let texts = input.state().texts;
        let number = token(Kind::Word).filter(|word| texts.raw(word).parse::<u64>().is_ok());
        let start = select_ref(|token: &Token, _| {
            let is_argument = matches!(token.kind, Kind::Open | Kind::String | Kind::Quoted);
            (is_argument || texts.is(token, "THREADS")).then_some(())
        });
        let next = start.rewind().or(commas().then_ignore(number.rewind())).ignore_then(argument());
        let first = if takes_word { input.parse(argument().or_not())? } else { None };
        let others: Vec<_> = input.parse(next.repeated().collect())?;
        Ok(first.into_iter().chain(others).collect())
    })
}

fn column<'a>() -> impl Rule<'a, ColumnName> {
    value().map_with(|tokens, extra| column_name(extra.state().texts, tokens))
}

#[inline]
fn column_name(texts: &Texts, tokens: Tokens) -> ColumnName {
    ColumnName { name: name(texts, tokens, Name::part), span: span_of(tokens) }
}

/// `(name = value, …)`, where `markers` may stand between the entries.
fn assignments<'a>(markers: &'static [&'static str]) -> impl Rule<'a, Vec<Assignment>> {
    let separator = token(Kind::Comma).or(word(markers)).repeated();
    let blank = |span| Assignment {
        target: ColumnName { name: Name::unknown(""), span },
        value: blank(span),
    };
    body(custom(move |input| {
        let count = count_in_list(rest(input), Kind::Equal);
        fill_list(input, count, separator, blank, parse_assignment)
    }))
}

#[inline]
fn parse_assignment(input: &mut Cursor<'_, '_>, entry: &mut Assignment) -> Filled {
    input.peek_ref().filter(|first| is_name_part(first.kind)).ok_or_else(EmptyErr::default)?;
    entry.target = column_name(input.state().texts, input.parse(value())?);
    let stands_for_entries = entry.target.name.kind == gglint_names::NameKind::Unknown
        && input.peek_ref().is_none_or(|next| next.kind != Kind::Equal);
    if stands_for_entries {
        entry.value.span = entry.target.span;
        return Ok(());
    }
    input.parse(required(token(Kind::Equal), Expected::Equals))?;
    let before = input.save();
    parse_expression(input, &mut entry.value).or_else(|_| {
        input.rewind(before);
        fail(input, Expected::Operand, 0)
    })
}

fn filter<'a>() -> impl Rule<'a, ClauseKind> {
    let operation = word(&["ON", "IGNORE"]).then(word(&["INSERT", "UPDATE", "DELETE"]));
    let start = operation.ignored().or(word(&["RAISEERROR"]).ignored()).rewind();
    let options = items(start.ignore_then(argument().then(argument())), commas());
    let some = required(token(Kind::Close).not(), Expected::Operand);
    let inside = some.ignore_then(options).then(expression().or_not()).then(options);
    body(inside).map_with(|((before, condition), after), extra| {
        let options = before.into_iter().chain(after).flat_map(<[_; 2]>::from).collect();
        let condition = condition.unwrap_or_else(|| blank(span_of(extra.slice())));
        ClauseKind::Filter { options, condition }
    })
}

fn sql_exec<'a>() -> impl Rule<'a, ClauseKind> {
    let keyword = word(&["PARAMS"]).then(token(Kind::Open).rewind());
    let options = items(keyword.not().ignore_then(argument()), commas());
    let params = keyword.ignore_then(assignments(&["OPTIONAL", "REQUIRED"]));
    let after = items(argument(), commas());
    body(options.then(params.or_not()).then(after)).map(|((mut options, params), after)| {
        options.extend(after);
        ClauseKind::SqlExec { options: options.into(), params }
    })
}
