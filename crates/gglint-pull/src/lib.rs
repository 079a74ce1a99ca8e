//! Takes a read-only snapshot of a Microservices or OCI deployment through its REST API.
//!
//! [`Client`] is the only code that uses the network. [`fetch`] asks a [`Server`] for everything and
//! gives a [`Snapshot`] in memory, whose passwords are already masked. [`Destination`] then puts it
//! on disk in one step.

mod address;
mod answer;
mod client;
mod command_file;
mod destination;
mod fetch;
mod mask;
mod parameter_files;
mod server;
mod tls;

pub use address::Addresses;
pub use client::{Client, Login};
pub use destination::Destination;
pub use fetch::{Snapshot, fetch};
pub use server::{Failure, Server, Service};
pub use tls::{Fingerprint, Trust};
