//! Matches the arguments of function calls against the catalogue.

use gglint_catalog::{Entry, Fault};
use gglint_source::Span;
use gglint_syntax::{Expr, ExprKind, Keyword};
use rustc_hash::FxHashSet;

/// A call of a known function, with arguments that fit its grammar.
pub struct Call<'a> {
    pub function: &'a Keyword,
    pub args: &'a [Expr],
    /// Whether the call is the whole value of a column in COLMAP.
    pub is_column_value: bool,
    /// Each format of @DATE that has a descriptor which the catalogue lacks, with that descriptor.
    pub unknown_descriptors: Vec<(Span, &'a str)>,
}

/// Caches the valid formats of @DATE and keys of @GETENV. A file repeats a few of them many times,
/// and the catalogue's lists are long.
#[derive(Default)]
pub(super) struct CallMatcher<'a> {
    valid_formats: FxHashSet<&'a str>,
    valid_keys: FxHashSet<[&'a str; 2]>,
}

impl<'a> CallMatcher<'a> {
    #[inline]
    pub fn faults(
        &mut self,
        entry: &'static Entry,
        function: &Keyword,
        args: Option<&'a [Expr]>,
    ) -> Vec<Fault<'a>> {
        let keys = args.filter(|_| function.text == "@GETENV").and_then(two_literals);
        if keys.is_some_and(|keys| self.valid_keys.contains(&keys)) {
            return Vec::new();
        }
        let faults = entry.check_call(function.span, args).faults;
        if faults.is_empty() {
            self.valid_keys.extend(keys);
        }
        faults
    }

    #[inline]
    pub fn unknown_descriptors(
        &mut self,
        function: &Keyword,
        args: &'a [Expr],
    ) -> Vec<(Span, &'a str)> {
        let mut unknown = Vec::new();
        if function.text != "@DATE" {
            return unknown;
        }
        // The output's format comes first, and then each input's format before its value.
        let known = args.iter().take_while(|arg| !matches!(arg.kind, ExprKind::Unknown));
        for (_, arg) in known.enumerate().filter(|(at, _)| *at == 0 || at % 2 == 1) {
            let ExprKind::String(format) = &arg.kind else { continue };
            if !self.valid_formats.contains(format.as_str()) {
                match gglint_catalog::unknown_date_descriptor(format) {
                    Some(word) => unknown.push((arg.span, word)),
                    None => _ = self.valid_formats.insert(format),
                }
            }
        }
        unknown
    }
}

fn two_literals(args: &[Expr]) -> Option<[&str; 2]> {
    let [first, second] = args else { return None };
    match (&first.kind, &second.kind) {
        (ExprKind::String(first), ExprKind::String(second)) => Some([first, second]),
        _ => None,
    }
}
