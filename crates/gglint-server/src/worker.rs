//! The thread that owns the session. It handles edits and requests in the order that they were
//! sent, and runs a check whenever the queue is empty. A burst of edits therefore costs one check,
//! without a debounce delay.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};

use crate::session::Session;

/// The worker gets as large a stack as the command line's main thread.
pub const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce(&mut Session) + Send>;

#[derive(Clone)]
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn start(session: impl FnOnce(Self) -> Session) -> Self {
        let (sender, jobs) = mpsc::channel();
        let session = session(Self(sender.clone()));
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn(move || work(session, &jobs)).expect("the server cannot run without a thread");
        Self(sender)
    }

    /// Queues a job. Call this before any `await`, because a later message can overtake a handler
    /// that has yielded.
    pub fn queue(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        _ = self.0.send(Box::new(job));
    }

    /// Queues a request, and answers it from the text as it stood when the request arrived.
    pub async fn request<T: Send + 'static>(
        &self,
        answer: impl FnOnce(&Session) -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        self.queue(move |session| {
            // The receiver is gone once the client has cancelled.
            if !sender.is_closed() {
                session.refresh();
                _ = sender.send(answer(session));
            }
        });
        receiver.await.map_err(|_| Error::internal_error())
    }
}

fn work(mut session: Session, jobs: &Receiver<Job>) {
    gglint_model::parallel::join_pool();
    // A panic aborts only the job that caused it.
    let mut run = |job: Job| _ = catch_unwind(AssertUnwindSafe(|| job(&mut session)));
    while let Ok(job) = jobs.recv() {
        [job].into_iter().chain(jobs.try_iter()).for_each(&mut run);
        run(Box::new(Session::refresh));
    }
}

#[cfg(test)]
mod tests {
    use gglint_project::System;
    use tower_lsp::LspService;

    use super::*;
    use crate::server::Server;

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let (system, mut worker) = (&System::in_memory([("r.prm", "")]), None);
        let _service = LspService::new(|client| {
            worker = Some(Worker::start(|worker| Session::new(system, client.clone(), worker)));
            Server::new(system, client)
        });
        let worker = worker.unwrap();
        assert_eq!(worker.request::<()>(|_| panic!()).await, Err(Error::internal_error()));
        assert_eq!(worker.request(|session| session.documents.len()).await, Ok(0));
    }
}
