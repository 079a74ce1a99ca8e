//! Recognises a file's format, and hands the file to that format's reader.

mod commands;
mod ddl;
mod defgen;
mod export;
mod not_unique;
mod report;
mod rows;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gglint_names::Database;
use gglint_source::{LFS_POINTER, is_lfs_pointer};

pub use self::export::dictionary_query;
pub use self::report::{database_named, is_key_or_banner};
use self::rows::Header;
use crate::column_list::{ColumnLists, Sharing};
use crate::file::{Content, lower_case_name};
use crate::input::Input;
use crate::{DefinitionFile, Format, Place, Problem};

const SQL: [&str; 5] = ["sql", "ddl", "tab", "psql", "pgsql"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Whether discovery should open a file of this name. `ggserr.log` is read only when named.
pub fn is_candidate(path: &Path) -> bool {
    has_extension(path, &SQL)
        || has_extension(path, &["csv", "tsv", "lst", "def", "defs", "rpt", "oby", "obey"])
        || (has_extension(path, &["txt", "out", "log", "xlsx"]) && not_unique::is_named_in(path))
        || path.parent().is_some_and(|folder| lower_case_name(folder) == "dirdef")
}

/// Reads a file of any format. `database` settles the dialect of a file that does not show its own.
pub fn read(path: Arc<Path>, input: impl Read, database: Option<Database>) -> DefinitionFile {
    read_sharing(path, &mut { input }, database, &ColumnLists::default())
}

/// Like [`read`], but the tables share their columns with those of the other files read with `lists`.
pub fn read_sharing(
    own_path: Arc<Path>,
    input: &mut dyn Read,
    database: Option<Database>,
    lists: &ColumnLists,
) -> DefinitionFile {
    let path = Arc::new(own_path.to_path_buf());
    let mut nothing = Content::new(Format::Ddl, database.unwrap_or_default());
    let mut last_chunk = String::new();
    let read = Input::open(input).and_then(|mut input| {
        let content = recognise_and_read(&path, &mut input, database, &Sharing::new(lists, &path));
        last_chunk = input.text;
        content
    });
    match read {
        Ok(content) => {
            DefinitionFile { path: own_path, content: content.unwrap_or(nothing), refusal: None }
        }
        Err(error) => {
            let place = Place::line(&path, 1);
            nothing.may_hide_tables = has_extension(&path, &SQL);
            last_chunk.make_ascii_uppercase();
            let has_keys =
                last_chunk.contains("PRIMARY KEY") || last_chunk.contains("UNIQUE INDEX");
            nothing.key_for_unknown_table =
                (nothing.may_hide_tables && has_keys).then(|| place.clone());
            let refusal = Some(Problem::new(&place, format!("cannot read the file: {error}")));
            DefinitionFile { path: own_path, content: nothing, refusal }
        }
    }
}

fn recognise_and_read(
    path: &Arc<PathBuf>,
    input: &mut Input<'_>,
    database: Option<Database>,
    sharing: &Sharing,
) -> io::Result<Option<Content>> {
    if is_lfs_pointer(&input.text) {
        return Err(io::Error::other(format!("it is {LFS_POINTER}")));
    }
    let is_binary = input.text.bytes().take(1024).any(|byte| byte == 0);
    if is_binary {
        input.text.retain(|c| c != '\0');
    }
    let Some((format, header)) = recognise(path, &input.text) else {
        return if not_unique::is_named_in(path) {
            Err(io::Error::other(not_unique::NO_ROWS))
        } else if has_extension(path, &["def", "defs"]) && (is_binary || input.has_undecoded) {
            Err(io::Error::other("it is not a DEFGEN file in UTF-8"))
        } else {
            Ok(None)
        };
    };
    if is_binary {
        return Err(io::Error::other(if input.text.starts_with("PGDMP") {
            "it is a pg_dump archive; use pg_dump --format=plain"
        } else {
            "it is binary, or UTF-16 without a byte order mark; save it as UTF-8"
        }));
    }
    let mut content = match (format, header) {
        (Format::Export, Some(header)) => export::read(path, input, &header, sharing)?,
        (Format::Export, None) => return Err(io::Error::other(export::NO_HEADER)),
        (Format::NotUnique, _) => not_unique::read(path, input)?,
        (Format::Ddl, _) => ddl::read(path, input, database, sharing)?,
        (Format::Defgen, _) => defgen::read(path, input, database)?,
        (Format::Report, _) => report::read(path, input, database)?,
        (Format::Commands, _) => commands::read(path, input)?,
    };
    if input.has_undecoded {
        content.mark_undecoded_as_unknown();
    }
    // The columns of several reports are mixed later, so each must keep its own place.
    if format != Format::Report {
        content.tables.iter_mut().for_each(|it| sharing.share(&mut Arc::make_mut(it).columns));
    }
    Ok(Some(content))
}

fn recognise(path: &Path, head: &str) -> Option<(Format, Option<Header>)> {
    // Oracle's own examples name DEFGEN files .sql.
    if defgen::recognises(head) {
        return Some((Format::Defgen, None));
    } else if has_extension(path, &SQL) {
        return Some((Format::Ddl, None));
    }
    let upper = head.to_ascii_uppercase();
    if let Some(header) = Header::find(&upper).filter(export::recognises) {
        return Some((Format::Export, Some(header)));
    }
    let format = if export::has_rows(&upper) {
        Format::Export
    } else if not_unique::recognises(path, &upper) {
        Format::NotUnique
    } else if has_extension(path, &["csv", "tsv"]) {
        return None;
    } else if has_extension(path, &["oby", "obey"]) {
        Format::Commands
    } else if report::recognises(head) {
        Format::Report
    } else if commands::recognises(head) {
        Format::Commands
    } else if ["CREATE TABLE", "ALTER TABLE", "CREATE UNIQUE INDEX"]
        .iter()
        .any(|s| upper.contains(s))
    {
        Format::Ddl
    } else {
        return None;
    };
    Some((format, None))
}
