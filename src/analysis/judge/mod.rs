//! Questions for the judge.
