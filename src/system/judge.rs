//! Runs the judge.
