//! Source files, text that is derived from them, spans and positions.

mod decode;
mod derived;
mod file;
mod id;
mod lfs;
mod lines;
mod rendering;
mod source_map;
mod span;

pub use derived::DerivedText;
pub use file::{MAX_FILE_BYTES, SourceFile, too_large};
pub use lfs::{LFS_POINTER, is_lfs_pointer};
pub use lines::{ColumnUnit, Position};
pub use rendering::{IncludedPiece, Rendering};
pub use source_map::SourceMap;
pub use span::{FileId, OriginId, Span};
pub use typed_index_collections::{TiSlice, TiVec};
