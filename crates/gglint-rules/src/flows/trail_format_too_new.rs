use gglint_catalog::Release;
use gglint_model::flow::{Edge, Flows, ProcessId};
use gglint_model::{Activity, TrailFormat};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "trail-format-too-new",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A trail in the format of a later release than the process that reads it",
    for_owner: None,
    explanation: "\
A pump or a Replicat abends on a trail in the format of a later release than its own. An Extract \
writes the format of its own release, unless FORMAT RELEASE names another.

Add FORMAT RELEASE with the reader's release to this trail and to any trail that feeds it, or \
upgrade the reader.

The rule needs the reader's release, from `release` in `gglint.toml` or in a `[[files]]` entry. \
It treats 12.3 and 18 as one format, and likewise 19 and 21, and 23ai and 26ai. It is silent if a \
distribution path lies in between, because a path can change the format.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.*;
=== rshop.prm
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.*, TARGET shop_dr.*;
=== gglint.toml
release = '19'
[[files]]
match = 'rshop.prm'
release = '12.2'
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh, FORMAT RELEASE 12.2
TABLE shop.*;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let writer = flows.processes[process];
    let Some(oldest) = flows.oldest_release() else { return };
    let stated = writer.trails.iter().filter_map(|output| match output.format {
        TrailFormat::Release(release) => Some(release),
        _ => None,
    });
    // Most estates have one release, and finding the readers takes time.
    if stated.chain(writer.release).all(|release| release <= oldest) {
        return;
    }
    for (trail, output) in writer.trails.iter_enumerated() {
        let edges = flows.readers(process).iter().filter(|edge| edge.trail == Some(trail));
        let too_old = edges.filter_map(|&edge| {
            let (format, release) = (format_of(flows, edge)?, flows.processes[edge.to].release?);
            let is_certain = [process, edge.to].iter().all(|&at| flows.shows_all_tables(at));
            (is_certain && first_with_format(format) > release)
                .then_some((release, format, edge.to))
        });
        let Some((release, format, at)) = too_old.min() else { continue };
        let reader = flows.processes[at];
        let message = format!(
            "This trail has the format of release {format}, but {} runs {release}, so it cannot read \
             the trail and will abend",
            reader.name
        );
        let minor = if release >= Release::V18 { ".1" } else { "" };
        let finding = found.add(&RULE, output.span, message);
        finding.help(format!(
            "Give the trail FORMAT RELEASE {}{minor}, as well as any trail that feeds it, or upgrade {}.",
            release.id(),
            reader.name
        ));
        finding.related(reader.span, format!("{} reads it", reader.name));
        super::note_inference(flows, at, finding);
    }
}

/// The format of the trail between two processes, if it is known.
fn format_of(flows: &Flows, edge: Edge) -> Option<Release> {
    let mut format = None;
    for edge in [edge].into_iter().chain(flows.upstream(edge.from)) {
        let writer = flows.processes[edge.from];
        let output = &writer.trails[edge.trail?];
        let own = match output.format {
            _ if !output.copies.is_empty() => return None,
            TrailFormat::Unknown => return None,
            TrailFormat::Release(release) => return format.into_iter().chain([release]).min(),
            TrailFormat::Unset => writer.release?,
        };
        // A pump without FORMAT may pass on the older format that it reads.
        format = format.into_iter().chain([own]).min();
        if writer.has(Activity::Captures) {
            break;
        }
    }
    format
}

fn first_with_format(release: Release) -> Release {
    match release {
        Release::V18 => Release::V12_3,
        Release::V21 => Release::V19,
        Release::V26 => Release::V23,
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    fn project(format: &str, between: &str, [writer, reader]: [&str; 2]) -> String {
        capture("e", "source", &format!("aa{format}"), "TABLE a.t;")
            + between
            + &replicat("MAP a.t, TARGET b.t;")
            + &format!(
                "=== gglint.toml\nrelease = '{writer}'\n[[files]]\nmatch = 'r.prm'\n\
                 release = '{reader}'"
            )
    }

    #[test]
    fn the_finding_stands_at_the_trail_that_is_read() {
        assert_eq!(places(&RULE, &project("", &pump("TABLE a.t;"), ["19", "12.2"])), ["p.prm:3"]);
        assert_eq!(
            places(&RULE, &project(", FORMAT RELEASE 12.3", "", ["19", "12.2"])),
            ["e.prm:3"]
        );
    }

    #[test]
    fn a_format_that_may_be_readable_is_silent() {
        silent(&RULE, &project("", "", ["12.2", "19"]));
        silent(&RULE, &project("", "", ["21", "19"]));
        silent(&RULE, &project(", FORMAT RELEASE 10.4", "", ["19", "12.2"]));
        silent(&RULE, &project(", FORMAT RELEASE 12.2", &pump("TABLE a.t;"), ["19", "12.2"]));
    }
}
