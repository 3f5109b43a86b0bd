//! A test that stops running, though it is neither deleted nor marked as skipped.

mod filtered;
mod hidden;
mod rows;
#[cfg(test)]
mod tests;

use super::support::Subject;
use crate::domain::findings::finding::Finding;

pub fn check(subject: &Subject) -> Vec<Finding> {
    [filtered::check(subject), hidden::check(subject), rows::check(subject)].concat()
}
