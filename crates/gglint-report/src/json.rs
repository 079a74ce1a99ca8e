//! What every JSON output shares.

use std::io::{self, Write};

use gglint_project::{Error, Gap, SuggestedFlow, System};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::escape::{is_control, is_safe_to_print};
use crate::output::Output;

pub fn write_json(out: &mut Output, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
    writeln!(out)
}

/// Writes as `\u` escapes the characters that [`crate::sanitised`] would replace, so that JSON is
/// safe to print and still exact.
struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if is_safe_to_print(text) {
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

/// A JSON array that is written item by item, so that the whole list is never in memory.
pub struct Streamed<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Something that was not checked, as JSON.
pub fn gap(gap: &Gap, system: &System) -> Value {
    let (reason, file) = (gap.reason.id(), system.display(&gap.path));
    let mut value = json!({"reason": reason, "file": file, "line": gap.line, "detail": gap.detail});
    if let Some(flow) = &gap.flow {
        value["feeders"] = json!(flow.writers);
        value["flows"] = json!(SuggestedFlow::entries([&**flow]).concat());
    }
    value
}

/// Something that could not be read, as JSON.
pub fn problem(error: &Error, system: &System) -> Value {
    let file = system.display(&error.path);
    json!({"file": file, "line": error.line, "message": error.message})
}
