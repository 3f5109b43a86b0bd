//! The work as a person saw it, to show later what has changed since.

use serde::{Deserialize, Serialize};

use crate::domain::digest::Digest;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReviewMark {
    /// The id of the kept tree.
    pub tree: Digest,
    /// The hash of the change, and the commit that it was measured from.
    pub change: Digest,
    pub base: Option<String>,
}
