//! The insides of the `dawnwatch` binary. This library serves its tests and benchmarks, and is
//! no public interface.
//!
//! Data moves one way, and each module uses only those above it:
//!
//! | Module | Job |
//! |---|---|
//! | [`domain`] | Plain types and pure rules |
//! | [`formats`] | Outside formats, from bytes to domain types |
//! | [`syntax`] | What source code defines and says |
//! | [`analysis`] | Claims, hunks, traces and questions, all pure |
//! | [`system`] | Git, files, watching, config and the state folder |
//! | [`review`] | A worktree's inputs, gathered into snapshots |
//! | [`render`] | Themes, highlighting, text and JSON |
//! | [`workflows`] | What a person can ask for |
//! | [`tui`] | The dashboard |
//! | [`cli`] | The commands |

#![doc(hidden)]

pub mod analysis;
pub mod cli;
pub mod domain;
pub mod formats;
pub mod render;
pub mod review;
pub mod syntax;
pub mod system;
pub mod tui;
pub mod workflows;
