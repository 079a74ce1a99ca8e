//! The reader makes one pass over a root file, in which it expands macros and includes and splits
//! the result into statements. A macro's body can be any fragment, so the two jobs cannot be
//! separated.

mod bad_characters;
mod comments;
mod continuation;
mod finishing;
mod includes;
mod macro_calls;
mod macro_definitions;
mod passwords;
mod pending_statement;
mod record_layout;
mod recovery;
mod reuse;
mod splitting;
mod templates;

use std::ops::Range;
use std::sync::Arc;

use gglint_names::Text;
use gglint_source::{OriginId, SourceFile, SourceMap, Span, TiVec};
use rustc_hash::{FxHashMap, FxHashSet};

use self::pending_statement::{Form, PendingStatement};
use self::record_layout::Recorder;
pub use self::reuse::Checkpoints;
use self::reuse::{LookBehind, Reuse, Tracked};
use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexeme, Lexer};
use crate::text::ends_with_caseless;
use crate::token::{Gap, Secrecy, Texts, Token};
use crate::{
    Expansion, ExpansionKind, Host, MAX_ERRORS, MAX_EXPANDED_BYTES, MAX_EXPANSION_DEPTH, Parsed,
    Statement, StatementId, SyntaxError, SyntaxErrorKind,
};

/// Reads a parameter file and all that it includes. The result always has a tree, even with errors.
pub fn parse(root: Arc<SourceFile>, host: &mut dyn Host) -> Parsed {
    read_root(root, host, None)
}

/// Parses a file in an editor, and reuses the statements of `previous` that the edit left valid.
/// `previous` is the result of the last call.
pub fn parse_edited(
    root: Arc<SourceFile>,
    host: &mut dyn Host,
    previous: Option<Parsed>,
) -> Parsed {
    let resumed = previous.and_then(Reuse::after).map(|it| read_root(root.clone(), host, Some(it)));
    // A resumed parse overcounts against the limits, so only a fresh parse may report a limit.
    resumed
        .filter(|parsed| parsed.checkpoints.is_some())
        .unwrap_or_else(|| read_root(root, host, Some(Reuse::default())))
}

fn read_root(root: Arc<SourceFile>, host: &mut dyn Host, reuse: Option<Reuse>) -> Parsed {
    let mut reader = Reader::new(root.clone(), host, reuse);
    reader.read_file(root, OriginId::ROOT);
    reader.finish();
    reader.hide_login_calls();
    reader.into_parsed()
}

/// State that outlives a statement is [`Tracked`], so that [`reuse`] sees every change to it.
struct Reader<'h> {
    host: Tracked<&'h mut dyn Host>,
    texts: Tracked<Texts>,
    /// The result so far, except for the next three fields. Reusable text changes those fields, so
    /// they are kept apart until the end.
    parsed: Tracked<Parsed>,
    statements: TiVec<StatementId, Statement>,
    expansions: Vec<Expansion>,
    is_template: bool,
    /// The statement that is being read.
    pending: PendingStatement,
    /// What separates the next token from the last token.
    gap: Gap,
    macros: Tracked<macro_definitions::Macros>,
    macro_char: u8,
    /// Whether text that gglint cannot see may have defined macros.
    has_unseen_macros: bool,
    includes: Tracked<includes::Includes>,
    template: Tracked<templates::Template>,
    /// For each file and kind of pasted character, the index of the one error that covers them all.
    pasted: Tracked<FxHashMap<(u32, u8), usize>>,
    /// The spans that have an error, so that a fault in a macro's body is reported for only one
    /// call.
    reported: Tracked<FxHashSet<Span>>,
    /// Whether the last statement could not be understood. Stray text may then belong to it.
    follows_unknown: LookBehind<bool>,
    /// How many macro calls, arguments and includes are being read inside each other.
    depth: usize,
    cost: ExpansionCost,
    is_halted: bool,
    /// This is set only for a file in an editor.
    reuse: Option<Reuse>,
    /// This is set only when a layout is asked for.
    recorder: Option<Box<Recorder>>,
}

/// How much text macros and includes have added, which the limits bound.
#[derive(Clone, Copy, Debug, Default)]
struct ExpansionCost {
    bytes: usize,
    tokens: usize,
}

/// A file, a macro's body or an argument that is being read.
struct Frame<'a> {
    file: &'a SourceFile,
    /// The file's index in [`Texts`].
    index: u32,
    origin: OriginId,
    /// The call whose arguments replace the parameters in this text.
    call: Option<macro_calls::Call<'a>>,
    /// Whether the text is read away from its surroundings, as an argument or an uncalled body is.
    /// An unknown `#name` in such text is a value, not a comment in another language's style.
    is_isolated: bool,
}

impl Frame<'_> {
    #[inline]
    fn span(&self, range: Range<usize>) -> Span {
        Span { origin: self.origin, ..self.file.span(range) }
    }
}

impl<'h> Reader<'h> {
    fn new(root: Arc<SourceFile>, host: &'h mut dyn Host, reuse: Option<Reuse>) -> Self {
        let is_fragment = ![".prm", ".prm.j2", "GLOBALS", "GLOBALS.j2"]
            .iter()
            .any(|tail| ends_with_caseless(root.name(), tail));
        Self {
            host: Tracked::new(host),
            texts: Tracked::new(Texts(Vec::new())),
            // A statement takes about a hundred bytes, so a large list seldom has to grow.
            statements: Vec::with_capacity(root.text.len() / 96).into(),
            expansions: Vec::new(),
            is_template: ends_with_caseless(root.name(), ".j2"),
            parsed: Tracked::new(Parsed {
                root,
                files: SourceMap::default(),
                statements: TiVec::new(),
                errors: Vec::new(),
                macros: Vec::new(),
                expansions: Vec::new(),
                branches: Vec::new(),
                directives: Vec::new(),
                secrets: Vec::new(),
                is_template: false,
                checkpoints: None,
            }),
            pending: PendingStatement::default(),
            gap: Gap::Line,
            macros: Tracked::default(),
            macro_char: DEFAULT_MACRO_CHAR,
            has_unseen_macros: is_fragment,
            includes: Tracked::default(),
            template: Tracked::default(),
            pasted: Tracked::default(),
            reported: Tracked::default(),
            follows_unknown: LookBehind::new(is_fragment),
            depth: 0,
            cost: reuse.as_ref().map(Reuse::previous_cost).unwrap_or_default(),
            is_halted: false,
            reuse,
            recorder: None,
        }
    }

    fn into_parsed(self) -> Parsed {
        let reuse = self.reuse.filter(|_| !self.is_halted);
        let mut parsed = Parsed {
            statements: self.statements,
            expansions: self.expansions,
            is_template: self.is_template,
            checkpoints: reuse.map(|reuse| reuse.into_checkpoints(self.cost)),
            ..self.parsed.into_inner()
        };
        for spans in [&mut parsed.directives, &mut parsed.secrets] {
            spans.sort_unstable();
            spans.dedup();
        }
        parsed
    }

    fn read(&mut self, frame: &Frame, range: Range<usize>) {
        let lexer = &mut Lexer::new(&frame.file.text, range, self.macro_char);
        while !self.is_halted {
            // An include may have changed the macro character.
            lexer.macro_char = self.macro_char;
            let previous_end = lexer.at;
            let Some(lexeme) = lexer.next_inline() else { break };
            if lexeme.start > previous_end {
                self.widen_gap(Gap::Space);
            }
            if self.pending.awaits_password && self.password(frame, lexer, lexeme) {
                continue;
            }
            match lexeme.kind {
                Kind::Newline => {
                    if self.reuse.is_some() {
                        self.reuse_from_next_line(frame, lexer);
                    }
                    self.widen_gap(Gap::Line);
                }
                Kind::Word if frame.call.is_some() && self.substitute(frame, lexer, lexeme) => {}
                Kind::Word | Kind::Function | Kind::Operator => self.accept(frame, lexer, lexeme),
                Kind::Comma | Kind::Open | Kind::Close | Kind::Dot | Kind::Equal => {
                    self.accept(frame, lexer, lexeme);
                }
                Kind::Semicolon => self.semicolon(frame, lexer, lexeme),
                _ => self.read_rare(frame, lexer, lexeme),
            }
        }
    }

    #[inline(never)]
    fn read_rare(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        match lexeme.kind {
            Kind::Comment if self.dashes_in_password(frame, lexer, lexeme) => {}
            Kind::Comment => self.comment(frame, lexer, lexeme),
            Kind::Ampersand if self.is_continuation(lexer) => self.widen_gap(Gap::Continued),
            Kind::Macro => self.macro_name(frame, lexer, lexeme),
            Kind::Tag => self.tag(frame, lexer, lexeme),
            Kind::Curly => self.curly_quotes(frame, lexer, lexeme),
            Kind::Unclosed => self.unclosed_quote(frame, lexer, lexeme),
            Kind::OddSpace | Kind::FullWidth => self.stray_character(frame, lexer, lexeme),
            Kind::Slash | Kind::Other if self.foreign_comment(frame, lexer, lexeme) => {}
            Kind::Other if self.connect_descriptor(frame, lexer, lexeme) => {}
            kind => {
                self.is_template |= kind == Kind::Placeholder;
                self.accept(frame, lexer, lexeme);
                if matches!(kind, Kind::String | Kind::Quoted | Kind::Placeholder) {
                    self.hide_in_last_token();
                }
            }
        }
    }

    #[inline]
    fn widen_gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    #[inline]
    fn token(&self, frame: &Frame, lexeme: Lexeme) -> Token {
        let (span, file) = (frame.span(lexeme.range()), frame.index);
        Token { span, file, kind: lexeme.kind, gap: self.gap, secrecy: Secrecy::Public }
    }

    /// Whether this word, in any letter case, starts a statement.
    fn is_parameter(&self, word: &str) -> bool {
        let name: Text = gglint_names::upper(word);
        Form::of(&name) != Form::Line
            || matches!(&*name, "MACRO" | "MACROCHAR" | "INCLUDE" | "OBEY")
            || self.host.is_parameter(&name)
    }

    fn expansion(&mut self, site: Span, kind: ExpansionKind) -> OriginId {
        self.expansions.push(Expansion { site, kind });
        OriginId(self.expansions.len() as u32)
    }

    /// Runs `read` over the `len` bytes of a body, argument or file that replace `site`, unless
    /// that would pass a limit.
    fn read_nested(&mut self, site: Span, len: usize, read: impl FnOnce(&mut Self)) {
        // An empty expansion takes time too, so each counts as at least 16 bytes.
        self.charge_bytes(site, len.max(16));
        if self.depth == MAX_EXPANSION_DEPTH {
            self.halt(site, format!("macros and includes nest more than {} deep", self.depth));
        } else if !self.is_halted {
            self.depth += 1;
            read(self);
            self.depth -= 1;
        }
    }

    /// Counts text that is read more than once, so that time stays linear in the file's size.
    fn charge_bytes(&mut self, site: Span, len: usize) {
        self.cost.bytes += len;
        if self.cost.bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            self.halt(site, format!("the file expands to more than {limit} MB of text"));
        }
    }

    fn report(&mut self, error: SyntaxError) {
        if self.parsed.errors.len() == MAX_ERRORS {
            self.halt(error.span, format!("there are more than {MAX_ERRORS} syntax errors"));
        } else if !self.is_halted && self.reported.insert(error.span.written()) {
            self.parsed.errors.push(error);
        }
    }

    /// Marks the pending statement as broken, and reports the error unless the statement already
    /// has an error.
    fn break_statement(&mut self, error: SyntaxError) {
        if !std::mem::replace(&mut self.pending.is_broken, true) {
            self.report(error);
        }
    }

    /// Gives up on the rest of the file.
    #[cold]
    fn halt(&mut self, span: Span, reason: String) {
        if !std::mem::replace(&mut self.is_halted, true) {
            let message = format!("{reason}, so gglint did not check the rest of the file");
            self.parsed.errors.push(SyntaxError::new(
                SyntaxErrorKind::LimitExceeded,
                span,
                message,
            ));
            self.pending = PendingStatement::default();
            self.unknown_statement(span);
        }
    }
}
