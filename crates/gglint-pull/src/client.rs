//! The HTTP client. It sends only GET, one request at a time, and only to the addresses given.

use std::io::ErrorKind;
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use gglint_source::MAX_FILE_BYTES;
use ureq::Agent;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, TcpConnector};
use url::Url;

use crate::tls::TlsConnector;
use crate::{Addresses, Failure, Server, Service, Trust, answer};

const RETRIES_OF_ONE_REQUEST: u32 = 3;
const RETRIES_OF_ONE_PULL: u32 = 30;
const FIRST_DELAY: Duration = Duration::from_millis(500);
const LONGEST_DELAY: Duration = Duration::from_secs(30);
const MAX_PULL_BYTES: usize = 1 << 30;

/// The type has no `Debug`, so that the password cannot be printed by mistake.
pub struct Login {
    pub user: String,
    pub password: String,
}

pub struct Client {
    agent: Agent,
    addresses: Addresses,
    authorization: String,
    /// The status that refused the login. Nothing is sent after it, lest the account be locked.
    refusal: Option<u16>,
    /// The services that could not be reached, so that each costs only one timeout.
    unreachable: Vec<(Service, Failure)>,
    has_logged_in: bool,
    retries: u32,
    received: usize,
}

/// A failed attempt at one request.
struct Attempt {
    failure: Failure,
    may_retry: bool,
    /// The delay that the server asked for.
    retry_after: Option<Duration>,
}

impl Client {
    /// `timeout` holds for each request as a whole.
    pub fn new(
        addresses: Addresses,
        login: &Login,
        trust: Trust,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .proxy(None)
            .timeout_global(Some(timeout))
            .user_agent(concat!("gglint/", env!("CARGO_PKG_VERSION")))
            .accept("application/json")
            .build();
        let connector = ().chain(TcpConnector::default()).chain(TlsConnector::new(trust)?);
        let credentials = BASE64_STANDARD.encode(format!("{}:{}", login.user, login.password));
        Ok(Self {
            agent: Agent::with_parts(config, connector, DefaultResolver::default()),
            addresses,
            authorization: format!("Basic {credentials}"),
            refusal: None,
            unreachable: Vec::new(),
            has_logged_in: false,
            retries: 0,
            received: 0,
        })
    }

    fn get_with_retries(&mut self, url: &Url) -> Result<Vec<u8>, Failure> {
        let mut retries = 0;
        loop {
            let attempt = match self.attempt(url) {
                Ok(body) => return Ok(body),
                Err(attempt) => attempt,
            };
            let delay = attempt.retry_after.unwrap_or(FIRST_DELAY * 2u32.pow(retries));
            if !attempt.may_retry
                || retries == RETRIES_OF_ONE_REQUEST
                || self.retries == RETRIES_OF_ONE_PULL
                || delay > LONGEST_DELAY
            {
                return Err(attempt.failure);
            }
            (retries, self.retries) = (retries + 1, self.retries + 1);
            thread::sleep(delay);
        }
    }

    fn attempt(&self, url: &Url) -> Result<Vec<u8>, Attempt> {
        let request = self.agent.get(url.as_str()).header("Authorization", &self.authorization);
        let mut response = request.call().map_err(|error| self.broken(&error))?;
        let status = response.status().as_u16();
        let retry_after = response.headers().get("Retry-After");
        let seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let mut read = || response.body_mut().with_config().limit(MAX_FILE_BYTES).read_to_vec();
        let failure = match status {
            200 => return read().map_err(|error| self.broken(&error)),
            401 | 403 => Failure::Refused(status),
            404 => Failure::NotFound,
            300..=399 => Failure::Unusable(format!(
                "the server redirects (HTTP {status}), and gglint follows no redirect; give the \
                 final address"
            )),
            _ => {
                let code = answer::error_code(&read().unwrap_or_default());
                let code = code.map(|code| format!(", {code}")).unwrap_or_default();
                Failure::Unusable(format!("the server answered HTTP {status}{code}"))
            }
        };
        let may_retry = matches!(status, 429 | 500..=599);
        Err(Attempt { failure, may_retry, retry_after: seconds.map(Duration::from_secs) })
    }

    /// Puts an error of the connection into words of our own, since ureq's can quote the server.
    fn broken(&self, error: &ureq::Error) -> Attempt {
        let mut may_retry = false;
        let reason = match error {
            ureq::Error::BodyExceedsLimit(_) => {
                let reason = format!("the answer is larger than {} MiB", MAX_FILE_BYTES >> 20);
                return Attempt {
                    failure: Failure::Unusable(reason),
                    may_retry,
                    retry_after: None,
                };
            }
            ureq::Error::Timeout(_) => "no answer came in time; --timeout gives longer".to_owned(),
            ureq::Error::HostNotFound => "the host name is not known".to_owned(),
            ureq::Error::Io(error) => match error.get_ref().and_then(|it| it.downcast_ref()) {
                Some(rustls::Error::General(untrusted)) => untrusted.clone(),
                Some(rustls::Error::InvalidMessage(_)) => {
                    "the server does not speak TLS on this port".to_owned()
                }
                Some(other) => format!("TLS failed: {other}"),
                None => {
                    // A server may close a connection that was kept open just as it is used again.
                    may_retry = self.has_logged_in && error.kind() != ErrorKind::ConnectionRefused;
                    format!("the connection failed: {error}")
                }
            },
            _ => "the server does not answer in HTTP".to_owned(),
        };
        Attempt { failure: Failure::Unreachable(reason), may_retry, retry_after: None }
    }
}

impl Server for Client {
    fn get(&mut self, service: Service, path: &[&str]) -> Result<Vec<u8>, Failure> {
        if let Some(status) = self.refusal {
            return Err(Failure::Refused(status));
        }
        if let Some((_, failure)) = self.unreachable.iter().find(|(it, _)| *it == service) {
            return Err(failure.clone());
        }
        if self.received > MAX_PULL_BYTES {
            return Err(Failure::Unreachable("the answers come to over 1 GiB".to_owned()));
        }
        let mut url = self.addresses.of(service).clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(path);
        }
        let result = self.get_with_retries(&url);
        match &result {
            Ok(body) => (self.has_logged_in, self.received) = (true, self.received + body.len()),
            Err(Failure::Refused(status)) => self.refusal = Some(*status),
            Err(failure @ Failure::Unreachable(_)) => {
                self.unreachable.push((service, failure.clone()));
            }
            Err(_) => {}
        }
        result
    }
}
