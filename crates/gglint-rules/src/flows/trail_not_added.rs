use gglint_model::flow::{Flows, ProcessId};
use gglint_model::{has_variable, may_be_same_trail};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "trail-not-added",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A trail that differs from the one in the Extract's ADD EXTTRAIL or ADD RMTTRAIL",
    for_owner: None,
    explanation: "\
The Extract stops at start-up if its parameter file names a trail that was not added for its \
group.

Use the same trail name in the parameter file and in the ADD EXTTRAIL or ADD RMTTRAIL command.

The rule compares the parameter file with the project's command files. It reports a trail only if \
they add a different trail, which the parameter file does not use. The finding is a warning \
because a command file may be out of date.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL ./dirdat/sh
TABLE shop.*;
=== setup.oby
ADD EXTRACT eshop, INTEGRATED TRANLOG, BEGIN NOW
ADD EXTTRAIL ./dirdat/es, EXTRACT eshop
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL ./dirdat/es
TABLE shop.*;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let extract = flows.processes[process];
    let added = &extract.added_trails;
    let is_known = |name: &str| !has_variable(gglint_model::trail_prefix(name));
    let are_all_known = added.iter().all(|it| is_known(&it.name))
        && extract.trails.iter().all(|it| it.name.as_deref().is_some_and(is_known));
    if added.is_empty() || !are_all_known || !flows.is_certain(process) {
        return;
    }
    // Windows ignores the letter case of a path.
    let agree = |a: &str, b: &str| may_be_same_trail(&a.to_lowercase(), &b.to_lowercase());
    let written = || extract.trails.iter().filter_map(|it| Some((it.span, it.name.as_ref()?)));
    let unused = added.iter().find(|it| !written().any(|(_, name)| agree(name, &it.name)));
    let Some(unused) = unused else { return };
    // Commands that are kept above several environments may be meant for another one's Extract.
    let namesakes = flows.processes.iter().filter(|it| it.name.eq_ignore_ascii_case(&extract.name));
    let mut rivals =
        namesakes.filter(|it| it.added_trails.contains(unused)).flat_map(|it| it.trails.iter());
    if rivals.any(|it| it.name.as_ref().is_some_and(|name| agree(name, &unused.name))) {
        return;
    }
    for (span, name) in written().filter(|(_, name)| !added.iter().any(|it| agree(name, &it.name)))
    {
        let message = format!(
            "{} was added with the trail {}, not {name}, so it stops at the start",
            extract.name, unused.name
        );
        let finding = found.add(&RULE, span, message);
        finding.ogg("OGG-01044");
        finding.help(format!("Write {} here, or correct the command file.", unused.name));
        finding.related(&unused.place, "added here");
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    fn project(written: &str, added: &str) -> String {
        capture("e", "source", written, "TABLE a.t;")
            + &format!(
                "=== diroby/a.oby\nADD EXTRACT e, TRANLOG\nADD EXTTRAIL {added}, EXTRACT e\n"
            )
    }

    #[test]
    fn the_folder_counts_as_well_as_the_prefix() {
        assert_eq!(places(&RULE, &project("./dirdat/x/aa", "./dirdat/y/aa")), ["e.prm:3"]);
    }

    #[test]
    fn commands_that_fit_another_environment_are_silent() {
        let [prod, test] = [("prod", "aa"), ("test", "ta")]
            .map(|(folder, trail)| within(folder, &capture("e", "source", trail, "TABLE a.t;")));
        let commands =
            "=== gglint.toml\n=== ops/a.oby\nADD EXTRACT e, TRANLOG\nADD EXTTRAIL aa, EXTRACT e";
        assert_eq!(places(&RULE, &(test.clone() + commands)), ["test/e.prm:3"]);
        silent(&RULE, &(prod + &test + commands));
    }

    #[test]
    fn spellings_that_may_be_one_trail_are_silent() {
        for added in ["dirdat/aa", "/u01/ogg/dirdat/aa", "$OGG_HOME/dirdat/AA", "./dirdat/$TRAIL"] {
            silent(&RULE, &project("./dirdat/aa", added));
        }
        silent(&RULE, &project("aa\nTABLE a.u;\nEXTTRAIL ab", "aa"));
    }
}
