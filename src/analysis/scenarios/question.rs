//! What is asked of one requirement.

use crate::domain::{
    change::Change,
    checks::run::OwnRun,
    spec::{
        requirement::{Requirement, Spec},
        trace::Tracings,
    },
};

pub struct Question<'a> {
    pub spec: &'a Spec,
    pub target: &'a Requirement,

    /// Changes that end at this tree, in which the target's tests may stand.
    pub traced: &'a [(&'a Change, &'a Tracings)],
    /// Empty if no test command is configured.
    pub runs: &'a [OwnRun],
}
