use std::collections::BTreeMap;

use gglint_model::wording::{MAX_NAMED, list};
use gglint_model::{ExcludeId, Fate, MapEntry, Model};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "exclude-cancels-mapping",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "An exclude that removes every table of a TABLE or MAP",
    for_owner: Some(
        "The table is listed for replication but also left out, so its changes never reach the \
         copy.",
    ),
    explanation: "\
The process runs, but the statement's tables are never replicated. GoldenGate applies excludes \
first, wherever they stand, and this one matches every table of the statement. An exclude with a \
wildcard removes even a table that a TABLE or MAP names exactly.

Narrow the exclude, or delete the statement. Or put EXCLUDEWILDCARDOBJECTSONLY in GLOBALS, so \
that excludes no longer remove tables that are named exactly.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLEEXCLUDE shop.t*
TABLE shop.tax_rate;
TABLE shop.*;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLEEXCLUDE shop.tmp_*
TABLE shop.tax_rate;
TABLE shop.*;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let mut cancelled = BTreeMap::<ExcludeId, Vec<&MapEntry>>::new();
    for entry in &model.entries {
        if let Fate::Excluded(exclude) = entry.fate {
            cancelled.entry(exclude).or_default().push(entry);
        }
    }
    for (exclude, entries) in cancelled {
        let statement = model.statement(model.excludes()[exclude].statement);
        let message = format!(
            "{} removes all of {}, so none of it is replicated",
            statement.name(),
            list(entries.iter().map(|entry| &entry.source))
        );
        let finding = found.add(&RULE, statement.span, message);
        let database = model.database(gglint_tables::Side::Source);
        finding
            .help("Narrow the exclude, or delete the statement that it cancels.")
            .covers(entries.iter().map(|entry| entry.source.folded(database)));
        for entry in entries.iter().take(MAX_NAMED) {
            finding.related(model.map(entry).source.span, "nothing is left of this");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn reports_once_for_each_exclude() {
        let found = one(&RULE, &extract("TABLE a.t;\nTABLE a.u*;\nTABLE b.t;\nSCHEMAEXCLUDE a"));
        assert!(found.line == 7 && found.text.contains("a.t and a.u*"), "{found:?}");
    }

    #[test]
    fn spares_an_exclude_that_leaves_something() {
        for body in [
            "TABLEEXCLUDE a.tmp*\nTABLE a.*;",
            "TABLEEXCLUDE a.t\nTABLE a.*;\nTABLE a.t, KEYCOLS (n);",
            "TABLEEXCLUDE a.t*\nTABLE a.*;\nEXTTRAIL bb\nTABLE a.t*;",
            "TABLEEXCLUDE a.t*\nTABLE a.t;\n=== GLOBALS\nEXCLUDEWILDCARDOBJECTSONLY",
        ] {
            silent(&RULE, &extract(body));
        }
    }
}
