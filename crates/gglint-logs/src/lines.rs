//! Streams the lines of a file, however long they are.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The rest of a longer line is passed over.
pub const MAX_LINE_BYTES: usize = 64 << 10;

/// Calls `visit` with each line and its number, and returns the first line that was cut short.
pub(crate) fn each_line(
    input: impl Read,
    mut visit: impl FnMut(&str, u64),
) -> io::Result<Option<u64>> {
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut reader = BufReader::with_capacity(MAX_LINE_BYTES, decoder);
    let (mut line, mut number, mut first_cut, mut follows_cr) = (Vec::new(), 1, None, false);
    let mut emit = |line: &[u8], number| match str::from_utf8(line) {
        Ok(text) if text.is_ascii() => visit(text, number),
        // Text that was copied from a web page or an email often has no-break spaces.
        _ => visit(&String::from_utf8_lossy(line).replace('\u{a0}', " "), number),
    };
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            emit(&line, number);
            return Ok(first_cut);
        }
        let end = memchr::memchr2(b'\n', b'\r', chunk);
        let piece = &chunk[..end.unwrap_or(chunk.len())];
        let room = MAX_LINE_BYTES - line.len();
        if piece.len() > room {
            first_cut.get_or_insert(number);
        }
        line.extend_from_slice(&piece[..piece.len().min(room)]);
        let ends_crlf = follows_cr && chunk[0] == b'\n';
        follows_cr = end.is_some_and(|at| chunk[at] == b'\r');
        if end.is_some() && !ends_crlf {
            emit(&line, number);
            line.clear();
            number += 1;
        }
        let used = piece.len() + usize::from(end.is_some());
        reader.consume(used);
    }
}
