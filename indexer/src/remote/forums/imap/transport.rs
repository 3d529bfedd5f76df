//! Connects to an IMAP server, so that the password never crosses a network in the clear.

use std::{fmt::Debug, path::Path, sync::Arc};

use async_imap::{Client, error::Error};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig, RootCertStore,
        crypto::ring,
        pki_types::{CertificateDer, ServerName, pem::PemObject},
    },
};
use url::Url;

use crate::remote::{RemoteError, Result, http::is_loopback};

const TLS_PORT: u16 = 993;
const STARTTLS_PORT: u16 = 143;

/// A connection with or without TLS.
pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + Debug> Stream for T {}

pub struct Server {
    host: String,
    port: u16,
    security: Security,
    tls: TlsConnector,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Security {
    Tls,
    Starttls,
    /// The server is on this machine, as a proxy that signs in by OAuth is.
    StarttlsIfOffered,
}

impl Server {
    pub fn new(url: &Url, ca_file: Option<&Path>) -> Result<Self> {
        let (security, usual_port) = match url.scheme() {
            _ if url.password().is_some() => {
                return Err(RemoteError::settings("`url` must not contain the password. Give it as `token`"));
            }
            "imaps" => (Security::Tls, TLS_PORT),
            "imap" if is_loopback(url) => (Security::StarttlsIfOffered, STARTTLS_PORT),
            "imap" => (Security::Starttls, STARTTLS_PORT),
            _ => return Err(RemoteError::settings("`url` must start with imaps://, or with imap:// for STARTTLS")),
        };
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        Ok(Self { host, port: url.port().unwrap_or(usual_port), security, tls: tls_connector(ca_file)? })
    }

    /// Returns a client that the server has greeted.
    pub async fn connect(&self) -> Result<Client<Box<dyn Stream>>> {
        let mut stream: Box<dyn Stream> =
            Box::new(TcpStream::connect((self.host.as_str(), self.port)).await.map_err(unreachable)?);
        if self.security == Security::Tls {
            stream = self.encrypt(stream).await?;
        }
        let mut client = Client::new(stream);
        client.read_response().await.map_err(unreachable)?.ok_or_else(|| unreachable("it sent no greeting"))?;
        if self.security == Security::Tls {
            return Ok(client);
        }
        match client.run_command_and_check_ok("STARTTLS", None).await {
            Ok(()) => Ok(Client::new(self.encrypt(client.into_inner()).await?)),
            Err(Error::No(_) | Error::Bad(_)) if self.security == Security::StarttlsIfOffered => Ok(client),
            Err(Error::No(_) | Error::Bad(_)) => {
                Err(RemoteError::settings("the server offers no STARTTLS, so the password was not sent. Try imaps://"))
            }
            Err(error) => Err(unreachable(error)),
        }
    }

    async fn encrypt(&self, stream: Box<dyn Stream>) -> Result<Box<dyn Stream>> {
        let name =
            ServerName::try_from(self.host.clone()).map_err(|_| RemoteError::settings("`url` names no valid host"))?;
        match self.tls.connect(name, stream).await {
            Ok(stream) => Ok(Box::new(stream)),
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => Err(RemoteError::Settings(format!(
                "TLS failed: {error}. Check the port, and if your site signs its own certificates, name its authority's with `ca_file`"
            ))),
            Err(error) => Err(unreachable(error)),
        }
    }
}

pub fn unreachable(cause: impl ToString) -> RemoteError {
    RemoteError::Unreachable(cause.to_string())
}

fn tls_connector(ca_file: Option<&Path>) -> Result<TlsConnector> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    if let Some(file) = ca_file {
        let certificates = CertificateDer::pem_file_iter(file).into_iter().flatten().flatten();
        if roots.add_parsable_certificates(certificates).0 == 0 {
            return Err(RemoteError::Settings(format!(
                "{} cannot be read, or holds no certificate in PEM form",
                file.display()
            )));
        }
    }
    #[expect(
        deprecated,
        reason = "reqwest uses ring too, and a second provider would double the cryptography to build"
    )]
    let provider = Arc::new(ring::default_provider());
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = builder.map_err(RemoteError::unexpected)?.with_root_certificates(roots).with_no_client_auth();
    Ok(TlsConnector::from(Arc::new(config)))
}
