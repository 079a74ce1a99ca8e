//! The real binary, end to end.

#[path = "../common/mod.rs"]
mod common;

mod adoption;
mod bad_input;
mod baseline;
mod cases;
mod check;
mod coverage;
mod defs;
mod diff;
mod diff_base;
mod dress;
mod explain;
mod fixes;
mod format;
mod formats;
mod generated;
mod hosts;
mod imports;
mod init;
mod keycols;
mod outweighing;
mod pairing;
mod paths;
mod project;
mod promises;
mod report;
mod routes;
mod samples;
mod snapshots;
mod suppressions;
mod templates;
mod unknown_text;
mod why;
mod wording;
