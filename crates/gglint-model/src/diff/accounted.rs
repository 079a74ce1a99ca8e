//! The statements whose whole effect the comparison of tables sees.
//!
//! Apart from the catalogue's `harmless` mark, only this list can keep a difference from counting
//! as a change. So each kind of statement is listed with all its conditions, and any other
//! difference is a change.

use gglint_catalog::ProcessKind;
use gglint_names::{Database, upper};
use gglint_syntax::{Arg, Clause, ClauseKind, Statement};
use rustc_hash::FxHashSet;

use crate::process::{Fate, MapEntry, Process, StatementId, Switch};

pub(super) struct AccountedStatements<'a> {
    process: &'a Process,
    /// True if no statement could be a TABLE or MAP that the model does not see.
    sees_all_tables: bool,
    /// True if the process replicates more than tables, such as sequences or DDL. A container, a
    /// trail or a schema's exclude then affects those objects too.
    has_other_objects: bool,
    /// The trail statements that some table is written to, and the SOURCECATALOG statements that
    /// give some table its container.
    in_use: FxHashSet<StatementId>,
}

impl<'a> AccountedStatements<'a> {
    pub fn of(process: &'a Process) -> Self {
        let is_known = |name: &str| {
            gglint_catalog::parameter(name).is_some()
                || name.starts_with('_')
                || process.settings.declared_parameters.iter().any(|it| it == name)
        };
        let mut parameters = process.parameters().map(|(_, statement)| statement);
        let live = process.entries.iter().filter(|entry| entry.is_live());
        Self {
            process,
            sees_all_tables: process.is_whole()
                && process.parsed.branches.is_empty()
                && !process.parsed.statements.iter().any(|it| it.is_broken)
                && parameters.clone().all(|it| is_known(it.name())),
            has_other_objects: parameters
                .any(|it| is_other_object(it.name()) || it.name().starts_with("DDL"))
                || live.clone().any(|it| process.rare_option(it, "MAPEXCEPTION").is_some()),
            in_use: live
                .flat_map(|it| [it.trail.map(|at| process.trails[at].statement), it.source_catalog])
                .flatten()
                .collect(),
        }
    }

    /// Whether the comparison of tables sees the whole effect of the statement at this position.
    pub fn contains(&self, position: StatementId) -> bool {
        let (process, statement) = (self.process, self.process.statement(position));
        let Some(kind @ (ProcessKind::Extract | ProcessKind::Replicat)) = process.kind else {
            return false;
        };
        // Tables are compared by printed text, in which all secrets look alike.
        if statement.secret.is_some() {
            return false;
        }
        match process.entries.binary_search_by_key(&position, |entry| entry.statement) {
            Ok(entry) => self.contains_entry(&process.entries[entry], kind),
            Err(_) => self.sees_all_tables && self.contains_parameter(position, statement, kind),
        }
    }

    fn contains_entry(&self, entry: &MapEntry, kind: ProcessKind) -> bool {
        let (process, map) = (self.process, self.process.map(entry));
        let is_usual = match process.statement(entry.statement).name() {
            "MAP" => kind == ProcessKind::Replicat && map.target.is_some(),
            _ => kind == ProcessKind::Extract,
        };
        // A server setting decides whether `Item` and `item` are one table.
        let may_apply = process.settings.database == Some(Database::MySql)
            && matches!(entry.fate, Fate::Shadowed(winner) if {
                let winner = &process.entries[winner];
                (&winner.source, &winner.target) != (&entry.source, &entry.target)
            });
        let keycols = map.clauses.iter().filter(|it| it.keyword.text == "KEYCOLS");
        is_usual && !may_apply && keycols.count() <= 1 && map.clauses.iter().all(is_read_whole)
    }

    fn contains_parameter(
        &self,
        position: StatementId,
        statement: &Statement,
        kind: ProcessKind,
    ) -> bool {
        let (name, args) = (statement.name(), statement.args());
        let is_plain = args.len() == 1 && !self.has_other_objects;
        let is_modelled = match name {
            "COLMATCH" => true,
            "REPERROR" => is_table_rule(args),
            "SOURCECATALOG" | "TARGETCATALOG" => {
                is_plain
                    && args[0].pattern().is_some_and(|it| it.schema.is_none())
                    && (name == "TARGETCATALOG" || self.in_use.contains(&position))
            }
            "TABLEEXCLUDE" | "MAPEXCLUDE" => args.len() == 1 && self.is_exclude(position),
            "SCHEMAEXCLUDE" | "CATALOGEXCLUDE" => is_plain && self.is_exclude(position),
            "EXTTRAIL" | "RMTTRAIL" | "EXTFILE" | "RMTFILE" => {
                is_plain && self.in_use.contains(&position)
            }
            _ => args.is_empty() && Switch::named(name).is_some_and(|it| self.is_per_table(it.0)),
        };
        is_modelled
            && gglint_catalog::parameter(name).is_some_and(|entry| {
                entry.valid_for(kind) && entry.check(statement.keyword.span, args).faults.is_empty()
            })
    }

    fn is_exclude(&self, position: StatementId) -> bool {
        self.process.excludes().binary_search_by_key(&position, |it| it.statement).is_ok()
    }

    fn is_per_table(&self, switch: Switch) -> bool {
        match switch {
            // PASSTHRU also decides how DDL and sequences pass, and whether a login is needed.
            Switch::PassThru => false,
            Switch::HandleCollisions => self.process.batch_error_mode.is_none(),
            _ => true,
        }
    }
}

/// Whether a parameter names something that is replicated but is not a table.
pub(super) fn is_other_object(parameter: &str) -> bool {
    matches!(parameter, "SEQUENCE" | "PARTITION" | "PARTITIONEXCLUDE")
}

/// Whether the model keeps everything that the option says. For some options it keeps only the
/// usual arguments.
fn is_read_whole(clause: &Clause) -> bool {
    match (&clause.kind, clause.keyword.text.as_str()) {
        (ClauseKind::Other(args), "REPERROR") => is_table_rule(args),
        (ClauseKind::Other(args), name) if Switch::named(name).is_some() => args.is_empty(),
        // Keys are compared without regard to letter case, which a quoted name keeps.
        (ClauseKind::Columns(columns), "KEYCOLS") => {
            columns.iter().all(|it| !it.name.quoted || upper(&it.name.text) == it.name.text)
        }
        (_, "KEYCOLS") => false,
        _ => true,
    }
}

fn is_table_rule(args: &[Arg]) -> bool {
    let is_all_inside = args.len() == 1 || args.first().is_some_and(|it| it.group().is_none());
    is_all_inside
        && match Arg::inside(args) {
            [only] => only.is("RESET"),
            [error, response, ..] => {
                !error.is("PROCEDURE") && error.text().and(response.text()).is_some()
            }
            [] => false,
        }
}
