use gglint_model::Model;
use gglint_names::{Name, NameKind, Pattern};
use gglint_source::Span;
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "percent-wildcard",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "SQL's `%` in a name, where GoldenGate's wildcard is `*`",
    for_owner: None,
    explanation: "\
With `%`, a TABLE or MAP selects none of the tables that were meant, and an exclude removes none \
of them. GoldenGate's wildcards are `*` and `?`, so write `*` instead.

The rule is silent if the `%` is doubled, or if the table definitions show that it is part of a \
name.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLEEXCLUDE shop.card_%
TABLE shop.*;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLEEXCLUDE shop.card_*
TABLE shop.*;
",
    check: Check::Process(check),
};

/// The parameters whose first argument may be a wildcard.
const SELECTORS: [&str; 7] = [
    "CATALOGEXCLUDE",
    "MAPEXCLUDE",
    "PARTITION",
    "PARTITIONEXCLUDE",
    "SCHEMAEXCLUDE",
    "SEQUENCE",
    "TABLEEXCLUDE",
];

fn check(model: &Model, found: &mut Findings) {
    // Few files hold the sign at all, and one search of their text costs less than one in each name.
    if !model.parsed.files.iter().any(|file| memchr::memchr(b'%', file.text.as_bytes()).is_some()) {
        return;
    }
    for map in model.entries.iter().map(|entry| model.map(entry)) {
        for name in [&map.source].into_iter().chain(&map.target) {
            check_name(model, &name.pattern, name.span, found);
        }
    }
    let selectors = SELECTORS.iter().flat_map(|name| model.named(name));
    let ddl = ["DDL", "DDLERROR", "DDLSUBST"].into_iter().flat_map(|name| model.named(name));
    let pairs = ddl.flat_map(|statement| statement.args().windows(2));
    let objects = pairs.filter(|pair| pair[0].is("OBJNAME")).map(|pair| &pair[1]);
    for arg in selectors.filter_map(|statement| statement.args().first()).chain(objects) {
        if let Some(pattern) = arg.pattern() {
            check_name(model, &pattern, arg.span, found);
        }
    }
}

fn check_name(model: &Model, pattern: &Pattern, span: Span, found: &mut Findings) {
    let has_percent = |part: &Name| {
        part.kind != NameKind::Unknown && part.text.contains('%') && !part.text.contains("%%")
    };
    let is_real = |side| model.definitions.side(side).matching(pattern).next().is_some();
    if !pattern.parts().any(has_percent) || is_real(Side::Source) || is_real(Side::Target) {
        return;
    }
    let message = format!(
        "`%` is not a wildcard in GoldenGate, so {pattern} matches none of the names that were meant"
    );
    let finding = found.add(&RULE, span, message).help("Write `*` in its place.");
    // The fix needs the `%` to be written here. A placeholder has `%` signs of its own, and a
    // macro's argument is written elsewhere.
    let written = model.parsed.files[span.file].slice(span);
    if !pattern.has_unknown() && written.contains('%') {
        finding.unsafe_fix("Write `*`", vec![(span, written.replace('%', "*"))]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat};
    use super::RULE;
    use crate::testing::{fixed, lines, silent};

    #[test]
    fn reports_every_place_that_takes_a_wildcard() {
        for line in ["TABLE a.t_%;", "SCHEMAEXCLUDE tmp%", "DDL INCLUDE ALL EXCLUDE OBJNAME a.%log"]
        {
            assert_eq!(fixed(&RULE, &extract(line)), extract(&line.replace('%', "*")));
        }
        assert_eq!(lines(&RULE, &replicat("MAP a.*,\nTARGET b.%;")), [4]);
    }

    #[test]
    fn spares_placeholders_and_real_names() {
        silent(&RULE, &extract("TABLE %SCHEMA%.t;\nTABLE a.\"VAT%%\";"));
        silent(
            &RULE,
            &(extract("TABLE a.\"VAT%\";") + "=== s.sql\nCREATE TABLE a.\"VAT%\" (n INT);"),
        );
    }
}
