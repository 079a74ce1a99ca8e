//! Comparing and hashing text without regard to letter case.

use std::hash::{Hash, Hasher};

use crate::Text;

#[inline]
pub fn upper(text: &str) -> Text {
    // Most keywords are typed in upper case already.
    if text.bytes().all(|byte| byte < b'a') { Text::new(text) } else { changed_to_upper(text) }
}

#[inline(never)]
fn changed_to_upper(text: &str) -> Text {
    let mut upper = Text::new(text);
    if text.is_ascii() {
        upper.make_ascii_uppercase();
        return upper;
    }
    upper.to_uppercase()
}

pub(crate) fn lower(text: &str) -> Text {
    let mut lower = Text::new(text);
    if !text.is_ascii() {
        return lower.to_lowercase();
    }
    lower.make_ascii_lowercase();
    lower
}

/// Whether two texts differ at most in the case of ASCII letters.
#[inline(always)]
pub fn same_ignoring_ascii_case(a: &[u8], b: &str) -> bool {
    // Most words that match have the same case too, and that test takes eight bytes at a time.
    a.len() == b.len() && (a == b.as_bytes() || a.eq_ignore_ascii_case(b.as_bytes()))
}

/// Whether the word is one of these ASCII keywords, in any letter case.
#[inline]
pub fn is_one_of(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// A hash that ignores the case of ASCII letters, eight bytes at a time. Some punctuation marks
/// collide too, so callers must still compare the text.
#[inline]
pub fn ascii_caseless_hash(bytes: &[u8]) -> u64 {
    hash_and_bits(bytes).0
}

/// Returns the hash and the bitwise OR of all input words, which shows whether the input is ASCII.
#[inline(always)]
fn hash_and_bits(bytes: &[u8]) -> (u64, u64) {
    let mix = |(hash, bits): (u64, u64), word: u64| {
        let product = u128::from(hash ^ (word | 0x2020_2020_2020_2020)) * 0x9E37_79B9_7F4A_7C15;
        ((product >> 64) as u64 ^ product as u64, bits | word)
    };
    let half = |four: &[u8; 4]| u64::from(u32::from_le_bytes(*four));
    let last = match (bytes.last_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(&eight), _) => u64::from_le_bytes(eight),
        (_, Some((first, last))) => half(first) << 32 | half(last),
        _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    let words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    let start = (bytes.len() as u64).wrapping_mul(0xD1B5_4A32_D192_ED03);
    mix(words.fold((start, 0), mix), last)
}

/// Like [`ascii_caseless_hash`], for any Unicode text.
#[inline(always)]
pub fn caseless_hash(text: &str) -> u64 {
    match hash_and_bits(text.as_bytes()) {
        (hash, bits) if bits & 0x8080_8080_8080_8080 == 0 => hash,
        _ => hash_of_upper(text),
    }
}

#[cold]
fn hash_of_upper(text: &str) -> u64 {
    ascii_caseless_hash(upper(text).as_bytes())
}

#[inline]
pub fn same_ignoring_case(a: &str, b: &str) -> bool {
    same_ignoring_ascii_case(a.as_bytes(), b)
        || (!a.is_ascii() && !b.is_ascii() && upper(a) == upper(b))
}

/// A hash key that ignores letter case.
#[derive(Clone, Copy, Debug)]
pub struct Caseless<'a>(pub &'a str);

impl PartialEq for Caseless<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        same_ignoring_case(self.0, other.0)
    }
}

impl Eq for Caseless<'_> {}

impl Hash for Caseless<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(caseless_hash(self.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_ignores_case_and_little_else() {
        let names =
            ["", "a", "ab", "abcd", "abcda", "abcdabcd", "abcdabcda", "t_1", "t_2", "größe", "é"];
        let hashes: std::collections::BTreeSet<_> = names.map(caseless_hash).into();
        assert_eq!(hashes.len(), names.len());
        assert_eq!(names.map(|name| caseless_hash(&name.to_uppercase())), names.map(caseless_hash));
    }
}
