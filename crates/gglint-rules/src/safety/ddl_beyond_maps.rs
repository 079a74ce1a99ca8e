use gglint_catalog::ProcessKind;
use gglint_model::{Ddl, Model};
use gglint_names::{Pattern, upper};
use rustc_hash::FxHashSet;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "ddl-beyond-maps",
    severity: Severity::Info,
    impact: Impact::Upkeep,
    summary: "`DDL INCLUDE ALL` in a Replicat that maps only some schemas",
    for_owner: None,
    explanation: "\
With INCLUDE ALL, Replicat also runs DDL for objects that it does not map, under the source's own \
schema and name. If the target lacks that schema, Replicat abends. If the target has it, Replicat \
changes an object that it was never meant to touch.

Use INCLUDE MAPPED. Add INCLUDE OTHER if users and roles must be replicated too.

The rule is silent if the DDL parameter is limited to some object names or excludes UNMAPPED. It \
is also silent if the Extract is known to capture DDL only for what this Replicat maps.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE ALL
MAP shop.*, TARGET shop_dr.*;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
DDL INCLUDE MAPPED
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let Some(all) = model.ddl().and_then(|ddl| ddl.unlimited_all()) else { return };
    let mut schemas = model.entries.iter().map(|entry| entry.source.schema.as_ref());
    if !model.is(ProcessKind::Replicat)
        || !model.gaps.is_empty()
        || model.entries.is_empty()
        || model.has_java_target()
        || schemas.any(|schema| schema.is_none_or(|it| !it.is_exact()))
        || gets_only_mapped_ddl(model)
    {
        return;
    }
    let message = "ALL also runs the trail's DDL for schemas that this Replicat does not map, so \
                   it can abend or change their objects on the target";
    let finding = found.add(&RULE, all.span, message).ogg("OGG-00519");
    finding.help("Use INCLUDE MAPPED, and add INCLUDE OTHER if users and roles must follow too.");
}

fn gets_only_mapped_ddl(model: &Model) -> bool {
    let Some(capture) = model.upstream.capture() else { return false };
    let Some(statement) = capture.facts.ddl.as_deref() else { return true };
    let schema = |name: &Pattern| name.schema.as_ref().map(|it| upper(&it.text));
    let mapped: FxHashSet<_> = model.entries.iter().map(|entry| schema(&entry.source)).collect();
    Ddl { statement }.takes_only_mapped()
        && capture.items.iter().all(|item| mapped.contains(&schema(&item.source.pattern())))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn spares_a_statement_or_a_map_that_leaves_nothing_over() {
        for (old, new) in [
            ("INCLUDE ALL", "INCLUDE ALL OBJNAME shop_dr.*"),
            ("INCLUDE ALL", "INCLUDE ALL, EXCLUDE UNMAPPED"),
            ("INCLUDE ALL", "EXCLUDE ALL"),
            ("shop.*, TARGET shop_dr.*", "*.*, TARGET *.*"),
            ("MAP", "INCLUDE lost.inc\nMAP"),
        ] {
            silent(&RULE, &RULE.bad.replace(old, new));
        }
        silent(&RULE, &extract("DDL INCLUDE ALL\nTABLE shop.*;"));
    }

    #[test]
    fn goes_by_what_the_extract_captures() {
        let fed = |lines: &str| {
            format!("{}=== e.prm\n{}", RULE.bad, extract(&format!("{lines}\nTABLE shop.*;")))
        };
        silent(&RULE, &fed(""));
        silent(&RULE, &fed("DDL INCLUDE MAPPED"));
        one(&RULE, &fed("DDL INCLUDE ALL"));
        one(&RULE, &fed("DDL INCLUDE MAPPED\nTABLE depot.*;"));
    }
}
