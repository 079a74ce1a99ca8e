//! Hashes of the REPERROR and COLMATCH parameters that are in force for each TABLE and MAP.
//!
//! Any number of these parameters may apply to every statement. So each is hashed once, and the
//! hash is carried down the file.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use super::Renames;
use crate::process::{EntryId, EntrySetting, Process};

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(super) struct RuleHashes<'a> {
    process: &'a Process,
    renames: Renames<'a>,
    /// For each entry, the sum of the hashes of the root REPERRORs that reach it.
    error_rules: Vec<u64>,
    /// For each COLMATCH, a hash of it and of those above it, back to the last RESET.
    column_rules: Vec<u64>,
}

impl<'a> RuleHashes<'a> {
    pub fn of(process: &'a Process, renames: Renames<'a>) -> Self {
        let count = process.entries.len();
        let mut steps = vec![0_u64; count + 1];
        for rule in &process.error_rules {
            let own = hash(renames.text(EntrySetting::of_error_rule(rule).text));
            for (entry, step) in [(rule.entries.start, own), (rule.entries.end, own.wrapping_neg())]
            {
                let sum = &mut steps[entry.index().min(count)];
                *sum = sum.wrapping_add(step);
            }
        }
        let error_rules = steps.into_iter().scan(0_u64, |sum, step| {
            *sum = sum.wrapping_add(step);
            Some(*sum)
        });
        let column_rules = process.column_rules.iter().scan(0, |above, &at| {
            let rule = process.statement(at);
            *above = match rule.args().first().is_some_and(|arg| arg.is("RESET")) {
                true => 0,
                false => hash((*above, renames.text(EntrySetting::of_column_rule(rule).text))),
            };
            Some(*above)
        });
        let (error_rules, column_rules) = (error_rules.collect(), column_rules.collect());
        Self { process, renames, error_rules, column_rules }
    }

    /// Stands for [`Process::error_rules_for`], in any order.
    pub fn error_rules(&self, position: EntryId) -> u64 {
        let hash = |rule: &_| hash(self.renames.text(EntrySetting::of_error_rule(rule).text));
        let (mut sum, mut errors) = (self.error_rules[position.index()], FxHashSet::default());
        for own in self.process.own_error_rules(position) {
            sum = sum.wrapping_add(hash(&own));
            if let Some(overridden) = self.process.root_rule(position, &own.error)
                && errors.insert(own.error)
            {
                sum = sum.wrapping_sub(hash(&self.process.error_rules[overridden]));
            }
        }
        sum
    }

    /// Stands for [`Process::column_rules_for`].
    pub fn column_rules(&self, position: EntryId) -> u64 {
        let statement = self.process.entries[position].statement;
        let above = self.process.column_rules.partition_point(|&at| at < statement);
        self.column_rules[..above].last().copied().unwrap_or_default()
    }
}
