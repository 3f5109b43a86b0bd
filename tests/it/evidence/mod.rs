//! No evidence drops out of a review.

mod content;
mod histories;
mod night;
mod sessions;
