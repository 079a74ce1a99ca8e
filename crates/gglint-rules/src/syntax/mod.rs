//! What the parser reports, with one rule for each kind of fault.

rules![
    general,
    missing_semicolon,
    missing_continuation,
    invalid_comment,
    curly_quotes,
    pasted_character,
    invalid_macro,
    include_not_found,
    invalid_include,
    undecodable_text,
    limit_exceeded,
];

#[cfg(test)]
mod tests {
    use gglint_syntax::SyntaxErrorKind;

    use crate::Check;

    #[test]
    fn every_kind_has_one_rule() {
        let kinds = super::RULES.iter().filter_map(|rule| match rule.check {
            Check::Syntax(kind) => Some(kind as usize),
            _ => None,
        });
        assert!(kinds.eq(0..=SyntaxErrorKind::LimitExceeded as usize));
    }
}
