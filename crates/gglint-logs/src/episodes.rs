//! Joins the messages that lead up to one failure. Those of several processes are interleaved in
//! `ggserr.log`.

use gglint_catalog::{CodeKind, code_entry};
use gglint_names::Text;
use rustc_hash::FxHashMap;

use crate::failure::{Facts, Failure, Outcome, Time, is_general};
use crate::message::{Level, Message, facts_in, resolved_tables};
use crate::phrase::Cursor;
use crate::tally::Tally;

const MAX_PROCESSES: usize = 5000;
const ABENDING: &str = "OGG-01668";
const CHANGE_FAILED: &str = "OGG-01154";
const STARTING: [&str; 2] = ["OGG-00992", "OGG-00995"];
const RESOLVED: [&str; 4] = ["OGG-06505", "OGG-06506", "OGG-06507", "OGG-06508"];

/// Whether an INFO message bears on a failure.
pub(crate) fn needs_info(code: &str) -> bool {
    STARTING.contains(&code) || RESOLVED.contains(&code)
}

#[derive(Default)]
pub(crate) struct Episodes {
    processes: FxHashMap<Option<Text>, ProcessState>,
}

#[derive(Default)]
struct ProcessState {
    open: Option<Episode>,
    /// The statement that was resolved last, and when.
    resolved: Option<(SourceAndTarget, Option<Time>)>,
}

type SourceAndTarget = (Text, Option<Text>);

#[derive(Default)]
struct Episode {
    facts: Facts,
    /// `None` while there are only warnings that a second try may yet settle.
    outcome: Option<Outcome>,
    time: Option<Time>,
    line: u64,
}

impl Episodes {
    pub fn add(
        &mut self,
        (message, body): (&Message, Cursor),
        process: Option<Text>,
        is_oracle: bool,
        tally: &mut Tally,
    ) {
        if self.processes.len() >= MAX_PROCESSES {
            self.finish(tally);
        }
        let (state, code) = (self.processes.entry(process.clone()).or_default(), &*message.code);
        if message.level == Level::Info {
            if STARTING.contains(&code) {
                state.close(tally);
            }
            state.resolved = resolved_tables(body).map(|tables| (tables, message.time));
            return;
        }
        if message.level == Level::Warning && !is_general(code) {
            return;
        }
        let mut facts = Facts { process, ..facts_in(code, body, is_oracle) };
        // Old releases also use OGG-00869 for a table without a key.
        if message.level == Level::Warning && facts.codes.len() == 1 && !facts.names_table() {
            return;
        }
        if code_entry(code).is_some_and(|entry| entry.kind == CodeKind::Resolving) {
            state.add_resolved(&mut facts, message.time);
        }
        if state.open.as_ref().is_some_and(|open| open.ends_before(message, &facts)) {
            state.close(tally);
        }
        let outcome = match message.level {
            Level::Error if code == ABENDING => Some(Outcome::Abended),
            Level::Error => Some(Outcome::Failed),
            _ => (code == CHANGE_FAILED).then_some(Outcome::Warned),
        };
        let open = state.open.get_or_insert_default();
        open.facts.absorb(&facts);
        // The first error is the place to read, and not the notice of the abend.
        if open.outcome < Some(Outcome::Failed) {
            (open.time, open.line) = (message.time, message.line);
        }
        open.outcome = open.outcome.max(outcome);
        if code == ABENDING {
            state.close(tally);
            state.resolved = None;
        }
    }

    pub fn finish(&mut self, tally: &mut Tally) {
        let mut open: Vec<_> = self.processes.drain().map(|(_, state)| state).collect();
        open.sort_unstable_by_key(|state| state.open.as_ref().map(|it| it.line));
        open.iter_mut().for_each(|state| state.close(tally));
    }
}

impl ProcessState {
    fn add_resolved(&self, facts: &mut Facts, now: Option<Time>) {
        let Some(((source, target), time)) = self.resolved.clone() else { return };
        let resolved = Facts { source: Some(source), target, ..Facts::default() };
        if Time::are_near(time, now) && !facts.names_other_table(&resolved) {
            facts.absorb(&resolved);
        }
    }

    fn close(&mut self, tally: &mut Tally) {
        if let Some(Episode { facts, outcome: Some(outcome), time, line }) = self.open.take() {
            tally.add(Failure::once(facts, outcome, time, line));
        }
    }
}

impl Episode {
    /// Whether the message tells of another failure.
    fn ends_before(&self, message: &Message, facts: &Facts) -> bool {
        let has_error = self.outcome >= Some(Outcome::Failed);
        let is_near = Time::are_near(self.time, message.time);
        if message.code == ABENDING {
            // A process can take long to roll back.
            return !has_error && !is_near;
        }
        let is_repeat = self.outcome.is_some() && self.facts.has(&message.code);
        let database_error =
            |it: &Facts| it.codes.iter().find(|it| !it.starts_with("OGG")).cloned();
        let errors = database_error(&self.facts).zip(database_error(facts));
        let is_unrelated = match message.level {
            Level::Error => !has_error && self.facts.names_table() && !is_general(&message.code),
            _ => errors.is_some_and(|(own, other)| own != other),
        };
        !is_near || is_repeat || is_unrelated || self.facts.names_other_table(facts)
    }
}
