use gglint_model::wording::list;
use gglint_model::{Fate, MapEntry, Model};
use gglint_names::Pattern;
use gglint_source::OriginId;
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity, edits};

pub static RULE: Rule = Rule {
    name: "shadowed-mapping",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A TABLE or MAP that an earlier one overrides or repeats",
    for_owner: Some(
        "The table is listed twice and one listing does not work as written, so the copy may \
         not get what was intended.",
    ),
    explanation: "\
When two statements send the same table to the same target, in one Replicat or under one trail, \
GoldenGate uses only the earlier one (OGG-02081). So if a wildcard above already selects the \
table, the table's own statement is ignored, along with its KEYCOLS, its filter and any switch \
around it. A pass-through pump is worse: it writes each change once for each statement.

Move the table's own statement above the wildcard. If two statements name the same table, merge \
them or remove one.

The rule is silent when the table's own statement comes before the wildcard, which is the usual \
order. It is also silent for exceptions maps, and for statements under ALLOWDUPTARGETMAP.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.*, TARGET shop_dr.*;
MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (visit_no);
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.visit, TARGET shop_dr.visit, KEYCOLS (visit_no);
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Entry(check),
};

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    let (Fate::Shadowed(winner) | Fate::Repeats(winner)) = entry.fate else { return };
    let (winner, statement, map) =
        (&model.entries[winner], model.statement(entry.statement), model.map(entry));
    let (verb, table) = (statement.name(), entry.source.folded(model.database(Side::Source)));
    let options =
        map.clauses.iter().map(|clause| clause.keyword.text.as_str()).filter(|it| !it.is_empty());
    let switches = model.switches_set(entry).filter(|(switch, state)| {
        !state.is_own_option() && model.is_on(winner, *switch) != state.on
    });
    let lost: Vec<_> =
        options.chain(switches.map(|(switch, state)| switch.keyword(state.on))).collect();

    let is_repeat = matches!(entry.fate, Fate::Repeats(_));
    let message = match lost.as_slice() {
        _ if is_repeat => format!(
            "An earlier {verb} already takes {table}, and a pass-through pump writes each change \
             once for each"
        ),
        [] => format!("An earlier {verb} already takes {table}, so this one is ignored"),
        lost => format!(
            "An earlier {verb} already takes {table}, so this one is ignored, with its {}",
            list(lost)
        ),
    };
    let finding = found.add(&RULE, map.source.span, message).details(&lost);
    finding.related(
        model.map(winner).source.span,
        if is_repeat { "first taken here" } else { "this one is used" },
    );
    finding.help(
        match (
            is_repeat || lost.is_empty(),
            winner.source.has_wildcard() && winner.source != entry.source,
        ) {
            (true, _) => "Remove one of the two.",
            (false, true) => "Move it above the wildcard.",
            (false, false) => {
                "Merge the two into one statement. If both must apply, put ALLOWDUPTARGETMAP above \
                 them, where the process allows it."
            }
        },
    );
    if !is_repeat {
        finding.ogg("OGG-02081");
    }
    if !is_repeat && lost.is_empty() {
        finding.impact(Impact::Upkeep);
    }
    if entry.source.is_exact() {
        finding.table(table);
    }
    // A statement in an include or a macro gets no fix, because another user of that text may need
    // it.
    if lost.is_empty()
        && statement.span.origin == OriginId::ROOT
        && map.terminator.is_some_and(|it| statement.span.contains(it))
    {
        let (title, edits) =
            (format!("Remove this {verb}"), vec![edits::delete(&model.parsed, statement.span)]);
        let is_plain = !is_repeat
            && !model.parsed.is_template
            && model.map(winner).clauses.is_empty()
            && !depends_on_case(&winner.source, &entry.source)
            && winner.target.iter().zip(&entry.target).all(|(a, b)| !depends_on_case(a, b));
        _ = if is_plain {
            finding.safe_fix(title, edits)
        } else {
            finding.unsafe_fix(title, edits)
        };
    }
}

/// Whether the earlier name covers the later one only if letter case is ignored. A file does not
/// show both sides' databases, and in some databases `a.Item` and `a.item` are two tables.
fn depends_on_case(earlier: &Pattern, later: &Pattern) -> bool {
    earlier.parts().zip(later.parts()).any(|(earlier, later)| {
        earlier.text != later.text
            && earlier.text.split(['*', '?']).any(|piece| !later.text.contains(piece))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{lines, one, silent};

    const REPLICAT: &str = "REPLICAT r\nUSERIDALIAS t\n";

    #[test]
    fn patterns_are_compared_without_definitions() {
        for pair in [
            "MAP a.t, TARGET b.t;\nmap A.\"T\", target B.*;",
            "MAP a.*, TARGET b.*;\nMAP a.x*, TARGET b.*;",
            "MAP *.*, TARGET *.h_*;\nMAP a.t, TARGET a.h_t;",
            "SOURCECATALOG p MAP a.t, TARGET b.t;\nMAP p.a.t, TARGET b.t;",
        ] {
            assert_eq!(lines(&RULE, &format!("{REPLICAT}{pair}")), [4], "{pair}");
        }
    }

    #[test]
    fn says_what_is_lost() {
        let text = format!(
            "{REPLICAT}MAP a.*, TARGET b.*;\nIGNOREDELETES\nMAP a.t, TARGET b.t, KEYCOLS (x);"
        );
        assert!(one(&RULE, &text).text.contains("with its KEYCOLS and IGNOREDELETES"));
    }

    #[test]
    fn silent_where_both_apply() {
        for pair in [
            "MAP a.t, TARGET b.t;\nMAP a.*, TARGET b.*;",
            "MAP a.t, TARGET b.t;\nMAP a.t, TARGET b.u;",
            "MAP a.t, TARGET b.t;\nMAP a.\"t\", TARGET b.t;",
            "MAP a.x_*, TARGET b.x_*;\nMAP a.x_1, TARGET b.x_1;",
            "MAP a.*, TARGET b.*;\nMAPEXCLUDE a.t\nMAP a.t, TARGET b.t, INSERTAPPEND;",
            "MAP a.t, TARGET b.t;\n{{- else }}\nMAP a.t, TARGET b.t;",
            "ALLOWDUPTARGETMAP\nMAP a.t, TARGET b.t;\nMAP a.t, TARGET b.t;",
            "SOURCECATALOG p\nMAP a.t, TARGET b.t;\nSOURCECATALOG q\nMAP a.t, TARGET b.t;",
        ] {
            silent(&RULE, &format!("{REPLICAT}{pair}"));
        }
        silent(&RULE, "EXTRACT e\nUSERIDALIAS s\nEXTTRAIL aa\nTABLE a.t;\nEXTTRAIL bb\nTABLE a.t;");
        let arms =
            "{% if x %}\nMAP a.t, TARGET b.t;\n{% else %}\nMAP a.t, TARGET b.t;\n{% endif %}";
        silent(&RULE, &format!("=== r.prm.j2\n{REPLICAT}{arms}"));
    }
}
