use gglint_model::Model;

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-trail-name",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A trail whose name is longer than two characters",
    for_owner: None,
    explanation: "\
The Extract abends, because a trail with a longer name cannot be added to it. A trail is a folder \
and a name of two characters, to which GoldenGate adds a sequence number.

Use a name such as `./dirdat/aa`, here and in the trail's ADD command.

The rule is silent for EXTFILE and RMTFILE, which take any name.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL ./dirdat/shop
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL ./dirdat/sh
TABLE shop.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for trail in &model.trails {
        let statement = model.statement(trail.statement);
        let (Some(path), Some(arg)) = (&trail.name, statement.args().first()) else { continue };
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if statement.name().ends_with("TRAIL")
            && !statement.is_broken
            && !(1..=2).contains(&name.chars().count())
        {
            let message = format!(
                "{path} does not end in a name of two characters, so the trail cannot be added"
            );
            found
                .add(&RULE, arg.span, message)
                .help("Give it a name such as ./dirdat/aa, here and in its ADD command.");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::extract;
    use super::RULE;
    use crate::testing::silent;

    #[test]
    fn folders_files_and_placeholders_may_be_long() {
        for line in
            ["EXTTRAIL C:\\ogg\\dirdat\\ab", "EXTFILE load.dat", "EXTTRAIL ./dirdat/${TRAIL}"]
        {
            silent(&RULE, &extract(line));
        }
    }
}
