//! The thread that owns the session. It takes edits and requests in the order that they were sent,
//! and checks whenever nothing more is waiting, so a burst of edits costs one check and no delay.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};

use crate::session::Session;

/// How often to look at the disk. Some editors watch no files, and none watches all that we read.
const POLL: Duration = Duration::from_secs(2);
/// As much as the command line has.
const STACK_BYTES: usize = 8 << 20;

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

    /// Call it before any `await`: after one, a later message may get ahead.
    pub fn tell(&self, job: impl FnOnce(&mut Session) + Send + 'static) {
        _ = self.0.send(Box::new(job));
    }

    /// Answers from the text as it stood when the request came.
    pub async fn ask<T: Send + 'static>(
        &self,
        answer: impl FnOnce(&Session) -> T + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        self.tell(move |session| {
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
    // A panic costs one job.
    let mut run = |job: Job| _ = catch_unwind(AssertUnwindSafe(|| job(&mut session)));
    let mut next_poll = Instant::now() + POLL;
    loop {
        let wait = next_poll.saturating_duration_since(Instant::now());
        jobs.recv_timeout(wait).into_iter().chain(jobs.try_iter()).for_each(&mut run);
        run(Box::new(Session::refresh));
        if Instant::now() >= next_poll {
            run(Box::new(Session::schedule_rescan));
            run(Box::new(Session::refresh));
            next_poll = Instant::now() + POLL;
        }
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
        assert_eq!(worker.ask::<()>(|_| panic!()).await, Err(Error::internal_error()));
        assert_eq!(worker.ask(|session| session.documents.len()).await, Ok(0));
    }
}
