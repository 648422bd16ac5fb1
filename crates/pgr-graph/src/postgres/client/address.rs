//! A `postgres://` URL, filled in from the environment as `psql` fills it.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use percent_encoding::percent_decode_str;

const DEFAULT_PORT: u16 = 5432;
const CONNECT_WAIT: Duration = Duration::from_secs(10);

/// What a URL may set, each with the variable that stands in for it.
const SETTINGS: [(&str, &str); 15] = [
    ("host", "PGHOST"),
    ("port", "PGPORT"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("dbname", "PGDATABASE"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("application_name", "PGAPPNAME"),
    ("options", "PGOPTIONS"),
    ("query_timeout", ""),
    ("tables", ""),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SslMode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

/// It has no `Debug`, since it holds the password. `Display` gives the URL without it.
pub(in crate::postgres) struct Address {
    /// A name, a numeric address, or the folder of a Unix socket.
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) user: String,
    pub(super) database: String,
    pub(super) ssl_mode: SslMode,
    pub(super) binds_channel: bool,
    pub(super) connect_timeout: Duration,
    pub(super) query_timeout: Option<Duration>,
    settings: HashMap<&'static str, String>,
}

/// What follows `postgres://`, or the forms of it that JDBC and SQLAlchemy use.
pub(crate) fn after_scheme(url: &str) -> Option<&str> {
    let (scheme, rest) = url.trim().split_once("://")?;
    let scheme = scheme.to_ascii_lowercase();
    let plain = scheme.trim_start_matches("jdbc:").split('+').next();
    matches!(plain, Some("postgres" | "postgresql")).then_some(rest)
}

impl Address {
    /// A problem never quotes the URL: where a password is badly escaped, any part may be a piece of it.
    pub(super) fn parse(url: &str, environment: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let mut settings = written_settings(url)?;
        for (name, variable) in SETTINGS.iter().filter(|(_, variable)| !variable.is_empty()) {
            if let Some(value) = environment(variable).filter(|value| !value.is_empty()) {
                settings.entry(name).or_insert(value);
            }
        }
        let get = |name| settings.get(name).map(String::as_str);
        let seconds = |name| {
            let parsed = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
            let wait =
                get(name).map(|text| parsed(text).ok_or(format!("{name} must be a number of seconds")));
            Ok::<_, String>(
                wait.transpose()?.filter(|wait| !wait.is_zero()).map(|wait| wait.min(LONGEST_WAIT)),
            )
        };
        let user = get("user")
            .map(str::to_owned)
            .or_else(|| environment("USER"))
            .or_else(|| environment("USERNAME"));
        let user = user.ok_or("name a user in the URL, or set PGUSER")?;
        Ok(Self {
            host: get("host").unwrap_or("localhost").to_owned(),
            port: get("port").map_or(Ok(DEFAULT_PORT), str::parse).map_err(|_| MALFORMED)?,
            database: get("dbname").unwrap_or(&user).to_owned(),
            user,
            ssl_mode: match get("sslmode") {
                None if get("sslrootcert") == Some("system") => SslMode::VerifyFull,
                Some("disable") => SslMode::Disable,
                None | Some("allow" | "prefer") => SslMode::Prefer,
                Some("require") => SslMode::Require,
                Some("verify-ca") => SslMode::VerifyCa,
                Some("verify-full") => SslMode::VerifyFull,
                Some(_) => {
                    return Err("sslmode must be disable, prefer, require, verify-ca or verify-full".into());
                }
            },
            binds_channel: match get("channel_binding") {
                None | Some("disable" | "prefer") => false,
                Some("require") => true,
                Some(_) => return Err("channel_binding must be disable, prefer or require".into()),
            },
            connect_timeout: seconds("connect_timeout")?.unwrap_or(CONNECT_WAIT),
            query_timeout: seconds("query_timeout")?,
            settings,
        })
    }

    pub(in crate::postgres) fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    pub(super) fn socket_file(&self) -> Option<PathBuf> {
        self.host.starts_with('/').then(|| PathBuf::from(format!("{}/.s.PGSQL.{}", self.host, self.port)))
    }
}

/// The server counts milliseconds in 32 bits.
const LONGEST_WAIT: Duration = Duration::from_secs(2_000_000);

const MALFORMED: &str = "its URL must look like postgres://user@host:5432/database; give the password in \
    PGPASSWORD, and write a name's @, /, ? or & as %40, %2F, %3F or %26";

fn written_settings(url: &str) -> Result<HashMap<&'static str, String>, String> {
    let rest = after_scheme(url).ok_or(MALFORMED)?;
    let (authority, rest) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    if rest.contains('@') {
        return Err(MALFORMED.into());
    }
    let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (account, place) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = account.split_once(':').unwrap_or((account, ""));
    let (host, port) = place.rsplit_once(':').filter(|_| !place.ends_with(']')).unwrap_or((place, ""));
    if host.contains(',') {
        return Err("its URL names several hosts; give one".into());
    }
    let (host, database) = (host.trim_matches(['[', ']']), path.trim_start_matches('/'));
    let mut pairs =
        vec![("user", user), ("password", password), ("host", host), ("port", port), ("dbname", database)];
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        pairs.push(pair.split_once('=').ok_or(MALFORMED)?);
    }
    let mut settings = HashMap::new();
    for (name, value) in pairs {
        let Some((name, _)) = SETTINGS.iter().find(|(known, _)| *known == name) else {
            let known = SETTINGS.map(|(name, _)| name).join(", ");
            return Err(format!("its URL has a parameter that is none of {known}"));
        };
        let value = percent_decode_str(value).decode_utf8().ok().filter(|value| !value.contains('\0'));
        settings.extend(
            Some((*name, value.ok_or(MALFORMED)?.into_owned())).filter(|(_, value)| !value.is_empty()),
        );
    }
    Ok(settings)
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { user, host, port, database, .. } = self;
        let host = if host.contains(':') { format!("[{host}]") } else { host.replace('/', "%2F") };
        write!(f, "postgres://{user}@{host}:{port}/{database}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(url: &str) -> Result<Address, String> {
        let variables = [("PGUSER", "ada"), ("PGPASSWORD", "from outside"), ("PGSSLMODE", "require")];
        Address::parse(url, |name| {
            variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string())
        })
    }

    #[test]
    fn the_url_comes_before_the_environment() {
        for (url, shown, password, mode) in [
            ("postgres://db.test/shop", "postgres://ada@db.test:5432/shop", "from outside", SslMode::Require),
            (
                "postgresql://cy:p@s%2Fs@[::1]:6000?sslmode=disable",
                "postgres://cy@[::1]:6000/cy",
                "p@s/s",
                SslMode::Disable,
            ),
            (
                "jdbc:postgresql://db.test/a%20b?password=x",
                "postgres://ada@db.test:5432/a b",
                "x",
                SslMode::Require,
            ),
            (
                "postgresql+psycopg:///shop?host=/run/db",
                "postgres://ada@%2Frun%2Fdb:5432/shop",
                "from outside",
                SslMode::Require,
            ),
        ] {
            let address = parse(url).unwrap();
            assert_eq!(
                (&*address.to_string(), address.setting("password"), address.ssl_mode),
                (shown, Some(password), mode)
            );
        }
    }

    #[test]
    fn no_piece_of_a_badly_escaped_password_is_shown() {
        for url in [
            "postgres://ada:zzz/zzz@db.test/shop",
            "postgres://ada:1?zzz@db.test/shop",
            "postgres://ada:zzz/shop",
            "postgres://db.test/shop?password=zzz@zzz",
            "postgres://db.test/shop?password=zzz&zzz=zzz",
            "postgres://ada:zzz%00@db.test",
        ] {
            assert!(parse(url).is_err_and(|problem| !problem.contains("zzz")), "{url}");
        }
    }
}
