//! Makes a CA, and serving certificates under it. Times are Unix seconds.

use anyhow::Context;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose, PublicKeyData,
};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use time::OffsetDateTime;

use crate::report::text::short_hash;

/// Certificates start this much in the past, for an API server whose clock is behind.
const CLOCK_SKEW: i64 = 300;

pub(super) fn validity(certificate: &CertificateDer<'_>) -> anyhow::Result<(i64, i64)> {
    let (_, parsed) =
        x509_parser::parse_x509_certificate(certificate).context("the certificate is not X.509")?;
    Ok((
        parsed.validity().not_before.timestamp(),
        parsed.validity().not_after.timestamp(),
    ))
}

#[derive(Clone, PartialEq)]
pub(super) struct Authority {
    pub certificate_pem: String,
    pub key_pem: String,
    pub der: CertificateDer<'static>,
    pub made: i64,
    pub end: i64,
}

fn parameters(
    name: String,
    hosts: Vec<String>,
    now: i64,
    end: i64,
) -> anyhow::Result<CertificateParams> {
    let mut parameters = CertificateParams::new(hosts)?;
    parameters.distinguished_name.push(DnType::CommonName, name);
    parameters.not_before = OffsetDateTime::from_unix_timestamp(now - CLOCK_SKEW)?;
    parameters.not_after = OffsetDateTime::from_unix_timestamp(end)?;
    Ok(parameters)
}

impl Authority {
    pub fn generate(now: i64, lifetime: i64) -> anyhow::Result<Self> {
        let key = KeyPair::generate()?;
        // Two CAs in one bundle need different names.
        let tag = short_hash(key.der_bytes(), 6);
        let mut parameters = parameters(
            format!("gvkguard CA {tag}"),
            Vec::new(),
            now,
            now + lifetime,
        )?;
        parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        Self::parse(
            parameters.self_signed(&key)?.pem().as_bytes(),
            key.serialize_pem().as_bytes(),
        )
    }

    /// Fails if the key does not fit the certificate.
    pub fn parse(certificate_pem: &[u8], key_pem: &[u8]) -> anyhow::Result<Self> {
        let der = CertificateDer::from_pem_slice(certificate_pem)?;
        let (start, end) = validity(&der)?;
        let certificate_pem = String::from_utf8(certificate_pem.into())?;
        let key_pem = String::from_utf8(key_pem.into())?;
        let public_key = x509_parser::parse_x509_certificate(&der)?
            .1
            .public_key()
            .subject_public_key
            .data
            .to_vec();
        anyhow::ensure!(
            KeyPair::from_pem(&key_pem)?.der_bytes() == public_key,
            "the key does not fit the certificate"
        );
        Ok(Self {
            certificate_pem,
            key_pem,
            der,
            made: start + CLOCK_SKEW,
            end,
        })
    }

    /// A CA is due for replacement when a third of its life is left.
    pub fn due(&self) -> i64 {
        self.end - (self.end - self.made) / 3
    }

    /// Issues a certificate, and returns it with its key in PEM.
    pub fn issue(
        &self,
        hosts: Vec<String>,
        now: i64,
        lifetime: i64,
    ) -> anyhow::Result<(String, String)> {
        let mut parameters =
            parameters("gvkguard".into(), hosts, now, self.end.min(now + lifetime))?;
        parameters.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        parameters.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        let issuer = Issuer::from_ca_cert_der(&self.der, KeyPair::from_pem(&self.key_pem)?)?;
        Ok((
            parameters.signed_by(&key, &issuer)?.pem(),
            key.serialize_pem(),
        ))
    }
}
