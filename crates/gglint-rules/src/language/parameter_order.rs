use gglint_catalog::{Entry, Evidence, Fact, ProcessKind};
use gglint_model::{Model, Role, StatementId};
use gglint_syntax::{Arg, Statement};

use super::wording::{backed_by, refuses};
use crate::catalogue::{Parameter, ParameterIndex, Use, are_together};
use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "parameter-order",
    severity: Severity::Error,
    impact: Impact::Stops,
    summary: "A parameter that comes before one that it must follow",
    for_owner: None,
    explanation: "\
GoldenGate reads a file from the top, and some parameters work only after others. Move the \
parameter so that the file has this order:

- CHARSET, if there is one, is on the first line, and the process's name comes next.
- SETENV comes before the login, and the login before any TABLE or MAP.
- RMTHOST comes before RMTTRAIL, and a trail before its tables.",
    bad: "
REPLICAT rshop
MAP shop.item, TARGET shop_dr.item;
USERIDALIAS gg_target
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
",
    check: Check::Several(&[Check::Parameter(check), Check::Process(check_file)]),
};

fn check(&Parameter { index, at, used, repeats }: &Parameter, found: &mut Findings) {
    // A repeat is to be removed, so its place does not matter.
    if repeats.is_some() {
        return;
    }
    let (model, statement) = (index.model, index.model.statement(at));
    match used.entry.name() {
        "CHARSET" => charset(model, at, statement, found),
        "SETENV" => setenv(model, at, statement, found),
        _ if used.entry.follows().next().is_some() => follows(index, at, used, found),
        _ => {}
    }
}

/// Checks the order of the parts that every file has.
fn check_file(model: &Model, found: &mut Findings) {
    if !model.is_fragment {
        process_name(model, found);
        login(model, found);
        trail(model, found);
    }
}

fn follows(
    index: &ParameterIndex,
    at: StatementId,
    Use { entry, span }: Use,
    found: &mut Findings,
) {
    if entry.follows().any(|earlier| index.may_precede(earlier, at)) {
        return;
    }
    let later = entry.follows().find_map(|later| index.beside(later, at));
    // A file with no such parameter may be for a passive Extract, whose host is named in a command.
    let evidence = if later.is_some() { entry.evidence(Fact::Follows) } else { Evidence::Recalled };
    let name =
        later.map(Statement::name).or(entry.follows().next().map(Entry::name)).unwrap_or_default();
    let effect = refuses(index.model.kind, evidence);
    let message = if entry.follows().any(|other| index.has(other.name())) {
        format!("{entry} must come after {name}, so {effect}")
    } else {
        format!("{entry} needs {name} and this file has none, so {effect}")
    };
    let finding = found.add(&RULE, span, message).at_most(backed_by(evidence));
    finding.ogg_code = entry.code(Fact::Follows);
    match later {
        Some(later) => {
            finding.related(later.span, "It comes here").help(format!("Move {name} above it."))
        }
        None => finding.help(match entry.name() {
            "RMTTRAIL" => {
                "Add RMTHOST above it or, for a trail on this host, write EXTTRAIL.".into()
            }
            "RMTFILE" => "Add RMTHOST above it or, for a file on this host, write EXTFILE.".into(),
            _ => format!("Add {name} above it."),
        }),
    };
}

fn charset(model: &Model, at: StatementId, statement: &Statement, found: &mut Findings) {
    let span = statement.keyword.span;
    let previous = at.previous().map(|before| model.statement(before));
    let follows_parameter = previous.is_some_and(|it| {
        it.span.file == span.file
            && it.span.origin == span.origin
            && model.parsed.always_with(it.branch, statement.branch)
    });
    // We do not know what a template renders above CHARSET, or whether a comment counts as a line.
    if follows_parameter
        || !model.parsed.is_template && model.parsed.files[span.file].line_of(span.start) > 0
    {
        let evidence = if follows_parameter { Evidence::Documented } else { Evidence::Recalled };
        let message = format!(
            "CHARSET is accepted only on the first line, so {}",
            refuses(model.kind, evidence)
        );
        found
            .add(&RULE, span, message)
            .ogg("OGG-01949")
            .help("Move it to the top of the file.")
            .at_most(backed_by(evidence));
    }
}

fn setenv(model: &Model, at: StatementId, statement: &Statement, found: &mut Findings) {
    let Some(login) = model.login.as_ref().filter(|login| login.statement < at) else { return };
    let login = model.statement(login.statement);
    let args = Arg::inside(statement.args());
    let is_set = |name: &&str| args.first().is_some_and(|first| first.is(name));
    let variable =
        ["ORACLE_SID", "ORACLE_HOME", "TWO_TASK", "TNS_ADMIN", "NLS_LANG"].into_iter().find(is_set);
    if let Some(variable) =
        variable.filter(|_| !model.parsed.exclusive(login.branch, statement.branch))
    {
        // An alias or a connect string finds its database without the environment.
        let is_local = login.name() == "USERID"
            && login.args().first().and_then(Arg::text).is_some_and(|user| !user.contains('@'));
        let picks_database = is_local && matches!(variable, "ORACLE_SID" | "TWO_TASK");
        let message = format!("{variable} is set after the login, which may be made without it");
        found
            .add(&RULE, statement.keyword.span, message)
            .related(login.keyword.span, "The login")
            .help(format!("Move SETENV above {}.", login.name()))
            .at_most(if picks_database { Severity::Warning } else { Severity::Info });
    }
}

fn process_name(model: &Model, found: &mut Findings) {
    let names = ["EXTRACT", "REPLICAT", "SPECIALRUN", "SOURCEISTABLE"];
    let preamble = ["CHARSET", "LIST", "NOLIST", "SETENV", "GETENV", "CHECKPARAMS", "CMDTRACE"];
    let Some((at, name)) = model.parameters().find(|(_, it)| names.contains(&it.name())) else {
        return;
    };
    let early = model.parsed.statements[..at].iter().find(|it| {
        gglint_catalog::parameter(it.name()).is_some()
            && !preamble.contains(&it.name())
            && !model.parsed.exclusive(it.branch, name.branch)
    });
    if let Some(early) = early.filter(|_| names[..2].contains(&name.name())) {
        let effect = refuses(model.kind, Evidence::Recalled);
        found
            .add(
                &RULE,
                name.keyword.span,
                format!("{} must come before {}, so {effect}", name.name(), early.name()),
            )
            .related(early.keyword.span, "This comes first")
            .help("Move it to the top of the file.")
            .at_most(Severity::Warning);
    }
}

fn login(model: &Model, found: &mut Findings) {
    let Some(at) = model.login.as_ref().map(|login| login.statement) else { return };
    let login = model.statement(at);
    let mut above = model.entries.iter().take_while(|entry| entry.statement < at);
    let Some(entry) = above.find(|entry| model.role_for(entry) != Some(Role::Forward)) else {
        return;
    };
    let early = model.statement(entry.statement);
    if is_certain(model, entry.statement, login) && login.name() != "NOUSERID" {
        let effect = refuses(model.kind, Evidence::Documented);
        found
            .add(
                &RULE,
                login.keyword.span,
                format!("The login must come before every {}, so {effect}", early.name()),
            )
            .related(early.span, "This comes first")
            .help(format!("Move {} above the first {}.", login.name(), early.name()))
            .ogg("OGG-10131");
    }
}

fn trail(model: &Model, found: &mut Findings) {
    let (Some(entry), Some(trail)) = (model.entries.first(), model.trails.first()) else { return };
    let trail = model.statement(trail.statement);
    if model.is(ProcessKind::Extract)
        && entry.trail.is_none()
        && is_certain(model, entry.statement, trail)
    {
        let message = "This TABLE comes before any trail, so its changes have nowhere to go";
        found
            .add(&RULE, model.statement(entry.statement).keyword.span, message)
            .related(trail.span, "The first trail")
            .help(format!("Move {} above the tables that it is to hold.", trail.name()))
            .at_most(Severity::Warning);
    }
}

/// Whether no unknown text stands above the early statement, and the late one is rendered with it.
fn is_certain(model: &Model, early: StatementId, late: &Statement) -> bool {
    model.gaps.first().is_none_or(|&gap| gap > early)
        && are_together(model, model.statement(early), late)
}

#[cfg(test)]
mod tests {
    use super::super::tests::{extract, replicat, rules_in};
    use super::RULE;
    use crate::testing::{lines, one, silent};

    #[test]
    fn reports_each_misplaced_part_once() {
        assert_eq!(lines(&RULE, &replicat("CHARSET UTF-8")), [3]);
        assert_eq!(
            lines(&RULE, "USERIDALIAS gg\nBATCHSQL\nREPLICAT r\nMAP a.b, TARGET c.d;\n"),
            [3]
        );
        assert_eq!(
            lines(&RULE, "EXTRACT e\nUSERIDALIAS gg\nTABLE a.b;\nTABLE a.c;\nEXTTRAIL sh\n"),
            [3]
        );
    }

    #[test]
    fn a_missing_host_may_be_a_passive_extract() {
        assert_eq!(one(&RULE, &extract("RMTTRAIL ab\nRMTHOST b, MGRPORT 7809")).severity, "error");
        let alone = one(&RULE, &extract("RMTTRAIL ab"));
        assert!(alone.severity == "warning" && alone.text.contains("has none"), "{alone:?}");
        let misspelt = "EXTRACT p\nRMHOST b, MGRPORT 7809\nRMTTRAIL ab\nTABLE a.b;\n";
        assert_eq!(rules_in(misspelt), ["unknown-parameter"]);
    }

    #[test]
    fn setenv_warns_only_where_it_picks_the_database() {
        let file = |login| {
            format!("REPLICAT r\n{login}\nSETENV (ORACLE_SID = 'a')\nMAP a.b, TARGET c.d;\n")
        };
        assert_eq!(one(&RULE, &file("USERID gg")).severity, "warning");
        assert_eq!(one(&RULE, &file("USERID gg@shop")).severity, "info");
    }

    #[test]
    fn a_preamble_and_unknown_text_are_accepted() {
        silent(&RULE, &format!("CHARSET UTF-8\nSETENV (A = 'b')\nNOLIST\n{}", replicat("")));
        silent(
            &RULE,
            "EXTRACT e\nINCLUDE lost.inc\nTABLE a.b;\nUSERIDALIAS gg\nRMTTRAIL ab\nTABLE a.c;\n",
        );
    }
}
