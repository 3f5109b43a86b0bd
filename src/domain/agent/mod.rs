//! What an agent did, said and spent.

pub mod claim;
pub mod effort;
pub mod state;
pub mod transcript;
