//! A trail that a process writes.

use gglint_catalog::Release;
use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, Statement};

use super::hash;
use crate::process::Process;
use crate::process::Trail;

#[derive(Debug)]
pub struct OutputTrail {
    pub span: Span,
    pub name: Option<Text>,
    pub is_remote: bool,
    /// Whether the trail describes its own tables. `None` if that is not known.
    pub has_definitions: Option<bool>,
    /// A hash of the machine and the path. In one folder, equal hashes mean the same trail files.
    pub(crate) identity: Option<u64>,
}

impl OutputTrail {
    pub(crate) fn of(process: &Process, trail: &Trail) -> Self {
        let statement = process.statement(trail.statement);
        let host = trail.host.map(|at| process.statement(at)).and_then(|host| {
            let port = host.value_of("MGRPORT").or(host.value_of("PORT"));
            let port = port.map_or(Some(""), Arg::text)?;
            Some(upper(&format!("{}:{port}", host.args().first()?.text()?)))
        });
        let span = statement.args().first().map_or(statement.span, |name| name.span);
        let login = process.login.as_ref().and_then(|login| login.identity.as_deref());
        let machine = if trail.is_remote { host.as_deref() } else { login };
        let path = trail.name.as_deref().map(|name| name.trim_start_matches("./"));
        let identity = machine.zip(path).map(|it| hash((trail.is_remote, it)));
        Self {
            span,
            name: trail.name.clone(),
            is_remote: trail.is_remote,
            has_definitions: has_definitions(process, statement),
            identity,
        }
    }
}

fn has_definitions(process: &Process, trail: &Statement) -> Option<bool> {
    if trail.option("NO_OBJECTDEFS").is_some() {
        return Some(false);
    }
    let Some(format) = trail.value_of("RELEASE") else {
        return Some(process.settings.release? >= Release::V12_2);
    };
    let mut numbers = format.text()?.split('.').map(|number| number.parse::<u8>().ok());
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)) >= (12, 2))
}
