use gglint_syntax::SyntaxErrorKind;

use crate::{Check, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-comment",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A comment written with `#`, `//` or `/* */`",
    for_owner: None,
    explanation: "\
Only `--` and COMMENT start a comment. `#` starts the name of a macro, and GoldenGate reads `//` \
as a parameter. Oracle documents no `/* */` either, but no page shows it refused, so that is a \
warning.",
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
