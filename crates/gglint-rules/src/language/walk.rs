//! Matches each statement against the catalogue once, and hands the result to the rules.
//!
//! A rule that refuses a name outweighs the other findings about its use, so that one cause gives
//! one finding. No fault keeps the rest of a statement from being checked.

use gglint_catalog::{Entry, FaultKind, Match, ProcessKind};
use gglint_model::{EntryId, Model, StatementId};
use gglint_names::is_one_slip_from;
use gglint_syntax::{Arg, Clause, ClauseKind, Expr, ExprKind, Statement};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::double_quoted_literal::Literal;
use super::given::Given;
use super::refusals::Refusals;
use super::*;
use crate::Findings;

/// The distinct entries that one statement or clause uses, so never more than it has options.
type Uses = SmallVec<[Use; 8]>;

struct Walk<'a> {
    model: &'a Model,
    given: Given<'a>,
    found: &'a mut Findings,
    /// The position of the current statement.
    at: StatementId,
    /// Whether template tags stand inside it, so that its parts may never be rendered together.
    has_conditions: bool,
    refusals: Refusals,
    literals: Vec<Literal<'a>>,
    /// Files repeat a few formats of @DATE and keys of @GETENV many times, and their lists are
    /// long.
    good_formats: FxHashSet<&'a str>,
    good_keys: FxHashSet<[&'a str; 2]>,
}

pub(crate) fn check(model: &Model, found: &mut Findings) {
    let mut walk = Walk {
        model,
        given: Given::new(model),
        found,
        at: StatementId::FIRST,
        has_conditions: false,
        refusals: Refusals::default(),
        literals: Vec::new(),
        good_formats: FxHashSet::default(),
        good_keys: FxHashSet::default(),
    };
    for (at, statement) in model.parameters().filter(|(_, statement)| !statement.is_broken) {
        walk.go_to(at);
        walk.parameter(statement);
    }
    for (position, entry) in model.entries.iter_enumerated() {
        walk.go_to(entry.statement);
        walk.mapping(model.statement(entry.statement), position == EntryId::FIRST);
        if !walk.literals.is_empty() {
            let literals = std::mem::take(&mut walk.literals);
            double_quoted_literal::report(model, position, literals, walk.found);
        }
    }
    classic_extract::report(&walk.refusals.classic_signs, walk.found);
    missing_parameter::check_file(&walk.given, walk.found);
    parameter_order::check_file(model, walk.found);
}

impl<'a> Walk<'a> {
    fn go_to(&mut self, at: StatementId) {
        let (parsed, span) = (&self.model.parsed, self.model.statement(at).span);
        self.at = at;
        self.has_conditions =
            parsed.is_template && parsed.files[span.file].slice(span).contains("{%");
    }

    fn parameter(&mut self, statement: &'a Statement) {
        let Some(entry) = gglint_catalog::parameter(statement.name()) else {
            return unknown_parameter::check(self.model, statement, self.found);
        };
        let used = Use { entry, span: statement.keyword.span };
        self.with_name(used, |walk| walk.known_parameter(statement, used));
    }

    fn known_parameter(&mut self, statement: &Statement, used: Use) {
        let entry = used.entry;
        if !repeated_parameter::check(&self.given, self.at, entry, self.found) {
            parameter_order::check(&self.given, self.at, used, self.found);
        }
        let mut matched = entry.check(used.span, statement.args());
        let is_cut_short = self.is_cut_short(entry);
        matched.faults.retain(|fault| !is_cut_short || fault.kind != FaultKind::Missing);
        if self.arguments(used, &matched, !is_cut_short && !statement.has_placeholder()) {
            values::check_parameter(&self.given, self.at, used, self.found);
        }
    }

    /// Whether the next line is one of its options, and the `&` between them was lost.
    fn is_cut_short(&self, entry: &Entry) -> bool {
        self.model.parsed.statements.get(self.at.next()).is_some_and(|next| {
            gglint_catalog::parameter(next.name()).is_none() && entry.option(next.name()).is_some()
        })
    }

    fn mapping(&mut self, statement: &'a Statement, is_first: bool) {
        let Some(map) = statement.mapping() else { return };
        if statement.is_broken {
            return self.broken_mapping(statement, &map.clauses);
        }
        wrong_process::check_table(self.model, statement, self.found);
        let verb = is_first.then(|| gglint_catalog::parameter(statement.name())).flatten();
        let clauses = |walk: &mut Self| walk.clauses(statement, &map.clauses);
        match verb {
            Some(entry) => self.with_name(Use { entry, span: statement.keyword.span }, clauses),
            None => clauses(self),
        }
    }

    /// Checks the options that were read before a syntax error.
    #[cold]
    fn broken_mapping(&mut self, statement: &Statement, clauses: &'a [Clause]) {
        let read = clauses.iter().take_while(|clause| clause.kind != ClauseKind::Unknown).count();
        for (position, clause) in clauses[..read].iter().enumerate() {
            let name = &clause.keyword.text;
            if gglint_catalog::mapping_option(name).is_none() {
                // Any other word may be a column that a stray `)` has cut off from its list.
                let mut options = gglint_catalog::mapping_options();
                if name.len() > 4 && options.any(|option| is_one_slip_from(name, option.name())) {
                    unknown_option::report_clause(self.model, statement.name(), clause, self.found);
                }
                return;
            }
            // Such a `)` may have cut this option short, unless a known one follows it.
            let next = clauses[..read].get(position + 1);
            if next.is_some_and(|next| gglint_catalog::mapping_option(&next.keyword.text).is_some())
            {
                self.clauses(statement, std::slice::from_ref(clause));
            }
        }
    }

    fn clauses(&mut self, statement: &Statement, clauses: &'a [Clause]) {
        let mut uses = Uses::new();
        for clause in clauses.iter().filter(|clause| !matches!(clause.kind, ClauseKind::Unknown)) {
            let Some(entry) = gglint_catalog::mapping_option(&clause.keyword.text) else {
                unknown_option::report_clause(self.model, statement.name(), clause, self.found);
                continue;
            };
            let used = Use { entry, span: clause.keyword.span };
            let depth = self.refusals.depth();
            // DEFGEN is often given an Extract's TABLE statements as they are.
            if !self.model.is(ProcessKind::Defgen) {
                self.refusals.check(self.model, used, self.found);
            }
            match uses.iter().find(|earlier| earlier.entry == entry) {
                Some(_) if self.has_conditions => {}
                Some(&earlier) => {
                    repeated_parameter::check_clause(self.model, earlier, used, self.found)
                }
                None => uses.push(used),
            }
            self.clause(statement, used, clause);
            self.refusals.close(depth, self.found);
        }
        if uses.len() > 1 && !self.has_conditions {
            conflicting_parameters::check(&self.given, self.at, &uses, self.found);
        }
    }

    fn clause(&mut self, statement: &Statement, used: Use, clause: &'a Clause) {
        match &clause.kind {
            ClauseKind::MapException { clauses, .. } => return self.clauses(statement, clauses),
            ClauseKind::ColMap { entries, .. } => {
                for value in entries.iter().map(|entry| &entry.value) {
                    value.walk(&mut |expr| self.expression(expr, std::ptr::eq(expr, value)));
                }
                return;
            }
            ClauseKind::Filter { options, .. } if options.is_empty() => {}
            ClauseKind::Other(args)
            | ClauseKind::Filter { options: args, .. }
            | ClauseKind::SqlExec { options: args, .. } => {
                let matched = used.entry.check_clause(clause);
                let is_whole = !args.iter().any(Arg::has_placeholder);
                if self.arguments(used, &matched, is_whole) && is_whole {
                    values::check_clause(statement, clause, &matched, self.found);
                }
            }
            _ => {}
        }
        clause.walk(&mut |expr| self.expression(expr, false));
    }

    #[inline]
    fn expression(&mut self, expr: &'a Expr, is_column_value: bool) {
        double_quoted_literal::collect(expr, &mut self.literals);
        let ExprKind::Call { function, .. } = &expr.kind else { return };
        let Some(entry) = gglint_catalog::function(&function.text) else {
            return unknown_function::report(self.model, function, self.found);
        };
        let used = Use { entry, span: function.span };
        self.with_name(used, |walk| walk.call(entry, expr, is_column_value));
    }

    #[inline]
    fn call(&mut self, entry: &'static Entry, expr: &'a Expr, is_column_value: bool) {
        let ExprKind::Call { function, args } = &expr.kind else { return };
        let keys = args.as_deref().filter(|_| function.text == "@GETENV").and_then(keys);
        if keys.is_some_and(|keys| self.good_keys.contains(&keys)) {
            return;
        }
        let faults = entry.check_call(function.span, args.as_deref()).faults;
        if !faults.is_empty() {
            return faults
                .iter()
                .for_each(|it| invalid_argument::report(self.model, it, self.found));
        }
        let args = args.as_deref().unwrap_or_default();
        match function.text.as_str() {
            "@DATE" => values::check_date(args, &mut self.good_formats, self.found),
            "@GETENV" => self.good_keys.extend(keys),
            "@RANGE" => values::check_range(args, self.found),
            "@DBFUNCTION" if !is_column_value => values::report_dbfunction(function, self.found),
            _ => {}
        }
    }

    /// Checks the options that were matched, and says whether the arguments fit the grammar.
    /// Unless they are whole, more may be there than can be seen.
    fn arguments(&mut self, head: Use, matched: &Match, is_whole: bool) -> bool {
        let mut uses = Uses::from_slice(&[head]);
        for (entry, found) in matched.options() {
            let used = Use { entry, span: found.span };
            if uses.iter().all(|earlier| earlier.entry != entry) {
                uses.push(used);
                let depth = self.refusals.depth();
                self.refusals.check(self.model, used, self.found);
                // The rest of a statement for another process has the same cause, so that refusal
                // stays open until the statement or clause ends.
                if wrong_process::refusing(self.model, entry).is_none() {
                    self.refusals.close(depth, self.found);
                }
            }
        }
        for fault in &matched.faults {
            invalid_argument::report(self.model, fault, self.found);
        }
        if !self.has_conditions {
            conflicting_parameters::check(&self.given, self.at, &uses, self.found);
        }
        // Any other word at fault may be the option that is needed.
        if is_whole && matched.faults.iter().all(|fault| fault.kind == FaultKind::OutOfRange) {
            missing_parameter::check_needs(&self.given, &uses, self.found);
        }
        matched.faults.is_empty()
    }

    /// Checks that the process has the name, and then the rest of its use.
    #[inline]
    fn with_name(&mut self, used: Use, rest: impl FnOnce(&mut Self)) {
        let depth = self.refusals.depth();
        self.refusals.check(self.model, used, self.found);
        rest(self);
        self.refusals.close(depth, self.found);
    }
}

/// The arguments of a call that has just two literals.
fn keys(args: &[Expr]) -> Option<[&str; 2]> {
    let [first, second] = args else { return None };
    match (&first.kind, &second.kind) {
        (ExprKind::String(first), ExprKind::String(second)) => Some([first, second]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{replicat, rules_in};

    #[test]
    fn a_statement_with_two_faults_reports_both() {
        for (line, rules) in [
            ("DISCARDFILE a, APEND, MEGABYTES 5000", ["unknown-option", "invalid-argument"]),
            (
                "DISCARDFILE a, MAXBYTES x, APPEND, PURGE",
                ["invalid-argument", "conflicting-parameters"],
            ),
            ("DDL\nDDL INCLUDE MAPED", ["repeated-parameter", "unknown-option"]),
            ("REPORTCOUNTS EVERY 30", ["unknown-parameter", "invalid-argument"]),
            ("MAP a.b, TARGET c.d, KEYCOL (x), COLMAP (y = );", ["unknown-option", "syntax-error"]),
        ] {
            assert_eq!(rules_in(&replicat(line)), rules, "{line}");
        }
    }

    #[test]
    fn a_stray_parenthesis_is_one_finding() {
        let line = "MAP a.b, TARGET c.d, COLMAP (x = @IF (y, 1)), other = 2);";
        assert_eq!(rules_in(&replicat(line)), ["syntax-error"]);
    }

    #[test]
    fn a_nonstop_source_has_four_parts() {
        assert_eq!(rules_in(&replicat("MAP \\EAST.$DATA1.SHOP.ITEM, TARGET c.d;")), [""; 0]);
        assert_eq!(rules_in(&replicat("MAP east.data1.shop.item, TARGET c.d;")), ["syntax-error"]);
    }
}
