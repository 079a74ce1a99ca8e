//! Puts the gaps into words: one sentence for each reason, with what to do about it.

use std::fmt;

use gglint_model::flow::MAX_CANDIDATES;
use gglint_model::wording::{agree, count, list_at_most};

use super::{Coverage, Gap, Reason, SuggestedFlow};
use crate::System;

/// The most places that one note names. The JSON output of `check` lists them all.
const MAX_NAMED: usize = 3;
const MAX_VARIABLES: usize = 8;

/// Unpaired readers are named up to a higher limit, because each needs a line of configuration.
const MAX_UNPAIRED: usize = 20;

/// What a reader cannot be checked for without its feeder.
pub(crate) const MISSED_CHECKS: &str = "tables, columns, keys or truncates lost on the way";

impl Coverage {
    /// All the notes, and then the configuration that the last of them asks for.
    pub fn notes(&self, system: &System) -> Vec<String> {
        let mut notes = self.notes_on(system, |_| true);
        notes.extend(flows_to_write(self.with_reason(Reason::Unpaired)));
        notes
    }

    pub fn notes_on(&self, system: &System, is_wanted: impl Fn(Reason) -> bool) -> Vec<String> {
        let alike = self.0.chunk_by(|a, b| a.reason == b.reason);
        alike.filter(|gaps| is_wanted(gaps[0].reason)).map(|gaps| note(gaps, system)).collect()
    }
}

impl Gap {
    /// The note on this gap alone.
    pub fn note(&self, system: &System) -> String {
        note(std::slice::from_ref(self), system)
    }

    /// The file and line, with the wildcard if the gap is about one.
    pub fn place(&self, system: &System) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = system.display(&self.path) + &line;
        match (self.reason, &self.detail) {
            (Reason::PartlyKnownWildcard, Some(wildcard)) => format!("{wildcard} ({place})"),
            _ => place,
        }
    }
}

/// The lines of `gglint.toml` that would pair the first few unpaired readers.
fn flows_to_write(gaps: &[Gap]) -> Vec<String> {
    let flows = gaps.iter().take(MAX_UNPAIRED).filter_map(|gap| gap.flow.as_deref());
    let entries = SuggestedFlow::entries(flows);
    let lines = entries.iter().flat_map(|entry| entry.lines());
    let mut lines: Vec<_> = lines.map(|line| format!("  {line}")).collect();
    if !entries.is_empty() && gaps.len() > MAX_UNPAIRED {
        lines.push("  # The next run shows the entries for the other readers.".to_owned());
    }
    lines
}

/// Writes one note for gaps that all have the same reason.
fn note(gaps: &[Gap], system: &System) -> String {
    const SUPPLY: &str = "Supply DDL with --defs, or run `gglint defs query`.";
    let places_of = |gaps: &[Gap]| {
        // A note names only the first few of what may be thousands of gaps.
        let same_place =
            |a: &Gap, b: &Gap| (&a.path, a.line, &a.detail) == (&b.path, b.line, &b.detail);
        let gaps: Vec<_> = gaps.chunk_by(same_place).map(|alike| &alike[0]).collect();
        let places = gaps.iter().map(|gap| fmt::from_fn(|f| f.write_str(&gap.place(system))));
        list_at_most(places, MAX_NAMED)
    };
    let places = places_of(gaps);
    let number = gaps.iter().map(|gap| gap.mappings).sum();
    let have = format!("{} {}", count(number, "mapping"), agree(number, "has", "have"));
    let skipped = |one, many, advice| {
        format!("Not checked: {places}, {}.{advice}", agree(gaps.len(), one, many))
    };
    let listed = |by, advice| skipped(by, by, advice);
    match gaps[0].reason {
        Reason::Ignored => {
            listed("which an ignore file lists", " Give --no-ignore to read it all.")
        }
        Reason::LfsPointer => {
            skipped("a Git LFS pointer", "which are Git LFS pointers", " Run `git lfs pull`.")
        }
        Reason::DanglingLink => skipped("a link to nothing", "which are links to nothing", ""),
        Reason::OutsideLink => skipped(
            "a link out of the project",
            "which are links out of the project",
            " Name a link to have it read.",
        ),
        Reason::FolderLink => skipped(
            "a link to a folder",
            "which are links to folders",
            " Name a link to have it read.",
        ),
        Reason::Excluded => listed("which gglint.toml excludes", ""),
        Reason::OtherProgram => skipped(
            "which reads like another program's file",
            "which read like another program's files",
            "",
        ),
        Reason::UnusedInclude => listed("which no parameter file includes", ""),
        Reason::UnreadHost => {
            let (place, why) =
                (gaps[0].place(system), gaps[0].detail.as_deref().unwrap_or_default());
            let note = format!("Not checked: the parameters at {place}, because {why}.");
            match &gaps[1..] {
                [] => note,
                rest => format!("{note} Also not checked: {}.", places_of(rest)),
            }
        }
        Reason::Empty => format!("{places} {} no parameters.", agree(gaps.len(), "holds", "hold")),
        Reason::NoDefinition => format!(
            "{have} no table definition, so keys and columns were not checked there: see {places}. \
             {SUPPLY}"
        ),
        Reason::NoTargetDefinition => format!(
            "{have} no definition of the target, so only the source was checked: see {places}. \
             Where the table exists, supply its definition with --target-defs."
        ),
        Reason::UnknownKey => format!(
            "{have} a definition that does not show the key, so keys were not checked there: see \
             {places}. {SUPPLY}"
        ),
        Reason::AssumedTarget => format!(
            "{have} one definition for both sides, so the target is assumed to match the source: \
             see {places}. Tell them apart with --source-defs and --target-defs."
        ),
        Reason::PartlyKnownWildcard => format!(
            "{} may select more tables than the definitions list, and those were not checked: \
             {places}.",
            count(gaps.len(), "wildcard")
        ),
        Reason::UncertainTables => format!(
            "{} under a wildcard went unchecked, because a missing include or a placeholder may \
             exclude or override {}: see {places}.",
            count(number, "table"),
            agree(number, "it", "them")
        ),
        Reason::UnknownText if gaps.iter().all(|gap| gap.detail.is_some()) => format!(
            "Reading stopped at a limit at {places}, so the rest went unchecked. Bring the \
             file within the limit."
        ),
        Reason::UnknownText => format!(
            "The text that belongs at {places} is not known, so it and what depends on it went \
             unchecked. Supply the include, mend any error there, or check the rendered file."
        ),
        Reason::Placeholder => format!(
            "What a placeholder or a condition decides at {places} went unchecked. Give a \
             template's variables with --vars, or check the rendered file too."
        ),
        Reason::UnknownVariable => {
            let mut seen = rustc_hash::FxHashSet::default();
            let each = gaps.iter().filter_map(|gap| {
                let why = gap.detail.as_ref().filter(|&why| seen.insert(why))?;
                Some(format!("{why} ({})", gap.place(system)))
            });
            format!(
                "What depends on these values went unchecked: {}. Set them in a file of variables.",
                list_at_most(each.collect::<Vec<_>>(), MAX_VARIABLES)
            )
        }
        Reason::UnknownPartner => format!(
            "Tables that are lost on the way may go unnoticed, because not all the text of {places} \
             is known. Check {} too, to see what is missing.",
            agree(gaps.len(), "that file", "those files")
        ),
        Reason::CrowdedTable => format!(
            "More than {MAX_CANDIDATES} statements name one table, so they were not compared with \
             each other: see {places}. Check by hand that each change is applied exactly once."
        ),
        Reason::TargetOutOfReach => format!(
            "No Replicat was read for {places}, so a captured table that nothing applies would go \
             unnoticed. Keep all hosts below one gglint.toml."
        ),
        Reason::Unpaired => {
            let advice = match gaps.iter().any(|gap| gap.flow.is_some()) {
                true => {
                    "Keep the ADD commands with the parameter files, or name the feeder under [[flows]] in gglint.toml."
                }
                false => {
                    "Keep all hosts below one gglint.toml, or give `from = []` under [[flows]] there."
                }
            };
            let two_way = "The folders may be two sites that replicate to each other, or two copies \
                           of one flow, so loops were not looked for either. Name each folder after \
                           its host, or choose the feeders under [[flows]] in gglint.toml.";
            let may_cross = gaps.iter().any(|gap| gap.flow.as_ref().is_some_and(|it| it.may_cross));
            let advice = if may_cross { two_way } else { advice };
            format!(
                "No feeder is known for {}, so {} not checked for {MISSED_CHECKS}. {advice}",
                list_at_most(gaps.iter().map(|gap| gap.place(system)), MAX_UNPAIRED),
                agree(gaps.len(), "it was", "they were"),
            )
        }
        Reason::NotFetched => {
            let parts = gaps.iter().map(|gap| gap.detail.as_deref().unwrap_or_default());
            let mut manifests: Vec<_> = gaps.iter().map(|gap| gap.place(system)).collect();
            manifests.dedup();
            format!(
                "Not fetched, and so unknown: {}. For the reasons, see {}.",
                list_at_most(parts, 2 * MAX_NAMED),
                list_at_most(manifests, MAX_NAMED)
            )
        }
        Reason::UnreadDefinitions => {
            let (first, rest) = (&gaps[0], &gaps[1..]);
            let note = format!(
                "Not read: {}: {}",
                first.place(system),
                first.detail.as_deref().unwrap_or_default()
            );
            if rest.is_empty() {
                return note;
            }
            let others = places_of(rest);
            format!("{note}. Also not read: {others}. `gglint defs show` says why.")
        }
    }
}
