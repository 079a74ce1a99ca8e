use gglint_model::Model;
use gglint_names::{is_one_of, same_ignoring_case};

use super::invalid_group_name::MAX_LENGTH;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "group-name-mismatch",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A group name that differs from the file's name",
    for_owner: None,
    explanation: "\
A group reads the parameter file that has its name, and abends if that file names another group. \
The usual cause is a copied file.

Correct the group name, or rename the file. The names may differ only if the group was added with \
a PARAMS path, or if the file is renamed when it is deployed.

The finding is only info if the file's name could not be a group's name, or looks like a spare \
copy, such as `rshop_old.prm`. The rule is silent in a template.",
    bad: "
=== rstock.prm
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    good: "
=== rstock.prm
REPLICAT rstock
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let Some((span, name)) = model.group().and_then(|arg| Some((arg.span, arg.text()?))) else {
        return;
    };
    // A playbook can deploy a template under any name.
    let is_template = model.parsed.is_template || model.parsed.root.rendering().is_some();
    let Some(stem) = super::file_stem(model).filter(|_| !is_template) else { return };
    if same_ignoring_case(name, stem) || name.chars().count() > MAX_LENGTH {
        return;
    }
    let is_copy = stem.rsplit_once('_').is_some_and(|(group, ending)| {
        let endings = ["old", "bak", "bk", "bkp", "orig", "org", "new", "copy", "tmp"];
        same_ignoring_case(group, name) && is_one_of(ending, &endings)
    });
    let could_be_group = !is_copy
        && stem.len() <= MAX_LENGTH
        && stem.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && !is_one_of(stem, &["extract", "replicat", "pump"]);
    if could_be_group {
        let message =
            format!("This file is read by group {stem}, which will abend because it names {name}");
        found
            .add(&RULE, span, message)
            .ogg("OGG-02288")
            .help(format!("Write {stem} here, or rename the file to {name}.prm."))
            .unsafe_fix(format!("Write {stem}"), vec![(span, stem.to_owned())]);
    } else {
        let message = format!("Group {name} will not find this file under its present name");
        let help = format!("Deploy it as {name}.prm, or add the group with a PARAMS path.");
        found.add(&RULE, span, message).help(help).at_most(Severity::Info);
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn only_a_name_that_could_be_a_group_warns() {
        let named = |name| format!("=== {name}\n{}", replicat(""));
        assert_eq!(one(&RULE, &named("rshop2.prm")).severity, "warning");
        assert_eq!(one(&RULE, &named("shop-replicat.prm")).severity, "info");
        assert_eq!(one(&RULE, &named("r_old.prm")).severity, "info");
        silent(&RULE, &named("R.PRM"));
        silent(&RULE, &named("other.prm.j2"));
    }
}
