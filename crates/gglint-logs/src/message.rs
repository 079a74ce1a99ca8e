//! One message with an OGG code, and the facts that it states.

use gglint_names::{Text, upper};

use crate::failure::{Facts, Time};
use crate::phrase::Cursor;

pub(crate) const PRODUCT: &str = "Oracle GoldenGate";
/// How far into a line its code may stand.
const MAX_HEAD_BYTES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Info,
    Warning,
    Error,
}

/// The first line of a message.
pub(crate) struct Head<'a> {
    before: &'a str,
    pub level: Level,
    pub code: &'a str,
    pub rest: &'a str,
}

impl<'a> Head<'a> {
    pub fn of(line: &'a str) -> Option<Self> {
        let start = &line.as_bytes()[..line.len().min(MAX_HEAD_BYTES)];
        let at = memchr::memchr_iter(b'G', start).find(|&at| start[at..].starts_with(b"GG-"))?;
        let (before, rest) = line.split_at_checked(at.checked_sub(1)?)?;
        let (code, rest) = rest.split_at_checked(9)?;
        let is_code = code.strip_prefix("OGG-")?.bytes().all(|byte| byte.is_ascii_digit());
        // A column's value and a parameter's comment may both quote a message.
        if !is_code || before.contains('=') || before.contains("--") {
            return None;
        }
        let before = before.trim_end_matches([' ', '\t', ':', '|']);
        let level = match () {
            _ if before.ends_with("INFO") => Level::Info,
            _ if before.ends_with("WARNING") || before.ends_with("WARN") => Level::Warning,
            _ if before.ends_with("ERROR") || before.ends_with("FATAL") => Level::Error,
            // The web console shows messages without their level.
            _ if before.is_empty() && matches!(code, "OGG-01296" | "OGG-01668") => Level::Error,
            _ if before.is_empty() => Level::Warning,
            _ => return None,
        };
        Some(Self { before, level, code, rest: rest.trim_start_matches(':') })
    }

    pub fn time(&self) -> Option<Time> {
        Time::find(self.before)
    }
}

pub(crate) struct Message {
    pub level: Level,
    /// Empty for the lines that release 11 prints without a code.
    pub code: Text,
    pub time: Option<Time>,
    pub line: u64,
    pub text: String,
}

/// The words before a message in `ggserr.log`, such as `Oracle GoldenGate Delivery for Oracle,
/// rshop.prm:`.
pub(crate) struct Tag {
    pub process: Option<Text>,
    pub is_oracle: bool,
    /// A person's mistyped command is no failure of a process.
    pub is_client: bool,
}

impl Tag {
    pub fn split(text: &str) -> (Option<Self>, Cursor<'_>) {
        let parts = Cursor(text).words(PRODUCT).and_then(|rest| {
            // The colon of a Windows drive has no blank after it.
            let mut colons = rest.0.match_indices(':').map(|(at, _)| at);
            let at = colons.find(|at| !rest.0[at + 1..].starts_with(['\\', '/']))?;
            Some((rest.0[..at].replace('\n', ""), &rest.0[at + 1..]))
        });
        let Some((tag, body)) = parts else { return (None, Cursor(text)) };
        let file = tag.split_once(',').and_then(|(_, file)| file.rsplit(['/', '\\']).next());
        let process = file.and_then(|file| group_name(file.trim().split('.').next()?));
        let is_client = tag.contains("Interpreter") || tag.contains("Client");
        (Some(Self { process, is_oracle: names_oracle(&tag), is_client }), Cursor(body))
    }
}

/// Whether the words after the product's name, such as `Delivery for MySQL`, allow Oracle Database.
pub(crate) fn names_oracle(title: &str) -> bool {
    Cursor(title).past("for ", 60).is_none_or(|rest| rest.words("Oracle").is_some())
}

pub(crate) fn group_name(text: &str) -> Option<Text> {
    let is_allowed = |it: char| it.is_alphanumeric() || "_$#-".contains(it);
    ((1..=32).contains(&text.len()) && text.chars().all(is_allowed)).then(|| upper(text))
}

/// The names and the database's error in a warning or an error.
pub(crate) fn facts_in(code: &str, body: Cursor, is_oracle: bool) -> Facts {
    let mut facts = Facts::default();
    facts.add_code(code);
    let name_after = |words, reach| Some(body.past(words, reach)?.name()?.0);
    let mut number = None;
    match code {
        "OGG-01296" | "OGG-01151" => {
            let names = body.past("from", 40).and_then(Cursor::source_and_target);
            (facts.source, facts.target) = names.unzip();
        }
        "OGG-01154" => {
            let found = body.words("SQL error").and_then(Cursor::number);
            number = found.map(|(number, _)| number);
            let names = found.and_then(|(_, rest)| rest.words("mapping")?.source_and_target());
            (facts.source, facts.target) = names.unzip();
        }
        "OGG-01004" => {
            let found = body.words("Aborted grouped transaction on").and_then(Cursor::name);
            let error = found.as_ref().and_then(|(_, rest)| rest.words(", Database error"));
            number = error.and_then(Cursor::number).map(|(number, _)| number);
            facts.target = found.map(|(name, _)| name);
        }
        "OGG-00199" => facts.target = name_after("Table", 10),
        "OGG-01168" | "OGG-01169" => facts.target = name_after("target table", 120),
        "OGG-01161" | "OGG-00423" => {
            facts.source = name_after("for table", 60).or_else(|| name_after("for", 60))
        }
        "OGG-01163" => {
            facts.column = name_after("for column", 60);
            facts.source = name_after("in table", 200);
        }
        "OGG-00436" | "OGG-00660" => facts.source = name_after("Table", 10),
        "OGG-00513" => facts.source = name_after("(table", 80),
        "OGG-00519" => {
            let starts =
                ["SQL alter table", "SQL create table", "SQL drop table", "SQL truncate table"];
            facts.target = starts.into_iter().find_map(|start| name_after(start, 400));
        }
        _ => {}
    }
    // A word that only happens to follow the same phrase has no schema.
    for table in [&mut facts.source, &mut facts.target] {
        table.take_if(|name| !name.contains('.'));
    }
    add_database_error(&mut facts, body, number, is_oracle);
    facts
}

/// Adds the database's error. `number` is the error as GoldenGate states it, if it does.
pub(crate) fn add_database_error(
    facts: &mut Facts,
    text: Cursor,
    number: Option<u32>,
    is_oracle: bool,
) {
    // Only the first code counts, because the SQL that follows it may hold anything.
    let quoted = text.past("ORA-", 600).and_then(Cursor::number);
    let quoted = quoted.filter(|(own, _)| number.is_none_or(|stated| stated == *own));
    match quoted.map(|(number, _)| number).or(number) {
        None | Some(0) => {}
        // Replicat reports a missing row as 1403 for some other databases too.
        Some(number) if is_oracle || quoted.is_some() || number == 1403 => {
            facts.add_code(&format!("ORA-{number:05}"));
        }
        Some(number) => facts.add_code(&format!("SQL-{number}")),
    }
    // The words around the names depend on the session's language, and the punctuation does not.
    match quoted {
        Some((1 | 2291 | 2292, rest)) => {
            let found = rest.past("(", 60).and_then(Cursor::name);
            let found =
                found.filter(|(name, rest)| name.contains('.') && rest.words(")").is_some());
            facts.constraint = found.map(|(name, _)| name);
        }
        Some((1400 | 1407 | 12899, rest)) => {
            let start = rest.0.find('"').filter(|&at| at < 60);
            let name = start.and_then(|at| Cursor(&rest.0[at..]).name());
            let parts = name.as_ref().and_then(|(name, _)| name.rsplit_once("\".\""));
            facts.column = parts.map(|(_, column)| column.trim_end_matches('"').into());
        }
        _ => {}
    }
}

/// The tables of a message such as `MAP resolved (entry hr.*): MAP "HR"."JOBS", TARGET dr."JOBS"`.
pub(crate) fn resolved_tables(body: Cursor) -> Option<(Text, Option<Text>)> {
    let statement = body.past("resolved (entry", 40)?.past("):", 400)?;
    let (source, rest) = statement.words("MAP").or_else(|| statement.words("TABLE"))?.name()?;
    let target = rest.words(", TARGET").and_then(Cursor::name);
    Some((source, target.map(|(name, _)| name)))
}
