//! Follows the commands of a script, and collects each text that it writes to a file or hands to a
//! program.

use std::ops::Range;

use gglint_names::is_one_of;
use rustc_hash::FxHashMap;
use shuck_ast::{
    Assignment, AssignmentValue, BinaryOp, Command, CompoundCommand, DeclOperand, HeredocBodyPart,
    RedirectKind, RedirectTarget, SimpleCommand, Stmt, StmtSeq, Word, WordPart,
};

use super::text::{ShellText, expansions, range};
use crate::request::Request;

/// Commands that are nested or chained more deeply are not followed.
const MAX_DEPTH: usize = 500;

pub(super) struct Output {
    pub text: ShellText,
    pub request: Request,
    /// The branch of the script in which the text starts.
    branch: usize,
}

pub(super) fn of(script: &str, statements: &StmtSeq) -> Vec<Output> {
    let mut walker = Walker { script, outputs: Vec::new(), files: FxHashMap::default() };
    walker.sequence(statements, &Context::default());
    walker.outputs
}

struct Walker<'a> {
    script: &'a str,
    outputs: Vec<Output>,
    /// The position in `outputs` of each file's latest text, by the file's path as written.
    files: FxHashMap<String, usize>,
}

#[derive(Clone, Default)]
struct Context {
    /// The output that standard output is appended to.
    sink: Option<usize>,
    request: Request,
    /// The offset of the innermost condition or loop body, which identifies it.
    branch: usize,
    depth: usize,
}

impl Context {
    fn in_branch(&self, body: shuck_ast::Span) -> Self {
        Self { branch: body.start.offset() + 1, ..self.clone() }
    }

    fn without_sink(&self) -> Self {
        Self { sink: None, ..self.clone() }
    }
}

impl Walker<'_> {
    fn plain(&self, word: &Word) -> String {
        ShellText::of_word(self.script, word).plain(self.script)
    }

    fn sequence(&mut self, statements: &StmtSeq, context: &Context) {
        statements.stmts.iter().for_each(|statement| self.statement(statement, context));
    }

    fn branch(&mut self, statements: &StmtSeq, context: &Context) {
        self.sequence(statements, &context.in_branch(statements.span));
    }

    fn statement(&mut self, statement: &Stmt, outer: &Context) {
        if outer.depth > MAX_DEPTH {
            return;
        }
        let context = &self.enter(statement, outer);
        match &statement.command {
            Command::Simple(command) => return self.simple(command, statement, context),
            Command::Binary(pipe) if matches!(pipe.op, BinaryOp::Pipe | BinaryOp::PipeAll) => {
                let reader = self.enter(&pipe.right, context);
                match &pipe.right.command {
                    Command::Simple(command) if self.passes_input_on(command) => {
                        self.statement(&pipe.left, &reader);
                    }
                    Command::Simple(command) => {
                        self.statement(&pipe.left, &reader.without_sink());
                        self.simple(command, &pipe.right, &reader);
                    }
                    _ => {
                        self.statement(&pipe.left, &reader.without_sink());
                        self.statement(&pipe.right, context);
                    }
                }
            }
            Command::Binary(list) => {
                self.statement(&list.left, context);
                self.statement(&list.right, &context.in_branch(list.op_span));
            }
            Command::Compound(compound) => self.compound(compound, context),
            Command::Function(function) => {
                self.statement(&function.body, &context.without_sink().in_branch(function.span));
            }
            Command::Decl(declaration) => {
                for operand in &declaration.operands {
                    if let DeclOperand::Assignment(assignment) = operand {
                        self.assignment(assignment, context);
                    }
                }
            }
            Command::Builtin(_) | Command::AnonymousFunction(_) => {}
        }
        if let Some(input) = self.input(statement, context) {
            self.write(input, &context.without_sink());
        }
    }

    /// Finds the file that a statement writes, and the address that it calls.
    fn enter(&mut self, statement: &Stmt, outer: &Context) -> Context {
        let mut context = Context { depth: outer.depth + 1, ..outer.clone() };
        let mut target = statement.redirects.iter().rev().find_map(|redirect| {
            let RedirectTarget::Word(path) = &redirect.target else { return None };
            let appends = match redirect.kind {
                _ if redirect.fd.is_some_and(|fd| fd != 1) => return None,
                RedirectKind::Output | RedirectKind::Clobber | RedirectKind::DupOutput => false,
                RedirectKind::Append => true,
                _ => return None,
            };
            Some((self.plain(path), appends))
        });
        if let Command::Simple(command) = &statement.command {
            let words: Vec<_> = words(command).map(|word| self.plain(word)).collect();
            if let Some(request) = words.iter().find_map(|word| Request::from_url(word)) {
                context.request = request;
            }
            if let Some(tee) = words.iter().position(|word| word == "tee") {
                let appends = words[tee..].iter().any(|word| word == "-a" || word == "--append");
                let path = words[tee + 1..].iter().find(|word| !word.starts_with('-'));
                target = path.map(|path| (path.clone(), appends)).or(target);
            }
        }
        if let Some((path, appends)) = target {
            context.sink = Some(self.open(path, appends, statement, &context));
        }
        context
    }

    fn open(&mut self, path: String, appends: bool, statement: &Stmt, context: &Context) -> usize {
        if appends && let Some(&known) = self.files.get(&path) {
            return known;
        }
        let (mut text, request) = (ShellText::default(), Request::for_file(&path));
        if appends && matches!(request, Request::File(_)) {
            let start = statement.span.start.offset();
            text.add(start, "${earlier_lines}\n");
        }
        self.files.insert(path, self.outputs.len());
        self.outputs.push(Output { text, request, branch: context.branch });
        self.outputs.len() - 1
    }

    fn compound(&mut self, compound: &CompoundCommand, context: &Context) {
        match compound {
            CompoundCommand::If(it) => {
                let first = [(&it.condition, &it.then_branch)].into_iter();
                for (condition, body) in first.chain(it.elif_branches.iter().map(|(a, b)| (a, b))) {
                    self.sequence(condition, &context.without_sink());
                    self.branch(body, context);
                }
                it.else_branch.iter().for_each(|body| self.branch(body, context));
            }
            CompoundCommand::While(it) => {
                self.sequence(&it.condition, &context.without_sink());
                self.branch(&it.body, context);
            }
            CompoundCommand::Until(it) => {
                self.sequence(&it.condition, &context.without_sink());
                self.branch(&it.body, context);
            }
            CompoundCommand::For(it) => self.branch(&it.body, context),
            CompoundCommand::ArithmeticFor(it) => self.branch(&it.body, context),
            CompoundCommand::Select(it) => self.branch(&it.body, context),
            CompoundCommand::Case(it) => {
                it.cases.iter().for_each(|case| self.branch(&case.body, context));
            }
            CompoundCommand::Subshell(body) | CompoundCommand::BraceGroup(body) => {
                self.sequence(body, context);
            }
            CompoundCommand::Time(it) => {
                it.command.iter().for_each(|timed| self.statement(timed, context));
            }
            _ => {}
        }
    }

    fn passes_input_on(&self, command: &SimpleCommand) -> bool {
        match &*self.plain(&command.name) {
            "cat" | "/bin/cat" => command.args.iter().all(|word| self.plain(word) == "-"),
            "envsubst" => true,
            _ => words(command).any(|word| self.plain(word) == "tee"),
        }
    }

    fn simple(&mut self, command: &SimpleCommand, statement: &Stmt, context: &Context) {
        command.assignments.iter().for_each(|it| self.assignment(it, context));
        command.args.iter().for_each(|word| self.substitutions(word, context));
        let (name, apart) = (self.plain(&command.name), &context.without_sink());
        if let Some(text) = self.printed(&name, command) {
            return self.write(text, context);
        }
        for word in &command.args {
            self.write(ShellText::of_word(self.script, word).without_option(self.script), apart);
        }
        match self.input(statement, context) {
            Some(input) if self.passes_input_on(command) => return self.write(input, context),
            Some(input) => self.write(input, apart),
            None => {}
        }
        if context.sink.is_some() && !is_one_of(&name, &["", ":", "true"]) {
            let mut unknown = ShellText::default();
            unknown.add_unknown(self.script, range(command.span));
            self.write(unknown, context);
        }
    }

    /// What `echo` writes, or `printf` with a format that is plain or only `%s\n`.
    fn printed(&self, name: &str, command: &SimpleCommand) -> Option<ShellText> {
        let (mut text, script) = (ShellText::default(), self.script);
        let (options, words) = match name {
            "echo" => {
                let is_option =
                    |it: &&Word| is_one_of(&self.plain(it), &["-e", "-n", "-en", "-ne"]);
                command.args.split_at(command.args.iter().take_while(is_option).count())
            }
            "printf" => command.args.split_at_checked(1)?,
            _ => return None,
        };
        let flags: String = options.iter().map(|word| self.plain(word)).collect();
        let separator = match (name, &*flags) {
            ("echo", _) => " ",
            (_, "%s\\n") => "\n",
            _ if flags.contains('%') => return None,
            _ => return Some(ShellText::of_word(script, &options[0]).with_controls(script)),
        };
        for (position, word) in words.iter().enumerate() {
            if position > 0 {
                text.add(word.span.start.offset(), separator);
            }
            text.append(ShellText::of_word(script, word));
        }
        if name == "printf" || !flags.contains('n') {
            text.add(words.last().unwrap_or(&command.name).span.end.offset(), "\n");
        }
        Some(if flags.contains('e') { text.with_controls(script) } else { text })
    }

    /// The here-document or here-string of a statement.
    fn input(&mut self, statement: &Stmt, context: &Context) -> Option<ShellText> {
        statement.redirects.iter().rev().find_map(|redirect| match &redirect.target {
            RedirectTarget::Heredoc(document) => {
                for part in &document.body.parts {
                    if let HeredocBodyPart::CommandSubstitution { body, .. } = &part.kind {
                        self.sequence(body, &context.without_sink());
                    }
                }
                Some(ShellText::of_here_document(self.script, document))
            }
            RedirectTarget::Word(word) if redirect.kind == RedirectKind::HereString => {
                let mut text = ShellText::of_word(self.script, word);
                text.add(word.span.end.offset(), "\n");
                Some(text)
            }
            RedirectTarget::Word(_) => None,
        })
    }

    fn assignment(&mut self, assignment: &Assignment, context: &Context) {
        if let AssignmentValue::Scalar(word) = &assignment.value {
            self.substitutions(word, context);
            self.write(ShellText::of_word(self.script, word), &context.without_sink());
        }
    }

    fn substitutions(&mut self, word: &Word, context: &Context) {
        for part in expansions(&word.parts) {
            if let WordPart::CommandSubstitution { body, .. }
            | WordPart::ProcessSubstitution { body, .. } = &part.kind
            {
                self.sequence(body, &context.without_sink());
            }
        }
    }

    fn write(&mut self, text: ShellText, context: &Context) {
        let Some(sink) = context.sink else {
            let (request, branch) = (context.request.clone(), context.branch);
            return self.outputs.push(Output { text, request, branch });
        };
        let output = &mut self.outputs[sink];
        let Some(Range { start, .. }) = text.ranges().next() else { return };
        if output.branch == context.branch {
            return output.text.append(text);
        }
        // These lines may or may not be written, which is what a template's condition means.
        output.text.add(start, "{% if shell %}");
        output.text.append(text);
        output.text.add(start, "{% endif %}");
    }
}

fn words(command: &SimpleCommand) -> impl Iterator<Item = &Word> {
    [&command.name].into_iter().chain(&command.args)
}
