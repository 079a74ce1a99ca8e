use gglint_catalog::{Entry, Evidence, Fact, Repeat};
use gglint_model::{Model, StatementId, Threads};
use gglint_syntax::{Arg, Statement};

use super::given::Given;
use super::{Use, backed_by, refuses};
use crate::{Check, Findings, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "repeated-parameter",
    severity: Severity::Error,
    summary: "A parameter or a TABLE or MAP option that may be given once, given again",
    explanation: "\
A file may hold only one DDL parameter. Of most others GoldenGate keeps the last and refuses a \
few, so a repeat with another value is a warning, and one with the same value is info.

Branches of a template that are not rendered together are no repeats, nor are the logins of \
different threads.",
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
    check: Check::Catalogue,
};

/// Whether it reported the statement at this position.
pub(super) fn check(
    given: &Given,
    at: StatementId,
    entry: &'static Entry,
    found: &mut Findings,
) -> bool {
    if entry.repeat() != Repeat::Once {
        return false;
    }
    let (model, statement) = (given.model, given.model.statement(at));
    let kin = [entry].into_iter().chain(entry.opposite());
    let mut earlier = kin.flat_map(|entry| given.before(entry, at));
    let Some(earlier) = earlier.find(|earlier| share_threads(earlier, statement)) else {
        return false;
    };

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
    true
}

/// For an option that its TABLE or MAP already has.
pub(super) fn check_clause(model: &Model, earlier: Use, used: Use, found: &mut Findings) {
    let Use { entry, span } = used;
    if entry.repeat() == Repeat::Once {
        let evidence = entry.evidence(Fact::Once);
        let message =
            format!("This statement already has {entry}, so {}", refuses(model.kind, evidence));
        let finding = found.add(&RULE, span, message).related(earlier.span, "The earlier one");
        finding.help("Join them in one option.").at_most(backed_by(evidence));
    }
}

/// A login with no threads serves those that no other names.
fn share_threads(a: &Statement, b: &Statement) -> bool {
    let threads = |statement: &Statement| Threads::after_keyword(statement.args());
    match (threads(a), threads(b)) {
        (Some(a), Some(b)) => a.within(b) != Threads::NONE,
        _ => a.option("THREADS").or(b.option("THREADS")).is_none(),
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
