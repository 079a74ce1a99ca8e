//! The expressions of COLMAP, TOKENS, FILTER, WHERE and SQLEXEC.

use super::*;
use crate::{Expr, ExprKind, Operator, OperatorKind, Secret};

/// How many signs and NOTs may precede one operand. Each adds a level to the tree, so they need a
/// bound.
const MAX_PREFIXES: usize = 4;

pub(super) fn expression<'a>() -> impl Rule<'a, Expr> {
    custom(parse_chain)
}

#[inline(always)]
fn parse_chain(input: &mut Cursor<'_, '_>) -> Result<Expr, EmptyErr> {
    let first = parse_operand(input, MAX_PREFIXES);
    // Most values are a single operand, so this check skips the search for operators.
    if input.peek_ref().is_none_or(|next| matches!(next.kind, Kind::Comma | Kind::Close)) {
        return first;
    }
    parse_links(first?, input)
}

/// Parses the operators and operands that follow the first operand.
#[inline(never)]
fn parse_links(first: Expr, input: &mut Cursor<'_, '_>) -> Result<Expr, EmptyErr> {
    let operand = required(custom(|input| parse_operand(input, MAX_PREFIXES)), Expected::Operand);
    let link = operator(|kind| kind != OperatorKind::Not).then(operand);
    let links = input.parse(items(link, empty()))?;
    Ok(match links.last() {
        Some((_, last)) => {
            let span = first.span.to(last.span);
            Expr { span, kind: ExprKind::Chain(Box::new(first), links), secret: None }
        }
        None => first,
    })
}

fn parse_operand(input: &mut Cursor<'_, '_>, prefixes: usize) -> Result<Expr, EmptyErr> {
    use OperatorKind::{And, Divide, Multiply, Or, Remainder};
    let (start, texts) = (input.cursor(), input.state().texts);
    let prefix = operator(|kind| !matches!(kind, And | Or | Multiply | Divide | Remainder));
    let inner = custom(move |input| parse_operand(input, prefixes - 1));
    let kind = match input.peek_ref().ok_or_else(EmptyErr::default)? {
        token if token.kind == Kind::Close => return Err(EmptyErr::default()),
        token if token.kind == Kind::String => {
            input.skip();
            ExprKind::String(texts.unquoted(token))
        }
        token if token.kind == Kind::Function => input.parse(call())?,
        token if token.kind == Kind::Open => {
            let inside = parenthesised(required(expression(), Expected::Operand));
            ExprKind::Parenthesized(Box::new(input.parse(inside)?))
        }
        token if prefixes > 0 && (!is_name_part(token.kind) || texts.is(token, "NOT")) => {
            let (operator, operand) =
                input.parse(prefix.then(required(inner, Expected::Operand)))?;
            ExprKind::Prefix(operator, Box::new(operand))
        }
        token if texts.is(token, "BEFORE") || texts.is(token, "AFTER") => {
            input.parse(row_image().or(reference()))?
        }
        _ => input.parse(reference())?,
    };
    let tokens = input.slice_since(&start..);
    let secret = match kind {
        ExprKind::Call { .. } | ExprKind::Parenthesized(_) | ExprKind::Prefix(..) => None,
        _ => Secret::among(tokens, texts),
    };
    Ok(Expr { span: span_of(tokens), kind, secret })
}

fn call<'a>() -> impl Rule<'a, ExprKind> {
    let arguments = parenthesised(items(expression(), commas())).map(Some);
    let none = token(Kind::Open).not().map(|()| None);
    token(Kind::Function).then(arguments.or(none)).map_with(|(name, args), extra| ExprKind::Call {
        function: keyword(extra.state().texts, std::slice::from_ref(name)),
        args,
    })
}

/// `BEFORE salary`
fn row_image<'a>() -> impl Rule<'a, ExprKind> {
    let column = operator(|_| true).not().ignore_then(run(is_name_part));
    word(&["BEFORE", "AFTER"]).then(column).then_ignore(token(Kind::Equal).not()).map_with(
        |(image, column), extra| {
            let parts = [std::slice::from_ref(image), column];
            ExprKind::Path(parts.map(|part| name(extra.state().texts, part, Name::exact)).into())
        },
    )
}

/// A number, a column or a dotted path.
fn reference<'a>() -> impl Rule<'a, ExprKind> {
    run(is_name_part).map_with(|tokens, extra| {
        let texts = extra.state().texts;
        let may_be_number = matches!(texts.bytes(&tokens[0]), [b'0'..=b'9' | b'.', ..]);
        if has(tokens, Kind::Placeholder) {
            ExprKind::Unknown
        } else if may_be_number
            && let text = texts.joined(tokens)
            && (text.bytes().all(|byte| byte.is_ascii_digit()) || text.parse::<f64>().is_ok())
        {
            ExprKind::Number(text)
        } else if has(tokens, Kind::Dot) {
            let parts =
                tokens.split(|token| token.kind == Kind::Dot).filter(|part| !part.is_empty());
            ExprKind::Path(parts.map(|part| name(texts, part, Name::exact)).collect())
        } else {
            ExprKind::Name(name(texts, tokens, Name::exact))
        }
    })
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
