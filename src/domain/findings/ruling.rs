//! A person's decision on one finding.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::domain::error::Error;

/// A reason in a person's own words. It is never blank.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Justification(String);

impl Justification {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Justification {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let is_blank = |c: char| {
            c.is_whitespace()
                || c.is_control()
                || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
        };
        if text.chars().all(is_blank) {
            return Err(Error::usage(
                "a blank reason is not accepted",
                "say why, in words that the next reader can rely on",
            ));
        }
        Ok(Self(text))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ruling {
    /// The finding is real, and accepted.
    Override,
    /// The finding is a false alarm.
    Dismiss,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub ruling: Ruling,
    pub reason: Justification,
    pub who: String,
    pub time: Timestamp,
}
