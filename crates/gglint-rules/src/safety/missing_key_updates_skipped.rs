use gglint_model::Model;
use gglint_syntax::{Arg, ClauseKind};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "missing-key-updates-skipped",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "_ALLOWPKMISSINGROWCOLLISIONS, which drops key updates that find no row",
    for_owner: Some(
        "If a row is missing from the copy, a change to its key is skipped, and the row stays \
         missing.",
    ),
    explanation: "\
When an update changes a key and finds no row, this unpublished setting makes Replicat skip it. \
The row is then never created, and Oracle warns that the target can be corrupted.

Remove the setting once Replicat is past the failing record, and reload the table.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
_ALLOWPKMISSINGROWCOLLISIONS
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

const NAME: &str = "_ALLOWPKMISSINGROWCOLLISIONS";

fn check(model: &Model, found: &mut Findings) {
    let among = |args: &[Arg]| Some(args.iter().find(|arg| arg.is(NAME))?.span);
    let at_root = model.parameters().filter_map(|(_, statement)| match statement.name() {
        NAME => Some(statement.span),
        "HANDLECOLLISIONS" => among(statement.args()),
        _ => None,
    });
    let clauses = model.with_rare_options().flat_map(|(_, entry)| model.rare_options(entry));
    let in_maps = clauses.filter_map(|clause| match &clause.kind {
        ClauseKind::Other(_) if clause.keyword.text == NAME => Some(clause.span),
        ClauseKind::Other(args) => among(args),
        _ => None,
    });
    for span in at_root.chain(in_maps) {
        let message = "An update of a key whose row is missing is skipped, so the target never \
                       gets that row";
        found
            .add(&RULE, span, message)
            .help("Remove it, and reload the tables whose rows were missing.")
            .ogg("OGG-01394");
    }
}

#[cfg(test)]
mod tests {
    use super::{NAME, RULE};
    use crate::testing::*;

    #[test]
    fn reports_it_alone_and_as_an_option() {
        assert_eq!(lines(&RULE, &replicat(&format!("{NAME}\nHANDLECOLLISIONS {NAME}"))), [3, 4]);
        let own = format!("MAP a.t, TARGET b.t, HANDLECOLLISIONS {NAME};");
        assert_eq!(lines(&RULE, &replicat(&own)), [3]);
        silent(&RULE, &replicat(&format!("HANDLECOLLISIONS -- {NAME}\nMAP a.t, TARGET b.t;")));
    }
}
