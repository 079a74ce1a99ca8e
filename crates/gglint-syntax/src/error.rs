//! Syntax errors, and the repairs that they propose.

use gglint_source::Span;

/// A fault that was found while reading, before any parameter has a meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    /// No source shows that GoldenGate refuses the text, so the error is reported as a warning at
    /// most.
    pub is_inferred: bool,
    pub ogg_code: Option<&'static str>,
    pub related: Vec<(Span, String)>,
    pub repair: Option<Repair>,
}

/// Each kind is reported under a rule of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    Syntax,
    MissingSemicolon,
    /// A DDL filter on a line of its own, with no `&` before it.
    MissingContinuation,
    /// `#`, `//` or `/* */` used as a comment.
    InvalidComment,
    CurlyQuotes,
    /// A no-break space or full-width punctuation. That GoldenGate rejects it is only inferred.
    PastedCharacter,
    InvalidMacro,
    /// An include that is missing, unreadable or outside the project.
    IncludeNotFound,
    /// A cycle, or an OBEY inside an obeyed file.
    InvalidInclude,
    UndecodableText,
    LimitExceeded,
}

/// Replacements that would mend the fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub title: String,
    /// The code that made the repair claims that it changes nothing that is replicated. Where
    /// GoldenGate cannot read the text, the claim is that the text has only one possible meaning.
    pub may_be_safe: bool,
    /// That claim has been proved. Only `gglint_project::fixes` sets this field.
    pub is_safe: bool,
    pub edits: Vec<(Span, String)>,
}

impl Repair {
    pub fn new(title: impl Into<String>, edits: Vec<(Span, String)>) -> Self {
        Self { title: title.into(), may_be_safe: false, is_safe: false, edits }
    }
}

impl SyntaxError {
    pub(crate) fn new(kind: SyntaxErrorKind, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            kind,
            span,
            message,
            help: None,
            is_inferred: false,
            ogg_code: None,
            related: Vec::new(),
            repair: None,
        }
    }

    pub(crate) fn syntax(span: Span, message: impl Into<String>) -> Self {
        Self::new(SyntaxErrorKind::Syntax, span, message)
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn code(self, ogg_code: &'static str) -> Self {
        Self { ogg_code: Some(ogg_code), ..self }
    }

    pub(crate) fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    /// Adds a replacement to the repair, which is unsafe until [`Self::safe`] says otherwise.
    pub(crate) fn edit(mut self, title: &str, span: Span, text: impl Into<String>) -> Self {
        let new = || Repair::new(title, Vec::new());
        self.repair.get_or_insert_with(new).edits.push((span, text.into()));
        self
    }

    /// Proposes the repair as safe, if the text has only one possible reading.
    pub(crate) fn safe(mut self, has_one_reading: bool) -> Self {
        if let Some(repair) = &mut self.repair {
            repair.may_be_safe = has_one_reading;
        }
        self
    }
}
