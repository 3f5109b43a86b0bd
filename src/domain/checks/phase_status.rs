//! How one phase of the checks ended.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PhaseStatus {
    Pass,
    Warn,
    Fail,
    /// It ran, and checked nothing.
    Vacuous,
    Skipped,
    /// The checkpoint's wording was not understood, which is never a pass.
    Unknown,
}

impl PhaseStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Vacuous)
    }

    pub fn is_success(self) -> bool {
        matches!(self, Self::Pass | Self::Warn)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
