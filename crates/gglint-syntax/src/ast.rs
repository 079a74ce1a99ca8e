//! The statements of a parameter file, after macros and includes are expanded.
//!
//! No text in a node holds a password. The text has a mask in its place, and the node has a
//! [`Secret`], so code that compares two nodes must compare their secrets too.

use gglint_names::{Name, Pattern, Text};
use gglint_source::Span;

use crate::lexer::{Kind, Lexeme, Lexer};
use crate::{BranchId, Secret};

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// From the keyword to the last token, with the `;` if there is one.
    pub span: Span,
    pub keyword: Keyword,
    /// The template branch that holds the statement.
    pub branch: BranchId,
    /// The statement has a syntax error, so parts may be missing. Rules report nothing more about
    /// it.
    pub is_broken: bool,
    /// A hash of the expanded text, without spacing and comments. Only [`crate::parse_edited`] sets
    /// the hash.
    pub fingerprint: u64,
    /// Every password in the statement, even in a part that could not be parsed.
    pub secret: Option<Secret>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// Any parameter but TABLE and MAP. The catalogue gives its arguments their meaning.
    Parameter(Vec<Arg>),
    /// TABLE or MAP.
    Mapping(Box<MapStatement>),
    /// Text that may stand for any statements: an include that was not read, a macro that could
    /// not be expanded, a placeholder in place of a parameter, or a TABLE or MAP whose source
    /// could not be read (the keyword then says which; otherwise it is empty).
    Unknown,
}

/// A parameter, option or function name, in upper case.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyword {
    pub text: Text,
    pub span: Span,
}

/// An argument of a parameter or an option. Commas between arguments are optional and not kept.
#[derive(Clone, Debug, PartialEq)]
pub struct Arg {
    pub span: Span,
    pub kind: ArgKind,
    /// The passwords in the argument, or anywhere inside a group.
    pub secret: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ArgKind {
    /// Adjacent tokens, joined as typed: `RATE`, `-1`, `30m`, `./dirdat/*`, `hr."Jobs"`.
    Word(Text),
    /// `'text'`, without the quotes.
    String(Text),
    /// `"text"` alone, without the quotes.
    Quoted(Text),
    Equals,
    /// `( … )`
    Group(Vec<Arg>),
    /// A value with a template placeholder in it, as typed. It may stand for several arguments.
    Unknown(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectName {
    pub pattern: Pattern,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnName {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MapStatement {
    pub source: ObjectName,
    pub target: Option<ObjectName>,
    pub clauses: Box<[Clause]>,
    /// The `;`.
    pub terminator: Option<Span>,
}

/// An option of TABLE or MAP.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub span: Span,
    pub keyword: Keyword,
    pub kind: ClauseKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClauseKind {
    /// KEYCOLS, COLS, COLSEXCEPT and the FETCH…COLS options.
    Columns(Vec<ColumnName>),
    ColMap {
        use_defaults: Option<Span>,
        entries: Vec<Assignment>,
    },
    Tokens(Vec<Assignment>),
    /// `options` are the `ON UPDATE`, `IGNORE DELETE` and `RAISEERROR n` beside the condition.
    Filter {
        options: Box<[Arg]>,
        condition: Expr,
    },
    Where(Expr),
    /// `options` holds all but the PARAMS list.
    SqlExec {
        options: Box<[Arg]>,
        params: Option<Vec<Assignment>>,
    },
    MapException {
        target: Option<Box<ObjectName>>,
        clauses: Vec<Clause>,
    },
    /// Any other option, known or not, with what follows it up to the next option: nothing for
    /// HANDLECOLLISIONS, one group for `REPERROR (…)`, one word for `DEF name`.
    Other(Box<[Arg]>),
    /// A placeholder or an unexpanded macro, which may stand for any options.
    Unknown,
}

/// `name = value` in COLMAP, TOKENS or the PARAMS of SQLEXEC. An entry that a placeholder stands
/// for has an unknown name.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub target: ColumnName,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
    /// The password in a literal, a name or a placeholder. An inner expression holds its own
    /// secret.
    pub secret: Option<Secret>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Number(Text),
    /// `'text'`, without the quotes.
    String(Text),
    /// A column, or a function's keyword such as `NULL` or `DIFF`. Before release 12, a name in
    /// double quotes is a literal.
    Name(Name),
    /// `BEFORE.salary`, `lookup.result` or an attribute of an object column.
    Path(Vec<Name>),
    /// `@NAME (…)`, or `@NULL` without parentheses. The name keeps its `@`.
    Call {
        function: Keyword,
        args: Option<Box<[Expr]>>,
    },
    Parenthesized(Box<Expr>),
    /// A sign or NOT, or a comparison with no left side, as in `@EVAL` and `@CASE`.
    Prefix(Operator, Box<Expr>),
    /// Operands with operators between them. The list is flat, because gglint never evaluates it
    /// and a long chain must not become a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// A placeholder or an unexpanded macro.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operator {
    pub kind: OperatorKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorKind {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    Not,
}

impl Statement {
    #[inline]
    pub fn name(&self) -> &str {
        &self.keyword.text
    }

    /// The arguments of a parameter. TABLE and MAP have none.
    #[inline]
    pub fn args(&self) -> &[Arg] {
        match &self.body {
            Body::Parameter(args) => args,
            _ => &[],
        }
    }

    #[inline]
    pub fn mapping(&self) -> Option<&MapStatement> {
        match &self.body {
            Body::Mapping(mapping) => Some(mapping),
            _ => None,
        }
    }

    /// Whether a placeholder stands among a parameter's arguments, or in their parentheses.
    pub fn has_placeholder(&self) -> bool {
        self.args().iter().any(Arg::has_placeholder)
    }

    /// The argument that is this keyword, outside any parentheses.
    pub fn option(&self, keyword: &str) -> Option<&Arg> {
        self.args().iter().find(|arg| arg.is(keyword))
    }

    /// The argument that follows this keyword.
    pub fn value_of(&self, keyword: &str) -> Option<&Arg> {
        self.args().iter().skip_while(|arg| !arg.is(keyword)).nth(1)
    }
}

impl Arg {
    /// Whether the argument is this keyword, in any letter case.
    #[inline]
    pub fn is(&self, keyword: &str) -> bool {
        matches!(&self.kind, ArgKind::Word(word) if word.eq_ignore_ascii_case(keyword))
    }

    /// The text of a known value, quoted or not.
    #[inline]
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            ArgKind::Word(text) | ArgKind::String(text) | ArgKind::Quoted(text) => Some(text),
            _ => None,
        }
    }

    pub fn has_placeholder(&self) -> bool {
        matches!(self.kind, ArgKind::Unknown(_))
            || self.group().is_some_and(|args| args.iter().any(Self::has_placeholder))
    }

    pub fn group(&self) -> Option<&[Arg]> {
        match &self.kind {
            ArgKind::Group(args) => Some(args),
            _ => None,
        }
    }

    /// The contents of the group that `args` starts with, or all of `args` if the parentheses were
    /// left out.
    pub fn inside(args: &[Self]) -> &[Self] {
        args.first().and_then(Self::group).unwrap_or(args)
    }

    /// The argument as a table name. Parts that hold a placeholder are unknown.
    pub fn pattern(&self) -> Option<Pattern> {
        match &self.kind {
            ArgKind::Word(text) => Pattern::parse(text),
            ArgKind::Quoted(text) => Pattern::from_parts([Name::part(text, true)].into_iter()),
            ArgKind::Unknown(text) => partly_known(text),
            _ => None,
        }
    }
}

/// Parses a name that holds a placeholder. A dot inside the placeholder does not split the name.
fn partly_known(text: &str) -> Option<Pattern> {
    let lexemes: Vec<_> = Lexer::whole(text).collect();
    let is_unknown = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Placeholder | Kind::Macro);
    if !lexemes.iter().any(is_unknown) {
        return Pattern::from_parts([Name::unknown(text)].into_iter());
    }
    let parts = lexemes.split(|lexeme| lexeme.kind == Kind::Dot).map(|part| {
        let text = &text[part.first()?.start..part.last()?.end];
        let known = || Some(Pattern::parse(text)?.table);
        if part.iter().any(is_unknown) { Some(Name::unknown(text)) } else { known() }
    });
    Pattern::from_parts(parts.collect::<Option<Vec<_>>>()?.into_iter())
}

impl MapStatement {
    /// The first option with this upper-case name.
    #[inline]
    pub fn clause(&self, keyword: &str) -> Option<&Clause> {
        self.clauses.iter().find(|clause| clause.keyword.text == keyword)
    }

    /// Whether a @RANGE names no columns, and so hashes the key.
    pub fn hashes_key(&self) -> bool {
        let mut is_hashed = false;
        for clause in &self.clauses {
            clause.walk(&mut |value| {
                if let ExprKind::Call { function, args: Some(args) } = &value.kind {
                    is_hashed |= function.text == "@RANGE" && args.len() <= 2;
                }
            });
        }
        is_hashed
    }

    /// The list of KEYCOLS, COLS or the like.
    pub fn columns(&self, keyword: &str) -> Option<&[ColumnName]> {
        match &self.clause(keyword)?.kind {
            ClauseKind::Columns(columns) => Some(columns),
            _ => None,
        }
    }
}

impl Clause {
    /// Calls `visit` for every expression in the option, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match &self.kind {
            ClauseKind::ColMap { entries, .. }
            | ClauseKind::Tokens(entries)
            | ClauseKind::SqlExec { params: Some(entries), .. } => {
                entries.iter().for_each(|entry| entry.value.walk(visit));
            }
            ClauseKind::Filter { condition, .. } | ClauseKind::Where(condition) => {
                condition.walk(visit);
            }
            ClauseKind::MapException { clauses, .. } => {
                clauses.iter().for_each(|clause| clause.walk(visit));
            }
            _ => {}
        }
    }
}

impl Expr {
    /// Calls `visit` for this expression and every one inside it, outer ones first.
    #[inline(always)]
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        use ExprKind::{Call, Chain, Parenthesized, Prefix};
        visit(self);
        if matches!(self.kind, Call { .. } | Parenthesized(_) | Prefix(..) | Chain(..)) {
            self.walk_inside(visit);
        }
    }

    fn walk_inside<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Call { args: Some(args), .. } => args.iter().for_each(|arg| arg.walk(visit)),
            ExprKind::Parenthesized(inner) | ExprKind::Prefix(_, inner) => inner.walk(visit),
            ExprKind::Chain(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, operand)| operand.walk(visit));
            }
            _ => {}
        }
    }
}
