//! Writes the error message for a statement that the grammar could not parse.

use gglint_names::{closest, is_one_of};

use crate::SyntaxError;
use crate::grammar::{Expected, Failure, value_len};
use crate::lexer::Kind;
use crate::option_shape::OptionShape;
use crate::token::{Texts, Token, shown, span_of};

/// Returns `None` if the value of a placeholder may make the statement valid.
pub(crate) fn diagnose(texts: &Texts, tokens: &[Token], failure: Failure) -> Option<SyntaxError> {
    let (read, rest) = tokens.split_at(tokens.len() - failure.remaining);
    let (previous, found) = (read.last()?, rest.first());
    let is_unknown = |token: &Token| token.kind == Kind::Placeholder;
    let is_about_name = matches!(failure.expected, Expected::NamePart | Expected::FewerParts);
    if !is_about_name && (is_unknown(previous) || found.is_some_and(is_unknown)) {
        return None;
    }
    if let Some(error) = unbalanced(texts, tokens, found.is_none()) {
        return Some(error);
    }

    let span = found.unwrap_or(previous).span;
    let error = |message: String| SyntaxError::syntax(span, message);
    let before = texts.shown(previous);
    let Some(found) = found else {
        let missing = if failure.expected == Expected::Open { "its list" } else { "a table name" };
        return Some(error(format!("{before} is not followed by {missing}")));
    };
    let value = &rest[..value_len(rest)];
    let name_error = |fault: &str| SyntaxError {
        span: span_of(value),
        ..error(format!("{} {fault}", shown(&texts.joined(value))))
    };
    let here = texts.shown(found);
    let option = read.iter().rfind(|token| OptionShape::of(texts.raw(token)).is_some());
    let place = texts.text(option.unwrap_or(&tokens[0])).to_uppercase();
    Some(match failure.expected {
        Expected::TableName => error(format!("{before} needs a table name, but {here} follows it"))
            .help("write schema.table, with double quotes around a part whose letter case matters"),
        Expected::NamePart => name_error("has an empty part")
            .help("write schema.table with no space around the dot, or schema.* for all tables"),
        Expected::FewerParts => name_error("has more than three parts")
            .help("a table is schema.table, or container.schema.table in a container database"),
        Expected::TargetKeyword if texts.is(&tokens[0], "MAP") => {
            let error =
                name_error("has no TARGET before it").help("write MAP source, TARGET target;");
            error.edit("Insert TARGET", span.at_start(), "TARGET ")
        }
        Expected::TargetKeyword | Expected::OneTable => {
            name_error("is a second table in one statement")
                .help("give each table a statement of its own, ended with `;`")
        }
        Expected::OneTarget => error("a statement can have only one TARGET".into())
            .help("write one statement for each target"),
        Expected::Option => {
            error(format!("{here} stands where an option or the final `;` belongs"))
        }
        Expected::Open => error(format!("{before} needs parentheses around what follows it")),
        Expected::Column => error(format!("{place} needs a column name, but has {here}")),
        Expected::Equals if closest(texts.raw(previous), ["USEDEFAULTS"]).is_some() => {
            let error = SyntaxError::syntax(
                previous.span,
                format!("{before} is not USEDEFAULTS, and is given no value"),
            );
            error.edit("Write USEDEFAULTS", previous.span, "USEDEFAULTS")
        }
        Expected::Equals => SyntaxError {
            span: previous.span,
            ..error(format!("{before} is given no value in {place}"))
        }
        .help("write each entry as name = value"),
        Expected::Operand => {
            error(format!("{before} needs a column, a value or a function after it, not {here}"))
        }
        Expected::Close if found.kind == Kind::Open && previous.kind == Kind::Word => SyntaxError {
            span: previous.span,
            ..error(format!("{before} is not a function"))
        }
        .help("GoldenGate's functions begin with @, as @STREXT does; SQL's cannot be used here"),
        Expected::Close => SyntaxError {
            help: sql_alternative(texts.raw(found)).map(String::from),
            ..error(format!("{here} cannot follow {before} in {place}"))
        },
    })
}

/// Advice on what to write instead of an SQL operator that GoldenGate's expressions lack.
fn sql_alternative(word: &str) -> Option<&'static str> {
    let habits: [(&[&str], &str); 6] = [
        (&["IS"], "test for null with = @NULL in WHERE, or with @COLTEST elsewhere"),
        (&["IN"], "join comparisons with OR, or use @VALONEOF in a FILTER"),
        (&["LIKE"], "use @STRFIND or @STRNCMP in a FILTER"),
        (&["BETWEEN"], "join two comparisons with AND"),
        (&["|"], "join text with @STRCAT, and conditions with OR"),
        (&["%", "MOD"], "the remainder is written \\"),
    ];
    habits.into_iter().find(|(words, _)| is_one_of(word, words)).map(|(_, help)| help)
}

/// Reports an unmatched parenthesis, which is the real cause of whatever the grammar failed on.
fn unbalanced(texts: &Texts, tokens: &[Token], only_at_end: bool) -> Option<SyntaxError> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Open {
            open.push(index);
        } else if token.kind == Kind::Close && open.pop().is_none() {
            let error = SyntaxError::syntax(token.span, "this `)` has no `(` to close");
            return Some(error.help("remove it, or add the `(` that is missing before it"));
        }
    }
    let (index, last) = (*open.last()?, tokens.last()?);
    let owner = texts.shown(&tokens[index.saturating_sub(1)]);
    let error =
        SyntaxError::syntax(tokens[index].span, format!("the `(` after {owner} is never closed"))
            .help("add the missing `)`, here or in a function inside it");
    Some(if only_at_end && last.span.origin == tokens[index].span.origin {
        error.edit("Close the parenthesis", last.span.at_end(), ")".repeat(open.len()))
    } else {
        error
    })
}
