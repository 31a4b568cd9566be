//! Chooses a proxy by Go's rules, which are kubectl's.

use std::{env, net::IpAddr};

use anyhow::{Context, bail, ensure};
use hyper::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use percent_encoding::percent_decode_str;

use super::kubeconfig::parse_url;

/// How a proxy is spoken to.
#[derive(Clone, Copy)]
pub(super) enum Protocol {
    Http,
    Https,
    Socks5,
}

/// A proxy to go through.
pub(super) struct Proxy {
    pub protocol: Protocol,
    /// With a port, and without the login.
    pub url: Uri,
    /// The user and the password.
    pub login: Option<(String, String)>,
}

impl Proxy {
    /// A kubeconfig's `proxy-url` always holds. One from the environment has exceptions.
    pub fn choose(explicit: Option<&str>, server: &Uri) -> anyhow::Result<Option<Self>> {
        // No message quotes the URL, which may hold a password.
        if let Some(text) = explicit {
            let proxy = Self::parse(text).context("cannot use the proxy-url")?;
            return Ok(Some(proxy));
        }
        let name = match server.scheme_str() {
            Some("http") => "HTTP_PROXY",
            _ => "HTTPS_PROXY",
        };
        match variable(name) {
            Some(text) if !is_exempt(server, &variable("NO_PROXY").unwrap_or_default()) => {
                let proxy = Self::parse(&text).with_context(|| format!("cannot use {name}"))?;
                Ok(Some(proxy))
            }
            _ => Ok(None),
        }
    }

    fn parse(text: &str) -> anyhow::Result<Self> {
        let url = parse_url(text)?;
        let (protocol, scheme, port) = match url.scheme_str() {
            Some("http") => (Protocol::Http, "http", 80),
            Some("https") => (Protocol::Https, "https", 443),
            Some("socks5" | "socks5h") => (Protocol::Socks5, "socks5", 1080),
            _ => bail!("its scheme must be http, https or socks5"),
        };
        let authority = url.authority().map_or("", |authority| authority.as_str());
        let login = authority.rsplit_once('@').map(|(login, _)| {
            let (user, password) = login.split_once(':').unwrap_or((login, ""));
            (decoded(user), decoded(password))
        });
        if let (Protocol::Socks5, Some((user, password))) = (protocol, &login) {
            ensure!(
                user.len().max(password.len()) <= 255,
                "SOCKS takes no user or password of more than 255 bytes"
            );
        }
        let host = url.host().unwrap_or_default();
        let port = url.port_u16().unwrap_or(port);
        Ok(Self {
            protocol,
            url: format!("{scheme}://{host}:{port}").parse()?,
            login,
        })
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn variable(name: &str) -> Option<String> {
    [name, &name.to_lowercase()]
        .into_iter()
        .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

fn unbracketed(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

/// The port that a URL means, even if it names none.
fn port_of(url: &Uri) -> u16 {
    match (url.port_u16(), url.scheme_str()) {
        (Some(port), _) => port,
        (None, Some("http")) => 80,
        (None, _) => 443,
    }
}

fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    let host = unbracketed(server.host().unwrap_or_default());
    if host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback()) {
        return true;
    }
    // hyper's matcher knows addresses, ranges and domains. Ports and stars are Go's own.
    let mut entries = Vec::new();
    for entry in no_proxy.split(',').map(str::trim) {
        let name = match entry.rsplit_once(':') {
            _ if entry == "*" => return true,
            Some((name, port)) if !name.contains(':') || name.ends_with(']') => {
                if port.parse() != Ok(port_of(server)) {
                    continue;
                }
                unbracketed(name)
            }
            _ => entry,
        };
        match name.strip_prefix("*.").or(name.strip_prefix('.')) {
            // These forms mean only the names under a domain.
            Some(domain) if domain.eq_ignore_ascii_case(host) => {}
            Some(domain) => entries.push(domain),
            None => entries.push(name),
        }
    }
    let matcher = Matcher::builder()
        .all("http://proxy.invalid")
        .no(entries.join(","));
    matcher.build().intercept(server).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (server, no_proxy, exempt) in [
            ("https://a.example", "", false),
            ("https://a.example", ",, ,", false),
            ("https://a.example", "b.example, A.example,", true),
            ("https://a.example", ".example", true),
            ("https://a.example", "*.example", true),
            ("https://a.example", ".a.example", false),
            ("https://aa.example", "a.example", false),
            ("https://a.example", "a.example:443", true),
            ("https://a.example:6443", "a.example:443", false),
            ("https://192.0.2.1", "*", true),
            ("https://192.0.2.1", "no/range,192.0.2.0/24", true),
            ("https://192.0.2.1:6443", "192.0.2.1:6443", true),
            ("https://[2001:db8::1]", "2001:db8::1", true),
            ("https://[2001:db8::1]", "[2001:db8::1]:443", true),
            ("https://[2001:db8::1]", "2001:db8::/32", true),
            ("https://127.0.0.2", "", true),
            ("https://[::1]", "", true),
        ] {
            let found = is_exempt(&server.parse().unwrap(), no_proxy);
            assert_eq!(found, exempt, "{server} with {no_proxy:?}");
        }
    }
}
