use gglint_catalog::{Evidence, Fact, Repeat};
use gglint_syntax::Arg;

use super::wording::{backed_by, refuses};
use crate::catalogue::{MapOption, Parameter};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "repeated-parameter",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter or a TABLE or MAP option that may be given once, given again",
    for_owner: None,
    explanation: "\
GoldenGate refuses a second DDL parameter. For most other parameters it uses the last one, and \
for a few it refuses the repeat.

Join the DDL parameters into one statement. For other parameters, remove one of the two. Such a \
repeat is a warning if the values differ, and only info if they are the same.

The rule is silent for branches of a template that are never rendered together, and for the \
logins of different threads.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
DDL INCLUDE MAPPED
DDL EXCLUDE OBJTYPE 'TRIGGER'
EXTTRAIL sh
TABLE shop.item;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
DDL INCLUDE MAPPED, EXCLUDE OBJTYPE 'TRIGGER'
EXTTRAIL sh
TABLE shop.item;
",
    check: Check::Several(&[Check::Parameter(check), Check::MapOption(check_option)]),
};

fn check(parameter: &Parameter, found: &mut Findings) {
    let Some(earlier) = parameter.repeats else { return };
    let (model, entry) = (parameter.index.model, parameter.used.entry);
    let statement = model.statement(parameter.at);
    let evidence = entry.evidence(Fact::Once);
    let is_refused = evidence == Evidence::Documented;
    let is_harmless = earlier.name() == statement.name()
        && are_same(earlier.args(), statement.args())
        && earlier.secret == statement.secret
        && !(is_refused || matches!(entry.name(), "EXTRACT" | "REPLICAT"));
    let message = if is_refused {
        format!("A file may hold only one {entry}, so {}", refuses(model.kind, evidence))
    } else if is_harmless {
        format!("{entry} is already set to this")
    } else {
        format!(
            "{entry} follows an earlier {}, so one of them is ignored or refused",
            earlier.name()
        )
    };
    found
        .add(&RULE, statement.keyword.span, message)
        .related(earlier.span, "The earlier one")
        .help(if is_refused { "Join them in one statement." } else { "Remove one of them." })
        .at_most(if is_harmless { Severity::Info } else { backed_by(evidence) });
}

fn check_option(&MapOption { model, used, earlier }: &MapOption, found: &mut Findings) {
    let (entry, span) = (used.entry, used.span);
    if let Some(earlier) = earlier.filter(|_| entry.repeat() == Repeat::Once) {
        let evidence = entry.evidence(Fact::Once);
        let message =
            format!("This statement already has {entry}, so {}", refuses(model.kind, evidence));
        let finding = found.add(&RULE, span, message).related(earlier.span, "The earlier one");
        finding.help("Join them in one option.").at_most(backed_by(evidence));
    }
}

fn are_same(a: &[Arg], b: &[Arg]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| match (a.text(), b.text()) {
            (Some(a), Some(b)) => a.eq_ignore_ascii_case(b),
            _ => a.kind == b.kind,
        })
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{lines, one, silent};

    #[test]
    fn severity_follows_the_effect() {
        assert_eq!(one(&RULE, &replicat("GROUPTRANSOPS 1\nGROUPTRANSOPS 2")).severity, "warning");
        assert_eq!(one(&RULE, &replicat("GROUPTRANSOPS 1\ngrouptransops 1")).severity, "info");
        assert_eq!(one(&RULE, &replicat("DDL\nDDL")).severity, "error");
        assert_eq!(lines(&RULE, &replicat("MAP a.b, TARGET c.d, KEYCOLS (x),\nKEYCOLS (y);")), [4]);
    }

    #[test]
    fn what_may_repeat_is_silent() {
        silent(&RULE, &replicat("{% if a %}\nDDL\n{% else %}\nDDL EXCLUDE ALL\n{% endif %}"));
        silent(&RULE, &replicat("{% if a %}\nDDL\n{% endif %}\n{% if not a %}\nDDL\n{% endif %}"));
        silent(&RULE, &replicat("{{- if .a }}\nDDL\n{{- else }}\nDDL EXCLUDE ALL\n{{- end }}"));
        silent(
            &RULE,
            &replicat("MAP a.b, TARGET c.d, FILTER (ON INSERT, x), FILTER (ON UPDATE, y);"),
        );
    }

    #[test]
    fn each_thread_has_one_login() {
        let logins =
            "USERIDALIAS a THREADS (1-2)\nUSERIDALIAS b THREADS (3)\nUSERIDALIAS c THREADS (2)";
        assert_eq!(lines(&RULE, &replicat(logins)), [5]);
    }
}
