//! The language server.
//!
//! A message passes through four modules: `transport` reads and repairs it, tower-lsp dispatches it
//! to `server`, `server` queues it for the `worker` thread, and `session` handles it there. The
//! answers come from `gglint-ide`, and `convert` turns them into LSP types. The files that are not
//! open are checked by the `background` thread.

mod background;
mod capabilities;
mod convert;
mod document;
mod loading;
mod publish;
mod rule_pages;
mod server;
mod session;
mod transport;
mod worker;

use std::process::ExitCode;

use gglint_project::System;
use tower_lsp::LspService;

/// Serves on standard input and output, until the client says `exit` or goes away.
pub fn run(system: &System) -> ExitCode {
    // A panic's message may quote a parameter file, which can hold passwords, so only the location
    // is printed.
    std::panic::set_hook(Box::new(|panic| {
        panic.location().inspect(|at| eprintln!("gglint: internal error at {at}"));
    }));
    let runtime = tokio::runtime::Builder::new_current_thread().build();
    let runtime = runtime.expect("a runtime without drivers opens nothing that could fail");
    let (input, reader) = transport::read_input();
    runtime.block_on(async {
        let (service, socket) = LspService::new(|client| server::Server::new(system, client));
        let server = tower_lsp::Server::new(input, transport::Output, socket);
        server.concurrency_level(64).serve(service).await;
    });
    // The protocol requires status 1 if the client did not send `shutdown` first.
    if reader.join().unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
