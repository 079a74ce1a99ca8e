use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-comment",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A comment written with `#`, `//` or `/* */`",
    for_owner: None,
    explanation: "\
GoldenGate reads this text as parameters, not as a comment: `#` starts the name of a macro, and \
`//` is taken for a parameter. Start each comment line with `--` or COMMENT.

For `/* */` the finding is only a warning. Oracle does not document such comments, but none of \
its pages shows that they are refused.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
# The catalogue
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
-- The catalogue
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Syntax(SyntaxErrorKind::InvalidComment),
};

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{extract, one};

    #[test]
    fn a_block_comment_is_only_a_warning() {
        assert_eq!(one(&RULE, &extract("TABLE a.b; /* why */")).severity, "warning");
        assert_eq!(one(&RULE, &extract("TABLE a.b; // why")).severity, "error");
    }
}
