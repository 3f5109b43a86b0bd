//! Puts our hooks into a file and takes them out, leaving the rest of its text as it was.

mod script;
mod settings;
mod trust;

pub use self::{
    script::{has_pre_push, with_pre_push},
    settings::{AgentHook, installed, with_agent_hooks},
    trust::{Obstacle, claude_obstacle, codex_obstacle},
};
