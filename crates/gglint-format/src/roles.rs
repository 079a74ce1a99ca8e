//! Marks a statement's pieces with what the syntax tree and the catalogue know of them. A word is a
//! keyword only by its place, so a column named `target` is none.
//!
//! Each function gives `None` on meeting an unknown word or a faulty argument.

use gglint_catalog::Match;
use gglint_source::{OriginId, Span};
use gglint_syntax::{
    Assignment, Body, Clause, ClauseKind, Expr, ExprKind, Layout, ObjectName, Operator,
    OperatorKind, Statement,
};

use crate::piece::{Kind, ListStyle, Piece};

/// The functions whose keywords are bare words. Elsewhere a bare word may be a column.
const WITH_BARE_KEYWORDS: [&str; 4] = ["@COLSTAT", "@COLTEST", "@DDL", "@STRNUM"];

pub(crate) fn mark(statement: &Statement, layout: &Layout, pieces: &mut [Piece]) -> Option<()> {
    (!statement.is_broken && pieces.first()?.span == statement.keyword.span).then_some(())?;
    let mut marker = Marker(pieces);
    marker.keyword(statement.keyword.span);
    match &statement.body {
        Body::Unknown => None,
        Body::Parameter(args) => {
            let entry = gglint_catalog::parameter(statement.name())?;
            (!statement.has_placeholder()).then_some(())?;
            marker.matched(&entry.check(statement.keyword.span, args))
        }
        Body::Mapping(map) => {
            marker.exactly(map.terminator?)?.ends_list = true;
            if map.target.as_ref().is_some_and(|it| marker.position(it.span).is_none()) {
                marker.target_before_call(layout);
            }
            marker.options(map.target.as_ref(), &map.clauses)
        }
    }
}

struct Marker<'a>(&'a mut [Piece]);

impl Marker<'_> {
    /// The position of the piece that a span starts with. Text from a macro has none.
    fn position(&self, span: Span) -> Option<usize> {
        let at = self.0.binary_search_by_key(&span.start, |it| it.span.start).ok()?;
        (span.origin == OriginId::ROOT && self.0[at].kind != Kind::Call).then_some(at)
    }

    fn exactly(&mut self, span: Span) -> Option<&mut Piece> {
        self.position(span).map(|at| &mut self.0[at]).filter(|it| it.span.end == span.end)
    }

    /// The position of the nearest code before a piece.
    fn before(&self, at: usize) -> Option<usize> {
        self.0[..at].iter().rposition(Piece::is_code)
    }

    fn keyword(&mut self, span: Span) {
        if let Some(word) = self.exactly(span).filter(|it| it.kind == Kind::Word) {
            word.is_keyword = true;
        }
    }

    fn item(&mut self, span: Span) {
        self.position(span).into_iter().for_each(|at| self.0[at].starts_item = true);
    }

    fn matched<A>(&mut self, matched: &Match<A>) -> Option<()> {
        let is_known = matched.keywords.iter().all(|it| !it.is_hidden || it.option.is_some());
        matched.keywords.iter().for_each(|found| self.keyword(found.span));
        (is_known && matched.faults.is_empty()).then_some(())
    }

    /// Marks the TARGET in `MAP a.b, TARGET #name()`, where the tree has no place for the name.
    fn target_before_call(&mut self, layout: &Layout) {
        let head = self.0.split_mut(|it| it.kind == Kind::Open).next().unwrap_or_default();
        let is_target = |it: &[Piece]| {
            (it[0].kind, it[2].kind) == (Kind::Comma, Kind::Call)
                && layout.text(it[1].span).eq_ignore_ascii_case("TARGET")
        };
        head.windows(3)
            .position(is_target)
            .into_iter()
            .for_each(|at| head[at + 1].is_keyword = true);
    }

    fn options(&mut self, target: Option<&ObjectName>, clauses: &[Clause]) -> Option<()> {
        let word = target.and_then(|name| self.before(self.position(name.span)?));
        if let Some(word) = word.map(|at| &mut self.0[at]).filter(|it| it.kind == Kind::Word) {
            (word.is_keyword, word.starts_item, word.is_target) = (true, true, true);
        }
        clauses.iter().try_for_each(|clause| self.option(clause))
    }

    fn option(&mut self, clause: &Clause) -> Option<()> {
        self.matched(&gglint_catalog::mapping_option(&clause.keyword.text)?.check_clause(clause))?;
        self.keyword(clause.keyword.span);
        self.item(clause.keyword.span);
        let keyword = self.position(clause.keyword.span);
        match &clause.kind {
            ClauseKind::Unknown => return None,
            ClauseKind::Other(_) => {}
            ClauseKind::Columns(columns) => {
                self.list(keyword, ListStyle::Filled);
                columns.iter().for_each(|column| self.item(column.span));
            }
            ClauseKind::ColMap { entries, .. } | ClauseKind::Tokens(entries) => {
                let is_several = entries.len() > 1;
                let style = if is_several { ListStyle::AlwaysStacked } else { ListStyle::Stacked };
                self.assignments(keyword, entries, style)?;
            }
            ClauseKind::Filter { condition, .. } | ClauseKind::Where(condition) => {
                self.expression(condition)?;
            }
            ClauseKind::SqlExec { params, .. } => {
                let inside = self.list(keyword, ListStyle::Stacked).unwrap_or_default();
                if let Some(params) = params {
                    // PARAMS is the last word before the list that holds the first entry.
                    let first = params.first().and_then(|it| self.position(it.target.span));
                    let head = &self.0[inside.start..first.unwrap_or(0).max(inside.start)];
                    let open = head.iter().rposition(|it| it.kind == Kind::Open);
                    let word = open.and_then(|at| self.before(inside.start + at));
                    word.into_iter().for_each(|at| self.keyword(self.0[at].span));
                    self.assignments(word, params, ListStyle::Stacked)?;
                }
            }
            ClauseKind::MapException { target, clauses } => {
                self.list(keyword, ListStyle::Stacked);
                self.options(target.as_deref(), clauses)?;
            }
        }
        Some(())
    }

    /// Marks the parentheses after a keyword, and gives the positions between them.
    fn list(&mut self, keyword: Option<usize>, style: ListStyle) -> Option<std::ops::Range<usize>> {
        let open = (keyword? + 1..self.0.len()).find(|&at| self.0[at].is_code())?;
        (self.0[open].kind == Kind::Open).then_some(())?;
        let mut depth = 0;
        let close = (open..self.0.len()).find(|&at| {
            depth += i32::from(self.0[at].kind == Kind::Open);
            depth -= i32::from(self.0[at].kind == Kind::Close);
            depth == 0
        })?;
        (self.0[open].style, self.0[close].ends_list) = (style, true);
        Some(open + 1..close)
    }

    fn assignments(
        &mut self,
        keyword: Option<usize>,
        entries: &[Assignment],
        style: ListStyle,
    ) -> Option<()> {
        let inside = self.list(keyword, style).unwrap_or_default();
        // A word outside every entry is USEDEFAULTS or the like. After a macro call, it is in doubt
        // which words those are.
        let mut spans = entries.iter().map(|it| it.target.span.start..it.value.span.end).peekable();
        for piece in self.0[inside].iter_mut().take_while(|it| it.kind != Kind::Call) {
            while spans.next_if(|entry| entry.end <= piece.span.start).is_some() {}
            let is_outside = spans.peek().is_none_or(|entry| piece.span.start < entry.start);
            piece.is_keyword |= is_outside && piece.kind == Kind::Word;
        }
        for entry in entries {
            // In PARAMS, REQUIRED and OPTIONAL belong to the entry after them.
            let before = self.position(entry.target.span).and_then(|at| self.before(at));
            if before.is_some_and(|at| !self.0[at].is_keyword) || style != ListStyle::Stacked {
                self.item(entry.target.span);
            }
            let equals = self.position(entry.value.span).and_then(|at| self.before(at));
            equals
                .into_iter()
                .for_each(|at| self.0[at].is_operator = self.0[at].kind == Kind::Sign);
            self.expression(&entry.value)?;
        }
        Some(())
    }

    fn expression(&mut self, whole: &Expr) -> Option<()> {
        let mut outcome = Some(());
        whole.walk(&mut |part| outcome = outcome.and_then(|()| self.part(part)));
        outcome
    }

    fn part(&mut self, part: &Expr) -> Option<()> {
        match &part.kind {
            ExprKind::Unknown => return None,
            ExprKind::Call { function, args } => {
                let entry = gglint_catalog::function(&function.text)?;
                let mut matched = entry.check_call(function.span, args.as_deref());
                matched.keywords.retain(|_| WITH_BARE_KEYWORDS.contains(&entry.name()));
                self.matched(&matched)?;
                self.keyword(function.span);
            }
            ExprKind::Prefix(operator, _) => self.keyword(operator.span),
            ExprKind::Chain(_, links) => links.iter().for_each(|(it, _)| self.operator(it)),
            _ => {}
        }
        Some(())
    }

    fn operator(&mut self, operator: &Operator) {
        use OperatorKind::{And, Divide, Multiply, Or, Remainder, Subtract};
        let Some(piece) = self.exactly(operator.span) else { return };
        match operator.kind {
            And | Or => (piece.is_keyword, piece.is_connective) = (true, true),
            // These signs also occur inside names and escapes, as in `TKN-ROWID` and `\377`.
            Subtract | Multiply | Divide | Remainder => {}
            _ => piece.is_operator = true,
        }
    }
}
