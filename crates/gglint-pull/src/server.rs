//! What a snapshot needs from a server, and the ways in which a request can fail.

use std::fmt;

use serde_json::Value;

use crate::answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Administration,
    /// The Administration Service under its own name. A proxy may pass a question that any service
    /// can answer to the Service Manager, unless the address names the service.
    NamedAdministration,
    Distribution,
    Receiver,
}

pub trait Server {
    /// The body of a successful GET. `path` is the segments after `v2`, not yet percent-encoded.
    fn get(&mut self, service: Service, path: &[&str]) -> Result<Vec<u8>, Failure>;
}

/// The `response` member of the answer to a GET.
pub(crate) fn ask(
    server: &mut dyn Server,
    service: Service,
    path: &[&str],
) -> Result<Value, Failure> {
    answer::response(&server.get(service, path)?)
}

/// Why a request gave nothing. It never holds text from the server, which could be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    NotFound,
    /// The status was 401 or 403, for this request or for an earlier one.
    Refused(u16),
    /// The service cannot be reached or trusted, or the pull has passed a limit.
    Unreachable(String),
    /// This one answer is of no use, but others may be.
    Unusable(String),
}

impl Failure {
    pub(crate) fn unusable(reason: &str) -> Self {
        Self::Unusable(reason.to_owned())
    }

    /// Whether every later request to the service fails too.
    pub(crate) fn is_lasting(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Unreachable(_))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => f.write_str("the server has no such resource (HTTP 404)"),
            Self::Refused(status) => write!(
                f,
                "the server refused the login (HTTP {status}), and it was not tried again; check \
                 the user, the password and that the user has the User role"
            ),
            Self::Unreachable(reason) | Self::Unusable(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Failure {}
