//! What our own runs and quizzes have shown.

pub mod assessments;
pub mod before_merge;
mod proofs;
pub mod quiz_status;
pub mod test_results;
pub mod verified;
