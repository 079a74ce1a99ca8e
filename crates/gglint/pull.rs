//! `gglint pull`.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use gglint_pull::{Addresses, Client, Destination, Fingerprint, Login, Service, Trust};
use indicatif::ProgressBar;

use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The deployment, such as https://HOST/services/DEPLOYMENT, or its console URL on OCI
    url: String,
    /// A new or empty folder, or the folder of an earlier snapshot
    folder: PathBuf,
    /// Trust the certificate authorities, or the self-signed certificate, in this PEM file
    #[arg(long, value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Trust the certificate with this SHA-256 fingerprint; repeatable
    #[arg(long, value_name = "SHA256")]
    fingerprint: Vec<Fingerprint>,
    /// The Distribution Service's address, if it has a port of its own
    #[arg(long, value_name = "URL")]
    distribution_url: Option<String>,
    /// The Receiver Service's address, if it has a port of its own
    #[arg(long, value_name = "URL")]
    receiver_url: Option<String>,
    /// Allow the password to go over plain HTTP, even to another machine
    #[arg(long)]
    allow_http: bool,
    /// How long each request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (distribution, receiver) = (args.distribution_url.as_deref(), args.receiver_url.as_deref());
    let addresses = Addresses::new(&args.url, distribution, receiver, args.allow_http)?;
    let url = addresses.of(Service::Administration).to_string();
    let destination = Destination::new(&args.folder)?;
    let trust = Trust::new(args.ca_cert.as_deref(), args.fingerprint)?;
    let mut client = Client::new(addresses, &login()?, trust, Duration::from_secs(args.timeout))?;

    // The spinner draws nothing unless standard error is a terminal.
    let spinner = ProgressBar::new_spinner().with_message("Logging in");
    spinner.enable_steady_tick(Duration::from_millis(100));
    let snapshot = gglint_pull::fetch(&mut client, &|message| spinner.set_message(message));
    spinner.finish_and_clear();

    let snapshot = snapshot.with_context(|| format!("nothing was pulled from {url}"))?;
    let folder = &args.folder;
    let manifest = (destination.save(snapshot, &url))
        .with_context(|| format!("{} was not written", folder.display()))?;
    terminal::print(|out| gglint_report::pull::write_summary(out, &manifest, folder))?;
    Ok(ExitCode::from(u8::from(!manifest.missing.is_empty())))
}

fn login() -> anyhow::Result<Login> {
    let [user, password] = ["GGLINT_USER", "GGLINT_PASSWORD"]
        .map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
    ensure!(
        (user.is_some() && password.is_some()) || io::stdin().is_terminal(),
        "set GGLINT_USER and GGLINT_PASSWORD, since there is no terminal to ask on"
    );
    let user = user.map_or_else(ask_user, Ok)?;
    let password = password.map_or_else(|| rpassword::prompt_password("Password: "), Ok)?;
    // An empty answer would only use up one of the account's attempts.
    ensure!(!user.is_empty() && !password.is_empty(), "a user and a password are both needed");
    Ok(Login { user, password })
}

fn ask_user() -> io::Result<String> {
    write!(io::stderr(), "User: ")?;
    let mut user = String::new();
    io::stdin().read_line(&mut user)?;
    Ok(user.trim().to_owned())
}
