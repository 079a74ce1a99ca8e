//! Reads one file in one pass. Its kind need not be known, since people paste them together.

use std::collections::BTreeMap;
use std::io::{self, Read};

use gglint_catalog::code_entry;
use gglint_names::Text;

use crate::discards::Discards;
use crate::echo::{Echo, EchoReader};
use crate::episodes::{Episodes, needs_info};
use crate::failure::{Failure, is_general};
use crate::lines::each_line;
use crate::message::{Head, Level, Message, PRODUCT, Tag, group_name, names_oracle};
use crate::phrase::Cursor;
use crate::tally::Tally;

/// All that is wanted of a message stands at its start.
const MAX_MESSAGE_BYTES: usize = 2048;

/// What one file tells.
#[derive(Debug, Default)]
pub struct Log {
    pub failures: Vec<Failure>,
    /// How many older failures are left out of `failures`, counting repeats.
    pub forgotten: u64,
    /// The group that a report or a discard file names as its own, above any row.
    pub process: Option<Text>,
    /// The parameters of the latest run in a report.
    pub echo: Option<Echo>,
    /// The line at which the first row of a discard file starts. A value may hold line breaks, so
    /// nothing shows for certain where a row ends, and all the text below may be a row's.
    pub first_row: Option<u64>,
    /// The first report's parameters below `first_row`, which are passed over for that reason.
    pub skipped_echo: Option<u64>,
    /// How often each warning occurs that the catalogue explains.
    pub warnings: BTreeMap<Text, u64>,
    /// The first line that is longer than [`crate::MAX_LINE_BYTES`].
    pub first_cut_line: Option<u64>,
    /// Whether any line is GoldenGate's.
    pub is_recognised: bool,
    pub has_text: bool,
}

pub fn read(input: impl Read) -> io::Result<Log> {
    let mut reader = Reader { is_oracle: true, ..Reader::default() };
    let first_cut_line = each_line(input, |line, number| reader.line(line, number))?;
    reader.end_run();
    let (failures, forgotten) = reader.tally.finish();
    Ok(Log { failures, forgotten, first_cut_line, ..reader.log })
}

#[derive(Default)]
struct Reader {
    log: Log,
    /// The group that the latest banner or parameters name.
    process: Option<Text>,
    is_oracle: bool,
    /// The message whose last line may be still to come.
    message: Option<Message>,
    echo: Option<EchoReader>,
    episodes: Episodes,
    discards: Discards,
    tally: Tally,
}

impl Reader {
    fn line(&mut self, line: &str, number: u64) {
        let trimmed = line.trim();
        self.log.has_text |= !trimmed.is_empty();
        if let Some(head) = Head::of(line).filter(|_| !self.discards.is_in_row) {
            return self.start_message(&head, number);
        }
        if self.heading(trimmed, number) {
            self.log.is_recognised = true;
            return;
        }
        if let Some(echo) = &mut self.echo
            && echo.read(line, number)
        {
            if echo.group.is_some() {
                self.log.process.clone_from(&echo.group);
                self.process.clone_from(&echo.group);
            }
            return self.end_message();
        }
        let is_continuation = self.message.is_some() && trimmed.starts_with('O');
        let (process, tally) = (&self.process, &mut self.tally);
        if !is_continuation && self.discards.read((trimmed, number), process, self.is_oracle, tally)
        {
            self.log.is_recognised = true;
            self.end_message();
        } else if self.discards.is_in_row && self.log.first_row.is_none() {
            // No message from above the row may go on in it.
            self.log.first_row = Some(number);
            self.end_message();
            self.end_echo(false);
            self.episodes.finish(&mut self.tally);
        } else if trimmed.is_empty() || trimmed.starts_with("Source Context") {
            self.end_message();
        } else if let Some(message) = &mut self.message {
            message.text.push('\n');
            append(&mut message.text, line);
            if message.text.len() >= MAX_MESSAGE_BYTES {
                self.end_message();
            }
        } else if !self.discards.is_in_row && Cursor(line).past("resolved (entry", 20).is_some() {
            let (level, code, text) = (Level::Info, Text::default(), line.to_owned());
            self.message = Some(Message { level, code, time: None, line: number, text });
        }
    }

    /// Reads a banner, and returns whether the line is one.
    fn heading(&mut self, line: &str, number: u64) -> bool {
        if line.starts_with('*') && line.contains("Running with the following parameters") {
            self.end_run();
            match self.log.first_row {
                None => self.echo = Some(EchoReader::default()),
                Some(_) => _ = self.log.skipped_echo.get_or_insert(number),
            }
        } else if line.starts_with('*') && line.contains("Run Time Messages") {
            self.end_echo(true);
        } else if let Some(title) = line.strip_prefix(PRODUCT).filter(|it| it.starts_with(' ')) {
            let group = Cursor(title).past("process started, group", 80).and_then(Cursor::name);
            if group.is_none() && (self.discards.is_in_row || self.message.is_some()) {
                return false;
            }
            if let Some((name, _)) = group {
                self.end_run();
                self.process = group_name(&name);
                if self.log.first_row.is_none() {
                    self.log.process.clone_from(&self.process);
                }
            }
            self.is_oracle = names_oracle(title);
        } else {
            return false;
        }
        true
    }

    fn start_message(&mut self, head: &Head, line: u64) {
        self.end_message();
        self.log.is_recognised = true;
        self.echo.iter_mut().for_each(EchoReader::interrupt);
        match head.level {
            Level::Info if !needs_info(head.code) => return,
            Level::Warning if code_entry(head.code).is_none() => return,
            Level::Warning if !is_general(head.code) || head.code == "OGG-01004" => {
                *self.log.warnings.entry(head.code.into()).or_default() += 1;
            }
            Level::Error => self.end_echo(false),
            _ => {}
        }
        let mut text = String::new();
        append(&mut text, head.rest);
        let (level, code) = (head.level, head.code.into());
        self.message = Some(Message { level, code, time: head.time(), line, text });
    }

    fn end_message(&mut self) {
        let Some(message) = self.message.take() else { return };
        let (process, is_oracle, body) = match Tag::split(&message.text) {
            (Some(tag), _) if tag.is_client => return,
            (Some(tag), body) => (tag.process, tag.is_oracle, body),
            (None, body) => (self.process.clone(), self.is_oracle, body),
        };
        self.episodes.add((&message, body), process, is_oracle, &mut self.tally);
    }

    fn end_echo(&mut self, is_whole: bool) {
        if let Some(echo) = self.echo.take() {
            self.log.echo = Some(echo.finish(is_whole)).filter(|echo| !echo.text.is_empty());
        }
    }

    fn end_run(&mut self) {
        self.end_message();
        self.end_echo(false);
        self.episodes.finish(&mut self.tally);
        self.discards.close(&mut self.tally);
        self.discards = Discards::default();
    }
}

fn append(message: &mut String, line: &str) {
    let room = MAX_MESSAGE_BYTES.saturating_sub(message.len());
    message.push_str(&line[..line.floor_char_boundary(room)]);
}
