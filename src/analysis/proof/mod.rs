//! What a proof needs that runs nothing: the variants of a change, the commands that test them,
//! and what their results mean.

pub mod comparison;
pub mod findings;
pub mod old_forms;
pub mod results;
pub mod sides;
pub mod suite;
pub mod test_name;
pub mod undo;
