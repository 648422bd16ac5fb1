//! Who may ask.

use std::net::IpAddr;

use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderName, StatusCode};

use super::reply::Reply;

pub(crate) struct Access {
    pub(crate) token: Option<String>,
    /// The names that `Host` may have besides loopback's. `None` allows any.
    pub(crate) hosts: Option<Vec<String>>,
}

impl Access {
    /// A site can point its own name at 127.0.0.1, and only `Host` tells its requests from the user's.
    pub(super) fn check_host(&self, headers: &HeaderMap) -> Result<(), Reply> {
        let Some(hosts) = &self.hosts else { return Ok(()) };
        let name = without_port(header(headers, HOST).unwrap_or_default());
        let is_loopback = name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback());
        if is_loopback || hosts.iter().any(|host| without_port(host).eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        Err(Reply::problem(
            StatusCode::FORBIDDEN,
            "the Host header does not name this server; see --allow-host",
        ))
    }

    /// For the routes that read the graph.
    pub(super) fn check_caller(&self, headers: &HeaderMap) -> Result<(), Reply> {
        if is_cross_site(headers) {
            return Err(Reply::problem(
                StatusCode::FORBIDDEN,
                "another site's page may not call this server",
            ));
        }
        let Some(token) = &self.token else { return Ok(()) };
        let given = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
        if given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && is_same(given.trim(), token)
        }) {
            return Ok(());
        }
        Err(Reply::problem(
            StatusCode::UNAUTHORIZED,
            "send the server's token, as \"Authorization: Bearer TOKEN\"",
        ))
    }
}

fn header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn without_port(host: &str) -> &str {
    let port = host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let name = port.map_or(host, |(name, _)| name);
    name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name)
}

/// Such a page could not read the reply, but it could spend the user's time and model calls.
fn is_cross_site(headers: &HeaderMap) -> bool {
    match (header(headers, HeaderName::from_static("sec-fetch-site")), header(headers, ORIGIN)) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").map(|(_, host)| host) != header(headers, HOST),
        (None, None) => false,
    }
}

/// Takes as long wherever the first difference is.
fn is_same(given: &str, token: &str) -> bool {
    let difference =
        given.bytes().zip(token.bytes()).fold(0, |found, (a, b)| std::hint::black_box(found | (a ^ b)));
    difference == 0 && given.len() == token.len()
}
