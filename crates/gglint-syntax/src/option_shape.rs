//! The shape of each option of TABLE and MAP, which the reader and the grammar both need.

use gglint_names::upper;

/// What follows an option's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OptionShape {
    Target,
    Columns,
    ColMap,
    Tokens,
    Filter,
    Where,
    SqlExec,
    MapException,
    /// REPERROR's error and response, with or without parentheses.
    ErrorRule,
    /// A word, which must not be taken for the next option.
    Value,
    /// Nothing, or only arguments that cannot be mistaken for an option: a group, a string or
    /// numbers.
    Plain,
}

impl OptionShape {
    pub fn of(word: &str) -> Option<Self> {
        Self::of_upper(&upper(word))
    }

    pub fn of_upper(name: &str) -> Option<Self> {
        Some(match name {
            "TARGET" => Self::Target,
            "KEYCOLS" | "COLS" | "COLSEXCEPT" | "FETCHCOLS" | "FETCHCOLSEXCEPT" => Self::Columns,
            "FETCHMODCOLS" | "FETCHMODCOLSEXCEPT" => Self::Columns,
            "COLMAP" => Self::ColMap,
            "TOKENS" => Self::Tokens,
            "FILTER" => Self::Filter,
            "WHERE" => Self::Where,
            "SQLEXEC" => Self::SqlExec,
            "MAPEXCEPTION" => Self::MapException,
            "DEF" | "TARGETDEF" | "ALTID" | "CHARSET" | "COLCHARSET" => Self::Value,
            "ATTRCHARSET" | "EXITPARAM" | "SQLPREDICATE" | "PARTITIONOBJID" => Self::Value,
            "COMPARECOLS" | "GETBEFORECOLS" | "RESOLVECONFLICT" | "EVENTACTIONS" => Self::Plain,
            "EXCEPTIONSONLY" | "FETCHBEFOREFILTER" => Self::Plain,
            "REPERROR" => Self::ErrorRule,
            "COORDINATED" | "THREAD" | "THREADRANGE" | "HANDLETPKUPDATE" => Self::Plain,
            _ => match name.strip_prefix("NO").unwrap_or(name) {
                "HANDLECOLLISIONS" | "INSERTALLRECORDS" | "INSERTAPPEND" => Self::Plain,
                "MAPALLCOLUMNS" | "MAPINVISIBLECOLUMNS" | "INSERTMISSINGUPDATES" => Self::Plain,
                "TRIMSPACES" | "TRIMVARSPACES" => Self::Plain,
                _ => return None,
            },
        })
    }
}
