//! The arguments of a parameter or an option: values, strings, `=` and groups.

use super::*;
use crate::{Arg, ArgKind, Secret};

pub(super) fn statement<'a>() -> impl Rule<'a, Vec<Arg>> {
    items(argument(), commas()).then_ignore(required(end(), Expected::Close).or_not())
}

pub(super) fn argument<'a>() -> impl Rule<'a, Arg> {
    custom(parse_argument)
}

fn parse_argument(input: &mut Cursor<'_, '_>) -> Result<Arg, EmptyErr> {
    let texts = input.state().texts;
    let value = value().map(|tokens| match tokens {
        [only] if only.kind == Kind::Quoted => ArgKind::Quoted(texts.unquoted(only)),
        _ if has(tokens, Kind::Placeholder) => ArgKind::Unknown(texts.joined(tokens)),
        _ => ArgKind::Word(texts.joined(tokens)),
    });
    let kind = choice((
        value,
        token(Kind::String).map(|token| ArgKind::String(texts.unquoted(token))),
        token(Kind::Equal).map(|_| ArgKind::Equals),
        parenthesised(items(argument(), commas())).map(ArgKind::Group),
    ));
    input.parse(kind.map_with(|kind, extra| Arg {
        span: span_of(extra.slice()),
        kind,
        secret: Secret::among(extra.slice(), texts),
    }))
}
