//! Decides whether a file holds GoldenGate parameters, for the command line and the editor.

use gglint_source::{SourceFile, is_lfs_pointer};
use gglint_syntax::{Arg, ArgKind, Parsed, Statement, looks_like_parameters};

use crate::{Reason, paths};

/// A shorter word is not taken for a misspelling, because too many short words are one letter away
/// from some parameter.
const MIN_MISSPELT_LEN: usize = 8;
/// How many statements are enough to judge a file by.
const SAMPLE: usize = 100;
/// Up to this many unknown statements are tolerated as a title or as typos.
const MAX_TYPOS: usize = 5;

/// Why a file that a walk found is not checked. Other programs have `.prm` files too.
///
/// A file with any other name was chosen by the user, and may be any fragment, so it is not
/// skipped.
pub fn reason_to_skip(file: &SourceFile) -> Option<Reason> {
    if is_lfs_pointer(&file.text) {
        return Some(Reason::LfsPointer);
    }
    let is_ours = !paths::is_parameter_file(&file.path)
        || has_reserved_name(file)
        || reads_like_parameters(file);
    (!is_ours).then_some(Reason::OtherProgram)
}

/// Why a parsed file cannot be checked by itself. The user may have named the file, so it is enough
/// that most of its statements are GoldenGate parameters.
pub(crate) fn reason_to_refuse(parsed: &Parsed) -> Option<Reason> {
    let file = &*parsed.root;
    if is_lfs_pointer(&file.text) {
        return Some(Reason::LfsPointer);
    }
    // The parameters in a script or a payload are found by its own reader, which found none here.
    if gglint_embedded::HostKind::of(&file.path).is_some() {
        return Some(Reason::OtherProgram);
    }
    let has_text = !(parsed.statements.is_empty()
        && parsed.errors.is_empty()
        && parsed.macros.is_empty()
        && parsed.expansions.is_empty());
    if !has_text && reads_like_parameters(file) {
        // An installation that needs no global parameter may well keep an empty GLOBALS.
        let is_expected = paths::is_named(&file.path, "GLOBALS") || parsed.is_template;
        return (!is_expected).then_some(Reason::Empty);
    }
    if paths::is_parameter_file(&file.path) && reason_to_skip(file).is_none() {
        return None;
    }
    let named = parsed.statements.iter().filter(|it| !it.name().is_empty()).take(SAMPLE);
    let (own, other): (Vec<_>, Vec<_>) = named.partition(|it| is_parameter_statement(it));
    let (own, other) = (own.len() + parsed.macros.len() + parsed.expansions.len(), other.len());
    // In a file of commands or definitions, an unknown statement is not a typo.
    let may_be_typos = other <= MAX_TYPOS && !gglint_tables::is_candidate(&file.path);
    let is_ours = own > other || (may_be_typos && reads_like_parameters(file));
    (!is_ours).then_some(Reason::OtherProgram)
}

/// GoldenGate reads the files of these names, whatever they hold.
fn has_reserved_name(file: &SourceFile) -> bool {
    let name = file.name().strip_suffix(".j2").unwrap_or(file.name());
    name == "GLOBALS" || name.eq_ignore_ascii_case("mgr.prm")
}

pub(super) fn reads_like_parameters(file: &SourceFile) -> bool {
    looks_like_parameters(&file.text, |word| {
        is_parameter(word) || (word.len() >= MIN_MISSPELT_LEN && is_misspelt_parameter(word))
    })
}

fn is_parameter_statement(statement: &Statement) -> bool {
    let (name, first) = (statement.name(), statement.args().first());
    let is_assignment = first.is_some_and(|it| it.kind == ArgKind::Equals);
    let names_table = first.and_then(Arg::pattern).is_some_and(|it| it.schema.is_some());
    let is_telling = name.len() >= MIN_MISSPELT_LEN || names_table;
    !is_assignment && (is_parameter(name) || (is_telling && is_misspelt_parameter(name)))
}

fn is_parameter(word: &str) -> bool {
    gglint_catalog::parameter(word).is_some()
}

fn is_misspelt_parameter(word: &str) -> bool {
    gglint_names::closest(word, gglint_catalog::parameters().map(|it| it.name())).is_some()
}
