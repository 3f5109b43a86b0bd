//! A project's dev server, for as long as its tests need it.

use std::{
    net::{SocketAddr, TcpStream},
    thread,
    time::{Duration, Instant},
};

use regex::regex;

use super::command::{Cancel, Job, Started};
use crate::domain::text::one_line;

const POLL: Duration = Duration::from_millis(50);

/// An address on this machine. dawnwatch connects to no other.
#[derive(Debug, Clone)]
pub struct LocalUrl {
    origin: String,
    path: String,
    addresses: Vec<SocketAddr>,
}

impl LocalUrl {
    pub fn parse(url: &str) -> Option<Self> {
        let form = regex!(r"(?i)^(http(s?)://(localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?)(/.*)?$");
        let parts = form.captures(url.trim())?;
        let usual = if parts[2].is_empty() { "80" } else { "443" };
        let port = parts.get(4).map_or(usual, |port| port.as_str());
        let is_named = parts[3].eq_ignore_ascii_case("localhost");
        let hosts =
            ["127.0.0.1", "[::1]"].into_iter().filter(|host| is_named || *host == &parts[3]);
        Some(Self {
            origin: parts[1].to_owned(),
            path: parts.get(5).map_or("/", |path| path.as_str()).to_owned(),
            addresses: hosts
                .map(|host| format!("{host}:{port}").parse().ok())
                .collect::<Option<_>>()?,
        })
    }

    /// With no path, the configured page.
    pub fn page(&self, path: Option<&str>) -> String {
        format!("{}{}", self.origin, path.unwrap_or(&self.path))
    }

    fn answers(&self) -> bool {
        self.addresses.iter().any(|address| TcpStream::connect_timeout(address, POLL).is_ok())
    }
}

/// Returns once it accepts connections. An error says why it does not.
pub fn start(job: &Job, url: &LocalUrl, cancel: &Cancel) -> Result<Started, String> {
    if url.answers() {
        return Err(format!(
            "something else already listens at {}, and may serve other code; stop it",
            url.origin
        ));
    }
    let (mut server, began) = (job.start().map_err(|error| error.to_string())?, Instant::now());
    while !url.answers() {
        let why = match () {
            () if server.has_failed() => "it exited".to_owned(),
            () if cancel.is_set() => "it was interrupted".to_owned(),
            () if began.elapsed() >= job.time_limit => {
                format!("{} did not answer in {} s", url.origin, job.time_limit.as_secs())
            }
            () => {
                thread::sleep(POLL);
                continue;
            }
        };
        let output = server.stop();
        return Err(format!(
            "{why}; its last line was “{}”",
            one_line(output.lines().last().unwrap_or(""), 160)
        ));
    }
    Ok(server)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_can_be_named() {
        let page = |url| LocalUrl::parse(url).map(|url| url.page(None));
        assert_eq!(page("http://localhost:5173").as_deref(), Some("http://localhost:5173/"));
        for other in
            ["http://localhost.example.com/", "http://localhost:80@example.com/", "localhost:3000"]
        {
            assert_eq!(page(other), None);
        }
    }
}
