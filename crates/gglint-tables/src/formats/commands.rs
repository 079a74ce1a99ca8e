//! Reads GGSCI and Admin Client command files. These hold passwords, so the reader keeps only the
//! ADD commands in `OBJECTS`, and no message quotes the file.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use gglint_names::{Database, Pattern, Text, upper};

use crate::file::Content;
use crate::input::Input;
use crate::logging::{LogGroup, LoggingCommand, Logs};
use crate::{AddedTrail, DistributionPath, Format, Group, GroupMode, Place, TrailAddress};

const OBJECTS: [&str; 8] = [
    "EXTRACT",
    "REPLICAT",
    "EXTTRAIL",
    "RMTTRAIL",
    "DISTPATH",
    "RECVPATH",
    "TRANDATA",
    "SCHEMATRANDATA",
];

pub(crate) fn recognises(head: &str) -> bool {
    head.lines().any(|line| added(line).is_some())
}

pub(crate) fn read(path: &Arc<PathBuf>, input: &mut Input<'_>) -> io::Result<Content> {
    let mut content = Content::new(Format::Commands, Database::Oracle);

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
            match object {
                "EXTRACT" | "REPLICAT" => content.groups.extend(group(object == "EXTRACT", &words)),
                "EXTTRAIL" | "RMTTRAIL" => content.trails.extend(trail(&words, place)),
                "DISTPATH" | "RECVPATH" => content.paths.extend(distribution_path(&words)),
                _ => content.logging.extend(logging(object, &words, place)),
            }
        } else if let Some((object @ ("EXTRACT" | "REPLICAT"), rest)) =
            command_of("ALTER", &command)
            && let Some(Group { name, reads: reads @ Some(_), .. }) =
                group(object == "EXTRACT", &Vec::from_iter(words(rest)))
            && let Some(altered) = content.groups.iter_mut().rfind(|it| it.name == name)
        {
            altered.reads = reads;
        }
        command.clear();
    })?;
    Ok(content)
}

fn added(line: &str) -> Option<(&'static str, &str)> {
    command_of("ADD", line)
}

/// Splits a command into the kind of object and the rest of the line. A prompt may come first.
fn command_of<'l>(wanted: &str, line: &'l str) -> Option<(&'static str, &'l str)> {
    let is_prompt = |start: &str| start.starts_with("GGSCI") || start.starts_with("OGG ");
    let line =
        line.split_once('>').filter(|(start, _)| is_prompt(start)).map_or(line, |(_, rest)| rest);
    let (verb, rest) = line.trim_start().split_once(char::is_whitespace)?;
    let (object, rest) = rest.trim_start().split_once(char::is_whitespace)?;
    let object = OBJECTS.into_iter().find(|known| object.eq_ignore_ascii_case(known))?;
    verb.eq_ignore_ascii_case(wanted).then_some((object, rest))
}

/// Splits a command into words, except inside quotes. A `)` is a word of its own.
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

fn group(is_extract: bool, words: &[&str]) -> Option<Group> {
    let text = |word: &&str| Text::new(unquoted(word));
    let has = |option| after(words, option).is_some();
    let value = |option| after(words, option)?.first().map(text);
    let inputs =
        if is_extract { ["EXTTRAILSOURCE", "EXTFILESOURCE"] } else { ["EXTTRAIL", "EXTFILE"] };
    let (reads, integrated) = (inputs.into_iter().find_map(value), has("INTEGRATED"));
    let mode = match is_extract {
        _ if has("SOURCEISTABLE") || has("SPECIALRUN") => GroupMode::InitialLoad,
        true if reads.is_some() => GroupMode::Pump,
        false if has("PARALLEL") => GroupMode::Parallel,
        false if has("COORDINATED") => GroupMode::Coordinated,
        _ if integrated => GroupMode::Integrated,
        _ => GroupMode::Classic,
    };
    let name = upper(&text(words.first()?));
    Some(Group {
        name,
        mode,
        integrated,
        reads,
        params: value("PARAMS"),
        trails: Vec::new(),
        paths: Vec::new(),
    })
}

fn trail(words: &[&str], place: Place) -> Option<AddedTrail> {
    let group = upper(unquoted(after(words, "EXTRACT")?.first()?));
    Some(AddedTrail { group, name: Text::new(unquoted(words.first()?)), place })
}

fn distribution_path(words: &[&str]) -> Option<DistributionPath> {
    let end = |option| TrailAddress::from_uri(unquoted(after(words, option)?.first()?));
    Some(DistributionPath { source: end("SOURCE")?, target: end("TARGET")? })
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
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
