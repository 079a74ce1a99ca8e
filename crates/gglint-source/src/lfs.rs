//! Recognises the pointer files of Git LFS.

/// Whether the text is what Git LFS leaves in place of a file that it has not fetched.
pub fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/")
}

/// The words that follow "it is" in a message about such a file.
pub const LFS_POINTER: &str = "a Git LFS pointer; run `git lfs pull`";
