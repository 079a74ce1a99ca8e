use gglint_catalog::ProcessKind;
use gglint_model::Model;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "purge-matches-nothing",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "PURGEOLDEXTRACTS that names a folder instead of a trail",
    for_owner: None,
    explanation: "\
The trails probably never get purged. They then grow until the disk is full, and the processes \
that write to it abend. PURGEOLDEXTRACTS takes a trail, and a folder alone probably matches no \
file.

Add the trail's two-character prefix or a wildcard to the folder, as in `./dirdat/aa` or \
`./dirdat/*`.",
    bad: "
=== mgr.prm
PORT 7809
PURGEOLDEXTRACTS ./dirdat, USECHECKPOINTS, MINKEEPDAYS 7
",
    good: "
=== mgr.prm
PORT 7809
PURGEOLDEXTRACTS ./dirdat/*, USECHECKPOINTS, MINKEEPDAYS 7
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let entry = gglint_catalog::parameter("PURGEOLDEXTRACTS");
    for statement in model.named("PURGEOLDEXTRACTS").filter(|_| model.is(ProcessKind::Manager)) {
        let Some(arg) = statement.args().first() else { continue };
        let Some(path) = arg.text().filter(|_| !statement.is_broken) else { continue };
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let is_prefix = (1..=2).contains(&name.chars().count()) && !name.contains('.');
        // The trail may be left out, and then an option comes first.
        let is_option = entry.is_some_and(|entry| entry.option(path).is_some());
        if is_prefix || name.contains(['*', '?']) || is_option {
            continue;
        }
        let message = format!(
            "{path} ends in no trail prefix or wildcard, so it probably purges nothing and the disk fills"
        );
        let help = format!(
            "For all the trails in a folder, write {}/*.",
            path.trim_end_matches(['/', '\\'])
        );
        found.add(&RULE, arg.span, message).help(help);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    #[test]
    fn tells_a_folder_from_a_trail() {
        let manager = |path| format!("PORT 7809\nPURGEOLDEXTRACTS {path}, MINKEEPDAYS 3");
        for folder in ["/u01/ogg/dirdat", "./dirdat/", "dirdat", "D:\\ogg\\trails"] {
            assert_eq!(lines(&RULE, &manager(folder)), [2], "{folder}");
        }
        for trail in ["./dirdat/aa", "./dirdat/*", "dirdat/a?", "{{ trails }}", "USECHECKPOINTS"] {
            silent(&RULE, &manager(trail));
        }
    }
}
