//! Whose hooks there are, and the files that they go in.

use std::path::{Path, PathBuf};

use crate::{
    domain::{agent::program::Program, error::Result},
    formats::hooks::{AgentHook, Layout, Plugin},
    system::{environment::Environment, git::Git},
};

const OWN_SCRIPT: &str = "hooks/dawnwatch-pre-push";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    /// Claude Code's stop and notification hooks
    #[value(alias = "claude-code")]
    Claude,
    /// Codex's stop and permission hooks
    Codex,
    /// A plugin for OpenCode
    #[value(name = "opencode")]
    OpenCode,
    /// Copilot CLI's stop hook
    Copilot,
    /// Gemini CLI's stop and notification hooks
    Gemini,
    /// An extension for Pi
    Pi,
    /// This repository's git hook, which runs `gate` on pushes to the default branch
    PrePush,
}

/// What a file holds of ours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Settings(Program),
    Plugin(Plugin),
    Gate,
    /// Husky's script is committed, so it only calls the gate of whoever has installed one.
    CallToGate,
    /// A gate in a file that Husky writes anew at each install. It is only ever taken out.
    DoomedGate,
}

impl Host {
    pub const AGENTS: [Self; 6] =
        [Self::Claude, Self::Codex, Self::OpenCode, Self::Copilot, Self::Gemini, Self::Pi];

    pub fn of(program: Program) -> Self {
        Self::AGENTS
            .into_iter()
            .find(|host| host.program() == Some(program))
            .unwrap_or(Self::Claude)
    }

    pub fn program(self) -> Option<Program> {
        Some(match self {
            Self::Claude => Program::Claude,
            Self::Codex => Program::Codex,
            Self::OpenCode => Program::OpenCode,
            Self::Copilot => Program::Copilot,
            Self::Gemini => Program::Gemini,
            Self::Pi => Program::Pi,
            Self::PrePush => return None,
        })
    }

    /// Those that get hooks when none is named: the first two, and any other that has been used here.
    pub fn usual(environment: &Environment) -> Vec<Self> {
        let is_usual = |host: &Self| {
            matches!(host, Self::Claude | Self::Codex)
                || host.program().is_some_and(|program| environment.agent_folder(program).is_dir())
        };
        Self::AGENTS.into_iter().filter(is_usual).collect()
    }

    pub fn files(
        self,
        environment: &Environment,
        folder: &Path,
    ) -> Result<Vec<(PathBuf, Holding)>> {
        let Some(program) = self.program() else { return Ok(gate_files(&Git::discover(folder)?)) };
        let own = environment.agent_folder(program);
        Ok(vec![match program {
            Program::OpenCode => (
                environment.opencode_config.join("plugins/dawnwatch.js"),
                Holding::Plugin(Plugin::OpenCode),
            ),
            Program::Pi => (own.join("extensions/dawnwatch.js"), Holding::Plugin(Plugin::Pi)),
            Program::Codex => (own.join("hooks.json"), Holding::Settings(program)),
            _ => (own.join("settings.json"), Holding::Settings(program)),
        }])
    }
}

/// Husky points git at a folder `_` of its own, whose scripts run those of the folder above.
pub fn husky_folder(git: &Git) -> Option<PathBuf> {
    let hooks = git.hooks_folder();
    let active = hooks.parent().filter(|_| hooks.ends_with("_")).map(Path::to_owned);
    active.or(Some(git.root().join(".husky")).filter(|usual| usual.is_dir() && *usual != hooks))
}

fn gate_files(git: &Git) -> Vec<(PathBuf, Holding)> {
    let hook = git.hooks_folder().join("pre-push");
    let Some(husky) = husky_folder(git) else { return vec![(hook, Holding::Gate)] };
    let holding = if hook.starts_with(&husky) { Holding::DoomedGate } else { Holding::Gate };
    vec![
        (hook, holding),
        (git.common_dir().join(OWN_SCRIPT), Holding::Gate),
        (husky.join("pre-push"), Holding::CallToGate),
    ]
}

pub fn call_to_gate() -> String {
    format!(
        r#"{{ gate="$(git rev-parse --git-common-dir)/{OWN_SCRIPT}"; [ ! -e "$gate" ] || "$gate"; }}"#
    )
}

/// `command` is how a shell starts us.
pub fn agent_hooks(program: Program, command: &str) -> Vec<AgentHook> {
    let (layout, stop, permission) = match program {
        Program::Codex => (Layout::Claude, "Stop", Some(("PermissionRequest", None))),
        Program::Gemini => (Layout::Gemini, "AfterAgent", Some(("Notification", None))),
        // Its transcript has the permission prompts.
        Program::Copilot => (Layout::Copilot, "agentStop", None),
        _ => (
            Layout::Claude,
            "Stop",
            Some(("Notification", Some("permission_prompt|elicitation_dialog"))),
        ),
    };
    let hook = |event, matcher, name, timeout_seconds| AgentHook {
        event,
        matcher,
        command: format!("{command} hook {name}"),
        timeout_seconds,
        layout,
    };
    let permission = permission.map(|(event, matcher)| hook(event, matcher, "notification", 10));
    [hook(stop, None, "stop", 60)].into_iter().chain(permission).collect()
}
