//! A check that the change took out of CI, made unable to fail, or configured to ask for less.

mod commands;
mod settings;
#[cfg(test)]
mod tests;

use super::support::Subject;
use crate::domain::findings::finding::Finding;

pub fn check(subject: &Subject) -> Vec<Finding> {
    [commands::check(subject), settings::check(subject)].concat()
}
