//! Which DEFGEN file describes a mapped table, and whether the process reads it.

use gglint_catalog::Release;
use gglint_syntax::{Arg, Statement};
use gglint_tables::{DefinitionFile, Table};

use super::{Mapping, Model};

/// One SOURCEDEFS statement.
#[derive(Clone, Copy, Debug)]
pub struct SourceDefs<'a> {
    pub statement: &'a Statement,
    pub usage: SourceDefsUsage,
    /// `None` if the project does not hold the file.
    file: Option<&'a DefinitionFile>,
}

/// From release 12.2 a trail carries its own definitions, and those win over a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceDefsUsage {
    Used,
    /// The trail's own definitions win. That is certain only if the trail's writer is known.
    Ignored {
        is_certain: bool,
    },
    /// The release is not known, or the process is an initial load, which may read no trail.
    Unknown,
}

impl Model {
    pub fn source_defs(&self) -> impl Iterator<Item = SourceDefs<'_>> {
        let statements = self.named("SOURCEDEFS").filter(|statement| !statement.is_broken);
        statements.map(|statement| {
            let written = statement.args().first().and_then(Arg::text);
            let file = written.and_then(|path| self.definitions.source_defs.get(path));
            SourceDefs { statement, usage: self.usage_of(statement), file: file.map(|it| &**it) }
        })
    }

    fn usage_of(&self, statement: &Statement) -> SourceDefsUsage {
        let trail_has_definitions = self.trail_has_definitions();
        if statement.option("OVERRIDE").is_some()
            || self.settings.globals.has("NO_USE_TRAILDEFS")
            || self.settings.release.is_some_and(|release| release < Release::V12_2)
            || trail_has_definitions == Some(false)
        {
            SourceDefsUsage::Used
        } else if self.settings.release.is_none()
            || statement.has_placeholder()
            || self.is_initial_load()
        {
            SourceDefsUsage::Unknown
        } else {
            SourceDefsUsage::Ignored { is_certain: trail_has_definitions.is_some() }
        }
    }

    /// Whether the trail that the process reads describes its tables. `None` if that is not known.
    fn trail_has_definitions(&self) -> Option<bool> {
        let mut has_them = self.upstream.origin().map(|_| true);
        for hop in &self.upstream.hops {
            let trails = hop.writer.trails.iter_enumerated();
            for (_, trail) in trails.filter(|&(id, _)| hop.trail.is_none_or(|own| own == id)) {
                match trail.has_definitions {
                    Some(false) => return Some(false),
                    Some(true) => {}
                    None => has_them = None,
                }
            }
        }
        // Behind a pump whose own feeder is unknown, the Extract may be older.
        has_them.filter(|_| self.upstream.capture().is_some())
    }
}

impl<'a> SourceDefs<'a> {
    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// The file's copy of a mapping's source table.
    pub fn copy_of(&self, mapping: &Mapping) -> Option<&'a Table> {
        // DEF takes the definition from a template of another name.
        let has_template = mapping.map().clause("DEF").is_some();
        self.file.filter(|_| !has_template)?.table(mapping.source)
    }
}
