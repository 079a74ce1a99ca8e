//! GGSCI and Admin Client command files. They hold passwords, so nothing is kept of a command
//! that is not listed here, and no problem quotes them.

use std::io;
use std::path::Path;
use std::sync::Arc;

use gglint_names::{Database, Pattern, Text, upper};
use rustc_hash::FxHashMap;

use crate::file::Content;
use crate::input::Input;
use crate::logging::{LogGroup, LoggingCommand, Logs};
use crate::{Format, Place};

/// What ADD EXTRACT or ADD REPLICAT, and the ADD EXTTRAIL and ADD RMTTRAIL after it, say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    /// In upper case.
    pub name: Text,
    pub process: GroupProcess,
    /// `None` if the file only adds a trail to the group.
    pub mode: Option<GroupMode>,
    /// INTEGRATED, which PARALLEL can also be.
    pub integrated: bool,
    /// The trail that it reads, as written.
    pub reads: Option<Text>,
    pub local_trails: Vec<Text>,
    pub remote_trails: Vec<Text>,
    /// The PARAMS path, as written.
    pub params: Option<Text>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupProcess {
    Extract,
    Replicat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupMode {
    Classic,
    Integrated,
    Parallel,
    Coordinated,
    Pump,
    InitialLoad,
}

const OBJECTS: [&str; 8] = [
    "EXTRACT",
    "REPLICAT",
    "EXTTRAIL",
    "RMTTRAIL",
    "EXTFILE",
    "RMTFILE",
    "TRANDATA",
    "SCHEMATRANDATA",
];

pub(crate) fn recognises(head: &str) -> bool {
    head.lines().any(|line| added(line).is_some())
}

pub(crate) fn read(path: &Arc<Path>, input: &mut Input<'_>) -> io::Result<Content> {
    let mut content = Content::new(Format::Commands, Database::Oracle);
    let mut positions = FxHashMap::default();
    let (mut command, mut first_line) = (String::new(), 1);
    input.each_line(|line, number| {
        if command.is_empty() {
            first_line = number;
        }
        let line = line.split("--").next().unwrap_or_default().trim_end();
        command.push_str(line.trim_end_matches(['&', ';']));
        if line.ends_with(['&', ',']) {
            return command.push(' ');
        }
        if let Some((object, rest)) = added(&command) {
            let words: Vec<_> = words(rest).collect();
            let place = Place::line(path, first_line);
            if object.ends_with("TRANDATA") {
                content.logging.extend(logging(object, &words, place));
            } else {
                add_group(object, &words, place, &mut content.groups, &mut positions);
            }
        }
        command.clear();
    })?;
    Ok(content)
}

/// What an ADD command adds, and the rest of it. A prompt may come first.
fn added(line: &str) -> Option<(&'static str, &str)> {
    let is_prompt = |start: &str| start.starts_with("GGSCI") || start.starts_with("OGG ");
    let line =
        line.split_once('>').filter(|(start, _)| is_prompt(start)).map_or(line, |(_, rest)| rest);
    let (verb, rest) = line.trim_start().split_once(char::is_whitespace)?;
    let (object, rest) = rest.trim_start().split_once(char::is_whitespace)?;
    let object = OBJECTS.into_iter().find(|known| object.eq_ignore_ascii_case(known))?;
    verb.eq_ignore_ascii_case("ADD").then_some((object, rest))
}

/// Splits outside quotes, and keeps `)` as a word.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    let pieces = text.split_inclusive(move |c: char| {
        match quote {
            Some(mark) if mark == c => quote = None,
            None if matches!(c, '"' | '\'') => quote = Some(c),
            _ => {}
        }
        quote.is_none() && (c.is_whitespace() || matches!(c, ',' | '(' | ')'))
    });
    let pieces = pieces.flat_map(|piece| match piece.strip_suffix(')') {
        Some(word) => [word, ")"],
        None => [piece.trim_end_matches([',', '(']).trim_end(), ""],
    });
    pieces.filter(|word| !word.is_empty())
}

/// The words after an option. The first word is a name, and never an option.
fn after<'w>(words: &'w [&'w str], option: &str) -> Option<&'w [&'w str]> {
    let at = words.iter().skip(1).position(|word| word.eq_ignore_ascii_case(option))?;
    Some(&words[at + 2..])
}

fn add_group(
    object: &str,
    words: &[&str],
    place: Place,
    groups: &mut Vec<Group>,
    positions: &mut FxHashMap<Text, usize>,
) -> Option<()> {
    let text = |word: &&str| Text::new(word.trim_matches(['"', '\'']));
    let has = |option| after(words, option).is_some();
    let value = |option| after(words, option)?.first().map(text);
    let first = text(words.first()?);
    let is_group = matches!(object, "EXTRACT" | "REPLICAT");
    let name = upper(&if is_group { first.clone() } else { value("EXTRACT")? });
    let process = if object == "REPLICAT" { GroupProcess::Replicat } else { GroupProcess::Extract };
    let mut group = Group {
        name: name.clone(),
        process,
        mode: None,
        integrated: false,
        reads: None,
        local_trails: Vec::new(),
        remote_trails: Vec::new(),
        params: None,
        place,
    };
    if is_group {
        let reads = ["EXTTRAILSOURCE", "EXTFILESOURCE", "EXTTRAIL", "EXTFILE"];
        let reads = if process == GroupProcess::Extract { &reads[..2] } else { &reads[2..] };
        group.reads = reads.iter().find_map(|option| value(option));
        group.params = value("PARAMS");
        group.integrated = has("INTEGRATED");
        group.mode = Some(match process {
            _ if has("SOURCEISTABLE") || has("SPECIALRUN") => GroupMode::InitialLoad,
            GroupProcess::Extract if group.reads.is_some() => GroupMode::Pump,
            GroupProcess::Replicat if has("PARALLEL") => GroupMode::Parallel,
            GroupProcess::Replicat if has("COORDINATED") => GroupMode::Coordinated,
            _ if group.integrated => GroupMode::Integrated,
            _ => GroupMode::Classic,
        });
    }
    if is_group || !positions.contains_key(&name) {
        positions.insert(name.clone(), groups.len());
        groups.push(group);
    }
    let group = &mut groups[positions[&name]];
    match object {
        "EXTTRAIL" | "EXTFILE" => group.local_trails.push(first),
        "RMTTRAIL" | "RMTFILE" => group.remote_trails.push(first),
        _ => {}
    }
    Some(())
}

fn logging(object: &str, words: &[&str], place: Place) -> Option<LoggingCommand> {
    let is_schema = object == "SCHEMATRANDATA";
    let tables =
        Pattern::parse(&format!("{}{}", words.first()?, if is_schema { ".*" } else { "" }))?;
    let mut logs = Vec::new();
    for option in ["COLS", "KEYCOLS"] {
        let names =
            after(words, option).unwrap_or_default().iter().take_while(|word| **word != ")");
        let names: Vec<_> = names.map(|word| word.trim_matches('"').into()).collect();
        logs.extend((!names.is_empty()).then_some(Logs::Columns(names)));
    }
    logs.extend(after(words, "ALLCOLS").map(|_| Logs::All));
    logs.extend(after(words, "NOKEY").is_none().then_some(Logs::Key));
    let groups = logs.into_iter().map(|logs| LogGroup { name: None, logs }).collect();
    Some(LoggingCommand { tables: Some(tables), groups, place })
}
