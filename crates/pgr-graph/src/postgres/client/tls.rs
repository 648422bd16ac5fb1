//! Whom to trust, by `sslmode`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::address::{Address, SslMode};

pub(super) fn config(address: &Address) -> Result<Arc<ClientConfig>, String> {
    #[allow(deprecated, reason = "ring builds with a C compiler alone")]
    let provider = Arc::new(ring::default_provider());
    let (mode, named) = (address.ssl_mode, address.setting("sslrootcert"));
    let usual = || Some(dirs::home_dir()?.join(".postgresql/root.crt")).filter(|file| file.exists());
    let file = named.map_or_else(usual, |named| (named != "system").then(|| PathBuf::from(named)));
    let algorithms = provider.signature_verification_algorithms;
    let verifier: Arc<dyn ServerCertVerifier> = match file.filter(|_| mode >= SslMode::Require) {
        Some(file) => {
            let roots = Some(certificates(&file)?);
            Arc::new(Trust { roots, checks_name: mode == SslMode::VerifyFull, algorithms })
        }
        None if mode == SslMode::VerifyFull => {
            Arc::new(rustls_platform_verifier::Verifier::new(Arc::clone(&provider)).map_err(|cause| {
                format!("the system's certificates cannot be read ({cause}); give sslrootcert")
            })?)
        }
        // Anyone can get a certificate from a public authority, for some name.
        None if mode == SslMode::VerifyCa || named == Some("system") => {
            return Err(
                "the system's certificates need sslmode=verify-full; else give a file as sslrootcert".into(),
            );
        }
        None => Arc::new(Trust { roots: None, checks_name: false, algorithms }),
    };
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder =
        builder.map_err(|cause| cause.to_string())?.dangerous().with_custom_certificate_verifier(verifier);
    Ok(Arc::new(match (address.setting("sslcert"), address.setting("sslkey")) {
        (None, None) => builder.with_no_client_auth(),
        (Some(chain), Some(key)) => {
            let key = PrivateKeyDer::from_pem_file(key)
                .map_err(|_| format!("{key} holds no unencrypted PEM key"))?;
            let config = builder.with_client_auth_cert(certificates(chain.as_ref())?, key);
            config.map_err(|cause| format!("sslcert and sslkey cannot be used: {cause}"))?
        }
        _ => return Err("give both sslcert and sslkey".into()),
    }))
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{} holds no PEM certificate", file.display())),
        found => found.map_err(|cause| format!("cannot read {}: {cause}", file.display())),
    }
}

/// What ties a password's proof to this server (RFC 5929): its certificate, hashed as its signature is.
pub(super) fn end_point(certificate: &[u8]) -> Vec<u8> {
    const RSA: &[u8] = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01";
    const ECDSA: &[u8] = b"\x06\x08\x2a\x86\x48\xce\x3d\x04\x03";
    let is_signed_with = |rsa: u8, ecdsa: u8| {
        let mut identifiers = [[RSA, &[rsa]].concat(), [ECDSA, &[ecdsa]].concat()].into_iter();
        identifiers.any(|identifier| memchr::memmem::find(certificate, &identifier).is_some())
    };
    if is_signed_with(13, 4) {
        Sha512::digest(certificate).to_vec()
    } else if is_signed_with(12, 3) {
        Sha384::digest(certificate).to_vec()
    } else {
        Sha256::digest(certificate).to_vec()
    }
}

#[derive(Debug)]
struct Trust {
    /// With none, the connection is encrypted but the server is taken at its word.
    roots: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _revocations: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(own)?;
        // A self-signed certificate is its own root, which rustls would refuse as a server's.
        if !roots.contains(own) {
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(roots.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &store,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
