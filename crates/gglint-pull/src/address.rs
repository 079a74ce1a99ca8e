//! Works out each service's address from what the user typed. No address comes from the server.

use anyhow::{Context, bail, ensure};
use url::{Host, Url};

use crate::Service;

const SERVICE_NAMES: [&str; 4] = ["adminsrvr", "distsrvr", "recvsrvr", "pmsrvr"];

/// The base address of each [`Service`]. Each ends in `/v2`.
#[derive(Clone, Debug)]
pub struct Addresses([Url; 4]);

impl Addresses {
    /// `url` is the deployment's address in any shape. The others are for a Distribution Service
    /// and a Receiver Service on ports of their own.
    pub fn new(
        url: &str,
        distribution: Option<&str>,
        receiver: Option<&str>,
        allow_http: bool,
    ) -> anyhow::Result<Self> {
        let base = |own: Option<&str>, service, is_named| {
            base(&checked(own.unwrap_or(url), allow_http)?, service, is_named)
        };
        Ok(Self([
            base(None, "adminsrvr", false)?,
            base(None, "adminsrvr", true)?,
            base(distribution, "distsrvr", false)?,
            base(receiver, "recvsrvr", false)?,
        ]))
    }

    pub fn of(&self, service: Service) -> &Url {
        &self.0[service as usize]
    }
}

/// Parses an address that a password may be sent to. No message quotes it, as it may hold one.
fn checked(text: &str, allow_http: bool) -> anyhow::Result<Url> {
    ensure!(
        !text.contains('@'),
        "the URL must not hold a login; set GGLINT_USER and GGLINT_PASSWORD, or let gglint ask"
    );
    let text = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
    let url = Url::parse(&text).context("the URL cannot be read")?;
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    match url.scheme() {
        "http" if !is_loopback && !allow_http => bail!(
            "plain HTTP would show the password to the network; use https://, or an SSH tunnel to \
             localhost, or insist with --allow-http"
        ),
        "http" | "https" => Ok(url),
        _ => bail!("the URL must start with https:// or http://"),
    }
}

/// The base address of a service, in the same shape as `url`.
fn base(url: &Url, service: &str, is_named: bool) -> anyhow::Result<Url> {
    let segments: Vec<_> = url.path().split('/').filter(|it| !it.is_empty()).collect();
    let (prefix, route) = match segments.iter().position(|it| *it == "services") {
        Some(at) => (&segments[..at], &segments[at + 1..]),
        // An address from a browser ends in a page of the console.
        None => (&segments[..segments.len() - usize::from(url.path().ends_with(".html"))], &[][..]),
    };
    let route = match route.first().copied() {
        Some("ServiceManager") => bail!(
            "that is the Service Manager; give a deployment's address, such as \
             https://HOST/services/DEPLOYMENT"
        ),
        None | Some("v2") if !is_named => vec![],
        None | Some("v2") => vec![service],
        Some(first) if SERVICE_NAMES.contains(&first) => vec![service],
        Some(deployment) => vec![deployment, service],
    };
    let mut base = url.clone();
    base.set_path(&[prefix, &["services"], &route, &["v2"]].concat().join("/"));
    base.set_query(None);
    base.set_fragment(None);
    Ok(base)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_shape_of_the_address() {
        for (typed, distribution) in [
            ("ogg.test:9011", "https://ogg.test:9011/services/v2"),
            ("https://ogg.test/?root=account#top", "https://ogg.test/services/v2"),
            ("https://ogg.test/index.html", "https://ogg.test/services/v2"),
            ("https://ogg.test/services/v2/extracts", "https://ogg.test/services/v2"),
            ("https://ogg.test/services/adminsrvr/v2/", "https://ogg.test/services/distsrvr/v2"),
            ("https://ogg.test/services/east", "https://ogg.test/services/east/distsrvr/v2"),
            (
                "https://ogg.test/gg/services/east/adminsrvr/v2/content/#/login",
                "https://ogg.test/gg/services/east/distsrvr/v2",
            ),
        ] {
            let addresses = Addresses::new(typed, None, None, false).unwrap();
            assert_eq!(addresses.of(Service::Distribution).as_str(), distribution);
        }
    }

    #[test]
    fn plain_http_is_for_loopback_unless_the_user_insists() {
        for url in ["http://localhost:1", "http://127.0.0.2", "http://[::1]:1"] {
            assert!(Addresses::new(url, None, None, false).is_ok(), "{url}");
        }
        for url in ["http://ogg.test", "http://localhost.ogg.test", "http://192.0.2.1"] {
            assert!(Addresses::new(url, None, None, false).is_err(), "{url}");
            assert!(Addresses::new("https://ogg.test", Some(url), None, false).is_err(), "{url}");
            assert!(Addresses::new(url, None, None, true).is_ok(), "{url}");
        }
    }
}
