//! GoldenGate's parameters, options, functions and releases, as data.
//!
//! The facts are in the files under `data`, which `docs/catalogue.md` describes.

mod argument;
mod assist;
mod codes;
mod date;
mod entry;
mod fact;
mod matcher;
mod process;
mod recovery;
mod release;
mod state;
mod tables;

pub use argument::Expected;
pub use assist::Signature;
pub use codes::{CodeEntry, CodeKind, Relative, code_entries, code_entry, normal_code};
pub use date::unknown_date_descriptor;
pub use entry::Entry;
pub use fact::{Evidence, Fact, Repeat, ValueKind};
pub use matcher::{Fault, FaultKind, Found, Match};
pub use process::{Mode, Modes, ProcessKind};
pub use release::Release;
use tables::ENTRIES;

pub type Parameter = Entry;

const CONTENTS: &str =
    "https://docs.oracle.com/en/database/goldengate/core/26/reference/index.html";

/// The parameter with this upper-case name or alias.
#[inline]
pub fn parameter(name: &str) -> Option<&'static Parameter> {
    tables::parameter(name).map(tables::entry)
}

/// The function with this upper-case name, which starts with `@`.
#[inline]
pub fn function(name: &str) -> Option<&'static Entry> {
    tables::function(name).map(tables::entry)
}

/// The option of TABLE or MAP with this upper-case name.
#[inline]
pub fn mapping_option(name: &str) -> Option<&'static Entry> {
    tables::mapping_option(name).map(tables::entry)
}

/// Every parameter, option and function.
pub fn entries() -> impl Iterator<Item = &'static Entry> + Clone {
    ENTRIES.iter()
}

pub fn parameters() -> impl Iterator<Item = &'static Parameter> + Clone {
    entries().filter(|entry| entry.parent.is_none() && !entry.name().starts_with('@'))
}

pub fn functions() -> impl Iterator<Item = &'static Entry> + Clone {
    entries().filter(|entry| entry.name().starts_with('@'))
}

pub fn mapping_options() -> impl Iterator<Item = &'static Entry> + Clone {
    parameter("MAP").into_iter().flat_map(Entry::options)
}
