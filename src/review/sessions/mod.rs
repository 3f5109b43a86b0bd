//! Agents' transcripts, and what they say about a change.

pub mod agent;
pub mod belonging;
pub mod candidate;
pub mod catalog;
pub mod checkouts;
pub mod excerpt;
pub mod followed;
pub mod follower;
mod links;
pub mod segments;
mod summary;
pub mod transcripts;
