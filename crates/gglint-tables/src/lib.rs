//! Table definitions: a reader for each format, and key selection.
