//! Streams a file as text, some whole lines at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::MAX_STATEMENT_BYTES;

/// How much is read at a time. A file's format is recognised from its first chunk.
const CHUNK: usize = 128 << 10;

pub(crate) struct Input<'a> {
    reader: Box<dyn BufRead + 'a>,
    /// The current chunk, which ends at a line end or at the end of the file.
    pub text: String,
    pub is_last: bool,
    /// Whether any text so far holds a character that was lost in decoding.
    pub has_undecoded: bool,
    /// How many bytes of `text` have been returned through `Read`.
    served: usize,
}

impl<'a> Input<'a> {
    pub fn open(input: impl Read + 'a) -> io::Result<Self> {
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let reader = Box::new(BufReader::new(decoder));
        let mut input =
            Self { reader, text: String::new(), is_last: false, has_undecoded: false, served: 0 };
        input.advance(0)?;
        Ok(input)
    }

    /// Drops the first `used` bytes and reads more. The kept text at least doubles, so that parsing
    /// a long statement again after each call takes linear time in total.
    pub fn advance(&mut self, used: usize) -> io::Result<()> {
        self.text.drain(..used);
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        let kept = bytes.len();
        let mut reader =
            self.reader.by_ref().take((MAX_STATEMENT_BYTES + CHUNK).saturating_sub(kept) as u64);
        reader.by_ref().take(CHUNK.max(kept) as u64).read_to_end(&mut bytes)?;
        reader.read_until(b'\n', &mut bytes)?;
        let is_full = reader.limit() == 0;
        self.is_last = self.reader.fill_buf()?.is_empty();
        let new = &mut bytes[kept..];
        if memchr::memchr(b'\n', new).is_none() {
            // Lines end in CR alone.
            new.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        self.text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        self.has_undecoded |= crate::invalid_utf8::is_undecoded(&self.text);
        // Text that was copied from a web page or an email often has no-break spaces.
        if self.text.contains('\u{a0}') {
            self.text = self.text.replace('\u{a0}', " ");
        }
        if is_full && !self.is_last {
            let limit = MAX_STATEMENT_BYTES >> 20;
            return Err(io::Error::other(format!("a line or a statement is over {limit} MB long")));
        }
        Ok(())
    }

    /// Calls `visit` with each line and its number.
    pub fn each_line(&mut self, mut visit: impl FnMut(&str, u32)) -> io::Result<()> {
        let mut number = 0u32;
        loop {
            for line in self.text.lines() {
                number = number.saturating_add(1);
                visit(line, number);
            }
            if self.is_last {
                return Ok(());
            }
            self.advance(self.text.len())?;
        }
    }

    /// Makes `Read` start at this offset of the first chunk.
    pub fn skip_to(&mut self, offset: usize) {
        self.served = offset;
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.served == self.text.len() && !self.is_last {
            self.advance(self.served)?;
            self.served = 0;
        }
        let count = (&self.text.as_bytes()[self.served..]).read(buffer)?;
        self.served += count;
        Ok(count)
    }
}
