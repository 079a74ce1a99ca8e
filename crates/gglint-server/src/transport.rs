//! Reads and writes LSP messages on standard input and output. tower-lsp stops at the first message
//! that it cannot parse, and keeps running after `exit`. So this module passes on only valid
//! messages, and closes the input at `exit`.

use std::io::{self, BufRead, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::thread::{self, JoinHandle};

use futures::executor::block_on;
use serde::Serialize;
use serde_json::Value;
use tokio::io::{AsyncWrite, AsyncWriteExt, DuplexStream};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::lsp_types::notification::Notification;

/// Starts the thread that reads standard input. Returns tower-lsp's input, and the thread, whose
/// result says whether the client sent `shutdown`.
pub fn read_input() -> (DuplexStream, JoinHandle<bool>) {
    // The buffer has no bound, because a client that writes a burst before it reads would otherwise
    // deadlock with the server.
    let (mut sender, receiver) = tokio::io::duplex(usize::MAX);
    let reader = thread::spawn(move || {
        let mut was_shut_down = false;
        while let Some(body) = read_frame(&mut io::stdin().lock()) {
            let valid = match decode(&body) {
                Ok(Message::Request(request)) if request.method() == "exit" => break,
                // Some clients send `null` or `{}` for no parameters, which tower-lsp refuses.
                Ok(Message::Request(request)) if request.method() == "shutdown" => {
                    was_shut_down = true;
                    let id = request.id().cloned().unwrap_or_default();
                    frame(&Request::build("shutdown").id(id).finish())
                }
                // tower-lsp ignores a `$/` request, so the client would wait for ever.
                Ok(Message::Request(ref request))
                    if request.method().starts_with("$/")
                        && let Some(id) = request.id() =>
                {
                    _ = write(&frame(&Response::from_error(id.clone(), Error::method_not_found())));
                    continue;
                }
                Ok(message) => frame(&message),
                Err(refusal) => {
                    _ = write(&frame(&refusal));
                    continue;
                }
            };
            if block_on(sender.write_all(&valid)).is_err() {
                break;
            }
        }
        was_shut_down
    });
    (receiver, reader)
}

#[derive(serde::Deserialize, Serialize)]
#[serde(untagged)]
enum Message {
    // This variant comes first, because a response would also parse as a request without a method.
    Response(Response),
    Request(Request),
}

/// Reads the next message's body. Any text before a `Content-Length` header is skipped.
fn read_frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

fn decode(body: &[u8]) -> Result<Message, Response> {
    let text = String::from_utf8_lossy(body);
    let value: Value = serde_json::from_str(&text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)))
        .map_err(|_| Response::from_error(Id::Null, Error::parse_error()))?;
    let id = value.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    serde_json::from_value(value)
        .map_err(|_| Response::from_error(id.unwrap_or_default(), Error::invalid_request()))
}

/// Replaces each unpaired UTF-16 surrogate, which an editor's text can hold but serde rejects.
/// U+FFFD has the same width, so positions still agree.
fn without_lone_surrogates(json: &str) -> String {
    let unit_at =
        |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut repaired, mut next) = (json.to_owned(), 0);
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit_at(at), unit_at(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => next = at + 12,
            (Some(0xD800..=0xDFFF), _) => repaired.replace_range(at..at + 6, "\\uFFFD"),
            _ => {}
        }
    }
    repaired
}

fn frame(message: &impl Serialize) -> Vec<u8> {
    let body = serde_json::to_vec(message).unwrap_or_default();
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), &body].concat()
}

fn write(frames: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(frames).and_then(|()| output.flush())
}

/// Sends a notification at once. tower-lsp would queue it, and a later response could then overtake
/// it.
pub fn notify<N: Notification>(params: &impl Serialize) {
    #[derive(Serialize)]
    struct Envelope<P> {
        jsonrpc: &'static str,
        method: &'static str,
        params: P,
    }
    _ = write(&frame(&Envelope { jsonrpc: "2.0", method: N::METHOD, params }));
}

/// Writes each of tower-lsp's messages in one piece, so that a notification never lands in the
/// middle of a message.
pub struct Output;

impl AsyncWrite for Output {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frames: &[u8]) -> Poll<io::Result<usize>> {
        // The error is ignored, because a client that has stopped reading is about to close the
        // input too.
        _ = write(frames);
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
