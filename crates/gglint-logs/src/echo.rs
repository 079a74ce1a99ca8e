//! The parameters that a report echoes, without the messages that stand between them.

use std::fmt;

use gglint_names::{Text, upper};

use crate::message::group_name;

const MAX_ECHO_BYTES: usize = 8 << 20;

/// The echoed text may hold a password, so it must be parsed before any of it is shown.
#[derive(Default)]
pub struct Echo {
    pub text: String,
    /// The report's line for each line of the text.
    pub lines: Vec<u64>,
    /// False if the process ended, or the report was cut, before all parameters were echoed.
    pub is_whole: bool,
}

impl fmt::Debug for Echo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Echo({} lines)", self.lines.len())
    }
}

#[derive(Default)]
pub(crate) struct EchoReader {
    pub echo: Echo,
    pub group: Option<Text>,
    open: Open,
    /// Whether the line before was a parameter's.
    follows_parameter: bool,
    /// Whether the lines up to the next blank one belong to a message without a code.
    is_in_noise: bool,
    is_full: bool,
}

/// The statement that the next line continues.
#[derive(Clone, Copy, Default, PartialEq)]
enum Open {
    #[default]
    Nothing,
    Mapping,
    Macro,
    Continuation,
}

impl EchoReader {
    /// Notes a message, after which an indented line is not a parameter's.
    pub fn interrupt(&mut self) {
        (self.follows_parameter, self.is_in_noise) = (false, false);
    }

    /// Reads a line that starts no message, and returns whether it is part of a parameter.
    pub fn read(&mut self, line: &str, number: u64) -> bool {
        let code = line.split("--").next().unwrap_or_default().trim();
        if code.is_empty() {
            self.is_in_noise &= !line.trim().is_empty();
            return false;
        }
        self.is_in_noise |=
            code.contains(" resolved (entry ") || code.starts_with("CACHEMGR virtual memory");
        let end = code.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(code.len());
        let (word, rest) = (upper(&code[..end]), code[end..].trim_start());
        let is_keyword = (gglint_catalog::parameter(&word).is_some()
            || matches!(&*word, "MACRO" | "INCLUDE" | "OBEY"))
            && !rest.starts_with([':', '=']);
        let is_indented = self.follows_parameter && line.starts_with([' ', '\t', ',']);
        self.follows_parameter = !self.is_in_noise
            && (self.open != Open::Nothing || is_keyword || is_indented || code.starts_with('#'));
        if !self.follows_parameter {
            return false;
        }
        if self.group.is_none() && matches!(&*word, "EXTRACT" | "REPLICAT") {
            self.group = rest.split([' ', '\t', ',', ';']).next().and_then(group_name);
        }
        let is_mapping = self.open == Open::Mapping || matches!(&*word, "MAP" | "TABLE");
        self.open = match () {
            _ if self.open == Open::Macro || word == "MACRO" => {
                let has_ended = upper(code.trim_end_matches([';', ' '])).ends_with("END")
                    && (code.ends_with(';') || word == "END");
                if has_ended { Open::Nothing } else { Open::Macro }
            }
            _ if is_mapping && !code.ends_with(';') => Open::Mapping,
            _ if code.ends_with(['&', ',', '(']) => Open::Continuation,
            _ => Open::Nothing,
        };
        self.is_full |= self.echo.text.len() + line.len() > MAX_ECHO_BYTES;
        if !self.is_full {
            self.echo.text.extend([line, "\n"]);
            self.echo.lines.push(number);
        }
        true
    }

    pub fn finish(self, is_whole: bool) -> Echo {
        Echo { is_whole: is_whole && !self.is_full, ..self.echo }
    }
}
