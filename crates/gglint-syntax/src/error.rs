use gglint_source::Span;

/// A fault that was found while reading, before any parameter has a meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub ogg_code: Option<&'static str>,
    pub related: Vec<(Span, String)>,
    pub repair: Option<Repair>,
}

/// Each kind is reported under a rule of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    Syntax,
    MissingSemicolon,
    /// `#`, `//` or `/* */` used as a comment.
    InvalidComment,
    CurlyQuotes,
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
    /// It cannot change which rows are replicated, or how.
    pub is_safe: bool,
    pub edits: Vec<(Span, String)>,
}
