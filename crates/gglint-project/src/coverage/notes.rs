//! Puts the gaps into words: one sentence for each reason, with what to do about it.

use std::fmt;

use gglint_model::wording::{agree, count, list_at_most};

use super::{Coverage, Gap, Reason};
use crate::paths;

/// The most places that one note names. The JSON output of `check` lists them all.
const MAX_NAMED: usize = 3;

impl Coverage {
    pub fn notes(&self) -> Vec<String> {
        self.notes_on(|_| true)
    }

    pub fn notes_on(&self, is_wanted: impl Fn(Reason) -> bool) -> Vec<String> {
        let alike = self.0.chunk_by(|a, b| a.reason == b.reason);
        alike.filter(|gaps| is_wanted(gaps[0].reason)).map(note).collect()
    }
}

impl Gap {
    /// The note on this gap alone.
    pub fn note(&self) -> String {
        note(std::slice::from_ref(self))
    }
}

/// The place, with the wildcard if there is one.
impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = paths::display(&self.path) + &line;
        match (self.reason, &self.detail) {
            (Reason::PartlyKnownWildcard, Some(wildcard)) => write!(f, "{wildcard} ({place})"),
            _ => f.write_str(&place),
        }
    }
}

/// The gaps share a reason.
fn note(gaps: &[Gap]) -> String {
    const SUPPLY: &str = "Supply DDL with --defs, or run `gglint defs query`.";
    let places = list_at_most(gaps, MAX_NAMED);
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
        Reason::Empty => format!("{places} {} no parameters.", agree(gaps.len(), "holds", "hold")),
        Reason::NoDefinition => format!(
            "{have} no table definition, so keys and columns were not checked there: see {places}. \
             {SUPPLY}"
        ),
        Reason::NoTargetDefinition => format!(
            "{have} no definition of the target, so only the source was checked: see {places}. \
             Supply one with --target-defs."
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
        Reason::UnknownText => format!(
            "The text that belongs at {places} is not known, so it and what depends on it went \
             unchecked. Supply the include, mend any error there, or check the rendered file."
        ),
        Reason::Placeholder => format!(
            "What a placeholder or a condition decides at {places} went unchecked. Check the \
             rendered file too."
        ),
        Reason::UnreadDefinitions => {
            let (first, rest) = (&gaps[0], &gaps[1..]);
            let note =
                format!("Not read: {first}: {}", first.detail.as_deref().unwrap_or_default());
            if rest.is_empty() {
                return note;
            }
            let others = list_at_most(rest, MAX_NAMED);
            format!("{note}. Also not read: {others}. `gglint defs show` says why.")
        }
    }
}
