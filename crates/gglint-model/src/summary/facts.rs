//! The settings of a whole process that the flow rules compare with another's.

use gglint_catalog::{Mode, Release};
use gglint_names::{Database, Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, Statement};

use super::reshaping::Reshapings;
use crate::process::Process;
use crate::process::Switch;

#[derive(Debug, Default)]
pub struct ProcessFacts {
    /// Whether it has GETTRUNCATES anywhere.
    pub gets_truncates: bool,
    /// The DDL statement.
    pub ddl: Option<Box<Statement>>,
    pub has_source_defs: bool,
    pub has_keycols: bool,
    pub has_slices: bool,
    pub has_csn_filter: bool,
    /// Whether a TARGET gives a table another name, and not just another schema.
    pub(crate) renames_tables: bool,
    /// Whether a writer has TABLE options, which may remove columns or add tokens.
    pub reshapes_rows: bool,
    pub(crate) reshapings: Reshapings,
    /// Whether it calls @TOKEN, so that its findings depend on what its writers set.
    pub reads_tokens: bool,
    /// Whether it has CUSEREXIT, whose code can do anything to a record.
    pub has_user_exit: bool,
    pub has_threads: bool,
    /// Whether it is known to run without threads.
    pub ignores_threads: bool,
    /// The text that keeps an Extract from writing before images by default.
    pub omits_befores: Option<Span>,
    pub is_oracle: bool,
    pub has_java_target: bool,
    /// The values of EXCLUDETAG.
    pub skipped_tags: Vec<Text>,
    /// Whether a parameter other than EXCLUDETAG may skip the changes that a Replicat made.
    pub skips_otherwise: bool,
    /// The tag on a Replicat's changes, if it is known.
    pub tag: Option<Text>,
}

impl ProcessFacts {
    pub(crate) fn of(process: &Process) -> Self {
        let release = process.settings.release;
        let mut facts = Self {
            has_java_target: process.has_java_target() || process.login.is_none(),
            is_oracle: process.settings.database.is_none_or(|it| it == Database::Oracle),
            ignores_threads: [Mode::Classic, Mode::Integrated, Mode::Parallel]
                .into_iter()
                .any(|mode| process.modes.has(mode)),
            reshapings: Reshapings::of(process),
            tag: Some(Text::new("00")),
            // LOGALLSUPCOLS became the default in 12.2.
            omits_befores: release
                .filter(|&release| release < Release::V12_2)
                .and(process.group().map(|group| group.span)),
            ..Self::default()
        };
        process.parameters().for_each(|(_, statement)| facts.read(statement));
        facts
    }

    fn read(&mut self, statement: &Statement) {
        let args = statement.args();
        match statement.name() {
            "DDL" => _ = self.ddl.get_or_insert_with(|| statement.clone().into()),
            "CUSEREXIT" => self.has_user_exit = true,
            "SOURCEDEFS" => self.has_source_defs = true,
            "LOGALLSUPCOLS" => self.omits_befores = None,
            "NOLOGALLSUPCOLS" => self.omits_befores = Some(statement.span),
            "SOURCEDB" | "TARGETDB" => self.is_oracle = false,
            "TRACETABLE" | "IGNOREREPLICATES" => self.skips_otherwise = true,
            "EXCLUDETAG" => self.skip_tags(args),
            "DBOPTIONS" => {
                if let Some(tag) = statement.value_of("SETTAG") {
                    self.tag = tag.text().map(upper);
                }
            }
            "TRANLOGOPTIONS" => {
                const GUARDS: [&str; 7] = [
                    "EXCLUDEUSER",
                    "EXCLUDEUSERID",
                    "EXCLUDETRANS",
                    "FILTERTABLE",
                    "EXCLUDEFILTERTABLE",
                    "IGNOREREPLICATES",
                    "INCLUDETAG",
                ];
                self.skips_otherwise |= args.iter().any(|arg| {
                    matches!(arg.kind, ArgKind::Unknown(_)) || GUARDS.iter().any(|it| arg.is(it))
                });
                if let Some(at) = args.iter().position(|arg| arg.is("EXCLUDETAG")) {
                    self.skip_tags(&args[at + 1..]);
                }
            }
            name if name == Switch::GetTruncates.keyword(true) => self.gets_truncates = true,
            _ => {}
        }
    }

    fn skip_tags(&mut self, tags: &[Arg]) {
        self.skipped_tags.extend(tags.iter().map(|tag| upper(tag.text().unwrap_or("+"))));
    }
}
