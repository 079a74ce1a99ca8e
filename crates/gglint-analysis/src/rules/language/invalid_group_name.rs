use crate::model::Model;
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "invalid-group-name",
    severity: Severity::Error,
    summary: "A group name of more than eight characters",
    explanation: "\
ADD EXTRACT and ADD REPLICAT refuse a longer name, so no group can match the file.",
    bad: "
REPLICAT rshopfloor
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    good: "
=== rshopfloor.prm
REPLICAT rfloor
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

pub(super) const MAX_LENGTH: usize = 8;

fn check(model: &Model, found: &mut Findings) {
    let Some((span, name)) = model.group().and_then(|arg| Some((arg.span, arg.text()?))) else {
        return;
    };
    let length = name.chars().count();
    if length > MAX_LENGTH {
        let message = format!(
            "{name} has {length} characters and a group's name at most {MAX_LENGTH}, so the group \
             cannot be added"
        );
        found.add(&RULE, span, message).help("Shorten the name, and rename the file to match.");
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::silent;

    #[test]
    fn eight_characters_and_placeholders_are_fine() {
        silent(&RULE, "REPLICAT rshop123\nMAP a.b, TARGET c.d;\n");
        silent(&RULE, "=== r.prm\nREPLICAT ${GROUP_NAME}\nMAP a.b, TARGET c.d;\n");
    }
}
