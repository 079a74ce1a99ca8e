//! The expressions of COLMAP, TOKENS, FILTER, WHERE and SQLEXEC.

use std::slice;

use super::*;
use crate::{Expr, ExprKind, Operator, OperatorKind, Secret};

/// How many signs and NOTs may precede one operand. Each adds a level to the tree, so they need a
/// bound.
const MAX_PREFIXES: usize = 4;

pub(super) fn expression<'a>() -> impl Rule<'a, Expr> {
    custom(|input| parsed_with(input, parse_expression))
}

/// An expression that is yet to be filled in.
#[inline]
pub(super) fn blank(span: Span) -> Expr {
    Expr { span, kind: ExprKind::Unknown, secret: None }
}

fn parsed_with(
    input: &mut Cursor<'_, '_>,
    parse: impl FnOnce(&mut Cursor<'_, '_>, &mut Expr) -> Filled,
) -> Result<Expr, EmptyErr> {
    let mut value = blank(input.peek_ref().ok_or_else(EmptyErr::default)?.span);
    parse(input, &mut value).map(|()| value)
}

#[inline]
pub(super) fn parse_expression(input: &mut Cursor<'_, '_>, value: &mut Expr) -> Filled {
    parse_operand(input, value, MAX_PREFIXES)?;
    // Most values are a single operand, so this check skips the search for operators.
    if input.peek_ref().is_none_or(|next| matches!(next.kind, Kind::Comma | Kind::Close)) {
        return Ok(());
    }
    parse_links(input, value)
}

/// Parses the operators and operands that follow the first operand, which `value` holds.
#[inline(never)]
fn parse_links(input: &mut Cursor<'_, '_>, value: &mut Expr) -> Filled {
    let link = operator(|kind| kind != OperatorKind::Not).then(operand(MAX_PREFIXES));
    let links = input.parse(items(link, empty()))?;
    if let Some((_, last)) = links.last() {
        let first = std::mem::replace(value, blank(value.span.to(last.span)));
        value.kind = ExprKind::Chain(Box::new(first), links);
    }
    Ok(())
}

fn operand<'a>(prefixes: usize) -> impl Rule<'a, Expr> {
    let any = custom(move |input| {
        parsed_with(input, |input, value| parse_operand(input, value, prefixes))
    });
    required(any, Expected::Operand)
}

fn parse_operand(input: &mut Cursor<'_, '_>, value: &mut Expr, prefixes: usize) -> Filled {
    use OperatorKind::{And, Divide, Multiply, Or, Remainder};
    let (start, texts) = (input.cursor(), input.state().texts);
    let prefix = operator(|kind| !matches!(kind, And | Or | Multiply | Divide | Remainder));
    let token = input.peek_ref().ok_or_else(EmptyErr::default)?;
    match token.kind {
        Kind::String => {
            input.skip();
            value.kind = ExprKind::String(texts.unquoted(token));
        }
        Kind::Function => {
            input.skip();
            let args = parse_arguments(input)?;
            value.kind = ExprKind::Call { function: keyword(texts, slice::from_ref(token)), args };
        }
        Kind::Open => {
            let inside = parenthesised(required(expression(), Expected::Operand));
            value.kind = ExprKind::Parenthesized(Box::new(input.parse(inside)?));
        }
        kind if prefixes > 0 && (!is_name_part(kind) || texts.is(token, "NOT")) => {
            let (operator, operand) = input.parse(prefix.then(operand(prefixes - 1)))?;
            value.kind = ExprKind::Prefix(operator, Box::new(operand));
        }
        _ if (texts.is(token, "BEFORE") || texts.is(token, "AFTER"))
            && let Some(image) = input.parse(row_image().or_not())? =>
        {
            value.kind = image;
        }
        _ => value.kind = reference(texts, input.parse(run(is_name_part))?),
    }
    let tokens = input.slice_since(&start..);
    value.span = span_of(tokens);
    use ExprKind::{Call, Parenthesized, Prefix};
    if !matches!(value.kind, Call { .. } | Parenthesized(_) | Prefix(..)) {
        value.secret = Secret::among(tokens, texts);
    }
    Ok(())
}

/// Parses what follows a function's name. Gives `None` if it has no parentheses.
#[inline]
fn parse_arguments(input: &mut Cursor<'_, '_>) -> Result<Option<Box<[Expr]>>, EmptyErr> {
    if input.parse(token(Kind::Open).or_not())?.is_none() {
        return Ok(None);
    }
    let count = 1 + count_in_list(rest(input), Kind::Comma);
    let args = fill_list(input, count, commas(), blank, parse_expression)?;
    input.parse(required(token(Kind::Close), Expected::Close))?;
    Ok(Some(args.into()))
}

/// `BEFORE salary`
fn row_image<'a>() -> impl Rule<'a, ExprKind> {
    let column = operator(|_| true).not().ignore_then(run(is_name_part));
    word(&["BEFORE", "AFTER"]).then(column).then_ignore(token(Kind::Equal).not()).map_with(
        |(image, column), extra| {
            let parts = [slice::from_ref(image), column];
            ExprKind::Path(parts.map(|part| name(extra.state().texts, part, Name::exact)).into())
        },
    )
}

/// A number, a column or a dotted path.
#[inline]
fn reference(texts: &Texts, tokens: Tokens) -> ExprKind {
    let may_be_number = matches!(texts.bytes(&tokens[0]), [b'0'..=b'9' | b'.', ..]);
    if has(tokens, Kind::Placeholder) {
        ExprKind::Unknown
    } else if may_be_number
        && let text = texts.joined(tokens)
        && (text.bytes().all(|byte| byte.is_ascii_digit()) || text.parse::<f64>().is_ok())
    {
        ExprKind::Number(text)
    } else if has(tokens, Kind::Dot) {
        let parts = tokens.split(|token| token.kind == Kind::Dot).filter(|part| !part.is_empty());
        ExprKind::Path(parts.map(|part| name(texts, part, Name::exact)).collect())
    } else {
        ExprKind::Name(name(texts, tokens, Name::exact))
    }
}

fn operator<'a>(is_allowed: impl Fn(OperatorKind) -> bool + Copy) -> impl Rule<'a, Operator> {
    custom(move |input: &mut Cursor<'a, '_>| {
        let token = input.next_ref().ok_or_else(EmptyErr::default)?;
        let kind = operator_kind(input.state().texts, token).filter(|&kind| is_allowed(kind));
        kind.map(|kind| Operator { kind, span: token.span }).ok_or_else(EmptyErr::default)
    })
}

#[inline]
fn operator_kind(texts: &Texts, token: &Token) -> Option<OperatorKind> {
    Some(match token.kind {
        Kind::Equal => OperatorKind::Equal,
        Kind::Slash => OperatorKind::Divide,
        Kind::Word if texts.is(token, "AND") => OperatorKind::And,
        Kind::Word if texts.is(token, "OR") => OperatorKind::Or,
        Kind::Word if texts.is(token, "NOT") => OperatorKind::Not,
        Kind::Operator => match texts.bytes(token) {
            b"+" => OperatorKind::Add,
            b"-" => OperatorKind::Subtract,
            b"*" => OperatorKind::Multiply,
            b"\\" => OperatorKind::Remainder,
            b"<" => OperatorKind::Less,
            b"<=" => OperatorKind::LessOrEqual,
            b">" => OperatorKind::Greater,
            b">=" => OperatorKind::GreaterOrEqual,
            _ => OperatorKind::NotEqual,
        },
        _ => return None,
    })
}
