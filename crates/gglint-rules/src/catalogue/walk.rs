//! The one pass over a process's statements, options and expressions.
//!
//! No fault keeps the rest of a statement from being checked. Instead, a rule that refuses a name
//! outweighs the other findings about its use, so that one cause gives one finding.

use gglint_catalog::{Entry, Fault, FaultKind, Match, ProcessKind};
use gglint_model::{EntryId, Model, StatementId};
use gglint_names::{is_one_slip_from, upper};
use gglint_syntax::{Arg, Clause, ClauseKind, Expr, ExprKind, Keyword, MASK, Statement};
use smallvec::SmallVec;

use super::calls::CallMatcher;
use super::refusals::Refusals;
use super::unknown::faults_as;
use super::{
    Arguments, Call, Diagnosis, MapOption, NameCheck, Parameter, ParameterIndex, Together, Unknown,
    Use, is_declared,
};
use crate::Findings;

pub type ExpressionsCheck = fn(&Model, EntryId, &[&Expr], &mut Findings);

/// The functions that the walk calls. [`crate::Check`] describes each kind.
pub struct Checks {
    /// In the order of their [`super::Aspect`].
    pub name: Vec<NameCheck>,
    pub unknown: Vec<fn(&Model, &Unknown, &mut Findings)>,
    pub parameter: Vec<fn(&Parameter, &mut Findings)>,
    pub map_option: Vec<fn(&MapOption, &mut Findings)>,
    pub fault: Vec<fn(&Model, &Fault, &mut Findings)>,
    pub arguments: Vec<fn(&Arguments, &mut Findings)>,
    pub together: Vec<fn(&Together, &mut Findings)>,
    pub call: Vec<fn(&Call, &mut Findings)>,
    pub expressions: Vec<ExpressionsCheck>,
    pub after_walk: Vec<fn(&ParameterIndex, &mut Findings)>,
}

/// The distinct entries that one statement or clause uses. The catalogue bounds their number, so a
/// linear search is enough.
type Uses = SmallVec<[Use; 8]>;

struct Walk<'a> {
    checks: &'a Checks,
    model: &'a Model,
    index: &'a ParameterIndex<'a>,
    found: &'a mut Findings,
    /// The position of the current statement.
    at: StatementId,
    /// Whether the statement holds template tags, so that its parts may never be rendered together.
    has_conditions: bool,
    refusals: Refusals,
    calls: CallMatcher<'a>,
    /// The expressions of the current statement so far.
    expressions: Vec<&'a Expr>,
}

pub fn check(checks: &Checks, model: &Model, found: &mut Findings) {
    let index = &ParameterIndex::new(model);
    let mut walk = Walk {
        checks,
        model,
        index,
        found,
        at: StatementId::FIRST,
        has_conditions: false,
        refusals: Refusals::default(),
        calls: CallMatcher::default(),
        expressions: Vec::new(),
    };
    for (at, statement) in model.parameters().filter(|(_, statement)| !statement.is_broken) {
        walk.go_to(at);
        walk.parameter(statement);
    }
    for (id, entry) in model.entries.iter_enumerated() {
        walk.go_to(entry.statement);
        walk.mapping(model.statement(entry.statement), id == EntryId::FIRST);
        if !walk.expressions.is_empty() {
            checks
                .expressions
                .iter()
                .for_each(|check| check(model, id, &walk.expressions, walk.found));
            walk.expressions.clear();
        }
    }
    checks.after_walk.iter().for_each(|check| check(index, found));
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
            return self.unknown_parameter(statement);
        };
        let used = Use { entry, span: statement.keyword.span };
        self.with_name(used, |walk| walk.known_parameter(statement, used));
    }

    fn known_parameter(&mut self, statement: &Statement, used: Use) {
        let (index, at, entry) = (self.index, self.at, used.entry);
        let parameter = Parameter { index, at, used, repeats: index.repeated_by(entry, at) };
        self.checks.parameter.iter().for_each(|check| check(&parameter, self.found));

        let mut matched = entry.check(used.span, statement.args());
        let is_cut_short = self.is_cut_short(entry);
        matched.faults.retain(|fault| !is_cut_short || fault.kind != FaultKind::Missing);
        self.arguments(used, None, &matched, !is_cut_short && !statement.has_placeholder());
    }

    /// Whether the next line is an option of this parameter, and the `&` between them was lost.
    fn is_cut_short(&self, entry: &Entry) -> bool {
        self.model.parsed.statements.get(self.at.next()).is_some_and(|next| {
            gglint_catalog::parameter(next.name()).is_none() && entry.option(next.name()).is_some()
        })
    }

    #[cold]
    fn unknown_parameter(&mut self, statement: &Statement) {
        if is_declared(self.model, statement.name()) {
            return;
        }
        let diagnosis = Diagnosis::of(self.model, statement);
        if let Diagnosis::Typo(meant) = diagnosis {
            self.faults(&faults_as(meant, statement));
        }
        self.unknown(statement.name(), Unknown::Parameter(statement, diagnosis));
    }

    fn mapping(&mut self, statement: &'a Statement, is_first: bool) {
        let Some(map) = statement.mapping() else { return };
        if statement.is_broken {
            return self.broken_mapping(statement, &map.clauses);
        }
        // If the process refuses TABLE or MAP itself, one finding at the first says so.
        let verb = is_first.then(|| gglint_catalog::parameter(statement.name())).flatten();
        let clauses = |walk: &mut Self| walk.clauses(statement, &map.clauses);
        match verb {
            Some(entry) => self.with_name(Use { entry, span: statement.keyword.span }, clauses),
            None => clauses(self),
        }
    }

    /// Checks the options that could be read in a statement with a syntax error.
    #[cold]
    fn broken_mapping(&mut self, statement: &Statement, clauses: &'a [Clause]) {
        let read = clauses.iter().take_while(|clause| clause.kind != ClauseKind::Unknown).count();
        for (position, clause) in clauses[..read].iter().enumerate() {
            let name = &clause.keyword.text;
            if gglint_catalog::mapping_option(name).is_none() {
                // Only a clear typo is reported. Any other word may be a column that a stray `)`
                // has cut off from its list.
                let mut options = gglint_catalog::mapping_options();
                if name.len() <= 4 || !options.any(|option| is_one_slip_from(name, option.name())) {
                    return;
                }
                self.unknown(name, Unknown::MapOption(statement, clause));
                continue;
            }
            // A stray `)` may have cut this option short, unless a known option or the end of the
            // statement follows it.
            let next = clauses[..read].get(position + 1);
            let is_last = clauses.get(read).is_some_and(|end| end.span == clause.span.at_end());
            if is_last
                || next.is_some_and(|next| {
                    gglint_catalog::mapping_option(&next.keyword.text).is_some()
                })
            {
                self.clauses(statement, std::slice::from_ref(clause));
            }
        }
    }

    fn clauses(&mut self, statement: &Statement, clauses: &'a [Clause]) {
        let mut uses = Uses::new();
        for clause in clauses.iter().filter(|clause| !matches!(clause.kind, ClauseKind::Unknown)) {
            let Some(entry) = gglint_catalog::mapping_option(&clause.keyword.text) else {
                self.unknown(&clause.keyword.text, Unknown::MapOption(statement, clause));
                continue;
            };
            let used = Use { entry, span: clause.keyword.span };
            let depth = self.refusals.depth();
            // DEFGEN is often given an Extract's TABLE statements as they are.
            if !self.model.is(ProcessKind::Defgen) {
                self.name(used);
            }
            let earlier = uses.iter().find(|earlier| earlier.entry == entry).copied();
            if earlier.is_none() {
                uses.push(used);
            }
            let earlier = earlier.filter(|_| !self.has_conditions);
            let option = MapOption { model: self.model, used, earlier };
            self.checks.map_option.iter().for_each(|check| check(&option, self.found));
            self.clause(statement, used, clause);
            self.refusals.close(depth, self.found);
        }
        if uses.len() > 1 {
            self.together(&uses);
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
                let is_whole = !args.iter().any(Arg::has_placeholder);
                self.arguments(used, Some(clause), &used.entry.check_clause(clause), is_whole);
            }
            _ => {}
        }
        clause.walk(&mut |expr| self.expression(expr, false));
    }

    #[inline(always)]
    fn expression(&mut self, expr: &'a Expr, is_column_value: bool) {
        self.expressions.push(expr);
        if let ExprKind::Call { function, args } = &expr.kind {
            self.call(function, args.as_deref(), is_column_value);
        }
    }

    #[inline(never)]
    fn call(&mut self, function: &'a Keyword, args: Option<&'a [Expr]>, is_column_value: bool) {
        let Some(entry) = gglint_catalog::function(&function.text) else {
            return self.unknown(&function.text, Unknown::Function(function));
        };
        self.with_name(Use { entry, span: function.span }, |walk| {
            let faults = walk.calls.faults(entry, function, args);
            if !faults.is_empty() {
                return walk.faults(&faults);
            }
            let args = args.unwrap_or_default();
            let unknown_descriptors = walk.calls.unknown_descriptors(function, args);
            let call = Call { function, args, is_column_value, unknown_descriptors };
            walk.checks.call.iter().for_each(|check| check(&call, walk.found));
        });
    }

    fn arguments(&mut self, head: Use, clause: Option<&Clause>, matched: &Match, is_whole: bool) {
        let mut uses = Uses::from_slice(&[head]);
        for (entry, option) in matched.options() {
            let used = Use { entry, span: option.span };
            if uses.iter().all(|earlier| earlier.entry != entry) {
                uses.push(used);
                let depth = self.refusals.depth();
                self.name(used);
                if !self.refusals.cover_statement(depth) {
                    self.refusals.close(depth, self.found);
                }
            }
        }
        self.faults(&matched.faults);
        self.together(&uses);
        let (index, at) = (self.index, self.at);
        let arguments = Arguments { index, at, head, clause, matched, uses: &uses, is_whole };
        self.checks.arguments.iter().for_each(|check| check(&arguments, self.found));
    }

    fn together(&mut self, uses: &[Use]) {
        if !self.has_conditions {
            let together = Together { index: self.index, at: self.at, uses };
            self.checks.together.iter().for_each(|check| check(&together, self.found));
        }
    }

    fn faults(&mut self, faults: &[Fault]) {
        for fault in faults {
            match (fault.kind, fault.text.filter(|text| !text.contains(MASK))) {
                (FaultKind::UnknownOption, Some(word)) => {
                    self.unknown(&upper(word), Unknown::Word(fault, word))
                }
                _ => {
                    self.checks.fault.iter().for_each(|check| check(self.model, fault, self.found))
                }
            }
        }
    }

    #[cold]
    fn unknown(&mut self, upper_name: &str, unknown: Unknown) {
        if !is_declared(self.model, upper_name) {
            self.checks.unknown.iter().for_each(|check| check(self.model, &unknown, self.found));
        }
    }

    #[inline]
    fn name(&mut self, used: Use) {
        self.refusals.check(&self.checks.name, self.model, used, self.found);
    }

    /// Checks that the process has the name, and then runs `rest` on the rest of its use.
    #[inline]
    fn with_name(&mut self, used: Use, rest: impl FnOnce(&mut Self)) {
        let depth = self.refusals.depth();
        self.name(used);
        rest(self);
        self.refusals.close(depth, self.found);
    }
}
