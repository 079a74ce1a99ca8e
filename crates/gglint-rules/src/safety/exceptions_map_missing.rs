use std::borrow::Cow;
use std::ops::Range;

use gglint_model::wording::list;
use gglint_model::{EntryId, MapEntry, Model, PatternIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::exceptions::{diverts, exceptions_clause, is_exceptions_only, raised_errors};
use crate::{Check, Covered, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "exceptions-map-missing",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "REPERROR sends failures to an exceptions map that does not exist",
    for_owner: Some("A change that fails may not be kept for repair, so it can be lost."),
    explanation: "\
A change that fails has nowhere to be kept, and you find that out only at the first failure. \
EXCEPTION and TRANSEXCEPTION send a failed change to the table's exceptions map, but this table \
has none.

Add MAPEXCEPTION to each MAP that the REPERROR covers, or put a second MAP with EXCEPTIONSONLY \
directly below each. To cover only some tables, move the REPERROR into their MAPs.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.*, TARGET shop_dr.*;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
REPERROR (DEFAULT, EXCEPTION)
MAP shop.*, TARGET shop_dr.*, MAPEXCEPTION (TARGET ops.failed_row, INSERTALLRECORDS);
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let mut rules = model.all_error_rules().filter(diverts).peekable();
    if rules.peek().is_none() || !model.shows_all_entries() {
        return;
    }
    let mut exceptions_maps = PatternIndex::default();
    let mut raisers = FxHashMap::<_, Vec<_>>::default();
    for (position, entry) in model.entries.iter_enumerated() {
        raised_errors(model.map(entry))
            .for_each(|error| raisers.entry(error).or_default().push(position));
        if is_exceptions_only(model.map(entry)) || model.hides_options(entry) {
            exceptions_maps.insert(&entry.source, position.index());
        }
    }
    let lacks_one = |entry: &MapEntry| {
        let serves =
            |other: usize| model.entries[EntryId::from(other)].source.may_overlap(&entry.source);
        entry.is_live()
            && entry.target.is_some()
            && !entry.source.has_unknown()
            && exceptions_clause(model.map(entry)).is_none()
            && !exceptions_maps.candidates(&entry.source).any(serves)
    };
    let lacking: Vec<_> =
        model.entries.keys().filter(|&at| lacks_one(&model.entries[at])).collect();
    // Most REPERROR rules cover a consecutive range of these entries, so their findings share one
    // list of tables.
    let tables: Covered = model.source_names(lacking.iter().copied()).collect();
    let wildcards = Covered::among(model, lacking.iter().copied());
    let mut starts = vec![0];
    lacking
        .iter()
        .for_each(|&at| starts.push(starts[starts.len() - 1] + model.mappings_of(at).len()));
    let own_rules = model.with_rare_options().flat_map(|(at, _)| model.own_error_rules(at));
    let replaced: FxHashSet<_> = own_rules.map(|rule| rule.error).collect();

    for rule in rules {
        let run = within(&lacking, &rule.entries);
        let raisers = raisers.get(&*rule.error);
        let (failing, covered) = if raisers.is_none() && !replaced.contains(&rule.error) {
            (Cow::from(&lacking[run.clone()]), tables.part(starts[run.start]..starts[run.end]))
        } else {
            let can_fail = |&at: &EntryId| {
                let mut own = model.own_error_rules(at);
                own.all(|own| own.error != rule.error || own.span == rule.span)
                    && lacking.binary_search(&at).is_ok()
            };
            let reached = raisers.map_or(&lacking[run], |all| &all[within(all, &rule.entries)]);
            let mut failing: Vec<_> = reached.iter().copied().filter(can_fail).collect();
            failing.dedup();
            let covered = model.source_names(failing.iter().copied()).collect();
            (Cow::from(failing), covered)
        };
        if failing.is_empty() {
            continue;
        }
        let sources = list(failing.iter().map(|&position| &model.entries[position].source));
        let message = format!(
            "{} has no exceptions map to go to for {sources}, so a change that fails is not kept",
            rule.response
        );
        let finding = found.add(&RULE, rule.span, message);
        finding
            .help("Add MAPEXCEPTION, or an EXCEPTIONSONLY map below each MAP. Or else use ABEND.")
            .covers = covered;
        finding.wildcards = match &failing {
            Cow::Borrowed(_) => wildcards.within(&rule.entries),
            Cow::Owned(some) => Covered::among(model, some.iter().copied()),
        };
        if rule.response == "TRANSEXCEPTION" {
            finding.ogg("OGG-06397");
        }
    }
}

/// The part of a sorted list of positions that lies in a range.
fn within(sorted: &[EntryId], range: &Range<EntryId>) -> Range<usize> {
    sorted.partition_point(|&at| at < range.start)..sorted.partition_point(|&at| at < range.end)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const KEPT: &str =
        "MAP a.t, TARGET b.t;\nMAP a.t, TARGET b.e, EXCEPTIONSONLY, INSERTALLRECORDS;";

    #[test]
    fn names_the_tables_without_one() {
        let project = format!("REPERROR (DEFAULT, TRANSEXCEPTION)\n{KEPT}\nMAP a.u, TARGET b.u;");
        assert!(one(&RULE, &replicat(&project)).text.contains("for a.u,"));
        assert_eq!(lines(&RULE, &replicat("MAP a.t, TARGET b.t, REPERROR (1, EXCEPTION);")), [3]);
    }

    #[test]
    fn spares_tables_that_are_served_or_out_of_reach() {
        for rest in [
            "",
            "REPERROR RESET\nMAP a.u, TARGET b.u;",
            "MAP a.u, TARGET b.u, REPERROR (DEFAULT, ABEND);",
            "MAP a.u, TARGET b.u, MAPEXCEPTION (TARGET b.e, INSERTALLRECORDS);",
            "MAP a.u, TARGET b.u, {{ options }};",
            "MAP a.u, TARGET b.u;\nINCLUDE lost.inc",
        ] {
            silent(&RULE, &replicat(&format!("REPERROR (DEFAULT, EXCEPTION)\n{KEPT}\n{rest}")));
        }
        let raising = KEPT.replacen(';', ", FILTER (n > 0, RAISEERROR 9000);", 1);
        silent(
            &RULE,
            &replicat(&format!("REPERROR (9000, EXCEPTION)\n{raising}\nMAP a.u, TARGET b.u;")),
        );
    }
}
