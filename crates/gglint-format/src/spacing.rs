//! Decides the commas of a statement, and the blanks between its pieces on one line.

use gglint_syntax::{Arg, Statement};

use crate::piece::{Kind, Piece};

/// The arguments of these parameters are text for another program.
const FOREIGN_TEXT: [&str; 5] = ["SETENV", "JVMBOOTOPTIONS", "JVMCLASSPATH", "JVMOPTIONS", "QUERY"];

/// Drops the pieces whose spacing may be part of a value, so that it stays as it is written.
pub(crate) fn spare_foreign_text(statement: &Statement, pieces: &mut Vec<Piece>) {
    use Kind::{Close, Open, Quoted, Sign, Word};
    if FOREIGN_TEXT.contains(&statement.name()) {
        let is_assignment =
            statement.args().first().and_then(Arg::group).is_some_and(|it| it.len() == 3);
        // In `SETENV (NAME = 'value')`, the quotes show where the value ends.
        match is_assignment
            && pieces.iter().map(|it| it.kind).eq([Word, Open, Word, Sign, Quoted, Close])
        {
            true => pieces[3].is_operator = true,
            false => pieces.truncate(2),
        }
    }
}

/// Copies the pieces of a TABLE or MAP, with a comma between any two items. With `drops_spare`, it
/// also leaves out the commas that separate nothing.
pub(crate) fn with_commas(pieces: &[Piece], drops_spare: bool, result: &mut Vec<Piece>) {
    for piece in pieces {
        if drops_spare && (piece.starts_item || piece.ends_list) {
            let commas = result.iter().rev().take_while(|it| it.kind == Kind::Comma).count();
            let is_first = result.iter().nth_back(commas).is_some_and(|it| it.kind == Kind::Open);
            let kept = usize::from(piece.starts_item && !is_first);
            result.truncate(result.len() - commas.saturating_sub(kept));
        }
        if piece.starts_item
            && let Some(last) = result.iter().rposition(Piece::is_code)
            && !matches!(result[last].kind, Kind::Comma | Kind::Open)
        {
            result.insert(last + 1, Piece::new(result[last].span.at_end(), Kind::Comma, true));
        }
        result.push(*piece);
    }
}

pub(crate) fn set_spaces(statement: &Statement, pieces: &mut [Piece]) {
    let is_mapping = statement.mapping().is_some();
    // After any other parameter, a `;` that touches a value could be read as part of it.
    let takes_semicolon =
        is_mapping || matches!(statement.name(), "MAPEXCLUDE" | "TABLEEXCLUDE" | "SEQUENCE");
    let mut depth = 0_usize;
    for at in 1..pieces.len() {
        let (last, next) = (&pieces[at - 1], &pieces[at]);
        depth = (depth + usize::from(last.kind == Kind::Open))
            .saturating_sub(usize::from(last.kind == Kind::Close));
        let as_written = !next.touches;
        pieces[at].has_space = match (last.kind, next.kind) {
            // Any sign may belong to a password that it touches.
            (Kind::Password, _) => as_written,
            (_, Kind::Ampersand) => true,
            (_, Kind::Semicolon) => !takes_semicolon && as_written,
            (Kind::Open, _) | (_, Kind::Comma | Kind::Close) => false,
            // A comma between two bare values may be part of one, as in `host,1433`.
            (Kind::Comma, _) if !is_mapping && depth == 0 && last.touches && next.touches => {
                let stands_alone = |it: &Piece| {
                    it.is_keyword || matches!(it.kind, Kind::Quoted | Kind::Open | Kind::Close)
                };
                let before = &pieces[at.saturating_sub(2)];
                let are_numbers = before.kind == Kind::Number && next.kind == Kind::Number;
                stands_alone(before) || stands_alone(next) || are_numbers
            }
            (Kind::Comma, _) => true,
            (_, Kind::Open) if last.is_keyword => true,
            (Kind::Close, _) if next.is_keyword => true,
            _ => last.is_operator || next.is_operator || as_written,
        };
    }
}
