use gglint_model::Model;
use gglint_names::{is_one_of, is_one_slip_from, upper};
use gglint_syntax::{Arg, ArgKind};

use super::wording::respell;
use crate::catalogue::is_declared;
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "misspelt-variable",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "A SETENV whose name looks like a misspelling of a variable that the process reads",
    for_owner: None,
    explanation: "\
The process may log in to another database, or convert text to the wrong character set. SETENV \
accepts any name, so a misspelt one gives no error, and the process runs with the value that it \
inherits.

Correct the name. If it is right, add it to `parameters` in `gglint.toml`.",
    bad: "
REPLICAT rshop
SETENV (ORACLE_SDI = 'shop')
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    good: "
REPLICAT rshop
SETENV (ORACLE_SID = 'shop')
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Process(check),
};

/// The variables that GoldenGate or a database's client reads.
const KNOWN: &[&str] = &[
    "DB2CODEPAGE",
    "DB2INSTANCE",
    "GGS_JAVAUSEREXIT_CONF",
    "GGS_USEREXIT_CONF",
    "JAVA_HOME",
    "LD_LIBRARY_PATH",
    "MYSQL_HOME",
    "MYSQL_UNIX_PORT",
    "NLS_DATE_FORMAT",
    "NLS_LANG",
    "NLS_LENGTH_SEMANTICS",
    "NLS_NUMERIC_CHARACTERS",
    "NLS_TIMESTAMP_FORMAT",
    "ODBCINI",
    "ODBCSYSINI",
    "ORACLE_BASE",
    "ORACLE_HOME",
    "ORACLE_PDB_SID",
    "ORACLE_SID",
    "PGCLIENTENCODING",
    "TNS_ADMIN",
    "TWO_TASK",
];

/// Real variables that are one letter away from a known one.
const LOOK_ALIKES: &[&str] = &["ORACLE_GID", "ORACLE_UID"];

fn check(model: &Model, found: &mut Findings) {
    for statement in model.named("SETENV") {
        let Some(arg) = Arg::inside(statement.args()).first() else { continue };
        // The name and its value may share one pair of quotes.
        let Some(name) = arg.text().and_then(|text| text.split('=').next()) else { continue };
        let name = name.trim();
        let Some(meant) = meant(name).filter(|_| !is_declared(model, &upper(name))) else {
            continue;
        };
        let message = format!(
            "{name} looks like a slip for {meant}, which then keeps the value that the process inherits"
        );
        let finding = found.add(&RULE, arg.span, message);
        if matches!(arg.kind, ArgKind::Word(_)) {
            respell(finding, meant, None);
        } else {
            finding.help(format!("Did you mean {meant}?"));
        }
    }
}

fn meant(name: &str) -> Option<&'static str> {
    // A number at the end marks a second variable of the same kind.
    if is_one_of(name, KNOWN) || is_one_of(name, LOOK_ALIKES) || name.ends_with(char::is_numeric) {
        return None;
    }
    let letters = |text: &str| upper(&text.replace(['_', '-'], ""));
    KNOWN
        .iter()
        .copied()
        .find(|known| is_one_slip_from(name, known) || letters(name) == letters(known))
}

#[cfg(test)]
mod tests {
    use super::super::tests::replicat;
    use super::RULE;
    use crate::testing::{fixed, one, silent};

    #[test]
    fn reports_a_slip_in_each_form() {
        let file = |name| replicat(&format!("SETENV ({name} = 'a')"));
        assert_eq!(fixed(&RULE, &file("tnsadmin")), file("TNS_ADMIN"));
        assert_eq!(fixed(&RULE, &file("PG_CLIENT_ENCODING")), file("PGCLIENTENCODING"));
        one(&RULE, &replicat("SETENV (\"ORCALE_HOME=/u01\")"));
    }

    #[test]
    fn spares_other_names() {
        for name in ["nls_lang", "NLS_LANGUAGE", "ORACLE_HOST", "ORACLE_SID2", "ORACLE_UID", "${X}"]
        {
            silent(&RULE, &replicat(&format!("SETENV ({name} = 'a')")));
        }
    }
}
