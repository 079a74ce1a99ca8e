//! Finds chains such as `a.b.c…` or `elif … elif …` that are too long to parse. minijinja limits
//! nested brackets and blocks, but a chain makes its tree just as deep, and could overflow the stack.

use minijinja::machinery::{Token, tokenize};
use minijinja::syntax::SyntaxConfig;

const MAX_TOKENS: usize = 400;

/// Gives the offset at which a chain becomes too long.
pub(super) fn too_long(source: &str, syntax: &SyntaxConfig) -> Option<usize> {
    // For each open bracket: the chain that it continues, and the longest chain inside it so far.
    let (mut brackets, mut length) = (Vec::<(usize, usize)>::new(), 0);
    // For each open `if`, the number of arms that were open before it.
    let (mut blocks, mut arms, mut starts_tag) = (Vec::new(), 0, false);
    for (token, span) in tokenize(source, false, syntax.clone()).map_while(Result::ok) {
        match token {
            Token::Ident("if") if starts_tag => blocks.push(arms),
            Token::Ident("elif") if starts_tag => arms += 1,
            Token::Ident("endif") if starts_tag => arms = blocks.pop().unwrap_or(arms),
            Token::BlockStart | Token::VariableStart => length = 0,
            Token::ParenOpen | Token::BracketOpen | Token::BraceOpen => {
                brackets.push((std::mem::take(&mut length), 0));
            }
            Token::ParenClose | Token::BracketClose | Token::BraceClose => {
                let (before, inside) = brackets.pop().unwrap_or_default();
                length = before + length.max(inside) + 1;
            }
            Token::Comma => {
                let ended = std::mem::take(&mut length);
                brackets
                    .last_mut()
                    .into_iter()
                    .for_each(|(_, inside)| *inside = ended.max(*inside));
            }
            _ => length += 1,
        }
        if length > MAX_TOKENS || arms > crate::MAX_DEPTH {
            return Some(span.start_offset as usize);
        }
        starts_tag = matches!(token, Token::BlockStart);
    }
    None
}
