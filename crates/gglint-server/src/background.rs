//! The thread that checks the editor's folders, and that polls the disk. It has a workspace of its
//! own, so the worker never waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use gglint_ide::Analysis;

use crate::capabilities::ClientSupport;
use crate::document::Documents;
use crate::publish::{Publication, Publisher};
use crate::worker::{STACK_BYTES, Worker};

/// How often the disk is scanned. Some editors watch no files, and no editor watches every file
/// that gglint reads.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// A check starts once nothing has changed for this long, so that it does not run between keys.
const QUIET_TIME: Duration = Duration::from_millis(300);

struct Request {
    folders: Vec<PathBuf>,
    support: ClientSupport,
}

pub struct Background(Sender<Request>);

impl Background {
    pub fn start(analysis: Analysis, publisher: Publisher, worker: Worker) -> Self {
        let (sender, requests) = mpsc::channel();
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        let work = move || work(analysis, &requests, &publisher, &worker);
        thread.spawn(work).expect("the server cannot run without a thread");
        Self(sender)
    }

    /// Asks for the folders to be checked, because they or their files have changed.
    pub fn check(&self, folders: &[PathBuf], support: ClientSupport) {
        _ = self.0.send(Request { folders: folders.to_vec(), support });
    }
}

fn work(
    mut analysis: Analysis,
    requests: &Receiver<Request>,
    publisher: &Publisher,
    worker: &Worker,
) {
    gglint_model::parallel::work_alone();
    let (mut due, mut known_files) = (None, Vec::new());
    loop {
        match requests.recv_timeout(if due.is_some() { QUIET_TIME } else { POLL_INTERVAL }) {
            Ok(request) => {
                analysis.workspace.catch_up();
                due = Some(request);
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {}
        }
        if analysis.workspace.is_behind_disk() {
            worker.queue(|session| session.schedule_rescan(&[]));
        }
        let Some(Request { folders, support }) = due.take() else { continue };
        // A panic costs only this check.
        _ = catch_unwind(AssertUnwindSafe(|| {
            analysis.check_folders(&folders);
            publisher.publish_folders(Publication::of(&analysis, &Documents::new(), support));
            let files = analysis.finish_folders();
            if files != known_files {
                known_files.clone_from(&files);
                worker.queue(|session| session.set_partners(files));
            }
        }));
    }
}
