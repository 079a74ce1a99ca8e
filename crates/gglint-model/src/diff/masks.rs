//! Compares statements whose secrets a snapshot has masked. A mask may stand for any value, so it is
//! never a change, and never proof that there is none.

use gglint_source::Span;
use gglint_syntax::{MASK, Secret};

use super::canonical_statement::CanonicalStatement;
use super::{Comparison, Effect, Uncompared};
use crate::mapping::Model;
use crate::process::Obstacle;

impl CanonicalStatement<'_> {
    fn is_masked(&self) -> bool {
        self.secret().is_some_and(Secret::is_withheld)
            || self.unprinted.iter().any(|it| it.contains(Secret::WITHHELD))
            || self.text.contains(Secret::WITHHELD)
    }

    /// Whether the statements differ only where one of them is masked.
    pub(super) fn is_same_but_for_masks(&self, other: &Self) -> bool {
        let mut unprinted = self.unprinted.iter().zip(&other.unprinted);
        (self.is_masked() || other.is_masked())
            && may_be_same(&self.text, &other.text)
            && self.unprinted.len() == other.unprinted.len()
            && unprinted.all(|(a, b)| may_be_same(a, b))
    }

    /// Whether the mask cannot also hide a database, a user, SQL or a column's value.
    fn masks_only_a_password(&self) -> bool {
        self.statement.is_some_and(|(_, it)| it.mapping().is_none() && it.name() != "SQLEXEC")
            && !self.text.contains(Secret::WITHHELD)
            && !self.text.contains(&format!("/{MASK}"))
    }
}

/// Whether two texts are the same word for word, with any value in place of a mask.
fn may_be_same(a: &str, b: &str) -> bool {
    let [a, b] = [a, b]
        .map(|text| text.replace(Secret::WITHHELD, MASK).replace("{{ ", "{{").replace(" }}", "}}"));
    let fits = |masked: &str, word: &str| {
        let ends = masked.split_once(MASK).zip(masked.rsplit_once(MASK));
        ends.is_some_and(|((start, _), (_, end))| word.starts_with(start) && word.ends_with(end))
    };
    a.split(' ').count() == b.split(' ').count()
        && a.split(' ').zip(b.split(' ')).all(|(a, b)| a == b || fits(a, b) || fits(b, a))
}

impl<'a> Comparison<'a> {
    /// Lists the masks that may hide a change to the data as not compared, and drops the changes to
    /// tables that are only a mask. Returns the statements in which just a password is masked.
    pub fn account_for_masks(&mut self) -> Vec<(&'a Model, Span)> {
        let mut passwords = Vec::new();
        let has_masks = |model: &Model| {
            model.parsed.files.iter().any(|file| file.text.contains(Secret::WITHHELD))
        };
        for pair in &self.kept {
            let Some(version) = pair.iter().rposition(|model| has_masks(model)) else { continue };
            let model = pair[version];
            let statements = super::canonical_statement::items(model, Default::default());
            for statement in statements.iter().filter(|it| it.is_masked()) {
                let (span, obstacle) = (statement.span, Obstacle::Masked);
                match statement.masks_only_a_password() {
                    true => passwords.push((model, span)),
                    false if statement.statement.is_none() => {}
                    false => {
                        let is_new = version == 1;
                        self.uncompared.push(Uncompared { model, is_new, span, obstacle });
                    }
                }
            }
        }
        for changes in [&mut self.changes, &mut self.to_come] {
            changes.retain(|change| match &change.effect {
                Effect::Changed { old, new, .. } => {
                    !([old, new].iter().any(|it| it.contains(Secret::WITHHELD))
                        && may_be_same(old, new))
                }
                _ => true,
            });
        }
        passwords
    }
}
