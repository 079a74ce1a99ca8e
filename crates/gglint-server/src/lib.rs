//! The language server.

use std::process::ExitCode;

/// Serves one client on standard input and output.
pub fn run() -> ExitCode {
    ExitCode::SUCCESS
}
