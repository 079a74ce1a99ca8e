use gglint_model::Model;
use gglint_source::{SourceFile, Span};
use gglint_syntax::{RawKind, raw_tokens};

use crate::files::files_with_origins;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "leftover-placeholder",
    severity: Severity::Warning,
    impact: Impact::Stops,
    summary: "A placeholder in text that is deployed as it is",
    for_owner: None,
    explanation: "\
The process does not start, or a table is not replicated. GoldenGate does not fill in `{{ name \
}}`, `${NAME}` or `<name>`. It reads the placeholder as part of a name, or refuses the parameter.

Write the value in, or find out why the step that deploys the file did not.

The rule checks only text that is meant to be final: a template that was rendered with its \
variables, a snapshot of a deployment, and the files of a project that sets `deployed = true`. It \
is silent for `?NAME` and `$NAME`, because the environment of the process may supply them. It is \
also silent for text in quotes, unless that holds Jinja's `{{`.",
    bad: "
=== gglint.toml
deployed = true
=== rshop.prm
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET {{ target_schema }}.item;
",
    good: "
=== rshop.prm
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    let parsed = &model.parsed;
    if !parsed.is_template {
        return;
    }
    for (file, origin) in files_with_origins(parsed) {
        let file = &parsed.files[file];
        if model.settings.is_deployed || file.rendering().is_some() {
            // The message does not quote the placeholder, which may be part of a password.
            for span in leftovers(file) {
                let message = "This placeholder is still in the deployed text, and GoldenGate does \
                               not fill it in";
                found.add(&RULE, Span { origin, ..span }, message).help(
                    "Write the value here, or have the step that deploys the file fill it in.",
                );
            }
        }
    }
}

/// Gives the first of each line, because one cause often leaves several.
fn leftovers(file: &SourceFile) -> Vec<Span> {
    let is_leftover = |span: &Span| {
        let text = file.slice(*span);
        let is_foreign = match text.as_bytes() {
            [b'\'' | b'"', ..] => text.contains("{{"),
            [b'$', next, ..] => *next == b'{',
            [first, ..] => *first != b'?',
            [] => false,
        };
        is_foreign && !file.rendering().is_some_and(|it| it.is_unknown(&span.range()))
    };
    let placeholders = raw_tokens(file).filter(|token| token.kind == RawKind::Placeholder);
    let mut spans: Vec<_> = placeholders.map(|token| token.span).filter(is_leftover).collect();
    spans.dedup_by_key(|span| file.line_of(span.start));
    spans
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::{lines, silent};

    const DEPLOYED: &str = "=== gglint.toml\ndeployed = true\n=== r.prm\n";
    const HEAD: &str = "REPLICAT r\nUSERIDALIAS t\n";

    #[test]
    fn only_deployed_text_is_reported_and_each_line_once() {
        let maps = "MAP ${A}.b, TARGET <schema>.b;\nMAP a.c, TARGET {{ x }}.c;\n";
        assert_eq!(lines(&RULE, &format!("{DEPLOYED}{HEAD}{maps}")), [3, 4]);
        silent(&RULE, &format!("{HEAD}{maps}"));
    }

    #[test]
    fn what_the_process_may_fill_in_itself_is_spared() {
        let text = "SETENV (TNS_ADMIN = '${ORACLE_HOME}/net')\nDISCARDFILE $OGG_HOME/r.dsc\n\
                    MAP a.b, TARGET ?SCHEMA.b; -- {{ old }}\n";
        silent(&RULE, &format!("{DEPLOYED}{HEAD}{text}"));
    }

    #[test]
    fn a_rendered_template_is_deployed_text_apart_from_its_unknown_variables() {
        let project = format!(
            "=== gglint.toml\n[environments.prod]\nvars = 'v.yml'\n=== v.yml\na: ${{SCHEMA}}\n\
             === r.prm.j2\n{HEAD}MAP {{{{ a }}}}.b, TARGET c.b;\nMAP {{{{ b }}}}.c, TARGET c.c;\n"
        );
        assert_eq!(lines(&RULE, &project), [3]);
    }
}
