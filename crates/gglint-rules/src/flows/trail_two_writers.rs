use gglint_model::flow::{Flows, ProcessId};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "trail-two-writers",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "Two Extracts that write to one trail",
    for_owner: None,
    explanation: "\
A trail belongs to one Extract. A second Extract that names it does not start, or overwrites what \
the first has written. The usual cause is a copied parameter file.

Give the second Extract a trail of its own, and add a reader for that trail.

Two local trails count as the same if their paths are the same and the Extracts share a folder \
and a login. Two remote trails count as the same if their paths, hosts and ports are the same.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.*;
=== estock.prm
EXTRACT estock
USERIDALIAS gg_source
EXTTRAIL sh
TABLE stock.*;
",
    good: "
EXTRACT estock
USERIDALIAS gg_source
EXTTRAIL st
TABLE stock.*;
",
    check: Check::Flows(check),
};

fn check(flows: &Flows, process: ProcessId, found: &mut Findings) {
    let summary = flows.processes[process];
    for output in summary.trails.iter().filter(|_| flows.is_certain(process)) {
        let Some(name) = &output.name else { continue };
        if let Some((at, other)) = flows.first_writer(process, output).filter(|it| it.0 != process)
        {
            let rival = &flows.processes[at].name;
            let message = format!(
                "{rival} writes the trail {name} too, and a trail can have only one writer"
            );
            let finding = found.add(&RULE, output.span, message);
            finding.help("Give this Extract a trail of its own, and add a reader for it.");
            finding.related(other.span, format!("{rival} names it here"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::testing::silent;

    fn two(login: &str, first: &str, second: &str) -> String {
        capture("e", "source", first, "TABLE a.t;") + &capture("f", login, second, "TABLE a.u;")
    }

    #[test]
    fn local_trails_need_one_login_and_one_path() {
        assert_eq!(places(&RULE, &two("SOURCE", "./dirdat/aa", "dirdat/aa")), ["f.prm:3"]);
        silent(&RULE, &two("other", "aa", "aa"));
        silent(&RULE, &two("source", "x/aa", "y/aa"));
        silent(&RULE, &two("source", "{{ trail }}", "{{ trail }}"));
        silent(&RULE, &two("source", "aa", "aa").replace("EXTRACT f", "EXTRACT e"));
        silent(
            &RULE,
            &(within("x", &extract("TABLE a.t;")) + &capture("f", "source", "aa", "TABLE a.u;")),
        );
    }

    #[test]
    fn remote_trails_need_one_host_and_port() {
        let first = pump("TABLE a.t;");
        let second = first.replace("p.prm\nEXTRACT p", "q.prm\nEXTRACT q");
        assert_eq!(places(&RULE, &(first.clone() + &second)), ["q.prm:3"]);
        silent(&RULE, &(first.clone() + &second.replace("far", "near")));
        silent(&RULE, &(first.clone() + &second.replace("7809", "7810")));
        silent(&RULE, &(first + &capture("e", "source", "bb", "TABLE a.t;")));
    }
}
