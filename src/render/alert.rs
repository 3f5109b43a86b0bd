//! An alert as words, as JSON, and as what a terminal makes a noise about.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Serialize;

use super::{json::document, style::printable::Printable, view::finding::FindingView};
use crate::{
    domain::text::one_line,
    review::overview::alerts::{Alarm, Alert, Kind},
};

/// How a terminal is asked to show a notification on the desktop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    /// OSC 777, where most take OSC 9.
    is_rxvt: bool,
    is_in_tmux: bool,
}

impl Dialect {
    pub fn of(variable: impl Fn(&str) -> Option<String>) -> Self {
        let term = variable("TERM").unwrap_or_default();
        Self {
            is_rxvt: term.starts_with("foot")
                || term.starts_with("rxvt")
                || variable("VTE_VERSION").is_some(),
            is_in_tmux: variable("TMUX").is_some(),
        }
    }
}

/// "BLOCK on feat/refunds (and 2 more)"
pub fn title(alarms: &[Alarm]) -> String {
    let Some(first) = alarms.first() else { return String::new() };
    let what = match first.kind {
        Kind::Block => "BLOCK",
        Kind::Wait => "Waiting",
        Kind::Stall => "Stalled",
    };
    let more =
        if alarms.len() > 1 { format!(" (and {} more)", alarms.len() - 1) } else { String::new() };
    format!("{what} on {}{more}", first.snapshot.name())
}

fn message(alarms: &[Alarm]) -> String {
    alarms.first().map(|first| one_line(&first.message, 160)).unwrap_or_default()
}

/// Sets the window's title, and as far as the settings allow, rings and notifies.
pub fn escapes(alert: &Alert, dialect: Dialect) -> String {
    let settings = || alert.alarms.iter().map(|alarm| &alarm.snapshot.code.config.notify);
    let plain = |text: String| Printable::new(&text).as_str().replace(';', ",");
    let (title, message) = (plain(title(&alert.alarms)), plain(message(&alert.alarms)));
    let mut escapes = format!("\x1b]2;dawnwatch: {title}\x1b\\");
    if settings().any(|settings| settings.tells_desktop()) {
        let request = if dialect.is_rxvt {
            format!("\x1b]777;notify;{title};{message}\x1b\\")
        } else {
            format!("\x1b]9;{title}: {message}\x1b\\")
        };
        escapes += &if dialect.is_in_tmux {
            format!("\x1bPtmux;{}\x1b\\", request.replace('\x1b', "\x1b\x1b"))
        } else {
            request
        };
    }
    escapes.extend(settings().any(|settings| settings.rings_bell()).then_some('\x07'));
    escapes
}

#[derive(Serialize)]
struct AlertJson<'a> {
    time: Timestamp,
    title: String,
    message: String,
    causes: Vec<Cause<'a>>,
}

#[derive(Serialize)]
struct Cause<'a> {
    kind: &'static str,
    repository: &'a str,
    path: Cow<'a, str>,
    branch: Option<&'a str>,
    message: &'a str,
    finding: Option<FindingView<'a>>,
}

pub fn json(Alert { time, alarms }: &Alert) -> impl Serialize {
    let causes = alarms
        .iter()
        .map(|Alarm { kind, snapshot, message, finding, .. }| Cause {
            kind: kind.name(),
            repository: &snapshot.worktree.repository,
            path: snapshot.worktree.root.to_string_lossy(),
            branch: snapshot.code.branch.as_deref(),
            message,
            finding: finding.and_then(|id| snapshot.finding(id)).map(FindingView::of),
        })
        .collect();
    document(AlertJson { time: *time, title: title(alarms), message: message(alarms), causes })
}
