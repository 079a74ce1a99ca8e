//! The records of a discard file. Their columns are passed over.

use gglint_names::Text;

use crate::failure::{Facts, Failure, Outcome, Time};
use crate::message::add_database_error;
use crate::phrase::Cursor;
use crate::tally::Tally;

#[derive(Default)]
pub(crate) struct Discards {
    facts: Facts,
    /// `None` until the record says what became of the process.
    is_abend: Option<bool>,
    time: Option<Time>,
    /// The line that names the record's tables, once it is read.
    line: Option<u64>,
    /// The columns of a record stand between two lines that hold one `*` each.
    pub is_in_row: bool,
    /// Whether the latest record ended the process, which the file then says once more.
    has_told_abend: bool,
}

impl Discards {
    /// Reads a trimmed line, and returns whether it belongs to a discard file.
    pub fn read(
        &mut self,
        (line, number): (&str, u64),
        process: &Option<Text>,
        is_oracle: bool,
        tally: &mut Tally,
    ) -> bool {
        if line == "*" {
            // The first `*` follows a record's heading, or the heading of its other format.
            self.is_in_row = !self.is_in_row && (self.line.is_some() || self.time.is_some());
            self.close(tally);
            return false;
        }
        let text = Cursor(line);
        let time_after = |words| text.words(words).and_then(|rest| Time::find(rest.0));
        if let Some(time) = time_after("Current time:") {
            self.close(tally);
            (self.time, self.is_in_row) = (Some(time), false);
        } else if let Some(time) = time_after("Process Abending :") {
            self.close(tally);
            if !std::mem::take(&mut self.has_told_abend) {
                let facts = Facts { process: process.clone(), ..Facts::default() };
                tally.add(Failure::once(facts, Outcome::Abended, Some(time), number));
            }
            (self.facts, self.is_in_row) = Default::default();
        } else if self.is_in_row {
            return false;
        } else if let Some(rest) = text.words("Problem replicating") {
            self.close(tally);
            (self.facts.source, self.facts.target) = rest.source_and_target().unzip();
            self.facts.process.clone_from(process);
            self.line = Some(number);
        } else if text.words("Discarded record from").or(text.words("Discarding record")).is_some()
        {
            self.close(tally);
            self.is_abend = Some(line.contains("ABEND"));
            let error = text.past("on error", 80).and_then(Cursor::number).map(|it| it.0);
            add_database_error(&mut self.facts, Cursor(""), error, is_oracle);
        } else if line.starts_with("Aborting transaction on") {
            self.close(tally);
            // TRANSDISCARD also aborts a transaction, and the process goes on.
            self.is_abend.get_or_insert(true);
        } else if line.starts_with("OCI Error") || line.starts_with("ORA-") {
            // Release 23 adds the row's values in a second code.
            if self.facts.codes.is_empty() || line.starts_with("OCI") {
                add_database_error(&mut self.facts, text, None, is_oracle);
            }
            return false;
        } else if line.starts_with("Key column ") && line.contains(" is missing from ") {
            self.close(tally);
            self.facts.lacks_key_columns = true;
        } else if line.starts_with("Record not found") && self.facts.codes.is_empty() {
            self.facts.add_code(if is_oracle { "ORA-01403" } else { "SQL-100" });
        } else {
            return false;
        }
        true
    }

    /// Ends the record, if its tables have been named.
    pub fn close(&mut self, tally: &mut Tally) {
        let Some(line) = self.line.take() else { return };
        self.has_told_abend = self.is_abend.take() == Some(true);
        let outcome = if self.has_told_abend { Outcome::Abended } else { Outcome::Discarded };
        let (facts, time) = (std::mem::take(&mut self.facts), self.time);
        tally.add(Failure::once(facts, outcome, time, line));
    }
}
