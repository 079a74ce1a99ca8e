//! The codes of GoldenGate's and the database's messages, from `data/messages/codes.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::Evidence;

/// What some codes mean, and what to do about them.
#[derive(Debug)]
pub struct CodeEntry {
    pub codes: Vec<&'static str>,
    pub meaning: String,
    pub evidence: Evidence,
    pub kind: CodeKind,
    /// The rules whose findings can cause it, likeliest first.
    pub rules: Vec<&'static str>,
    /// The operation whose loss on the route can cause it, such as `insert`.
    pub lost_operation: Option<&'static str>,
    /// The table that loses that operation, if it is not the one that failed.
    pub lost_of: Option<Relative>,
    /// The usual causes that no parameter file shows. It may be empty.
    pub usual_causes: String,
    pub advice: String,
}

/// A table at the other end of a foreign key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relative {
    Parent,
    Child,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeKind {
    Specific,
    /// It says that something failed, and another code says why.
    General,
    /// It concerns the TABLE or MAP that the process has just resolved.
    Resolving,
}

static ENTRIES: LazyLock<Vec<CodeEntry>> = LazyLock::new(|| {
    read(include_str!("../data/messages/codes.txt")).expect("a test reads the same file")
});

pub fn code_entries() -> &'static [CodeEntry] {
    &ENTRIES
}

/// The entry for a code such as `OGG-01296`.
pub fn code_entry(code: &str) -> Option<&'static CodeEntry> {
    static BY_CODE: LazyLock<BTreeMap<&str, &CodeEntry>> = LazyLock::new(|| {
        ENTRIES.iter().flat_map(|it| it.codes.iter().map(move |code| (*code, it))).collect()
    });
    BY_CODE.get(code).copied()
}

/// The usual spelling of a code that a person typed, such as `ORA-00001` for `ora-1`.
pub fn normal_code(typed: &str) -> Option<String> {
    let (prefix, number) = typed.trim().trim_end_matches(':').split_at_checked(3)?;
    let number: u32 = number.strip_prefix('-').unwrap_or(number).parse().ok()?;
    match prefix.to_ascii_uppercase().as_str() {
        prefix @ ("OGG" | "ORA") => Some(format!("{prefix}-{number:05}")),
        "SQL" => Some(format!("SQL-{number}")),
        _ => None,
    }
}

fn read(text: &'static str) -> Result<Vec<CodeEntry>, &'static str> {
    let mut entries = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some(field) = line.strip_prefix("  ") else {
            entries.push(CodeEntry {
                codes: line.split(' ').collect(),
                meaning: String::new(),
                evidence: Evidence::Recalled,
                kind: CodeKind::Specific,
                rules: Vec::new(),
                lost_operation: None,
                lost_of: None,
                usual_causes: String::new(),
                advice: String::new(),
            });
            continue;
        };
        let entry = entries.last_mut().ok_or(line)?;
        let append = |to: &mut String, more| *to = format!("{to} {more}").trim().to_owned();
        match field.split_once(": ").ok_or(line)? {
            ("means", text) => append(&mut entry.meaning, text),
            ("usually", text) => append(&mut entry.usual_causes, text),
            ("do", text) => append(&mut entry.advice, text),
            ("rules", names) => entry.rules.extend(names.split(' ')),
            ("lost", operation) => entry.lost_operation = Some(operation),
            ("of", "parent") => entry.lost_of = Some(Relative::Parent),
            ("of", "child") => entry.lost_of = Some(Relative::Child),
            ("evidence", "recalled") => entry.evidence = Evidence::Recalled,
            ("evidence", "field") => entry.evidence = Evidence::Field,
            ("evidence", "documented") => entry.evidence = Evidence::Documented,
            ("kind", "general") => entry.kind = CodeKind::General,
            ("kind", "resolving") => entry.kind = CodeKind::Resolving,
            _ => return Err(line),
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_has_one_whole_entry_that_does_not_advise_handlecollisions() {
        for entry in code_entries() {
            assert!(entry.meaning.ends_with('.') && entry.advice.ends_with('.'), "{entry:?}");
            assert!(!entry.advice.contains("HANDLECOLLISIONS"), "{entry:?}");
            for code in &entry.codes {
                assert_eq!(normal_code(code).as_deref(), Some(*code));
                assert!(std::ptr::eq(code_entry(code).unwrap(), entry), "{code} is listed twice");
            }
        }
    }
}
