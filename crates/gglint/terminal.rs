//! The standard streams: colour, closed pipes and the progress spinner.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, ensure};
use gglint_report::{Colour, Output, RED, sanitised};
use gglint_source::{MAX_FILE_BYTES, too_large};
use indicatif::{ProgressBar, ProgressStyle};

/// Reads standard input, up to the size limit of a parameter file.
pub fn read_input() -> anyhow::Result<Vec<u8>> {
    let (mut bytes, mut input) = (Vec::new(), io::stdin().take(MAX_FILE_BYTES + 1));
    input.read_to_end(&mut bytes).context("cannot read standard input")?;
    ensure!(input.limit() > 0, "standard input is {}", too_large());
    Ok(bytes)
}

/// Writes to standard output. It is not an error if the reader stops early, as `head` does.
pub fn print(write: impl FnOnce(&mut Output) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let mut out = Output::new(&mut stdout, if has_colour() { Colour::On } else { Colour::Off });
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the output"),
    }
}

/// Whether standard output takes colour. The terminal, NO_COLOR and CLICOLOR_FORCE decide.
fn has_colour() -> bool {
    static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| {
        // On Windows, making the stream turns the console's colours on.
        AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi
    });
    *HAS_COLOUR
}

/// Says on standard error why something could not be done.
pub fn error(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{RED}error{RED:#}: {}", sanitised(&message.to_string()));
}

/// Writes a line to standard error.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", sanitised(&message.to_string()));
}

/// Runs `work`, and shows a spinner on the terminal if it takes more than a second.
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
