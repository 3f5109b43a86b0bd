//! What an agent did, said and spent.

pub mod brief;
pub mod claim;
pub mod effort;
pub mod feedback;
pub mod program;
pub mod state;
pub mod transcript;
