//! Decides whether to trust a server's certificate, and wraps connections in TLS.
//!
//! ureq's own TLS can neither pin a certificate nor tell which one it saw, so this takes its place.

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, ensure};
use ring::digest::{SHA256, digest};
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{
    CryptoProvider, WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore,
    SignatureScheme, StreamOwned,
};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport,
    TransportAdapter,
};

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds for every target")]
fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The SHA-256 hash of a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint(Vec<u8>);

impl Fingerprint {
    fn of(certificate: &CertificateDer) -> Self {
        Self(digest(&SHA256, certificate).as_ref().to_vec())
    }
}

impl FromStr for Fingerprint {
    type Err = &'static str;

    /// Takes what a browser or `openssl x509 -fingerprint -sha256` shows.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.rsplit('=').next().unwrap_or(text).to_ascii_lowercase();
        let digits = text.trim_start_matches("sha256:").chars().filter(|it| !": ".contains(*it));
        let digits: Option<Vec<_>> = digits.map(|it| it.to_digit(16)).collect();
        let digits = digits.filter(|it| it.len() == 64);
        let digits = digits.ok_or("a SHA-256 fingerprint has 64 hexadecimal digits")?;
        Ok(Self(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes: Vec<_> = self.0.iter().map(|byte| format!("{byte:02X}")).collect();
        f.write_str(&bytes.join(":"))
    }
}

/// The certificates to accept.
#[derive(Debug)]
pub struct Trust {
    pinned: Vec<Fingerprint>,
    authorities: Option<Arc<WebPkiServerVerifier>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Trust {
    /// The system's authorities count only if the user gives neither a file nor a fingerprint.
    pub fn new(ca_cert: Option<&Path>, mut pinned: Vec<Fingerprint>) -> anyhow::Result<Self> {
        let mut roots = RootCertStore::empty();
        if let Some(path) = ca_cert {
            let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
            let certificates: Vec<_> =
                read.with_context(|| format!("{} cannot be read", path.display()))?;
            ensure!(!certificates.is_empty(), "{} holds no PEM certificate", path.display());
            // A self-signed server presents the very certificate that the file holds.
            pinned.extend(certificates.iter().map(Fingerprint::of));
            roots.add_parsable_certificates(certificates);
        } else if pinned.is_empty() {
            roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        }
        let provider = provider();
        let algorithms = provider.signature_verification_algorithms;
        let builder = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.into());
        Ok(Self { pinned, authorities: builder.build().ok(), algorithms })
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let seen = Fingerprint::of(certificate);
        if self.pinned.contains(&seen) {
            return Ok(ServerCertVerified::assertion());
        }
        let verdict = (self.authorities.as_ref())
            .map(|it| it.verify_server_cert(certificate, intermediates, name, ocsp, now));
        let reason = match verdict {
            Some(Ok(verified)) => return Ok(verified),
            None if !self.pinned.is_empty() => "does not have the fingerprint that you gave",
            Some(Err(rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            ))) => "is for another host name",
            Some(Err(rustls::Error::InvalidCertificate(
                CertificateError::Expired | CertificateError::ExpiredContext { .. },
            ))) => "has expired",
            _ => "is not a valid one from a trusted authority",
        };
        Err(rustls::Error::General(format!(
            "the server's certificate {reason}, so no password was sent. Its fingerprint is \
             {seen}. If that is the right one, give it with --fingerprint, or give its authority \
             with --ca-cert"
        )))
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = public_key(certificate)?;
        let key =
            webpki::RawPublicKeyEntity::try_from(&key).or(Err(CertificateError::BadEncoding))?;
        let schemes = self.algorithms.mapping.iter().filter(|(it, _)| *it == signed.scheme);
        let mut algorithms = schemes.flat_map(|(_, algorithms)| *algorithms);
        match algorithms.any(|it| key.verify_signature(*it, message, signed.signature()).is_ok()) {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = public_key(certificate)?;
        verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// A certificate's key. Many self-signed certificates are of X.509 version 1, which webpki reads
/// only as a trust anchor, and an anchor holds the key without its DER header.
fn public_key(
    certificate: &CertificateDer<'_>,
) -> Result<SubjectPublicKeyInfoDer<'static>, CertificateError> {
    let anchor =
        webpki::anchor_from_trusted_cert(certificate).or(Err(CertificateError::BadEncoding))?;
    let key = &*anchor.subject_public_key_info;
    let length = u16::try_from(key.len()).or(Err(CertificateError::BadEncoding))?;
    let header = match length.to_be_bytes() {
        [0, low @ ..0x80] => vec![0x30, low],
        [0, low] => vec![0x30, 0x81, low],
        [high, low] => vec![0x30, 0x82, high, low],
    };
    Ok([&header, key].concat().into())
}

#[derive(Debug)]
pub(crate) struct TlsConnector(Arc<ClientConfig>);

impl TlsConnector {
    pub fn new(trust: Trust) -> Result<Self, rustls::Error> {
        let provider = provider();
        let config = ClientConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(trust));
        Ok(Self(Arc::new(config.with_no_client_auth())))
    }
}

impl<In: Transport> Connector<In> for TlsConnector {
    type Out = Either<In, TlsTransport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        plain: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let plain = plain.ok_or(ureq::Error::ConnectionFailed)?;
        if !details.needs_tls() {
            return Ok(Some(Either::A(plain)));
        }
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).or(Err(ureq::Error::HostNotFound))?;
        let mut connection = ClientConnection::new(self.0.clone(), name)?;
        let plain: Box<dyn Transport> = Box::new(plain);
        let mut socket = TransportAdapter::new(plain, details.current_time.clone());
        socket.set_timeout(details.timeout);
        connection.complete_io(&mut socket)?;
        let config = details.config;
        Ok(Some(Either::B(TlsTransport {
            buffers: LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size()),
            stream: StreamOwned::new(connection, socket),
        })))
    }
}

pub(crate) struct TlsTransport {
    buffers: LazyBuffers,
    stream: StreamOwned<ClientConnection, TransportAdapter>,
}

impl fmt::Debug for TlsTransport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("TlsTransport")
    }
}

impl Transport for TlsTransport {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        self.stream.write_all(&self.buffers.output()[..amount])?;
        Ok(self.stream.flush()?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let amount = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}
