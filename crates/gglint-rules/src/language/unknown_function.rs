use gglint_catalog::{Entry, Evidence};
use gglint_model::Model;
use gglint_names::closest;

use super::wording::{abends, backed_by, respell};
use crate::catalogue::Unknown;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-function",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A name with `@` that is not a column function",
    for_owner: None,
    explanation: "\
The process abends when it resolves the mapping, which may be long after it started.

Correct the name, or use one of GoldenGate's column functions; SQL's functions are not available. \
If the function is real, add it to `parameters` in `gglint.toml`.

The finding is an error if the name looks like a misspelling of a known function, and otherwise a \
warning.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, COLMAP (USEDEFAULTS, sku = @STRUPP (sku));
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item, COLMAP (USEDEFAULTS, sku = @STRUP (sku));
",
    check: Check::Unknown(check),
};

fn check(model: &Model, unknown: &Unknown, found: &mut Findings) {
    let Unknown::Function(function) = unknown else { return };
    let name = &function.text;
    let meant = closest(name, gglint_catalog::functions().map(Entry::name));
    let evidence = if meant.is_some() { Evidence::Documented } else { Evidence::Recalled };
    let message = format!("{name} is not a function, so {}", abends(model.kind, evidence));
    let finding =
        found.add(&RULE, function.span, message).ogg("OGG-02322").at_most(backed_by(evidence));
    match meant {
        Some(meant) => respell(finding, meant, None),
        None => finding.help("Use one of GoldenGate's column functions; SQL's are not available."),
    };
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::one;

    #[test]
    fn finds_it_at_any_depth() {
        let file = replicat(
            "MAP a.b, TARGET c.d, MAPEXCEPTION (TARGET c.e, COLMAP (x = @STRLEN (@NVL (y))));",
        );
        assert_eq!(one(&RULE, &file).severity, "warning");
    }
}
