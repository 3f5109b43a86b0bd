//! What a run of the checks is asked to do.

use std::num::NonZeroU32;

use crate::review::code::commands::Plan;

#[derive(Debug, Clone)]
pub struct Order {
    pub name: Option<String>,
    pub stage: Option<String>,
    pub trigger: String,
    pub repeat: NonZeroU32,
    /// Whether the code generator is left out, so that nothing is rewritten.
    pub is_read_only: bool,
    /// Whether the commands run through the wrapper that is set for proofs.
    pub is_wrapped: bool,
    /// What the person was shown, and agreed to run.
    pub agreed: Option<Plan>,
}

impl Order {
    pub fn by(trigger: &str) -> Self {
        Self {
            name: None,
            stage: None,
            trigger: trigger.to_owned(),
            repeat: NonZeroU32::MIN,
            is_read_only: false,
            is_wrapped: false,
            agreed: None,
        }
    }
}
