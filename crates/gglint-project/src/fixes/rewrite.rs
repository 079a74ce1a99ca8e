//! Applies edits of a file's text to its bytes, so that no byte outside the edits changes.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use gglint_source::{SourceFile, Span};

/// `bytes` must decode to `file`, and the edits must be sorted and must not overlap. Gives `None`
/// if the file's encoding cannot hold the result.
pub fn rewritten(file: &SourceFile, bytes: &[u8], edits: &[&(Span, String)]) -> Option<Vec<u8>> {
    let bom = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let (mut result, mut rest) = (bytes[..bom].to_vec(), &bytes[bom..]);
    let (mut expected, mut done) = (String::new(), 0);
    for (span, new) in edits {
        let kept = file.text.get(done..span.start as usize)?;
        result.extend(take(&mut rest, kept, file.encoding)?);
        take(&mut rest, file.text.get(span.range())?, file.encoding)?;
        result.extend(encode(new, file.encoding));
        expected.extend([kept, new]);
        done = span.end as usize;
    }
    result.extend(rest);
    expected += &file.text[done..];
    (file.encoding.decode_without_bom_handling(&result[bom..]).0 == expected).then_some(result)
}

/// Splits off the bytes that `text` was decoded from.
fn take<'a>(bytes: &mut &'a [u8], text: &str, encoding: &'static Encoding) -> Option<&'a [u8]> {
    if encoding != UTF_8 {
        return bytes.split_off(..encode(text, encoding).len());
    }
    let mut length = 0;
    for character in text.chars() {
        length += match character {
            char::REPLACEMENT_CHARACTER => {
                let next = bytes.get(length..bytes.len().min(length + 4))?.utf8_chunks().next()?;
                if next.valid().is_empty() { next.invalid().len() } else { character.len_utf8() }
            }
            _ => character.len_utf8(),
        };
    }
    bytes.split_off(..length)
}

pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // encoding_rs decodes UTF-16, but does not encode it.
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}
