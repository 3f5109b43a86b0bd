//! Puts our hooks into a file and takes them out, leaving the rest of its text as it was.

mod plugin;
mod script;
mod settings;
mod trust;

pub use self::{
    plugin::{Plugin, plugin_program},
    script::{pre_push_command, with_pre_push},
    settings::{AgentHook, Layout, installed, with_agent_hooks},
    trust::{Obstacle, codex_obstacle, settings_obstacle},
};
