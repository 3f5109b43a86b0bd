//! Agents' transcripts, and what they say about a change.

pub mod agent;
pub mod excerpt;
pub mod follower;
pub mod transcripts;
