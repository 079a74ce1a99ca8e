//! Finds the failures in reports, discard files and `ggserr.log`, in bounded memory.
//!
//! A log may hold row values and passwords anywhere. A [`Failure`] therefore keeps none of its text:
//! only codes, times, and the names that stand at fixed places in known messages. A row's value can
//! imitate a message, so [`Log::first_row`] says from where on even those names are in doubt.

mod discards;
mod echo;
mod episodes;
mod failure;
mod lines;
mod message;
mod phrase;
mod reader;
mod tally;

pub use echo::Echo;
pub use failure::{Facts, Failure, Outcome, Time, is_general};
pub use lines::MAX_LINE_BYTES;
pub use reader::{Log, read};
pub use tally::MAX_FAILURES;
