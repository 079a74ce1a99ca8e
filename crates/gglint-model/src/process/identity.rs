//! Which process a file is for, how it runs and where it logs in.

use gglint_catalog::{Mode, ProcessKind};
use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, MASK, Statement};

use super::{Process, StatementId};

#[derive(Clone, Debug)]
pub struct Login {
    /// The first statement that is part of the login.
    pub statement: StatementId,
    /// The name after USERIDALIAS.
    pub alias: Option<Text>,
    /// A string that is equal for two processes that are certain to reach the same database. `None`
    /// if a placeholder or a mask hides part of the login. Use it for comparing only, never in
    /// output.
    pub identity: Option<String>,
}

pub(super) fn identify(process: &mut Process) {
    let declared = process.settings.kind.or_else(|| declared_kind(process));
    process.is_fragment = declared.is_none();
    process.kind = declared.or_else(|| guessed_kind(process));
    process.login = login(process);
    process.mode_evidence = mode_evidence(process).collect();
    process.mode_evidence.sort_by_key(|&(mode, _)| mode as u8);
    process.mode_evidence.dedup_by_key(|&mut (mode, _)| mode);
    let shown = process.mode_evidence.iter().map(|&(mode, _)| mode);
    process.modes = process.settings.modes.iter().chain(shown).collect();

    // An Extract that does not log in cannot be reading a database.
    let is_pump = declared == Some(ProcessKind::Extract)
        && process.login.is_none()
        && process.gaps.is_empty()
        && process.modes.iter().next().is_none()
        && process.named("RMTTRAIL").next().is_some()
        && process.named("VAM").chain(process.named("TRANLOGOPTIONS")).next().is_none();
    if is_pump {
        process.modes = process.modes.with(Mode::Pump);
        process.guessed_modes = process.guessed_modes.with(Mode::Pump);
    }
}

fn declared_kind(process: &Process) -> Option<ProcessKind> {
    let file_name = process.parsed.root.name();
    let stem = file_name.split('.').next().unwrap_or_default();
    if stem.eq_ignore_ascii_case("GLOBALS") {
        return Some(ProcessKind::Globals);
    }
    let first = |sign: fn(&str) -> Option<ProcessKind>| {
        process.parameters().find_map(|(_, statement)| sign(statement.name()))
    };
    first(|name| match name {
        "EXTRACT" | "SOURCEISTABLE" => Some(ProcessKind::Extract),
        "REPLICAT" => Some(ProcessKind::Replicat),
        _ => None,
    })
    .or_else(|| {
        first(|name| match name {
            "SPECIALRUN" => Some(ProcessKind::Replicat),
            "DEFSFILE" => Some(ProcessKind::Defgen),
            "PORT" | "DYNAMICPORTLIST" | "AUTOSTART" | "AUTORESTART" => Some(ProcessKind::Manager),
            _ => None,
        })
    })
    .or_else(|| stem.eq_ignore_ascii_case("mgr").then_some(ProcessKind::Manager))
}

fn guessed_kind(process: &Process) -> Option<ProcessKind> {
    process.parsed.statements.iter().find_map(|statement| match statement.name() {
        "MAP" | "HANDLECOLLISIONS" => Some(ProcessKind::Replicat),
        "TABLE" | "EXTTRAIL" | "RMTTRAIL" => Some(ProcessKind::Extract),
        _ => None,
    })
}

/// The parameters that reveal a mode, because no other mode takes them.
fn mode_evidence(process: &Process) -> impl Iterator<Item = (Mode, Span)> {
    let is_replicat = process.is(ProcessKind::Replicat);
    process.parameters().filter_map(move |(_, statement)| {
        let mode = match statement.name() {
            "DBOPTIONS" | "TRANLOGOPTIONS" => {
                return Some((Mode::Integrated, statement.option("INTEGRATEDPARAMS")?.span));
            }
            "MAP_PARALLELISM"
            | "APPLY_PARALLELISM"
            | "MIN_APPLY_PARALLELISM"
            | "MAX_APPLY_PARALLELISM"
            | "SPLIT_TRANS_RECS"
            | "LOOK_AHEAD_TRANSACTIONS"
                if is_replicat =>
            {
                Mode::Parallel
            }
            "SOURCEISTABLE" | "RMTTASK" | "SPECIALRUN" | "BULKLOAD" => Mode::InitialLoad,
            "PASSTHRU" if !is_replicat && process.settings.modes.iter().next().is_none() => {
                Mode::Pump
            }
            _ => return None,
        };
        Some((mode, statement.keyword.span))
    })
}

fn login(process: &Process) -> Option<Login> {
    let is_login = |statement: &Statement| match statement.name() {
        "USERID" | "USERIDALIAS" | "SOURCEDB" | "DBLOGIN" | "NOUSERID" => true,
        "TARGETDB" => statement.option("LIBFILE").is_none(),
        _ => false,
    };
    let logins = process.parameters().filter(|(_, statement)| is_login(statement));
    let (first, _) = logins.clone().next()?;
    // USERID and USERIDALIAS are parameters of their own, and also options of SOURCEDB.
    let value = |name: &str| {
        logins.clone().find_map(|(_, statement)| {
            if statement.name() == name {
                statement.args().first()
            } else {
                statement.value_of(name)
            }
        })
    };
    // A user without a connect string reaches the database that the environment names.
    let environment = process.named("SETENV").filter_map(|statement| {
        let args = Arg::inside(statement.args());
        ["ORACLE_SID", "TWO_TASK"]
            .iter()
            .any(|name| args.first().is_some_and(|arg| arg.is(name)))
            .then(|| args.last())?
    });
    let user = value("USERID");
    let domain = value("DOMAIN").filter(|domain| !domain.is("OracleGoldenGate"));
    let parts = [value("SOURCEDB"), value("TARGETDB"), value("USERIDALIAS"), domain, user];
    let parts = parts.into_iter().flatten().chain(environment.filter(|_| user.is_some()));
    let identity = parts
        .map(|arg| {
            let text = arg.text().unwrap_or_default();
            (!matches!(arg.kind, ArgKind::Unknown(_)) && !text.contains(MASK)).then(|| upper(text))
        })
        .collect::<Option<Vec<_>>>()
        .filter(|parts| !parts.is_empty())
        .map(|parts| parts.join("\n"));
    let alias = value("USERIDALIAS").and_then(Arg::text).map(Text::new);
    Some(Login { statement: first, alias, identity })
}
