use gglint_catalog::{Evidence, Fact, FaultKind, Mode, ProcessKind};
use gglint_model::Model;
use gglint_model::wording::joined;
use gglint_names::Database;
use gglint_syntax::{Arg, ClauseKind};

use super::wording::{abends, backed_by, warn};
use crate::catalogue::{Arguments, ParameterIndex, Use};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "missing-parameter",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter or option that the file or another parameter needs, left out",
    for_owner: None,
    explanation: "\
The process lacks something that it needs to run. Every file needs the name of its process and a \
TABLE or MAP, and an Extract needs a trail. Some parameters and options also need others: RMTHOST \
needs a port, QUERY needs an ID, and INSERTAPPEND needs BATCHSQL.

Add what the finding names.

An Extract with auto capture needs no TABLE. The rule is silent in an include file that is \
checked by itself. It is also silent if a placeholder, or an include that was not found, could \
supply what is missing.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Several(&[
        Check::Arguments(check_needs),
        Check::Arguments(check_map_option),
        Check::AfterWalk(check_file),
    ]),
};

/// Checks that each option or parameter that a name needs is in its statement or in the file.
fn check_needs(
    &Arguments { index, uses, matched, is_whole, .. }: &Arguments,
    found: &mut Findings,
) {
    // An argument at fault may be a misspelling of the option that is needed.
    if !is_whole || matched.faults.iter().any(|fault| fault.kind != FaultKind::OutOfRange) {
        return;
    }
    for &Use { entry, span } in uses.iter().filter(|used| used.entry.needs().next().is_some()) {
        if !entry.needs().any(|needed| match needed.parent() {
            Some(_) => uses.iter().any(|used| used.entry == needed),
            None => index.may_have(needed.name()),
        }) {
            let needed = joined(entry.needs().map(|needed| needed.name()), " or ");
            let evidence = entry.evidence(Fact::Needs);
            let message =
                format!("{entry} needs {needed}, so {}", abends(index.model.kind, evidence));
            let finding = found.add(&RULE, span, message).at_most(backed_by(evidence));
            finding.help(format!("Add {needed}, or remove {}.", entry.name()));
            finding.ogg_code = entry.code(Fact::Needs);
        }
    }
}

/// Checks the needs of SQLEXEC and RESOLVECONFLICT, which the catalogue cannot state.
fn check_map_option(arguments: &Arguments, found: &mut Findings) {
    let Some(clause) = arguments.clause.filter(|_| arguments.are_valid()) else { return };
    let matched = arguments.matched;
    let option = |name| matched.options().find(|(entry, _)| entry.name() == name).map(|it| it.1);
    match (clause.keyword.text.as_str(), &clause.kind) {
        (_, ClauseKind::SqlExec { params, .. }) => {
            let procedure = option("SPNAME").and_then(|it| it.rest.first());
            if params.is_none()
                && option("NOPARAMS").or(option("PARAMS")).is_none()
                && procedure.is_some()
            {
                let cause = "This SQLEXEC has neither PARAMS nor NOPARAMS";
                warn(&RULE, clause.keyword.span, cause, found)
                    .ogg("OGG-00348")
                    .help("Add one of them.");
            } else if let Some(name) =
                procedure.filter(|it| it.text().is_some_and(|it| it.contains('.')))
                && option("ID").is_none()
            {
                let cause = "A procedure that is named with its schema needs an ID";
                warn(&RULE, name.span, cause, found)
                    .ogg("OGG-02043")
                    .help("Add ID and a name for its results.");
            }
        }
        ("RESOLVECONFLICT", ClauseKind::Other(args)) => {
            for resolution in Arg::inside(args).iter().filter_map(Arg::group) {
                if let Some(name) = resolution.first().filter(|name| !name.is("DEFAULT"))
                    && !resolution.iter().any(|arg| arg.is("COLS"))
                {
                    let cause = "A resolution other than DEFAULT needs COLS";
                    let help = "Add the columns that it resolves, or name it DEFAULT.";
                    warn(&RULE, name.span, cause, found).ogg("OGG-01904").help(help);
                }
            }
        }
        _ => {}
    }
}

/// Checks that the file has what every file of its kind needs.
fn check_file(index: &ParameterIndex, found: &mut Findings) {
    let model = index.model;
    let Some((_, first)) = model.parameters().next() else { return };
    // A statement that could not be read may be the one that is missing.
    if !model.gaps.is_empty() || !model.parsed.errors.is_empty() {
        return;
    }
    let lacks = |names: &[&str]| !names.iter().any(|name| index.has(name));
    let (what, help, code, evidence) = match model.kind {
        _ if model.is_fragment => {
            let is_misspelt = gglint_catalog::parameter(first.name()).is_none();
            if is_misspelt || !looks_complete(model) || !lacks(&["EXTRACT", "REPLICAT", "DEFSFILE"])
            {
                return;
            }
            let help = "Start it with EXTRACT or REPLICAT and the group's name, or with DEFSFILE.";
            ("does not name its process", help, Some("OGG-15434"), Evidence::Recalled)
        }
        Some(ProcessKind::Extract | ProcessKind::Replicat)
            if model.entries.is_empty() && !model.has_auto_capture() =>
        {
            if !lacks(&["TABLE", "MAP", "SEQUENCE", "FILE", "PROCEDURE", "DDL"])
                || !model.shows_all_entries()
            {
                return;
            }
            let help = "Add a TABLE to an Extract, or a MAP to a Replicat.";
            ("lists no tables", help, Some("OGG-00036"), Evidence::Documented)
        }
        Some(ProcessKind::Extract) if lacks(&OUTPUTS) => (
            "names no trail to write to",
            "Add EXTTRAIL above the first TABLE.",
            None,
            Evidence::Recalled,
        ),
        _ if needs_login(model) && lacks(&LOGINS) => {
            let help = "Add USERIDALIAS above the first TABLE or MAP.";
            ("has no database login", help, Some("OGG-02672"), Evidence::Recalled)
        }
        _ => return,
    };
    let kind = model.kind.filter(|_| !model.is_fragment);
    let message = format!("This file {what}, so {}", abends(kind, evidence));
    found
        .add(&RULE, first.keyword.span, message)
        .help(help)
        .at_most(backed_by(evidence))
        .ogg_code = code;
}

const OUTPUTS: [&str; 6] = ["EXTTRAIL", "RMTTRAIL", "EXTFILE", "RMTFILE", "RMTTASK", "CUSEREXIT"];
const LOGINS: [&str; 6] = ["USERID", "USERIDALIAS", "SOURCEDB", "TARGETDB", "DBLOGIN", "NOUSERID"];

/// Whether a file without a process name was meant to be complete. A `.prm` file often holds a list
/// of tables for others to include, but such a list has no login.
fn looks_complete(model: &Model) -> bool {
    super::file_stem(model).is_some() && model.login.is_some() && !model.entries.is_empty()
}

/// A pump needs no login, nor does a Replicat for a Java adapter.
fn needs_login(model: &Model) -> bool {
    let has_database = model.settings.database.is_some_and(|it| it != Database::BigData);
    model.modes.has(Mode::Integrated) || model.is(ProcessKind::Replicat) && has_database
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat, rules_in};
    use super::RULE;
    use crate::testing::{one, silent};

    #[test]
    fn a_file_needs_its_parts() {
        for (file, what) in [
            ("USERIDALIAS gg\nMAP a.b, TARGET c.d;\n", "process"),
            ("EXTRACT eshop\nUSERIDALIAS gg\nTABLE a.b;\n", "trail"),
            (
                "REPLICAT r\nDBOPTIONS INTEGRATEDPARAMS (PARALLELISM 2)\nMAP a.b, TARGET c.d;\n",
                "login",
            ),
        ] {
            assert!(one(&RULE, file).text.contains(what), "{file}");
        }
    }

    #[test]
    fn an_option_needs_its_partner() {
        one(&RULE, &extract("RMTHOST target"));
        one(
            &RULE,
            &replicat("MAP a.b, TARGET c.d, SQLEXEC (QUERY 'select 1 from dual', NOPARAMS);"),
        );
        one(&RULE, &replicat("INSERTAPPEND"));
        silent(&RULE, &replicat("INSERTAPPEND\nBATCHSQL"));
        one(&RULE, &replicat("MAP a.b, TARGET c.d, INSERTAPPEND;"));
        silent(&RULE, &replicat("BATCHSQL\nMAP a.b, TARGET c.d, INSERTAPPEND;"));
        silent(&RULE, &replicat("MAP a.b, TARGET c.d, NOINSERTAPPEND;"));
    }

    #[test]
    fn unknown_text_may_supply_it() {
        silent(&RULE, "REPLICAT rshop\nUSERIDALIAS gg\nINCLUDE lost.inc\n");
        silent(&RULE, "MAP a.b, TARGET c.d;\n");
        silent(&RULE, &extract("RMTHOST {{ host_and_port }}"));
        assert_eq!(
            rules_in("EXTRACT e\nUSERIDALIAS gg\nEXTTRAIL sh\nTABLEa.b;\n"),
            ["unknown-parameter"]
        );
        assert_eq!(
            rules_in("REPLICATr\nUSERIDALIAS gg\nMAP a.b, TARGET c.d;\n"),
            ["unknown-parameter"]
        );
        assert_eq!(
            rules_in("EXTRACT e\nUSERIDALIAS gg\nEXTRAIL sh\nTABLE a.b;\n"),
            ["unknown-parameter"]
        );
    }

    #[test]
    fn auto_capture_needs_a_trail_but_no_table() {
        let file = |options| crate::testing::extract(&format!("TRANLOGOPTIONS {options}"));
        silent(&RULE, &file("ENABLE_AUTO_CAPTURE"));
        silent(&RULE, &file("INTEGRATEDPARAMS (ENABLE_AUTO_CAPTURE Y)"));
        one(&RULE, &file("INTEGRATEDPARAMS (ENABLE_AUTO_CAPTURE N)"));
        one(&RULE, &file("DISABLE_AUTO_CAPTURE"));
        let no_trail = file("ENABLE_AUTO_CAPTURE").replace("EXTTRAIL aa", "");
        assert!(one(&RULE, &no_trail).text.contains("no trail"));
    }
}
