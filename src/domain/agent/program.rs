//! The coding agents that dawnwatch knows.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    IntoStaticStr,
    VariantArray,
    Serialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Program {
    Claude,
    Codex,
    OpenCode,
    Copilot,
    Gemini,
    Pi,
}

impl Program {
    /// The command that starts it, which is also its name in JSON and config.
    pub fn command(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::OpenCode => "OpenCode",
            Self::Copilot => "Copilot CLI",
            Self::Gemini => "Gemini CLI",
            Self::Pi => "Pi",
        }
    }

    /// What it sets in the shell that it runs commands in.
    pub fn variables(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["CLAUDECODE"],
            Self::Codex => &["CODEX_THREAD_ID", "CODEX_SANDBOX"],
            Self::OpenCode => &["OPENCODE", "OPENCODE_PID"],
            Self::Copilot => &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
            Self::Gemini => &["GEMINI_CLI"],
            Self::Pi => &["PI_CODING_AGENT", "PI_SESSION_ID"],
        }
    }
}
