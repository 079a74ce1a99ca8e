//! One pass over a root file that expands macros and includes and splits the result into
//! statements. A macro's body can be any fragment, so the two jobs cannot be done apart.

mod calls;
mod characters;
mod comments;
mod continuing;
mod definitions;
mod draft;
mod includes;
mod passwords;
mod reuse;
mod splitting;
mod statement;
mod stray;
mod templates;

use std::ops::Range;
use std::sync::Arc;

use gglint_names::Text;
use gglint_source::{OriginId, SourceFile, SourceMap, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use self::draft::{Draft, Form};
use self::reuse::Reuse;
pub use self::reuse::Seams;
use crate::lexer::{DEFAULT_MACRO_CHAR, Kind, Lexeme, Lexer};
use crate::text::ends_with_caseless;
use crate::token::{Gap, Secrecy, Texts, Token};
use crate::{
    Expansion, ExpansionKind, Host, MAX_ERRORS, MAX_EXPANDED_BYTES, MAX_EXPANSION_DEPTH, Parsed,
    SyntaxError, SyntaxErrorKind,
};

/// Reads a parameter file and all that it includes. It always gives a tree, and errors beside it.
pub fn parse(root: Arc<SourceFile>, host: &mut dyn Host) -> Parsed {
    read_root(root, host, None, Spent::default())
}

/// The same for a file in an editor. What an edit left alone is taken from `earlier`, the result of
/// the last call.
pub fn parse_edited(root: Arc<SourceFile>, host: &mut dyn Host, earlier: Option<Parsed>) -> Parsed {
    let resumed = earlier.and_then(|mut earlier| {
        let seams = earlier.seams.take()?;
        let spent = seams.spent;
        Some(read_root(root.clone(), host, Some(Reuse::after(earlier, seams)), spent))
    });
    // It counted too much against the limits, so only a fresh parse can tell that one is passed.
    resumed
        .filter(|parsed| parsed.seams.is_some())
        .unwrap_or_else(|| read_root(root, host, Some(Reuse::default()), Spent::default()))
}

fn read_root(
    root: Arc<SourceFile>,
    host: &mut dyn Host,
    reuse: Option<Reuse>,
    spent: Spent,
) -> Parsed {
    let is_fragment = ![".prm", ".prm.j2", "GLOBALS", "GLOBALS.j2"]
        .iter()
        .any(|tail| ends_with_caseless(root.name(), tail));
    let mut reader = Reader {
        host,
        texts: Texts(Vec::new()),
        parsed: Parsed {
            root: root.clone(),
            files: SourceMap::default(),
            // About one for each hundred bytes, which spares a large list most of its moves.
            statements: Vec::with_capacity(root.text.len() / 96).into(),
            errors: Vec::new(),
            macros: Vec::new(),
            expansions: Vec::new(),
            branches: Vec::new(),
            directives: Vec::new(),
            secrets: Vec::new(),
            is_template: ends_with_caseless(root.name(), ".j2"),
            seams: None,
        },
        draft: Draft::default(),
        gap: Gap::Line,
        macros: definitions::Macros::default(),
        macro_char: DEFAULT_MACRO_CHAR,
        has_unseen_macros: is_fragment,
        includes: includes::Includes::default(),
        template: templates::Template::default(),
        pasted: FxHashMap::default(),
        reported: FxHashSet::default(),
        follows_unknown: is_fragment,
        depth: 0,
        spent,
        is_halted: false,
        reuse,
        irregularities: 0,
    };
    reader.read_file(root, OriginId::ROOT);
    reader.finish();
    reader.hide_login_calls();
    let mut parsed = reader.parsed;
    parsed.seams = reader.reuse.filter(|_| !reader.is_halted).map(|it| it.into_seams(reader.spent));
    for spans in [&mut parsed.directives, &mut parsed.secrets] {
        spans.sort_unstable();
        spans.dedup();
    }
    parsed
}

struct Reader<'h> {
    host: &'h mut dyn Host,
    texts: Texts,
    parsed: Parsed,
    /// The statement that is being read.
    draft: Draft,
    /// What has passed since the last token.
    gap: Gap,
    macros: definitions::Macros,
    macro_char: u8,
    /// Text that gglint cannot see may have defined macros.
    has_unseen_macros: bool,
    includes: includes::Includes,
    template: templates::Template,
    /// For each file and kind of stray character, the one error that covers them all.
    pasted: FxHashMap<(u32, u8), usize>,
    /// Where errors were reported: a fault in a macro's body is one fault, however often called.
    reported: FxHashSet<Span>,
    /// The last statement could not be understood, so what looks stray may belong to it.
    follows_unknown: bool,
    depth: usize,
    spent: Spent,
    is_halted: bool,
    /// Only for a file in an editor.
    reuse: Option<Reuse>,
    irregularities: usize,
}

/// What macros and includes have added.
#[derive(Clone, Copy, Debug, Default)]
struct Spent {
    bytes: usize,
    tokens: usize,
}

/// A file, a macro's body or an argument that is being read.
struct Frame<'a> {
    file: &'a SourceFile,
    /// Into [`Texts`].
    index: u32,
    origin: OriginId,
    /// The call whose arguments the parameters in this text stand for.
    call: Option<calls::Call<'a>>,
    is_argument: bool,
}

impl Frame<'_> {
    #[inline]
    fn span(&self, range: Range<usize>) -> Span {
        Span { origin: self.origin, ..self.file.span(range) }
    }
}

impl Reader<'_> {
    fn read(&mut self, frame: &Frame, range: Range<usize>) {
        let lexer = &mut Lexer::new(&frame.file.text, range, self.macro_char);
        while !self.is_halted {
            // MACROCHAR may have stood in an include.
            lexer.macro_char = self.macro_char;
            let previous_end = lexer.at;
            let Some(lexeme) = lexer.next_inline() else { break };
            if lexeme.start > previous_end {
                self.widen(Gap::Space);
            }
            if self.draft.awaits_password && self.password(frame, lexer, lexeme) {
                continue;
            }
            match lexeme.kind {
                Kind::Newline => {
                    if self.reuse.is_some() {
                        self.cross_line(frame, lexer);
                    }
                    self.widen(Gap::Line);
                }
                Kind::Word if frame.call.is_some() && self.substitute(frame, lexer, lexeme) => {}
                Kind::Word | Kind::Comma | Kind::Open | Kind::Close | Kind::Dot | Kind::Equal => {
                    self.accept(frame, lexer, lexeme);
                }
                _ => self.read_rare(frame, lexer, lexeme),
            }
        }
    }

    #[inline(never)]
    fn read_rare(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        match lexeme.kind {
            Kind::Comment if self.dashes_in_password(frame, lexer, lexeme) => {}
            Kind::Comment => self.comment(frame, lexer, lexeme),
            Kind::Semicolon => self.semicolon(frame, lexer, lexeme),
            Kind::Ampersand if self.is_continuation(lexer) => self.widen(Gap::Continued),
            Kind::Macro => self.macro_name(frame, lexer, lexeme),
            Kind::Tag => self.tag(frame, lexer, lexeme),
            Kind::Curly => self.curly_quotes(frame, lexer, lexeme),
            Kind::Unclosed => self.unclosed_quote(frame, lexer, lexeme),
            Kind::OddSpace | Kind::FullWidth => self.stray_character(frame, lexer, lexeme),
            Kind::Slash | Kind::Other if self.foreign_comment(frame, lexer, lexeme) => {}
            Kind::Other if self.connect_descriptor(frame, lexer, lexeme) => {}
            kind => {
                self.parsed.is_template |= kind == Kind::Placeholder;
                self.accept(frame, lexer, lexeme);
                if matches!(kind, Kind::String | Kind::Quoted | Kind::Placeholder) {
                    self.hide_in_last_token();
                }
            }
        }
    }

    #[inline]
    fn widen(&mut self, gap: Gap) {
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
        self.parsed.expansions.push(Expansion { site, kind });
        OriginId(self.parsed.expansions.len() as u32)
    }

    /// Runs `read` over `len` bytes of other text that stand in for `site`, within the limits.
    fn descend(&mut self, site: Span, len: usize, read: impl FnOnce(&mut Self)) {
        // An empty expansion is not free either.
        self.spend(site, len.max(16));
        if self.depth == MAX_EXPANSION_DEPTH {
            self.halt(site, format!("macros and includes nest more than {} deep", self.depth));
        } else if !self.is_halted {
            self.depth += 1;
            read(self);
            self.depth -= 1;
        }
    }

    /// Counts text that is read more than once, so that time stays linear in the file's size.
    fn spend(&mut self, site: Span, len: usize) {
        self.spent.bytes += len;
        if self.spent.bytes > MAX_EXPANDED_BYTES {
            let limit = MAX_EXPANDED_BYTES >> 20;
            self.halt(site, format!("the file expands to more than {limit} MB of text"));
        }
    }

    fn report(&mut self, error: SyntaxError) {
        self.note_irregular();
        if self.parsed.errors.len() == MAX_ERRORS {
            self.halt(error.span, format!("there are more than {MAX_ERRORS} syntax errors"));
        } else if !self.is_halted && self.reported.insert(error.span.written()) {
            self.parsed.errors.push(error);
        }
    }

    /// Reports the one error of the open statement.
    fn break_statement(&mut self, error: SyntaxError) {
        if !std::mem::replace(&mut self.draft.is_broken, true) {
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
            self.draft = Draft::default();
            self.unknown_statement(span);
        }
    }
}
