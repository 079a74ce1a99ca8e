//! The sentence that sums up a group of similar changes.

use gglint_model::diff::{Change, Heading};
use gglint_model::wording::{agree, count};
use gglint_model::{Aspect, Switch};

/// Such as `41 more tables now have collision handling`, for one of
/// [`gglint_model::diff::Comparison::sections`].
pub(super) fn headline(changes: &[Change]) -> String {
    let Some(first) = changes.first() else { return String::new() };
    let names: rustc_hash::FxHashSet<_> =
        changes.iter().map(|it| (&it.table, it.is_wildcard)).collect();
    let wildcards = names.iter().filter(|(_, is_wildcard)| *is_wildcard).count();
    let tables = names.len() - wildcards;
    let subject = |more: &str| {
        let (named, wide) = (count(tables, &format!("{more}table")), count(wildcards, "wildcard"));
        match (tables, wildcards) {
            (_, 0) => named,
            (0, _) => format!("The tables under {wide}"),
            _ => format!("{named} and those under {wide}"),
        }
    };
    let verb = |one, many| agree(tables + 2 * wildcards, one, many);
    let (all, has, done) = (subject(""), verb("has", "have"), first.role.participle());
    let noun = match first.effect.heading() {
        Heading::Stopped if !first.may_arrive => {
            return format!(
                "{all} {} no longer selected, and got no changes before",
                verb("is", "are")
            );
        }
        Heading::Started if !first.may_arrive => {
            return format!("{all} {} now selected, but not in the trail", verb("is", "are"));
        }
        Heading::Stopped => return format!("{all} {} being {done}", verb("stops", "stop")),
        Heading::Started => return format!("{all} {} being {done}", verb("starts", "start")),
        Heading::Moved => {
            let process = ["Extract", "pump", "Replicat"][first.role as usize];
            return format!("{all} {} to another {process}", verb("moves", "move"));
        }
        Heading::Changed(Aspect::Switch(Switch::HandleCollisions), new) => {
            return match new.strip_prefix("HANDLECOLLISIONS") {
                Some("") => format!("{} now {has} collision handling", subject("more ")),
                Some(threads) => format!("{all} now {has} collision handling{threads}"),
                None => format!("{all} no longer {has} collision handling"),
            };
        }
        Heading::Changed(Aspect::Switch(_), new) => return format!("{all} now {has} {new}"),
        Heading::Changed(Aspect::Target, _) => "a different target",
        Heading::Changed(Aspect::Key, _) => "a different key",
        Heading::Changed(Aspect::Filter, _) => "a different filter",
        Heading::Changed(Aspect::Columns, _) => "a different column map",
        Heading::Redefined => "different columns in the definitions",
        Heading::Changed(Aspect::ErrorRules, _) => "different REPERROR rules",
        Heading::Changed(Aspect::Options, _) => "different options",
        Heading::Changed(Aspect::Trail, _) => "a different trail",
        Heading::Changed(Aspect::Login, _) => "a different login",
    };
    format!("{all} {has} {noun}")
}
