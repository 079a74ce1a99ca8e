//! The grammar of one statement, over its tokens.
//!
//! Alternatives differ in their first tokens, so the first [`required`] part that is missing is the
//! fault. The [`Context`] records that fault, so chumsky's own errors can stay empty, which is its
//! fastest mode. Rules recurse through functions, so building a parser allocates nothing.

mod argument;
mod expression;
mod mapping;

use chumsky::extra::{Full, SimpleState};
use chumsky::input::InputRef;
use chumsky::prelude::*;
use chumsky::primitive::select_ref;
use gglint_names::{Name, Text, upper};
use gglint_source::Span;
use smallvec::SmallVec;

use crate::lexer::Kind;
use crate::token::{Gap, Secrecy, Texts, Token, span_of};
use crate::{Body, Keyword};

/// What a statement lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    TableName,
    NamePart,
    FewerParts,
    TargetKeyword,
    OneTable,
    OneTarget,
    Option,
    Open,
    Close,
    Column,
    Equals,
    Operand,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Failure {
    pub expected: Expected,
    /// How many tokens were still unparsed at the fault.
    pub remaining: usize,
}

struct Context<'a> {
    texts: &'a Texts,
    failure: Option<Failure>,
    /// The faults in the options that parsing has skipped.
    recovered: Vec<Failure>,
    has_unknown_option: bool,
}

pub(crate) struct Outcome {
    pub keyword: Keyword,
    pub body: Body,
    /// The faults in order. Only a TABLE or MAP can have more than one.
    pub failures: Vec<Failure>,
    pub has_unknown_option: bool,
}

/// The result of a function that fills in a node which its caller holds.
type Filled = Result<(), EmptyErr>;
type Tokens<'a> = &'a [Token];
type Extra<'a> = Full<EmptyErr, SimpleState<Context<'a>>, ()>;
type Cursor<'a, 'b> = InputRef<'a, 'b, Tokens<'a>, Extra<'a>>;

trait Rule<'a, O>: Parser<'a, Tokens<'a>, O, Extra<'a>> + Copy {}
impl<'a, O, P: Parser<'a, Tokens<'a>, O, Extra<'a>> + Copy> Rule<'a, O> for P {}

/// Parses a statement's tokens, which do not include its `;`. The tree leaves out an option whose
/// list has a fault, and whatever follows any other fault.
pub(crate) fn parse(texts: &Texts, tokens: &[Token], is_mapping: bool) -> Outcome {
    let mut state = SimpleState(Context {
        texts,
        failure: None,
        recovered: Vec::new(),
        has_unknown_option: false,
    });
    let (name, body) = if is_mapping {
        let mapping =
            mapping::statement(tokens[0].span).lazy().parse_with_state(&tokens[1..], &mut state);
        (&tokens[..1], mapping.into_output().map(Body::Mapping))
    } else {
        let (name, rest) = tokens.split_at(value_len(tokens));
        let arguments = argument::statement().lazy().parse_with_state(rest, &mut state);
        (name, arguments.into_output().map(Body::Parameter))
    };
    let Context { failure, recovered: mut failures, has_unknown_option, .. } = state.0;
    if let Some(last) = failure {
        failures.push(last);
    }
    let (keyword, body) = (keyword(texts, name), body.unwrap_or(Body::Unknown));
    Outcome { keyword, body, failures, has_unknown_option }
}

#[inline]
fn keyword(texts: &Texts, tokens: &[Token]) -> Keyword {
    match tokens {
        [only] if only.secrecy == Secrecy::Public => {
            Keyword { text: upper(texts.raw(only)), span: only.span }
        }
        _ => Keyword { text: upper(&texts.joined(tokens)), span: span_of(tokens) },
    }
}

#[inline]
fn rest<'a>(input: &mut Cursor<'a, '_>) -> Tokens<'a> {
    input.slice_from(&input.cursor()..)
}

/// Records a fault that lies `back` tokens before the cursor.
#[cold]
fn fail<O>(input: &mut Cursor<'_, '_>, expected: Expected, back: usize) -> Result<O, EmptyErr> {
    let remaining = rest(input).len() + back;
    input.state().failure.get_or_insert(Failure { expected, remaining });
    Err(EmptyErr::default())
}

fn required<'a, O>(rule: impl Rule<'a, O>, expected: Expected) -> impl Rule<'a, O> {
    rule.or(custom(move |input| fail(input, expected, 0)))
}

fn token<'a>(kind: Kind) -> impl Rule<'a, &'a Token> {
    select_ref(move |token: &'a Token, _| (token.kind == kind).then_some(token))
}

/// Matches one of these keywords, unless the word starts a longer name or is followed by `=`.
fn word<'a>(keywords: &'static [&'static str]) -> impl Rule<'a, &'a Token> {
    custom(
        #[inline(always)]
        move |input: &mut Cursor<'a, '_>| {
            let (tokens, texts) = (rest(input), input.state().texts);
            let is_keyword = |first: &&Token| {
                first.kind == Kind::Word && keywords.iter().any(|keyword| texts.is(first, keyword))
            };
            let is_name = || {
                tokens.get(1).is_some_and(|next| {
                    next.kind == Kind::Equal || (next.gap == Gap::None && is_name_part(next.kind))
                })
            };
            let first = tokens.first().filter(is_keyword).filter(|_| !is_name());
            first.inspect(|_| input.skip()).ok_or_else(EmptyErr::default)
        },
    )
}

fn commas<'a>() -> impl Rule<'a, ()> {
    token(Kind::Comma).repeated()
}

/// Items with `separator` before, between and after them.
fn items<'a, O>(item: impl Rule<'a, O>, separator: impl Rule<'a, ()>) -> impl Rule<'a, Vec<O>> {
    custom(move |input: &mut Cursor<'a, '_>| {
        let mut list = SmallVec::<[O; 4]>::new();
        loop {
            input.parse(separator)?;
            let before = input.save();
            match input.parse(item) {
                Ok(next) => list.push(next),
                Err(_) => break input.rewind(before),
            }
        }
        // Commands that keep every tree would otherwise hold much spare room.
        let mut exact = Vec::with_capacity(list.len());
        exact.extend(list.drain(..));
        Ok(exact)
    })
}

/// Like [`items`], for the lists that make up most of a file. `parse` fills in each item where it
/// will stay, because copying the nodes would take much of the parser's time.
#[inline]
fn fill_list<'a, O>(
    input: &mut Cursor<'a, '_>,
    capacity: usize,
    separator: impl Rule<'a, ()>,
    blank: impl Fn(Span) -> O,
    parse: impl Fn(&mut Cursor<'_, '_>, &mut O) -> Filled,
) -> Result<Vec<O>, EmptyErr> {
    let mut list = Vec::with_capacity(capacity);
    input.parse(separator)?;
    while let Some(first) = input.peek_ref().filter(|next| next.kind != Kind::Close) {
        let before = input.save();
        if parse(input, list.push_mut(blank(first.span))).is_err() {
            list.pop();
            input.rewind(before);
            break;
        }
        input.parse(separator)?;
    }
    Ok(list)
}

/// How many tokens of this kind stand before the `)` of a list, outside any inner list.
#[inline]
fn count_in_list(tokens: Tokens, kind: Kind) -> usize {
    let (mut count, mut depth) = (0, 0_usize);
    for token in tokens {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close if depth == 0 => break,
            Kind::Close => depth -= 1,
            own => count += usize::from(own == kind && depth == 0),
        }
    }
    count
}

fn parenthesised<'a, O>(inside: impl Rule<'a, O>) -> impl Rule<'a, O> {
    inside.delimited_by(token(Kind::Open), required(token(Kind::Close), Expected::Close))
}

/// Matches a run of adjacent tokens whose kinds `is_part` allows.
fn run<'a>(is_part: impl Fn(Kind) -> bool + Copy) -> impl Rule<'a, Tokens<'a>> {
    let first = select_ref(move |token: &'a Token, _| is_part(token.kind).then_some(()));
    let next = select_ref(move |token: &'a Token, _| {
        (token.gap == Gap::None && is_part(token.kind)).then_some(())
    });
    first.then(next.repeated()).to_slice()
}

/// Matches the adjacent tokens that make one value, such as `./dirdat/*` or `TKN-ROWID`.
fn value<'a>() -> impl Rule<'a, Tokens<'a>> {
    run(is_value_part)
}

/// How many tokens make the first value.
pub(crate) fn value_len(tokens: &[Token]) -> usize {
    let touches = |token: &&Token| token.gap == Gap::None && is_value_part(token.kind);
    1 + tokens[1..].iter().take_while(touches).count()
}

#[inline]
fn is_value_part(kind: Kind) -> bool {
    !matches!(kind, Kind::Comma | Kind::Open | Kind::Close | Kind::Equal | Kind::String)
}

#[inline]
fn is_name_part(kind: Kind) -> bool {
    matches!(kind, Kind::Word | Kind::Quoted | Kind::Placeholder | Kind::Dot)
}

#[inline]
fn has(tokens: &[Token], kind: Kind) -> bool {
    tokens.iter().any(|token| token.kind == kind)
}

/// Builds the name of a column, or one part of a table's name. `known` makes the name from its text
/// and from whether that text is quoted.
#[inline(always)]
fn name(texts: &Texts, tokens: &[Token], known: fn(&str, bool) -> Name) -> Name {
    match tokens {
        [only] if only.kind == Kind::Word && only.secrecy == Secrecy::Public => {
            Name::exact(texts.raw(only), false)
        }
        _ => compound_name(texts, tokens, known),
    }
}

#[inline(never)]
fn compound_name(texts: &Texts, tokens: &[Token], known: fn(&str, bool) -> Name) -> Name {
    match tokens {
        _ if tokens
            .iter()
            .any(|token| token.kind == Kind::Placeholder || token.secrecy == Secrecy::Whole) =>
        {
            Name::unknown(&texts.joined(tokens))
        }
        _ if has(tokens, Kind::Quoted) => {
            let text: Text = texts.joined(tokens).chars().filter(|&c| c != '"').collect();
            known(&text, true)
        }
        _ => known(&texts.joined(tokens), false),
    }
}
