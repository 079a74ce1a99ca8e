//! The destination of every report.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};

use anstyle::AnsiColor;
pub use anstyle::Style;

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::BrightRed.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BLUE: Style = AnsiColor::BrightBlue.on_default().bold();

const BUFFER_BYTES: usize = 64 << 10;

/// Whether text gets ANSI colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    On,
    Off,
}

/// A buffer in front of any writer. Flush it at the end, or a failed write can go unnoticed.
pub struct Output<'a> {
    // The buffer is on the outside, so only a full buffer costs a dynamic call.
    writer: BufWriter<&'a mut dyn Write>,
    pub(crate) colour: Colour,
}

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut dyn Write, colour: Colour) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, writer), colour }
    }

    /// The text in a style, if colour is on.
    pub(crate) fn paint<T: Display>(&self, style: Style, text: T) -> impl Display + use<T> {
        let style = if self.colour == Colour::On { style } else { Style::new() };
        fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
    }
}

impl Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
