use gglint_model::{MapEntry, Model};
use gglint_names::{Name, NameKind, same_ignoring_case};
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "target-wildcard-repeats",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A target that repeats the source's partial wildcard",
    for_owner: None,
    explanation: "\
Replicat looks for a target with the wrong name, and abends when it finds no such table. A `*` in \
the target receives the whole source name, not only the part that the source's `*` matched. With \
`ord*` on both sides, ORDERS is mapped to ORDORDERS.

To keep the source's name, write a plain `*` as the target table.

The rule is silent if the table definitions have a target with the doubled name.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.ord*, TARGET shop_dr.ord*;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.ord*, TARGET shop_dr.*;
",
    check: Check::Entry(check),
};

/// The part of the target that is the same partial wildcard as in the source, unless the
/// definitions show that the doubled names are the real ones.
fn repeated_part<'a>(model: &Model, entry: &'a MapEntry) -> Option<&'a Name> {
    let part = same_wildcard(entry)?;
    let mut mappings = model.mappings_of(model.position_of(entry));
    let is_meant = if mappings.clone().any(|it| it.is_expanded()) {
        mappings.any(|it| it.table_id(Side::Target).is_some())
    } else {
        let doubled = entry.target.as_ref()?.receiving(&entry.source);
        model.definitions.target.matching(&doubled).next().is_some()
    };
    (!is_meant).then_some(part)
}

fn same_wildcard(entry: &MapEntry) -> Option<&Name> {
    let (source, target) = (&entry.source, entry.target.as_ref()?);
    let repeats = |(from, to): &(&Name, &Name)| {
        to.kind == NameKind::Wildcard
            && !to.is_star()
            && to.text.contains('*')
            && same_ignoring_case(&from.text, &to.text)
    };
    let schemas = source.schema.as_ref().zip(target.schema.as_ref());
    std::iter::once((&source.table, &target.table)).chain(schemas).find(repeats).map(|(_, to)| to)
}

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    let (Some(part), Some(target)) = (repeated_part(model, entry), &model.map(entry).target) else {
        return;
    };
    let source = part.text.replace('*', "1");
    let message = format!(
        "The target's `*` receives the whole source name, so {source} would be mapped to {}",
        part.text.replace('*', &source)
    );
    found
        .add(&RULE, target.span, message)
        .help(format!("Write `*` in place of {} to keep the name.", part.text));
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn reports_a_table_or_a_schema() {
        assert!(
            one(&RULE, &replicat("MAP a.t_*, TARGET b.T_*;"))
                .text
                .contains("T_1 would be mapped to T_T_1")
        );
        one(&RULE, &replicat("MAP app*.*_log, TARGET app*.*_log;"));
        one(&RULE, &replicat("MAP app*.t, TARGET app*.t;"));
    }

    #[test]
    fn a_new_prefix_or_suffix_is_meant() {
        silent(
            &RULE,
            &replicat("MAP a.*, TARGET b.old_*;\nMAP c.t*, TARGET d.*_hist;\nMAP *.*, TARGET *.*;"),
        );
    }

    #[test]
    fn the_definitions_can_show_that_it_is_meant() {
        let project = |tables: &[&str]| {
            let ddl = tables.iter().map(|it| format!("CREATE TABLE {it} (n INT PRIMARY KEY);\n"));
            replicat("MAP a.t_*, TARGET b.t_*;") + "=== s.sql\n" + &ddl.collect::<String>()
        };
        silent(&RULE, &project(&["a.t_1", "b.t_t_1"]));
        silent(&RULE, &project(&["b.t_t_1"]));
        one(&RULE, &project(&["a.t_1", "b.t_1"]));
        let lacking = crate::testing::all(&project(&["a.t_1", "a.t_2", "b.t_t_1"]));
        assert!(lacking.iter().any(|it| it.text.contains("no table B.T_T_2")), "{lacking:#?}");
    }
}
