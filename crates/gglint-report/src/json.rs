//! What every JSON output shares.

use std::io::{self, Write};

use gglint_project::{Error, Gap, System};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::escape::{is_control, is_plain};
use crate::output::Output;

pub fn write_json(out: &mut Output, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
    writeln!(out)
}

/// Escapes what [`crate::plain`] would replace, so that JSON is as safe to show and still exact.
struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if is_plain(text) {
            return out.write_all(text.as_bytes());
        }
        text.char_indices().try_for_each(|(at, character)| {
            match is_control(character) || text[at..].starts_with("##") {
                true => write!(out, "\\u{:04x}", u32::from(character)),
                false => write!(out, "{character}"),
            }
        })
    }
}

/// A JSON array that is written as its items are made.
pub struct Streamed<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// What was not checked, in JSON.
pub fn gap(gap: &Gap, system: &System) -> Value {
    let (reason, file) = (gap.reason.id(), system.display(&gap.path));
    json!({"reason": reason, "file": file, "line": gap.line, "detail": gap.detail})
}

/// What could not be read, in JSON.
pub fn problem(error: &Error, system: &System) -> Value {
    let file = system.display(&error.path);
    json!({"file": file, "line": error.line, "message": error.message})
}
