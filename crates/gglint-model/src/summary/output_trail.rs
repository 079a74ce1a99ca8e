//! A trail that a process writes.

use gglint_catalog::Release;
use gglint_names::{Text, upper};
use gglint_source::Span;
use gglint_syntax::{Arg, ArgKind, Statement};

use gglint_tables::{DistributionPath, TrailAddress};

use super::{hash, may_be_same_trail};
use crate::process::Process;
use crate::process::Trail;

#[derive(Debug)]
pub struct OutputTrail {
    pub span: Span,
    pub name: Option<Text>,
    pub is_remote: bool,
    /// The host that RMTHOST names for a remote trail.
    pub host: Option<Text>,
    /// Where distribution paths copy the trail to.
    pub copies: Vec<TrailAddress>,
    pub format: TrailFormat,
    /// Whether the trail describes its own tables. `None` if that is not known.
    pub has_definitions: Option<bool>,
    /// A hash of the machine and the path. In one folder, equal hashes mean the same trail files.
    pub(crate) identity: Option<u64>,
}

/// What FORMAT RELEASE says about a trail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrailFormat {
    Unset,
    Release(Release),
    /// The value is hidden, or is a release that the catalogue does not have.
    Unknown,
}

impl OutputTrail {
    pub(crate) fn of(process: &Process, trail: &Trail, paths: &[&DistributionPath]) -> Self {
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
        let carries = |it: &&&DistributionPath| {
            path.is_some_and(|own| !trail.is_remote && may_be_same_trail(own, &it.source.trail))
        };
        let mut copies: Vec<_> = paths.iter().filter(carries).map(|it| it.target.clone()).collect();
        copies.sort_unstable();
        copies.dedup();
        let release = statement.value_of("RELEASE").and_then(Arg::text).map(str::parse);
        let may_have_format =
            |arg: &Arg| arg.is("FORMAT") || matches!(arg.kind, ArgKind::Unknown(_));
        let format = match release {
            Some(Ok(release)) => TrailFormat::Release(release),
            _ if statement.args().iter().skip(1).any(may_have_format) => TrailFormat::Unknown,
            _ => TrailFormat::Unset,
        };
        Self {
            span,
            name: trail.name.clone(),
            is_remote: trail.is_remote,
            host: trail
                .host
                .and_then(|at| process.statement(at).args().first()?.text())
                .map(Text::new),
            copies,
            format,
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
