//! Reads large table definitions in the background, and reports the progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use futures::executor::block_on;
use gglint_project::PendingDefinitions;
use serde_json::{Value, json};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{ProgressToken, WorkDoneProgressCreateParams};

use crate::transport::notify;
use crate::worker::Worker;

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// Starts the load. `client` is `None` if the client cannot show progress.
pub fn start(pending: PendingDefinitions, client: Option<Client>, worker: Worker) {
    let pending = Arc::new(pending);
    let (is_loading, has_ended) = mpsc::channel::<()>();
    if let Some(client) = client {
        let pending = pending.clone();
        // Progress has its own thread, so that the load never waits for the client's answer.
        thread::spawn(move || show_progress(&pending, &client, &has_ended));
    }
    thread::spawn(move || {
        pending.load();
        worker.queue(|session| {
            session.definitions_loaded();
            session.refresh();
            drop(is_loading);
        });
    });
}

fn show_progress(pending: &PendingDefinitions, client: &Client, has_ended: &Receiver<()>) {
    static NEXT_TOKEN: AtomicI32 = AtomicI32::new(0);
    let token = ProgressToken::Number(NEXT_TOKEN.fetch_add(1, Ordering::Relaxed));
    let params = WorkDoneProgressCreateParams { token: token.clone() };
    if block_on(client.send_request::<WorkDoneProgressCreate>(params)).is_err() {
        return;
    }
    let show = |value: Value| notify::<Progress>(&json!({"token": token, "value": value}));
    show(json!({"kind": "begin", "title": "Reading table definitions", "percentage": 0}));
    while has_ended.recv_timeout(REPORT_EVERY) == Err(RecvTimeoutError::Timeout) {
        show(json!({"kind": "report", "percentage": pending.percent()}));
    }
    show(json!({"kind": "end"}));
}
