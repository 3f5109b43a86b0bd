//! The fields of Codex's records that we use. One payload type serves them all, since each is
//! told by its `type`; bodies stay unparsed until they are needed.

use std::borrow::Cow;

use serde::Deserialize;

use crate::{domain::agent::effort::Tokens, formats::transcript::json::Raw};

/// Record types that say nothing about the work.
pub const IGNORED: &[&str] = &["world_state"];

#[derive(Deserialize)]
pub struct Record<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub timestamp: Option<String>,
    #[serde(borrow)]
    pub payload: Payload<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Payload<'a> {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub id: Raw<'a>,
    pub cwd: Option<String>,
    pub git: Raw<'a>,
    pub source: Raw<'a>,
    pub forked_from_id: Raw<'a>,
    pub history_base: Raw<'a>,
    pub role: Option<String>,
    pub phase: Option<String>,
    pub content: Raw<'a>,
    pub message: Raw<'a>,
    pub name: Option<String>,
    pub call_id: Option<String>,
    pub arguments: Raw<'a>,
    pub input: Raw<'a>,
    pub action: Raw<'a>,
    pub output: Raw<'a>,
    pub command: Raw<'a>,
    pub exit_code: Option<i32>,
    pub aggregated_output: Raw<'a>,
    pub success: Option<bool>,
    pub status: Raw<'a>,
    pub changes: Raw<'a>,
    pub item: Raw<'a>,
    pub history_mode: Raw<'a>,
    pub info: Raw<'a>,
    pub rate_limits: Raw<'a>,
    pub error: Raw<'a>,
    pub codex_error_info: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    #[serde(alias = "cmd")]
    pub command: Option<Command>,
    #[serde(alias = "working_directory")]
    pub workdir: Option<String>,
    pub session_id: Option<u64>,
    pub cell_id: Option<String>,
    pub input: Option<String>,
    pub questions: Vec<Question>,
    pub plan: Vec<Planned>,
}

#[derive(Deserialize)]
pub struct Question {
    pub question: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Command {
    Line(String),
    Argv(Vec<String>),
}

impl Command {
    pub fn into_line(self) -> String {
        match self {
            Self::Line(line) => line,
            Self::Argv(argv) => match argv.as_slice() {
                [_shell, flag, line] if matches!(flag.as_str(), "-c" | "-lc" | "-Command") => {
                    line.clone()
                }
                _ => shlex::try_join(argv.iter().map(String::as_str)).unwrap_or_default(),
            },
        }
    }
}

#[derive(Deserialize)]
pub struct Planned {
    pub step: String,
    pub status: String,
}

/// The `info` of a `token_count`.
#[derive(Deserialize)]
pub struct Spending {
    total_token_usage: Usage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    /// The cached ones included.
    input_tokens: u64,
    cached_input_tokens: u64,
    output_tokens: u64,
}

impl From<Spending> for Tokens {
    fn from(Spending { total_token_usage: usage }: Spending) -> Self {
        Self {
            input: usage.input_tokens.saturating_sub(usage.cached_input_tokens),
            cached: usage.cached_input_tokens,
            output: usage.output_tokens,
        }
    }
}

#[derive(Deserialize)]
pub struct RateLimits {
    pub rate_limit_reached_type: Option<String>,
}

#[derive(Deserialize)]
pub struct GitInfo {
    pub branch: String,
}
