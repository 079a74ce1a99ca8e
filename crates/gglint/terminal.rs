//! Standard output and standard error: buffering, colour, and keeping users' text as text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use clap::builder::styling::AnsiColor;
pub use clap::builder::styling::Style;
use indicatif::{ProgressBar, ProgressStyle};

pub const BOLD: Style = Style::new().bold();
pub const RED: Style = AnsiColor::BrightRed.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BLUE: Style = AnsiColor::BrightBlue.on_default().bold();

pub type Out = BufWriter<io::StdoutLock<'static>>;

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print(|out| write_json(out, value))
}

pub fn write_json(out: &mut Out, value: &impl serde::Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, SafeJson))?;
    writeln!(out)
}

/// Escapes what [`plain`] would replace, so that JSON is as safe to show and still exact.
struct SafeJson;

impl serde_json::ser::Formatter for SafeJson {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if is_plain(text) {
            return out.write_all(text.as_bytes());
        }
        text.char_indices().try_for_each(|(at, character)| {
            match is_control(character) || text[at..].starts_with("##") {
                true => write!(out, "\\u{:04x}", u32::from(character)),
                false => write!(out, "{character}"),
            }
        })
    }
}

/// Whether standard output takes colour. It follows the terminal, NO_COLOR and CLICOLOR_FORCE.
pub fn has_colour() -> bool {
    static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| {
        // On Windows, making the stream turns the console's colours on.
        AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi
    });
    *HAS_COLOUR
}

/// The text in a style, if standard output takes colour.
pub fn paint(style: Style, text: impl Display) -> impl Display {
    let style = if has_colour() { style } else { Style::new() };
    std::fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
}

/// Says on standard error why something could not be done.
pub fn error(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{RED}error{RED:#}: {}", plain(&message.to_string()));
}

/// Writes a line to standard error.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", plain(&message.to_string()));
}

/// Text on one line that neither a terminal nor a CI runner acts on. Everything that comes from
/// users' files or paths passes through here.
pub fn plain(text: &str) -> Cow<'_, str> {
    if is_plain(text) {
        return Cow::Borrowed(text);
    }
    let text = text.replace('\t', " ").replace(is_control, "\u{FFFD}");
    // GitHub acts on `::` at the start of a line and on `##[` anywhere, as Azure does on `##vso[`.
    let text = text.replace("##[", "## [").replace("##vso[", "## vso[");
    Cow::Owned(if text.trim_start().starts_with("::") {
        text.replacen("::", ": :", 1)
    } else {
        text
    })
}

fn is_plain(text: &str) -> bool {
    // Without an early exit, the compiler checks many bytes at once.
    let is_simple =
        text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~') & (byte != b'#'));
    (is_simple || !(text.contains(is_control) || text.contains("##")))
        && !text.trim_start().starts_with("::")
}

/// Control characters, line separators, and the marks that reorder text.
fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// Does the work. If it takes over a second, a terminal shows that it is still going.
pub fn with_progress<R>(message: &'static str, work: impl FnOnce() -> R) -> R {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let is_running = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if is_running(Duration::from_secs(1)) {
                let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
                let spinner = ProgressBar::new_spinner()
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                    .with_message(message)
                    .with_elapsed(Duration::from_secs(1));
                while is_running(Duration::from_millis(100)) {
                    spinner.tick();
                }
                spinner.finish_and_clear();
            }
        });
        work()
    })
}
