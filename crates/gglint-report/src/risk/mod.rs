//! The output of `gglint report`: the source tables, ranked by what their findings mean for the
//! data. It reads routes and findings, and decides nothing again.

mod csv;
mod fields;
mod html;
mod json;
mod ranking;
mod routes;
mod tables;
mod text;

use std::io;

pub use self::ranking::Ranking;
use crate::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Html,
    Csv,
    Json,
}

impl Format {
    /// Each format with its name on the command line.
    pub const NAMES: &[(&str, Self)] =
        &[("text", Self::Text), ("html", Self::Html), ("csv", Self::Csv), ("json", Self::Json)];
}

pub fn write(out: &mut Output, ranking: &Ranking, format: Format) -> io::Result<()> {
    match format {
        Format::Text => text::write(out, ranking),
        Format::Html => html::write(out, ranking),
        Format::Csv => csv::write(out, ranking),
        Format::Json => json::write(out, ranking),
    }
}
