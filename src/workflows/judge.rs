//! Asks the judge.
