//! Tests, builds, lints and type checks, and what our runs of them show.

pub mod baseline;
pub mod checkpoint;
pub mod coverage;
pub mod observed;
pub mod phase_status;
pub mod proof;
pub mod reliability;
pub mod report;
pub mod run;
pub mod verification;
