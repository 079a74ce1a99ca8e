//! The positions in a process's lists. Each has its own type, so that one cannot stand for another.

use gglint_source::id_type;
pub use gglint_syntax::StatementId;

id_type! {
    /// A position in [`super::Process::entries`].
    pub EntryId
}

id_type! {
    /// A position in [`super::Process::scopes`].
    pub ScopeId
}

id_type! {
    /// A position in [`super::Process::trails`].
    pub TrailId
}

id_type! {
    /// A position in [`super::Process::excludes`].
    pub ExcludeId
}
