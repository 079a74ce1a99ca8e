//! Finds the project's process for the name in a log.

use std::cmp::Reverse;
use std::path::Path;

use gglint_catalog::ProcessKind;
use gglint_logs::Facts;
use gglint_model::{Leg, Model};
use gglint_names::{Pattern, Text, upper};
use rustc_hash::FxHashMap;

use super::LogFile;
use crate::listing::group;

/// The processes by the names of their groups, and by the names of their files, which is all that
/// `ggserr.log` gives.
pub(super) struct Processes<'a>(FxHashMap<Text, Vec<&'a Model>>);

impl<'a> Processes<'a> {
    pub fn of(models: impl Iterator<Item = &'a Model>) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for model in models.filter(|model| !model.is(ProcessKind::Globals)) {
            let mut names = vec![stem(model.parsed.root.name())];
            names.extend(group(model).map(Text::from));
            names.dedup();
            names.into_iter().for_each(|name| by_name.entry(name).or_default().push(model));
        }
        Self(by_name)
    }

    /// The group that wrote under `named`, or that the file belongs to if the log names none.
    pub fn group_for(&self, named: Option<&Text>, file: &LogFile) -> Option<Text> {
        let extension = file.path.extension().unwrap_or_default();
        let is_own_file = ["rpt", "dsc"].iter().any(|it| extension.eq_ignore_ascii_case(it));
        let from_file = file.path.file_name().filter(|_| is_own_file && named.is_none());
        let from_file = from_file.map(|name| stem(&name.to_string_lossy()));
        let name = named.or(from_file.as_ref())?;
        // A restart renames GROUP.rpt to GROUP0.rpt.
        let aged =
            from_file.as_ref().and_then(|it| it.strip_suffix(|it: char| it.is_ascii_digit()));
        let is_replicat =
            |name: &&str| self.named(name).iter().any(|it| it.is(ProcessKind::Replicat));
        let of_thread = [Some(&**name), aged].into_iter().flatten().flat_map(groups_of_thread);
        let mut names = [&**name].into_iter().chain(of_thread.filter(is_replicat)).chain(aged);
        let model = names.find_map(|name| Some((name, *self.named(name).first()?)));
        Some(match model {
            Some((name, model)) if self.named(name).len() == 1 => {
                group(model).map_or_else(|| name.into(), Text::from)
            }
            Some((name, _)) => name.into(),
            None => name.clone(),
        })
    }

    /// The process of a pasted message that names none, if only one Replicat maps its tables.
    pub fn only_replicat_for(&self, facts: &Facts) -> Option<&'a Model> {
        let [source, target] =
            [&facts.source, &facts.target].map(|name| name.as_deref().and_then(Pattern::parse));
        let mut takers = self.0.values().flatten().copied().filter(|model| {
            model.is(ProcessKind::Replicat)
                && Leg::find(model, source.as_ref(), target.as_ref()).is_some()
        });
        let first = takers.next()?;
        takers.all(|other| std::ptr::eq(other, first)).then_some(first)
    }

    fn named(&self, name: &str) -> &[&'a Model] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The processes of a name, those nearest to the log first.
    pub fn nearest(&self, name: &str, log: &Path) -> Vec<&'a Model> {
        let mut models = self.named(name).to_vec();
        models.sort_by_key(|model| {
            let folders = model.parsed.root.path.components().zip(log.components());
            (model.is_fragment, Reverse(folders.take_while(|(a, b)| a == b).count()))
        });
        models
    }
}

fn stem(file_name: &str) -> Text {
    upper(file_name.split('.').next().unwrap_or_default())
}

/// The groups that a thread may belong to. A coordinated Replicat numbers its threads, as in
/// RORD001. A parallel one adds M for a mapper or A for an applier, as in RORDA01.
pub(super) fn groups_of_thread(name: &str) -> impl Iterator<Item = &str> {
    let numbered = |digits: usize| {
        let (start, number) = name.split_at_checked(name.len().checked_sub(digits)?)?;
        number.bytes().all(|byte| byte.is_ascii_digit()).then_some(start)
    };
    let parallel = [2, 3].map(|digits| numbered(digits)?.strip_suffix(['A', 'M']));
    [numbered(3)].into_iter().chain(parallel).flatten()
}
