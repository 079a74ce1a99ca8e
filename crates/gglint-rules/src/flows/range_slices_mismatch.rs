use std::ptr;

use gglint_model::flow::{Among, Flows, Hit, ProcessId};
use gglint_model::wording::{MAX_NAMED, agree, joined, list};
use gglint_model::{Activity, Role, Slice};

use super::concurrent_replicats::{get_same_rows, run_together};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "range-slices-mismatch",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "@RANGE filters that leave some rows of a table out, or take some twice",
    for_owner: Some(
        "The rows are split into shares that do not add up, so some never reach the copy or \
         reach it twice.",
    ),
    explanation: "\
Some of the table's rows are dropped without a message, or are applied twice. `@RANGE (n, total)` \
passes slice number `n` of the rows, so the filters together must pass each slice exactly once.

Use each number from 1 to the total once, with the same total and the same columns in every \
filter.

The rule compares the slices within one file, and across the files of one folder that share a \
login. It never reports a single slice, because the others may be elsewhere. It also allows an \
Extract to write the same slice to several trails.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
TABLE shop.sale, FILTER (@RANGE (1, 3, sale_no));
EXTTRAIL sb
TABLE shop.sale, FILTER (@RANGE (2, 3, sale_no));
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sa
TABLE shop.sale, FILTER (@RANGE (1, 2, sale_no));
EXTTRAIL sb
TABLE shop.sale, FILTER (@RANGE (2, 2, sale_no));
",
    check: Check::Flows(check),
};

type Sliced<'a> = (Hit<'a>, &'a Slice);

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let summary = flows.processes[process];
    if !summary.facts.has_slices || !flows.is_certain(process) {
        return;
    }
    let activity = if summary.only_captures() { Activity::Captures } else { Activity::Reads };
    let has_siblings_elsewhere = flows.feed(process).is_some_and(|edge| {
        flows.readers(edge.from).iter().any(|other| !flows.in_one_folder(process, other.to))
    });
    if has_siblings_elsewhere || !flows.incomplete(process, activity).is_empty() {
        return;
    }
    for item in summary.items.iter().filter(|item| item.options().slice.is_some()) {
        let own = Hit { process, item };
        let Some((family, others)) = slices(flows, own, activity) else { continue };
        let Some((at, message)) = fault(flows, &family, &others) else { continue };
        if ptr::eq(at.0.item, item) {
            let finding = found.add(&RULE, at.1.span, message);
            finding.table(flows.table_name(process, &item.source));
            finding.help(
                "Use each number from 1 to the total once, with the same total and columns in \
                 every slice.",
            );
            for (_, other) in
                family.iter().filter(|(hit, _)| !ptr::eq(hit.item, item)).take(MAX_NAMED)
            {
                finding.related(other.span, format!("slice {} of {}", other.number, other.total));
            }
        }
    }
}

/// The slices that go the same way as `own`, in order, and the table's other slices.
fn slices<'a>(
    flows: &Flows<'a>,
    own: Hit,
    activity: Activity,
) -> Option<(Vec<Sliced<'a>>, Vec<Sliced<'a>>)> {
    let summary = flows.processes[own.process];
    let is_apply = summary.is(Role::Apply);
    let (mut family, mut others) = (Vec::new(), Vec::new());
    for hit in flows.matches(Among::Folder(own.process), activity, &own.item.source)? {
        let other = flows.processes[hit.process];
        if !hit.item.is_ordinary || other.is(Role::Apply) != is_apply || other.is_load {
            continue;
        }
        let is_beside = hit.process == own.process
            || (other.shares_login(summary) && other.role == summary.role);
        let is_alike = is_beside && (!is_apply || hit.item.output().may_overlap(own.item.output()));
        let is_same_table =
            hit.item.source.covers(&own.item.source) && own.item.source.covers(&hit.item.source);
        match hit.item.options().slice.as_deref() {
            Some(slice) if is_alike && is_same_table && flows.is_certain(hit.process) => {
                family.push((hit, slice))
            }
            Some(slice) => others.push((hit, slice)),
            // Another kind of filter may take the rest.
            None if hit.item.is_filtered => return None,
            None => {}
        }
    }
    family.sort_by_key(|(hit, slice)| (&flows.processes[hit.process].path, slice.span.start));
    (family.len() > 1).then_some((family, others))
}

/// The slice at which to report, and the message.
fn fault<'a>(
    flows: &Flows,
    family: &[Sliced<'a>],
    others: &[Sliced],
) -> Option<(Sliced<'a>, String)> {
    let (&(first, model), &last) = (family.first()?, family.last()?);
    let name = &first.item.source;
    let missing = |total: u32| {
        let is_used = move |number| {
            let uses = |it: &Sliced| (it.1.number, it.1.total) == (number, total);
            family.iter().any(uses) || others.iter().any(uses)
        };
        (1..=total).filter(move |&number| !is_used(number))
    };
    if let Some(&odd) = family.iter().find(|(_, slice)| slice.total != model.total) {
        let is_any_whole = family.iter().any(|(_, slice)| missing(slice.total).next().is_none());
        let message = format!(
            "{name} is cut into {} slices here and into {} elsewhere, so some rows are in no slice \
             and some may be in two",
            odd.1.total, model.total
        );
        return (!is_any_whole).then_some((odd, message));
    }
    let repeats = family.iter().enumerate().flat_map(|(at, later)| {
        family[..at].iter().filter(|it| it.1.number == later.1.number).map(move |it| (it.0, *later))
    });
    let lost: Vec<_> = missing(model.total).take(MAX_NAMED).collect();
    if !lost.is_empty() {
        let repeat = repeats.clone().next().map(|(_, later)| later);
        let twice = repeat
            .map(|it| format!("slice {} is used twice and ", it.1.number))
            .unwrap_or_default();
        let slices = agree(lost.len(), "slice", "slices");
        let message = format!(
            "{name} is cut into {} slices, but {twice}nothing takes {slices} {}, so those rows are \
             never replicated",
            model.total,
            list(lost)
        );
        return Some((repeat.unwrap_or(last), message));
    }
    let is_doubled = |(earlier, (later, _)): &(Hit, Sliced)| {
        flows.processes[later.process].is(Role::Apply)
            && [earlier, later].iter().all(|hit| hit.item.mirrors && !hit.item.is_filtered)
            && run_together(flows, earlier.process, later.process)
            && get_same_rows(flows, *earlier, *later)
    };
    if let Some((_, later)) = repeats.clone().find(is_doubled) {
        let number = later.1.number;
        return Some((
            later,
            format!(
                "Another Replicat applies slice {number} of {name} too, so those rows are applied \
                 twice"
            ),
        ));
    }
    // No columns stand for the key, which may be the same ones.
    let mut hashed = family.iter().filter(|(_, slice)| !slice.columns.is_empty());
    let columns = &hashed.next()?.1.columns;
    let &odd = hashed
        .find(|(_, slice)| slice.columns != *columns)
        .filter(|_| repeats.clone().next().is_none())?;
    let message = format!(
        "{name} is sliced by ({}) here and by ({}) elsewhere, so some rows are in no slice and \
         some are in two",
        joined(&odd.1.columns, ", "),
        joined(columns, ", ")
    );
    Some((odd, message))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::{one, silent};

    fn trails(slices: &[&str]) -> String {
        let trail =
            |(at, slice)| format!("EXTTRAIL t{at}\nTABLE a.t, FILTER (@RANGE ({slice}));\n");
        extract(&slices.iter().enumerate().map(trail).collect::<String>())
    }

    fn map(slice: &str) -> String {
        format!("MAP a.t, TARGET b.t, FILTER (@RANGE ({slice}));")
    }

    fn replicats(slices: &[&str]) -> String {
        slices
            .iter()
            .enumerate()
            .map(|(at, it)| apply(&format!("r{at}"), "target", &map(it)))
            .collect()
    }

    #[test]
    fn each_fault_is_one_finding_in_one_file_or_several() {
        for project in [trails, replicats] {
            let text = |slices| one(&RULE, &project(slices)).text;
            assert!(text(&["1, 4", "3, 4"]).contains("slices 2 and 4"));
            assert!(text(&["1, 2", "1, 2"]).contains("slice 1 is used twice"));
            assert!(text(&["1, 2", "2, 3", "3, 3"]).contains("into 2 elsewhere"));
            assert!(text(&["1, 2, x", "2, 2, y"]).contains("by (Y) here"));
            assert!(text(&["1, 4000000000", "2, 4000000000"]).contains("nothing takes"));
            silent(&RULE, &project(&["2, 2, x", "1, 2, X"]));
            silent(&RULE, &project(&["1, 2, x", "2, 2"]));
            silent(&RULE, &project(&["1, 3"]));
        }
    }

    #[test]
    fn only_a_replicat_must_not_repeat_a_slice() {
        assert_eq!(places(&RULE, &replicats(&["1, 2", "2, 2", "2, 2"])), ["r2.prm:3"]);
        silent(&RULE, &trails(&["1, 2", "2, 2", "2, 2"]));
        silent(&RULE, &trails(&["1, 2", "2, 2", "1, 3", "2, 3", "3, 3"]));
    }

    #[test]
    fn the_rest_may_be_out_of_view() {
        let two = replicats(&["1, 3", "2, 3"]);
        for third in [
            &map("3, 3"),
            "INCLUDE lost.inc",
            "MAP a.t, TARGET b.t, FILTER (@RANGE (3, 3) AND x > 1);",
        ] {
            silent(&RULE, &(two.clone() + &apply("s", "other", third)));
        }
        silent(&RULE, &(apply("q", "north", &map("1, 3")) + &apply("s", "south", &map("2, 3"))));
        let links = configured(&[("e", "r0"), ("e", "r1"), ("e", "y/r")]);
        silent(
            &RULE,
            &(extract("TABLE a.t;") + &two + &within("y", &replicat(&map("3, 3"))) + &links),
        );
    }
}
