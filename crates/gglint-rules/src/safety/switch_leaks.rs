use gglint_model::wording::{MAX_NAMED, list};
use gglint_model::{EntryId, MapEntry, Model, Scope, ScopeId, Switch};
use gglint_names::{Caseless, Name};
use gglint_source::OriginId;
use gglint_syntax::ExprKind;
use rustc_hash::FxHashSet;

use super::exceptions::is_exceptions_only;
use super::switches::{effect, non_default_scopes};
use crate::{Check, Findings, Impact, Rule, Severity, edits};

pub static RULE: Rule = Rule {
    name: "switch-leaks",
    severity: Severity::Warning,
    impact: Impact::LosesData,
    summary: "A switch that changes data is set part-way down and never set back",
    for_owner: Some(
        "A setting that looks meant for another table also holds for this one, and drops or \
         alters some of its changes.",
    ),
    explanation: "\
A switch that was added for one table also changes the data of the tables after it, without a \
message. IGNOREDELETES, INSERTALLRECORDS, INSERTUPDATES and the like apply to every TABLE or MAP \
below them, not only to the next one.

Put the opposite switch after the last statement that the switch is meant for, even if that is \
the end of the file. Move INSERTALLRECORDS inside its MAP.

The rule is silent where the switch looks intended:

- It is above all the statements of the file, or above all those of the last trail.
- It is above only the last statement.
- The statements below it are alike: each maps a table a second time, adds audit columns, or \
writes to the same separate schema or to a name with the same suffix, such as `_HIST`.",
    bad: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
IGNOREDELETES
MAP shop.sale, TARGET shop_dr.sale_archive;
MAP shop.basket, TARGET shop_dr.basket;
",
    good: "
REPLICAT rshop
USERIDALIAS gg_target
MAP shop.item, TARGET shop_dr.item;
IGNOREDELETES
MAP shop.sale, TARGET shop_dr.sale_archive;
GETDELETES
MAP shop.basket, TARGET shop_dr.basket;
",
    check: Check::Process(check),
};

fn check(model: &Model, found: &mut Findings) {
    for (id, scope) in non_default_scopes(model).filter(|(_, scope)| scope.closed_by.is_none()) {
        let Some(effect) = effect(scope.switch) else { continue };
        let Some(first) = model.governed_by(id).next() else { continue };
        let leaked = leaked_over(model, id, first);
        if leaked.is_empty() {
            continue;
        }
        let (statement, intended) = (model.statement(scope.statement), &model.entries[first]);
        let sources = list(leaked.iter().map(|&position| &model.entries[position].source));
        let (name, opposite) = (statement.name(), scope.switch.keyword(!scope.on));
        let message =
            format!("{name} does not end after {}, so {effect} for {sources} too", intended.source);
        let finding = found.add(&RULE, statement.span, message);
        finding.covers(model.source_names(leaked.iter().copied()));
        finding.wildcards(model, leaked.iter().copied());
        for &position in leaked.iter().take(MAX_NAMED) {
            finding.related(model.map(&model.entries[position]).source.span, "also covered");
        }
        if scope.switch == Switch::InsertAllRecords {
            finding.help("Move INSERTALLRECORDS into each MAP that it is meant for.");
        } else {
            finding.help(format!("Put {opposite} after the last statement that it is meant for."));
            let last = model.statement(intended.statement);
            if let Some(edit) = edits::close_scope(model, scope, last, last.span) {
                finding.unsafe_fix(format!("End it after {}", intended.source), vec![edit]);
            }
        }
    }
}

/// The entries after `first` that the scope covers, with no sign that it was meant for them.
fn leaked_over(model: &Model, id: ScopeId, first: EntryId) -> Vec<EntryId> {
    let (scope, intended) = (&model.scopes[id], &model.entries[first]);
    let statement = |entry: &MapEntry| model.statement(entry.statement);
    let above = &model.entries[..scope.entries.start];
    let is_part_way = above.last().is_some_and(|last| last.trail == intended.trail);
    let origin = model.statement(scope.statement).span.origin;
    let is_packaged = origin != OriginId::ROOT && statement(intended).span.origin == origin;
    let leaves_its_place = |entry: &MapEntry| {
        is_part_way
            || (!above.is_empty() && entry.trail != intended.trail)
            || (is_packaged && statement(entry).span.origin == OriginId::ROOT)
    };
    let mut mapped_above: Option<FxHashSet<_>> = None;
    let mut is_second_copy = |entry| {
        let names = mapped_above.get_or_insert_with(|| above.iter().map(source_key).collect());
        names.contains(&source_key(entry)) && entry.trail == intended.trail
    };
    let later = model.governed_by(id).skip(1).filter(|&position| {
        let entry = &model.entries[position];
        leaves_its_place(entry)
            && !model.parsed.exclusive(statement(entry).branch, statement(intended).branch)
            && !is_exceptions_only(model.map(entry))
            && !is_restated(model, scope, position)
            && !is_second_copy(entry)
            && !looks_alike(model, intended, entry, above.last())
    });
    later.collect()
}

fn source_key(entry: &MapEntry) -> (Option<Caseless<'_>>, Caseless<'_>) {
    (entry.source.schema.as_ref().map(|it| Caseless(&it.text)), Caseless(&entry.source.table.text))
}

/// Whether the switch is written again just above the entry at this position.
fn is_restated(model: &Model, scope: &Scope, position: EntryId) -> bool {
    let before =
        |at: EntryId| scope.repeats.partition_point(|&it| it < model.entries[at].statement);
    position.previous().is_some_and(|above| before(above) < before(position))
}

fn looks_alike(model: &Model, a: &MapEntry, b: &MapEntry, above: Option<&MapEntry>) -> bool {
    fn schema(entry: &MapEntry) -> Option<Caseless<'_>> {
        entry.target.as_ref()?.schema.as_ref().map(|schema| Caseless(&schema.text))
    }
    /// The suffix, such as `_HIST`, that the target's name has and the source's lacks.
    fn suffix(entry: &MapEntry) -> Option<Caseless<'_>> {
        let last = |name: &'_ Name| name.text.rfind('_');
        let (source, target) = (&entry.source.table, &entry.target.as_ref()?.table);
        let suffix = Caseless(&target.text[last(target)?..]);
        last(source).is_none_or(|at| Caseless(&source.text[at..]) != suffix).then_some(suffix)
    }
    (schema(a) == schema(b) && above.is_some_and(|above| schema(above) != schema(a)))
        || (suffix(a).is_some() && suffix(a) == suffix(b))
        || (adds_audit_columns(model, a)
            && adds_audit_columns(model, b)
            && !above.is_some_and(|above| adds_audit_columns(model, above)))
}

fn adds_audit_columns(model: &Model, entry: &MapEntry) -> bool {
    let Some(colmap) = model.map(entry).clause("COLMAP") else { return false };
    let mut adds = false;
    colmap.walk(&mut |expr| {
        if let ExprKind::Call { function, .. } = &expr.kind {
            adds |= matches!(&*function.text, "@GETENV" | "@TOKEN" | "@DATENOW");
        }
    });
    adds
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::testing::*;

    const ABOVE: &str = "MAP a.s, TARGET b.s;";
    const TWO: &str = "MAP a.t, TARGET b.t;\nMAP a.u, TARGET b.u;";

    #[test]
    fn reports_a_switch_set_part_way() {
        for switch in ["IGNOREDELETES", "ignoreupdates", "INSERTALLRECORDS", "UPDATEDELETES"] {
            let found = one(&RULE, &replicat(&format!("{ABOVE}\n{switch}\n{TWO}")));
            assert!(found.line == 4 && found.text.contains("for a.u too"), "{found:?}");
        }
        let project = replicat(&format!("{ABOVE}\nINSERTUPDATES\n{TWO}"));
        assert!(fixed(&RULE, &project).contains("b.t;\nNOINSERTUPDATES\nMAP a.u"));
    }

    #[test]
    fn reports_a_switch_that_leaves_its_include_or_trail() {
        let project =
            "INCLUDE a.inc\nMAP a.u, TARGET b.u;\n=== a.inc\nIGNOREDELETES\nMAP a.t, TARGET b.t;";
        assert_eq!(one(&RULE, &replicat(project)).file, "a.inc");
        let trails = "TABLE a.s;\nEXTTRAIL bb\nIGNOREDELETES\nTABLE a.t;\nTABLE a.u;";
        silent(&RULE, &extract(trails));
        assert_eq!(lines(&RULE, &extract(&format!("{trails}\nEXTTRAIL cc\nTABLE a.v;"))), [6]);
    }

    #[test]
    fn spares_a_switch_that_looks_meant() {
        silent(&RULE, &replicat(&format!("IGNOREDELETES\n{TWO}")));
        silent(&RULE, &replicat(&format!("{ABOVE}\nGETTRUNCATES\n{TWO}")));
        let audit = "COLMAP (USEDEFAULTS, op = @GETENV ('GGHEADER', 'OPTYPE'));";
        for below in [
            "MAP a.t, TARGET b.t;",
            &format!("{TWO}\nGETDELETES"),
            &format!("{TWO}\nINCLUDE lost.inc"),
            &format!("MAP a.t, TARGET b.t, {audit}\nMAP a.u, TARGET b.u, {audit}"),
            "MAP a.t, TARGET b.t;\nIGNOREDELETES\nMAP a.u, TARGET b.u;",
            "MAP a.t, TARGET b.t_hist;\nMAP a.u, TARGET b.u_hist;",
            "MAP a.t, TARGET archive.t;\nMAP a.u, TARGET archive.u;",
            "MAP a.t, TARGET b.t;\nMAP A.S, TARGET b.kept;",
        ] {
            silent(&RULE, &replicat(&format!("{ABOVE}\nIGNOREDELETES\n{below}")));
        }
    }
}
