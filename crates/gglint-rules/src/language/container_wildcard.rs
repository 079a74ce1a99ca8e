use gglint_model::{MapEntry, Model};
use gglint_names::NameKind;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "container-wildcard",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A wildcard for a container, where no container name is available to match it",
    for_owner: None,
    explanation: "\
The mapping probably fails, because the wildcard has no container name to work with. (Oracle also \
calls a container a catalog.) The name is missing when:

- the target's container is a wildcard, but the source has no container,
- the trail is written in a format before 12.1, which holds no containers, or
- the definitions file is written with NOCATALOG.

Name one container in place of the wildcard. In the first case, you can give the source a \
container instead.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET *.shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET pdbb.shop_dr.item;
",
    check: Check::Entry(check),
};

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    let map = model.map(entry);
    let is_wild = |pattern: &gglint_names::Pattern| {
        pattern.container.as_ref().is_some_and(|it| it.kind == NameKind::Wildcard)
    };
    if let Some(target) = map.target.as_ref().filter(|target| is_wild(&target.pattern))
        && entry.source.container.is_none()
        && !entry.source.has_unknown()
        && !model.is_fragment
        && model.gaps.is_empty()
    {
        let message =
            "The source has no container for this wildcard to take, so the mapping probably fails";
        let help = "Name the target's container, or give the source one.";
        found.add(&RULE, target.span, message).ogg("OGG-02645").help(help);
    } else if is_wild(&entry.source) {
        let trail = entry.trail.map(|trail| model.statement(model.trails[trail].statement));
        let old_format = trail.and_then(super::format_before_12).map(|it| (it.span, "OGG-02641"));
        let is_defgen = model.is(gglint_catalog::ProcessKind::Defgen);
        let no_catalog = || Some((model.named("NOCATALOG").next()?.span, "OGG-02690"));
        if let Some((cause, code)) = if is_defgen { no_catalog() } else { old_format } {
            let message =
                "The output cannot hold containers, so a wildcard for the container probably fails";
            let finding = found.add(&RULE, map.source.span, message).ogg(code);
            finding.related(cause, "This leaves containers out").help("Name one container.");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn sourcecatalog_supplies_the_container() {
        silent(&RULE, &replicat("SOURCECATALOG pdba\nMAP a.b, TARGET *.c.d;"));
    }

    #[test]
    fn an_old_trail_holds_no_containers() {
        one(&RULE, &extract("EXTTRAIL ab, FORMAT RELEASE 11.2\nTABLE *.a.b;"));
        silent(&RULE, &extract("EXTTRAIL ab, FORMAT RELEASE 12.1\nTABLE *.a.b;"));
    }
}
