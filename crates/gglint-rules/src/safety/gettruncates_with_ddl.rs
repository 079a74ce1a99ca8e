use gglint_catalog::ProcessKind;
use gglint_model::wording::list;
use gglint_model::{Model, Role, Switch};

use crate::{Check, Findings, Impact, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "gettruncates-with-ddl",
    severity: Severity::Warning,
    impact: Impact::RisksData,
    summary: "GETTRUNCATES for tables whose truncates are already replicated as DDL",
    for_owner: Some(
        "When the table is emptied at the source, the copy is emptied twice, which can remove \
         newer rows.",
    ),
    explanation: "\
Each truncate is processed twice: once as DDL, and once because of GETTRUNCATES. Oracle says to \
use only one of the two for a table.

Remove GETTRUNCATES, or keep it only above the tables that the DDL parameter leaves out.

The rule is silent for the Replicat of a Java adapter.",
    bad: "
EXTRACT eshop
USERIDALIAS gg_source
DDL INCLUDE MAPPED
EXTTRAIL sh
GETTRUNCATES
TABLE shop.*;
",
    good: "
EXTRACT eshop
USERIDALIAS gg_source
DDL INCLUDE MAPPED
EXTTRAIL sh
TABLE shop.*;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    // A Java adapter hands DDL on as an event, and does not run it.
    let Some(ddl) = model.ddl().filter(|_| !model.has_java_target()) else { return };
    for (id, scope) in model.scopes.iter_enumerated() {
        let statement = model.statement(scope.statement);
        if scope.switch != Switch::GetTruncates
            || !scope.on
            || model.parsed.exclusive(statement.branch, ddl.statement.branch)
        {
            continue;
        }
        let doubled = model.governed_by(id).filter(|&position| {
            let entry = &model.entries[position];
            // In a Replicat, OBJNAME matches the target's name.
            let target = entry.target.as_ref().filter(|_| model.is(ProcessKind::Replicat));
            let name = target.map(|target| target.receiving(&entry.source));
            model.role_for(entry) != Some(Role::Forward)
                && ddl.carries("TRUNCATE", name.as_ref().unwrap_or(&entry.source)) == Some(true)
        });
        let doubled: Vec<_> = doubled.collect();
        if doubled.is_empty() {
            continue;
        }
        let doubled: Vec<_> = model.without_exceptions_maps(&doubled).collect();
        let sources = list(doubled.iter().map(|&position| &model.entries[position].source));
        let message = format!(
            "DDL replication already carries the truncates of {sources}, so with GETTRUNCATES each \
             is processed twice"
        );
        found
            .add(&RULE, statement.span, message)
            .help("Remove GETTRUNCATES, or keep it only above tables that DDL leaves out.")
            .ogg("OGG-00506")
            .related(ddl.statement.span, "this includes truncates")
            .covers(model.source_names(doubled.clone()))
            .wildcards(model, doubled);
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    fn project(ddl: &str) -> String {
        extract(&format!("DDL {ddl}\nGETTRUNCATES\nTABLE a.t;"))
    }

    #[test]
    fn reports_ddl_that_includes_the_truncates() {
        for ddl in [
            "",
            "INCLUDE ALL, EXCLUDE OBJTYPE 'TRIGGER'",
            "INCLUDE MAPPED OBJNAME a.* EXCLUDE OBJNAME a.tmp*",
            "INCLUDE OPTYPE TRUNCATE OBJTYPE 'TABLE'",
        ] {
            assert_eq!(lines(&RULE, &project(ddl)), [5], "{ddl}");
        }
    }

    #[test]
    fn spares_ddl_that_may_leave_them_out() {
        for ddl in [
            "EXCLUDE ALL",
            "INCLUDE MAPPED, EXCLUDE OPTYPE TRUNCATE",
            "INCLUDE MAPPED, EXCLUDE INSTR 'TRUNCATE'",
            "INCLUDE MAPPED OPTYPE ALTER",
            "INCLUDE OBJNAME b.*",
            "INCLUDE UNMAPPED",
            "INCLUDE MAPPED {{ filters }}",
        ] {
            silent(&RULE, &project(ddl));
        }
    }

    #[test]
    fn spares_a_java_adapter() {
        let body = "DDL INCLUDE ALL\nGETTRUNCATES\nMAP a.t, TARGET b.t;";
        one(&RULE, &replicat(body));
        silent(&RULE, &format!("REPLICAT r\nTARGETDB LIBFILE libggjava.so\n{body}"));
    }
}
