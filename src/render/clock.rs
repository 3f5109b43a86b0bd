//! Times as a person reads them in the morning.

use jiff::{Timestamp, tz::TimeZone};

#[derive(Debug, Clone)]
pub struct Clock {
    pub now: Timestamp,
    pub zone: TimeZone,
}

impl Clock {
    /// "03:11" within the last day, and "2 Mar" beyond it.
    pub fn short(&self, time: Timestamp) -> String {
        let is_recent = self.now.duration_since(time).abs().as_hours() < 24;
        self.zone.to_datetime(time).strftime(if is_recent { "%H:%M" } else { "%-d %b" }).to_string()
    }

    pub fn short_or_blank(&self, time: Option<Timestamp>) -> String {
        time.map(|time| self.short(time)).unwrap_or_default()
    }

    pub fn full(&self, time: Timestamp) -> String {
        self.zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
    }

    /// "12 min", "5 h", "3 d".
    pub fn since(&self, time: Timestamp) -> String {
        match self.now.duration_since(time).as_mins().max(0) {
            minutes @ ..60 => format!("{minutes} min"),
            minutes @ ..2880 => format!("{} h", minutes / 60),
            minutes => format!("{} d", minutes / 1440),
        }
    }
}
