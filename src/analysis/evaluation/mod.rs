//! A task's work against its contract, as far as rules can tell. What they cannot is marked as not
//! judged, for a workflow to put to the judge.

pub mod constraints;
mod criteria;
mod examination;
mod guards;
mod scenarios;

pub use self::{
    examination::{Examination, Surface},
    scenarios::narrowed,
};
