//! Times in messages, as the reader's own clock would have shown them.

use jiff::{Timestamp, tz::TimeZone};

#[derive(Clone, Copy)]
pub struct Clock<'a>(pub &'a TimeZone);

impl Clock<'_> {
    pub(super) fn at(self, time: Timestamp) -> String {
        self.0.to_datetime(time).strftime("%H:%M").to_string()
    }
}
