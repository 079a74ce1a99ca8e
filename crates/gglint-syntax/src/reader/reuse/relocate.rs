//! Moves spans from the text before an edit to the text after it.

use std::ops::Range;

use gglint_source::{FileId, SourceFile, Span};

use crate::{Arg, ArgKind, Assignment, Body, Clause, ClauseKind, Expr, ExprKind, Statement};

/// The difference between two versions of a file: one changed range, between a common head and a
/// common tail.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    file: FileId,
    head: u32,
    old_tail: u32,
    new_tail: u32,
}

impl Edit {
    pub fn between(old: &SourceFile, new: &SourceFile) -> Self {
        // Whole blocks compare far faster than single bytes, and reading one more block again costs
        // little.
        const BLOCK: usize = 16;
        fn common<'a>(pairs: impl Iterator<Item = (&'a [u8; BLOCK], &'a [u8; BLOCK])>) -> usize {
            BLOCK * pairs.take_while(|(a, b)| a == b).count()
        }
        let (a, b) = (old.text.as_bytes(), new.text.as_bytes());
        let head = match old.id == new.id {
            true => a.len(),
            false => common(a.as_chunks().0.iter().zip(b.as_chunks().0)),
        };
        let (rest_a, rest_b) = (a[head..].as_rchunks().1, b[head..].as_rchunks().1);
        let tail = common(rest_a.iter().rev().zip(rest_b.iter().rev()));
        let [head, old_tail, new_tail] = [head, a.len() - tail, b.len() - tail].map(|it| it as u32);
        Self { file: new.id, head, old_tail, new_tail }
    }

    /// Whether the edit left this range of the old text unchanged.
    pub fn preserves(self, old: Range<u32>) -> bool {
        old.end <= self.head || old.start >= self.old_tail
    }

    /// The old offset of the text at a new offset. `None` if that text is new.
    pub fn old_offset(self, at: u32) -> Option<u32> {
        match at.checked_sub(self.new_tail) {
            Some(in_tail) => Some(self.old_tail + in_tail),
            None => (at < self.head).then_some(at),
        }
    }

    /// Moves a span that the edit preserves to the new version of the file.
    #[inline]
    pub fn apply(self, span: &mut Span) {
        span.file = self.file;
        if span.start >= self.old_tail {
            span.start = span.start - self.old_tail + self.new_tail;
            span.end = span.end - self.old_tail + self.new_tail;
        }
    }
}

/// Visits every span in a statement. The patterns name each field, so that none can be missed.
pub(super) fn each_span(statement: &mut Statement, visit: &impl Fn(&mut Span)) {
    let Statement { span, keyword, body, branch: _, is_broken: _, fingerprint: _, secret: _ } =
        statement;
    visit(span);
    visit(&mut keyword.span);
    match body {
        Body::Parameter(args) => in_args(args, visit),
        Body::Mapping(mapping) => {
            let crate::MapStatement { source, target, clauses, terminator } = &mut **mapping;
            visit(&mut source.span);
            target.iter_mut().for_each(|name| visit(&mut name.span));
            terminator.iter_mut().for_each(visit);
            in_clauses(clauses, visit);
        }
        Body::Unknown => {}
    }
}

fn in_args(args: &mut [Arg], visit: &impl Fn(&mut Span)) {
    for Arg { span, kind, secret: _ } in args {
        visit(span);
        if let ArgKind::Group(inside) = kind {
            in_args(inside, visit);
        }
    }
}

fn in_clauses(clauses: &mut [Clause], visit: &impl Fn(&mut Span)) {
    for Clause { span, keyword, kind } in clauses {
        visit(span);
        visit(&mut keyword.span);
        match kind {
            ClauseKind::Columns(columns) => columns.iter_mut().for_each(|it| visit(&mut it.span)),
            ClauseKind::ColMap { use_defaults, entries } => {
                use_defaults.iter_mut().for_each(visit);
                in_assignments(entries, visit);
            }
            ClauseKind::Tokens(entries) => in_assignments(entries, visit),
            ClauseKind::Filter { options, condition } => {
                in_args(options, visit);
                in_expression(condition, visit);
            }
            ClauseKind::Where(condition) => in_expression(condition, visit),
            ClauseKind::SqlExec { options, params } => {
                in_args(options, visit);
                params.iter_mut().for_each(|entries| in_assignments(entries, visit));
            }
            ClauseKind::MapException { target, clauses } => {
                target.iter_mut().for_each(|name| visit(&mut name.span));
                in_clauses(clauses, visit);
            }
            ClauseKind::Other(args) => in_args(args, visit),
            ClauseKind::Unknown => {}
        }
    }
}

fn in_assignments(entries: &mut [Assignment], visit: &impl Fn(&mut Span)) {
    for Assignment { target, value } in entries {
        visit(&mut target.span);
        in_expression(value, visit);
    }
}

fn in_expression(Expr { span, kind, secret: _ }: &mut Expr, visit: &impl Fn(&mut Span)) {
    visit(span);
    match kind {
        ExprKind::Call { function, args } => {
            visit(&mut function.span);
            args.iter_mut().flatten().for_each(|arg| in_expression(arg, visit));
        }
        ExprKind::Parenthesized(inner) => in_expression(inner, visit),
        ExprKind::Prefix(operator, operand) => {
            visit(&mut operator.span);
            in_expression(operand, visit);
        }
        ExprKind::Chain(first, links) => {
            in_expression(first, visit);
            for (operator, operand) in links {
                visit(&mut operator.span);
                in_expression(operand, visit);
            }
        }
        ExprKind::Number(_)
        | ExprKind::String(_)
        | ExprKind::Name(_)
        | ExprKind::Path(_)
        | ExprKind::Unknown => {}
    }
}
