//! What the parser reports, with one rule for each kind of fault.

pub mod curly_quotes;
pub mod general;
pub mod include_not_found;
pub mod invalid_comment;
pub mod invalid_include;
pub mod invalid_macro;
pub mod limit_exceeded;
pub mod missing_continuation;
pub mod missing_semicolon;
pub mod pasted_character;
pub mod undecodable_text;

pub(super) static RULES: &[&crate::Rule] = &[
    &general::RULE,
    &missing_semicolon::RULE,
    &missing_continuation::RULE,
    &invalid_comment::RULE,
    &curly_quotes::RULE,
    &pasted_character::RULE,
    &invalid_macro::RULE,
    &include_not_found::RULE,
    &invalid_include::RULE,
    &undecodable_text::RULE,
    &limit_exceeded::RULE,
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
