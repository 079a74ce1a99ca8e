use gglint_model::{Exclude, ExcludeId, MapEntry, Model, PatternIndex, PatternOverlaps, Role};
use gglint_names::{Name, Pattern, closest};
use gglint_source::OriginId;
use gglint_tables::Side;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "exclude-no-effect",
    severity: Severity::Warning,
    impact: Impact::Exposes,
    summary: "An exclude that removes no table from any wildcard",
    for_owner: None,
    explanation: "\
The table that you meant to exclude is still replicated. That matters most if it holds private \
data that must not leave the source.

Correct the exclude's name, or move it. The finding is a warning in these cases, where the file \
shows what was meant:

- The exclude is under one trail, and the table is selected under another. An exclude below \
EXTTRAIL or RMTTRAIL applies only to that trail. Above all the trails, it applies to each of \
them.
- The exclude names the target. Excludes take source names.
- The exclude names a different container, or its schema or table looks like a misspelling of one \
that is selected.
- The table is selected only by a statement without a wildcard. Oracle's documentation does not \
say which of the two wins, so delete one of them.

Any other exclude that matches nothing is harmless, and in an Extract the finding is only info. In a \
pump or a Replicat it is not reported, because there it tells `captured-not-applied` that a table \
is left out on purpose.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAPEXCLUDE shop_dr.card_number
MAP shop.*, TARGET shop_dr.*;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAPEXCLUDE shop.card_number
MAP shop.*, TARGET shop_dr.*;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    if model.excludes().is_empty() || model.entries.is_empty() || !model.shows_all_entries() {
        return;
    }
    // A statement that has lost its `;` may have swallowed the wildcard that an exclude is for.
    if model.entries.iter().any(|entry| model.statement(entry.statement).is_broken) {
        return;
    }
    // With auto capture, an exclude can match tables that no statement names.
    if model.has_auto_capture() {
        return;
    }
    let is_single_table = |pattern: &Pattern| pattern.is_exact() && pattern.schema.is_some();
    let wildcards: Vec<_> =
        model.entries.iter().filter(|entry| !is_single_table(&entry.source)).collect();
    let (mut wildcard_index, mut exclude_index) =
        (PatternIndex::default(), PatternIndex::default());
    wildcards.iter().enumerate().for_each(|(id, entry)| wildcard_index.insert(&entry.source, id));
    let overlaps: PatternOverlaps = wildcards.iter().map(|entry| &entry.source).collect();
    let excludes = model.excludes();
    excludes.iter().enumerate().for_each(|(id, it)| exclude_index.insert(&it.pattern, id));

    // Each exclude gets a statement that names one of its tables, preferably a statement that the
    // exclude applies to.
    let mut named: Vec<Option<&MapEntry>> = vec![None; excludes.len()];
    for entry in model.entries.iter().filter(|entry| is_single_table(&entry.source)) {
        for id in exclude_index.candidates(&entry.source) {
            let is_better = named[id].is_none() || excludes[ExcludeId::from(id)].reaches(entry);
            if is_better && excludes[ExcludeId::from(id)].pattern.may_overlap(&entry.source) {
                named[id] = Some(entry);
            }
        }
    }
    for (exclude, named) in excludes.iter().zip(named).filter(|(it, _)| !it.pattern.has_unknown()) {
        let pattern = &exclude.pattern;
        // `wildcard_index` finds the wildcards that cover an exclude, but not those that only
        // overlap it.
        let meeting = Some(pattern).filter(|it| !is_single_table(it)).into_iter();
        let meeting = meeting.flat_map(|it| overlaps.candidates(it)).map(|(at, _)| wildcards[at]);
        let mut elsewhere = None;
        let mut met = wildcard_index.candidates(pattern).map(|id| wildcards[id]).chain(meeting);
        let trims = met.any(|entry| {
            let overlaps = pattern.may_overlap(&entry.source);
            elsewhere = elsewhere.or(overlaps.then_some(entry));
            overlaps && exclude.reaches(entry)
        });
        let named = named.filter(|entry| exclude.reaches(entry));
        if trims {
            report_misspelt_table(model, exclude, found);
        } else if named.is_none() || pattern.is_exact() {
            report(model, exclude, elsewhere, named, &wildcards, found);
        }
    }
}

fn report(
    model: &Model,
    exclude: &Exclude,
    elsewhere: Option<&MapEntry>,
    named: Option<&MapEntry>,
    wildcards: &[&MapEntry],
    found: &mut Findings,
) {
    let (statement, pattern) = (model.statement(exclude.statement), &exclude.pattern);
    let mut add = |entry: &MapEntry, cause: &str, help: &str| {
        let message = format!("This exclude {cause}, so it keeps nothing out of {}", entry.source);
        let finding = found.add(&RULE, statement.span, message);
        finding.help(help).related(model.map(entry).source.span, "still selects the tables");
    };
    let mut reached = wildcards.iter().filter(|entry| exclude.reaches(entry)).take(MAX_COMPARED);
    // People often repeat an exclude under each trail, and then no table is left in by mistake.
    let is_left_in = |entry: &&MapEntry| {
        let database = model.database(Side::Source);
        model.excludes_of(entry, pattern, database).next().is_none()
    };
    if let Some(entry) = named {
        let message = format!(
            "{pattern} is both excluded and named in a {}, so it is in doubt whether it is \
             replicated",
            model.statement(entry.statement).name()
        );
        let finding = found.add(&RULE, statement.span, message);
        finding.help("Delete one of the two.").related(model.map(entry).source.span, "named here");
    } else if let Some(entry) = elsewhere.filter(is_left_in) {
        let help = "Move it under the trail that selects the tables, or above all the trails.";
        add(entry, "holds only for the trail that it stands under", help);
    } else if let Some((entry, cause)) =
        reached.find_map(|it| Some((it, likely_mistake(pattern, it)?)))
    {
        add(entry, cause, "Name the tables as the statement's source does.");
    } else if statement.span.origin == OriginId::ROOT && !may_state_intent(model) {
        // Excludes in an include are spared, because a shared list need not match in every process.
        let message =
            format!("No wildcard within its reach selects {pattern}, so this exclude does nothing");
        found.add(&RULE, statement.span, message).help("Check the name.").at_most(Severity::Info);
    }
}

/// In a pump or a Replicat, an exclude is also how `captured-not-applied` is told that a table in
/// the trail is left out on purpose.
fn may_state_intent(model: &Model) -> bool {
    model.role().is_some_and(|role| role != Role::Capture)
}

/// Bounds the search for what an exclude was meant for.
const MAX_COMPARED: usize = 200;

/// Why an exclude misses a wildcard that it seems to be meant for.
fn likely_mistake(exclude: &Pattern, entry: &MapEntry) -> Option<&'static str> {
    let (source, own) = (&entry.source, exclude.schema.as_ref().filter(|it| it.is_exact())?);
    let schema = source.schema.as_ref().filter(|_| exclude.table.may_overlap(&source.table))?;
    let target = entry.target.as_ref().and_then(|target| target.schema.as_ref());
    if own.may_overlap(schema) {
        Some("is for another container")
    } else if target.is_some_and(|target| target.is_exact() && own.may_overlap(target)) {
        Some("names the target instead of the source")
    } else {
        misspelling(own, [&*schema.text]).map(|_| "seems to misspell the schema")
    }
}

fn report_misspelt_table(model: &Model, exclude: &Exclude, found: &mut Findings) {
    let (pattern, tables) = (&exclude.pattern, &model.definitions.source);
    if !pattern.is_exact() || !tables.lists_schema(pattern) || tables.matching(pattern).count() > 0
    {
        return;
    }
    let names = model.definitions.similar(Side::Source, pattern);
    let Some(meant) = misspelling(&pattern.table, names) else { return };
    let meant = Pattern { table: Name::stored(meant, Default::default()), ..pattern.clone() };
    if model.excludes().iter().all(|other| !other.pattern.may_overlap(&meant)) {
        let message = format!("The definitions have no {pattern}, so this exclude does nothing");
        let span = model.statement(exclude.statement).span;
        found.add(&RULE, span, message).help(format!("Did you mean {meant}?"));
    }
}

/// The known name that `written` is a typo for. Short names, and names that differ in a number or a
/// suffix, are often alike on purpose, so they do not count.
fn misspelling<'a>(written: &Name, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let digits = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "");
    let is_near = |name: &&str| name.len() > 3 && name.len().abs_diff(written.text.len()) < 2;
    closest(&written.text, known.into_iter().filter(is_near)).filter(|name| {
        digits(name) == digits(&written.text) && !differ_in_suffix(name, &written.text)
    })
}

/// Whether the names differ only in a short suffix, as SALES_A and SALES_B do.
fn differ_in_suffix(a: &str, b: &str) -> bool {
    let stem = |text: &str| gglint_names::upper(text.rsplit_once('_').map_or("", |(stem, _)| stem));
    let is_short = |text: &str| text.rsplit('_').next().is_some_and(|last| last.len() <= 3);
    !stem(a).is_empty() && stem(a) == stem(b) && is_short(a)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn says_what_was_meant() {
        for (body, cause) in [
            ("TABLEEXCLUDE b.t\nTABLE a.*;\nEXTTRAIL bb\nTABLE b.*;", "trail"),
            ("TABLEEXCLUDE slaes.tmp*\nTABLE sales.*;", "misspell"),
            ("TABLEEXCLUDE p2.a.t\nTABLE p1.a.*;", "container"),
            ("TABLEEXCLUDE a.t\nTABLE a.t;", "in doubt"),
            (
                "TABLEEXCLUDE a.salery\nTABLE a.*;\n=== s.sql\nCREATE TABLE a.salary (n INT);",
                "SALARY",
            ),
        ] {
            let found = one(&RULE, &extract(body));
            assert!(found.severity == "warning" && found.text.contains(cause), "{found:?}");
        }
        assert!(
            one(&RULE, &replicat("MAPEXCLUDE b.t\nMAP a.*, TARGET b.*;")).text.contains("target")
        );
    }

    #[test]
    fn a_precaution_is_info() {
        for exclude in ["ggadmin.*", "sales2.t", "sales_eu.t"] {
            let body = format!("TABLEEXCLUDE {exclude}\nTABLE sales1.*;\nTABLE sales_us.*;");
            assert_eq!(one(&RULE, &extract(&body)).severity, "info");
        }
    }

    #[test]
    fn a_reader_may_say_that_a_table_is_left_out_on_purpose() {
        silent(&RULE, &replicat("MAPEXCLUDE a.u\nMAPEXCLUDE hr.*\nMAP a.t, TARGET b.t;"));
    }

    #[test]
    fn spares_an_exclude_that_may_match() {
        for body in [
            "TABLE a.*;\nTABLEEXCLUDE a.t",
            "TRANLOGOPTIONS ENABLE_AUTO_CAPTURE\nTABLEEXCLUDE b.t\nTABLE a.*;",
            "TABLEEXCLUDE A.*_tmp\nTABLE b.t*;\nTABLE a.t*;",
            "TABLEEXCLUDE a.*_tmp\nTABLE a*.t*;",
            "TABLEEXCLUDE *.*_tmp\nTABLE pdb.a.t*;",
            "TABLEEXCLUDE a.t\nTABLE a.*;\nTABLE a.t, KEYCOLS (n);",
            "TABLEEXCLUDE a.t\nTABLE {{ schema }}.*;",
            "TABLEEXCLUDE b.t\nTABLE a.*;\nINCLUDE lost.inc",
            "INCLUDE all.inc\nTABLE a.*;\n=== all.inc\nTABLEEXCLUDE other.t",
            "TABLEEXCLUDE a.gone\nTABLE a.*;\n=== s.sql\nCREATE TABLE a.salary (n INT);",
        ] {
            silent(&RULE, &extract(body));
        }
    }
}
