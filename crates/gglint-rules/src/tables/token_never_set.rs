use gglint_model::{MapEntry, Model, token_read_by};
use gglint_names::{closest, upper};
use gglint_syntax::ClauseKind;
use rustc_hash::FxHashSet;

use super::inference::note_inference;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "token-never-set",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "@TOKEN reads a token that no Extract or pump sets for the table",
    for_owner: Some(
        "A value that should travel with each change is never sent, so the copy's column or \
         filter gets nothing.",
    ),
    explanation: "\
@TOKEN returns no value, so the column stays empty, or the filter has nothing to test. A token is \
in the trail only if an Extract or a pump sets it with TOKENS in the table's TABLE statement.

Set the token in the Extract's TABLE statement, or correct its name here.

The rule needs every process back to the capturing Extract to be paired. It needs no table \
definitions. It is silent if one of those processes has a user exit, or text that gglint could \
not read, such as a missing include.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (USEDEFAULTS, changed_by = @TOKEN ('TKN_USER'));
=== eshop.prm
EXTRACT eshop
USERIDALIAS gg_source
EXTTRAIL sh
TABLE shop.item, TOKENS (tk_user = @GETENV ('TRANSACTION', 'USERNAME'));
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dw.item, COLMAP (USEDEFAULTS, changed_by = @TOKEN ('TK_USER'));
",
    check: Check::Entry(check),
};

fn check(model: &Model, entry: &MapEntry, found: &mut Findings) {
    let clauses = &model.map(entry).clauses;
    if clauses.is_empty() || model.upstream.hops.is_empty() {
        return;
    }
    let (mut read, mut seen) = (Vec::new(), FxHashSet::default());
    for clause in clauses {
        clause.walk(&mut |expr| read.extend(token_read_by(expr).map(|it| (upper(it), expr.span))));
        // A pump may read a token that it sets itself.
        if let ClauseKind::Tokens(own) = &clause.kind {
            seen.extend(own.iter().map(|it| upper(&it.target.name.text)));
        }
    }
    read.retain(|(name, _)| seen.insert(name.clone()));
    if read.is_empty() || model.named("CUSEREXIT").next().is_some() {
        return;
    }
    for mapping in model.mappings_of(model.position_of(entry)).filter(|it| it.is_certain) {
        let incoming = mapping.incoming();
        for (name, span) in read.iter().filter(|(name, _)| incoming.lacks_token(name)) {
            let Some(capture) = model.upstream.origin() else { continue };
            let table = mapping.source_name();
            let message =
                format!("Nothing sets the token {name} for {table}, so this gets no value");
            let finding = found.add(&RULE, *span, message).table(table).details([name]);
            let meant = closest(name, incoming.tokens().map(|(token, _)| token.as_str()));
            match incoming.tokens().find(|(token, _)| Some(token.as_str()) == meant) {
                Some((meant, at)) => {
                    finding.help(format!("Did you mean {meant}?"));
                    finding.related(*at, format!("{meant} is set here"));
                }
                None => {
                    let capture_name = &capture.name;
                    finding.help(format!("Set it with TOKENS in the TABLE of {capture_name}."));
                    finding.related(capture.span, format!("{capture_name} captures the table"));
                }
            }
            note_inference(&mapping, finding);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const MAP: &str = "MAP a.t, TARGET b.t, COLMAP (USEDEFAULTS, n = @TOKEN ('tk_n'));";

    fn project(tables: &str, maps: &str) -> String {
        format!("{}=== e.prm\n{}", replicat(maps), extract(tables))
    }

    #[test]
    fn reports_a_token_that_is_misspelt_or_set_for_another_table_or_for_none() {
        assert!(one(&RULE, RULE.bad).text.contains("Did you mean TK_USER?"));
        one(&RULE, &project("TABLE a.t;", MAP));
        one(&RULE, &project("TABLE a.u, TOKENS (tk_n = 1);\nTABLE a.t;", MAP));
        one(&RULE, &project("TABLE a.*;", &MAP.replace(".t", ".*")));
    }

    #[test]
    fn spares_a_token_that_is_or_may_be_set() {
        for tables in [
            "TABLE a.t, TOKENS (TK_N = 1);",
            "TABLE a.*, TOKENS (tk_n = 1);",
            "TABLE z.u, TARGET a.t, TOKENS (tk_n = 1);",
            "TABLE a.t, {{ tokens }};",
            "TABLE a.t, TOKENS ({{ name }} = 1);",
            "INCLUDE lost.inc\nTABLE a.t;",
            "CUSEREXIT exit.so routine\nTABLE a.t;",
        ] {
            silent(&RULE, &project(tables, MAP));
        }
        silent(&RULE, &replicat(MAP));
        silent(
            &RULE,
            &project("TABLE a.u;\nTABLE a.t, TOKENS (tk_n = 1);", &MAP.replace(".t", ".*")),
        );
    }

    #[test]
    fn a_pump_may_set_it() {
        let pump = |options| {
            format!(
                "=== p.prm\nEXTRACT p\nRMTHOST far, MGRPORT 7809\nRMTTRAIL bb\nTABLE a.t{options};\n"
            )
        };
        one(&RULE, &(project("TABLE a.t;", MAP) + &pump("")));
        silent(&RULE, &(project("TABLE a.t;", MAP) + &pump(", TOKENS (tk_n = 1)")));
        silent(&RULE, &(replicat(MAP) + &pump("")));
    }
}
