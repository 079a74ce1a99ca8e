//! Writes a template out again, so that every value and every choice goes through the runtime.
//!
//! minijinja's parser has already applied the whitespace settings. The new template is a row of tags
//! with no text between them, and each tag knows the part of the original that it stands for.

mod chains;
mod expression;

use std::ops::Range;

use minijinja::machinery::ast::{self, Expr, Stmt};
use minijinja::machinery::{Span, parse};
use minijinja::syntax::SyntaxConfig;

use self::expression::{Writer, quoted};
use crate::{MAX_DEPTH, marks};

/// The variable through which a rewritten template reaches the runtime.
pub(crate) const RT: &str = "__gglint";

/// Why a template cannot be rewritten, with the offset in its text.
pub(crate) type Fault = (Option<usize>, String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Host,
    Included,
    /// The value of a variable. If it is one expression, that expression keeps its type.
    Variable,
}

#[derive(Debug)]
pub(crate) struct Rewritten {
    pub text: String,
    /// The tags in order, each with its offset in `text`.
    tags: Vec<(usize, Origin)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub range: Range<usize>,
    /// The tag writes that range as it is, apart from line ends.
    pub is_text: bool,
}

impl Rewritten {
    /// Rewrites `source[start..]`.
    pub fn new(
        source: &str,
        start: usize,
        syntax: &SyntaxConfig,
        role: Role,
    ) -> Result<Self, Fault> {
        if let Some(offset) = chains::too_long(&source[start..], syntax) {
            return Err(too_deep(start + offset));
        }
        let tree = parse(&source[start..], "", syntax.clone()).map_err(|error| {
            let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
            (error.range().map(|it| it.start + start), format!("is not valid Jinja: {detail}"))
        })?;
        let mut rewriter = Rewriter {
            source,
            start,
            delimiters: syntax.variable_delimiters(),
            result: Self { text: String::new(), tags: Vec::new() },
            origin: Origin::default(),
            marks_includes: role == Role::Host,
            depth: 0,
        };
        let outcome = match &tree {
            Stmt::Template(all) => match &all.children[..] {
                [Stmt::EmitExpr(only)] if role == Role::Variable => {
                    value(&only.expr).map(|it| rewriter.emit(format!("{RT}.keep({it})")))
                }
                all => rewriter.body(all),
            },
            _ => Ok(()),
        };
        outcome.map_err(|TooDeep| too_deep(rewriter.origin.range.start))?;
        Ok(rewriter.result)
    }

    /// The part of the original behind an offset in the new text.
    pub fn origin(&self, offset: usize) -> Origin {
        let after = self.tags.partition_point(|(start, _)| *start <= offset);
        self.tags[..after].last().map(|(_, origin)| origin.clone()).unwrap_or_default()
    }
}

struct TooDeep;

fn too_deep(offset: usize) -> Fault {
    (Some(offset), format!("has blocks or an expression that nest more than {MAX_DEPTH} deep"))
}

type Written<T = ()> = Result<T, TooDeep>;

struct Rewriter<'a> {
    source: &'a str,
    start: usize,
    delimiters: (&'a str, &'a str),
    result: Rewritten,
    /// What the next tags stand for.
    origin: Origin,
    /// This is off where output is captured, because a filter would see the mark.
    marks_includes: bool,
    depth: usize,
}

fn value(expression: &Expr) -> Written<String> {
    Writer::default().value(expression)
}

/// The number of names that a target such as `key, value` unpacks into, or 0 for a single name.
fn arity(target: &Expr) -> usize {
    match target {
        Expr::List(list) => list.items.len(),
        Expr::Tuple(tuple) => tuple.items.len(),
        _ => 0,
    }
}

/// Writes what stands on the left of an assignment.
fn target(expression: &Expr) -> String {
    let all = |items: &[Expr]| items.iter().map(|it| target(it) + ",").collect::<String>();
    match expression {
        Expr::Var(variable) => variable.id.to_owned(),
        Expr::GetAttr(get) => format!("{}.{}", target(&get.expr), get.name),
        Expr::List(list) => format!("({})", all(&list.items)),
        Expr::Tuple(tuple) => format!("({})", all(&tuple.items)),
        _ => String::new(),
    }
}

impl Rewriter<'_> {
    fn range(&self, from: Span, to: Span) -> Range<usize> {
        let start = self.start + from.start_offset as usize;
        start..start.max(self.start + to.end_offset as usize)
    }

    fn stand_for(&mut self, from: Span, to: Span) {
        self.origin = Origin { range: self.range(from, to), is_text: false };
    }

    fn stand_for_end(&mut self, block: Span) {
        let end = self.range(block, block).end;
        self.origin = Origin { range: end..end, is_text: false };
    }

    fn write(&mut self, parts: [&str; 3]) {
        self.result.tags.push((self.result.text.len(), self.origin.clone()));
        self.result.text.extend(parts);
    }

    fn emit(&mut self, expression: impl AsRef<str>) {
        self.write(["{{ ", expression.as_ref(), " }}"]);
    }

    fn tag(&mut self, statement: impl AsRef<str>) {
        self.write(["{% ", statement.as_ref(), " %}"]);
    }

    fn body(&mut self, statements: &[Stmt]) -> Written {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(TooDeep);
        }
        statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.depth -= 1;
        Ok(())
    }

    fn block(&mut self, start: impl AsRef<str>, statements: &[Stmt], end: &str) -> Written {
        let origin = self.origin.clone();
        self.tag(start);
        self.body(statements)?;
        self.origin = origin;
        self.tag(end);
        Ok(())
    }

    fn captured(&mut self, start: String, statements: &[Stmt], end: &str) -> Written {
        let marked = std::mem::take(&mut self.marks_includes);
        self.block(start, statements, end)?;
        self.marks_includes = marked;
        Ok(())
    }

    fn statement(&mut self, statement: &Stmt) -> Written {
        match statement {
            Stmt::Template(all) => self.body(&all.children)?,
            Stmt::EmitRaw(text) => {
                self.origin = Origin { range: self.range(text.span(), text.span()), is_text: true };
                self.emit(quoted(&text.raw.replace("\r\n", "\n").replace('\r', "\n")));
            }
            Stmt::EmitExpr(emit) => {
                self.stand_for(emit.span(), emit.span());
                self.take_in_delimiters();
                self.emit(format!("{RT}.print({})", value(&emit.expr)?));
            }
            Stmt::IfCond(choice) => self.choice(choice)?,
            Stmt::ForLoop(each) => self.repetition(each)?,
            Stmt::Set(set) => {
                self.stand_for(set.span(), set.span());
                self.assign(&set.target, &value(&set.expr)?);
            }
            Stmt::SetBlock(set) => {
                self.stand_for(set.span(), set.span());
                let text = self.filtered(&set.body, set.filter.as_ref())?;
                self.assign(&set.target, &text);
            }
            Stmt::FilterBlock(block) => {
                self.stand_for(block.filter_span, block.filter_span);
                let text = self.filtered(&block.body, Some(&block.filter))?;
                self.emit(format!("{RT}.print({text})"));
            }
            Stmt::WithBlock(with) => {
                self.stand_for(with.span(), with.span());
                let each = with.assignments.iter();
                let each = each.map(|(name, it)| Ok(format!("{} = {}", target(name), value(it)?)));
                let all = each.collect::<Written<Vec<_>>>()?.join(", ");
                self.block(format!("with {all}"), &with.body, "endwith")?;
            }
            Stmt::Do(call) => {
                self.stand_for(call.span(), call.span());
                self.tag(format!("do {}", Writer::default().call(&call.call)?));
            }
            // Ansible never escapes HTML.
            Stmt::AutoEscape(block) => self.body(&block.body)?,
            Stmt::Block(block) => {
                self.stand_for(block.span(), block.span());
                self.captured(format!("block {}", block.name), &block.body, "endblock")?;
            }
            Stmt::Macro(own) => {
                self.stand_for(own.span(), own.span());
                let start = format!("macro {}({})", own.name, parameters(own)?);
                self.captured(start, &own.body, "endmacro")?;
            }
            Stmt::CallBlock(block) => {
                self.stand_for(block.call_expr_span, block.call_expr_span);
                let (caller, call) =
                    (&block.macro_decl, Writer::default().as_written(&block.call)?);
                let start = format!("call({}) {call}", parameters(caller)?);
                self.captured(start, &caller.body, "endcall")?;
            }
            Stmt::Include(include) => self.include(include)?,
            Stmt::Extends(extends) => {
                self.stand_for(extends.span(), extends.span());
                self.tag(format!("extends {RT}.require({})", value(&extends.name)?));
            }
            Stmt::Import(import) => {
                self.stand_for(import.span(), import.span());
                let (file, name) = (value(&import.expr)?, target(&import.name));
                self.tag(format!("import {RT}.require({file}) as {name}"));
            }
            Stmt::FromImport(import) => {
                self.stand_for(import.span(), import.span());
                let names = import.names.iter().map(|(name, alias)| {
                    format!("{} as {}", target(name), target(alias.as_ref().unwrap_or(name)))
                });
                let (file, names) = (value(&import.expr)?, names.collect::<Vec<_>>().join(", "));
                self.tag(format!("from {RT}.require({file}) import {names}"));
            }
        }
        Ok(())
    }

    /// Widens an expression's range to its `{{` and `}}`.
    fn take_in_delimiters(&mut self) {
        let (Range { start, end }, (open, close)) = (self.origin.range.clone(), self.delimiters);
        let start = self.source.get(..start).and_then(|it| it.rfind(open)).unwrap_or(start);
        let rest = self.source.get(end..).and_then(|it| it.find(close));
        self.origin.range = start..rest.map_or(end, |at| end + at + close.len());
    }

    fn assign(&mut self, name: &Expr, value: &str) {
        let value = format!("{RT}.assign({value}, {})", arity(name));
        self.tag(match name {
            Expr::GetAttr(it) => {
                format!("do {RT}.set_attribute({}, {}, {value})", target(&it.expr), quoted(it.name))
            }
            _ => format!("set {} = {value}", target(name)),
        });
    }

    /// Captures the statements' output, and gives the expression for that text after the filter.
    fn filtered(&mut self, statements: &[Stmt], filter: Option<&Expr>) -> Written<String> {
        self.captured(format!("set {}", expression::CAPTURED), statements, "endset")?;
        filter.map_or_else(|| Ok(expression::CAPTURED.to_owned()), value)
    }

    /// If the condition is unknown, both arms are rendered, between tags that say so.
    fn choice(&mut self, choice: &ast::Spanned<ast::IfCond>) -> Written {
        self.stand_for(choice.span(), choice.expr.span());
        self.emit(format!("{RT}.open_if({})", value(&choice.expr)?));
        self.block(format!("if {RT}.may_run()"), &choice.true_body, "endif")?;
        if !choice.false_body.is_empty() {
            self.emit(format!("{RT}.open_else()"));
            self.block(format!("if {RT}.may_run()"), &choice.false_body, "endif")?;
        }
        self.stand_for_end(choice.span());
        self.emit(format!("{RT}.close_if()"));
        Ok(())
    }

    fn repetition(&mut self, each: &ast::Spanned<ast::ForLoop>) -> Written {
        self.stand_for(each.span(), each.iter.span());
        let head = self.origin.clone();
        let (name, items) = (target(&each.target), value(&each.iter)?);
        let mut start = format!("for {name} in {RT}.open_loop({items}, {})", arity(&each.target));
        if let Some(condition) = &each.filter_expr {
            start += &format!(" if {RT}.admit({})", value(condition)?);
        }
        self.tag(start + if each.recursive { " recursive" } else { "" });
        self.emit(format!("{RT}.open_pass()"));
        self.body(&each.body)?;
        self.stand_for_end(each.span());
        self.emit(format!("{RT}.close_pass()"));
        self.tag("endfor");
        if each.else_body.is_empty() {
            self.tag(format!("do {RT}.close_loop()"));
        } else {
            self.origin = head;
            self.emit(format!("{RT}.open_if({RT}.close_loop())"));
            self.block(format!("if {RT}.may_run()"), &each.else_body, "endif")?;
            self.stand_for_end(each.span());
            self.emit(format!("{RT}.close_if()"));
        }
        Ok(())
    }

    fn include(&mut self, include: &ast::Spanned<ast::Include>) -> Written {
        self.stand_for(include.span(), include.span());
        if self.marks_includes {
            self.emit(quoted(&marks::INCLUDE.to_string()));
        }
        let (name, is_optional) = (value(&include.name)?, include.ignore_missing);
        // `with` keeps the variables that the other template sets to itself, as Jinja does.
        self.tag(format!("with __found = {RT}.find({name}, {is_optional})"));
        self.tag("if __found is string");
        self.tag("include __found");
        self.tag("else");
        self.emit(format!("{RT}.print(__found)"));
        self.tag("endif");
        self.tag("endwith");
        Ok(())
    }
}

fn parameters(own: &ast::Macro) -> Written<String> {
    let required = own.args.len().saturating_sub(own.defaults.len());
    let each = own.args.iter().enumerate().map(|(at, name)| {
        Ok(match at.checked_sub(required) {
            Some(at) => format!("{}={}", target(name), value(&own.defaults[at])?),
            None => target(name),
        })
    });
    Ok(each.collect::<Written<Vec<_>>>()?.join(", "))
}
