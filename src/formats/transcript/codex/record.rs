//! The fields of Codex's records that we use. One payload type serves them all, since each is
//! told by its `type`; bodies stay unparsed until they are needed.

use std::borrow::Cow;

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::{
    domain::{agent::effort::Tokens, path},
    formats::transcript::json::{self, Raw},
};

/// Record types that say nothing about the work.
pub const IGNORED: &[&str] =
    &["world_state", "token_usage_record", "inter_agent_communication_metadata"];

/// Calls that the model's provider answers, away from the project.
pub const HOSTED_CALLS: &[&str] = &["web_search_call", "tool_search_call", "image_generation_call"];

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
    pub cli_version: Raw<'a>,
    pub session_id: Raw<'a>,
    pub namespace: Raw<'a>,
    pub process_id: Raw<'a>,
    pub started_at_ms: Raw<'a>,
    pub completed_at_ms: Raw<'a>,
    pub invocation: Raw<'a>,
    pub result: Raw<'a>,
    pub delivery: Raw<'a>,
    pub questions: Raw<'a>,
    pub author: Raw<'a>,
    pub recipient: Raw<'a>,
    pub fragments: Raw<'a>,
}

impl Payload<'_> {
    pub fn has_status(&self, wanted: &str) -> bool {
        self.status.and_then(json::string).is_some_and(|status| status.eq_ignore_ascii_case(wanted))
    }

    /// A command that the person ran with `!`.
    pub fn is_typed(&self) -> bool {
        let says_so = |payload: &Payload| {
            payload
                .source
                .is_some_and(|source| regex!(r#"(?i)^"user_?shell"$"#).is_match(source.get()))
        };
        says_so(self) || self.item.and_then(json::parse).is_some_and(|item| says_so(&item))
    }
}

/// The paginated layout writes folders as `file://` URIs.
pub fn folder(cwd: &str) -> String {
    let Some(encoded) = cwd.strip_prefix("file://") else { return path::resolve("", cwd) };
    let decoded = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    path::resolve("", &regex!(r"^/([A-Za-z]:)").replace(&decoded, "$1"))
}

/// A call to an MCP tool.
#[derive(Deserialize)]
pub struct Invocation<'a> {
    pub server: String,
    pub tool: String,
    #[serde(borrow)]
    pub arguments: Raw<'a>,
}

/// An MCP tool's result, which the legacy layout wraps in `Ok` or `Err`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct ToolResult<'a> {
    #[serde(rename = "Ok")]
    inner: Option<Box<ToolResult<'a>>>,
    #[serde(rename = "Err")]
    error: Option<String>,
    content: Raw<'a>,
    structured_content: Raw<'a>,
    is_error: Option<bool>,
}

impl ToolResult<'_> {
    /// Its text, and whether it is an error.
    pub fn read(self) -> (String, bool) {
        if let Some(inner) = self.inner {
            return inner.read();
        }
        let failed = self.error.is_some() || self.is_error == Some(true);
        let text = self.content.map(json::text).filter(|text| !text.is_empty());
        let structured = self.structured_content.map(ToString::to_string);
        (self.error.or(text).or(structured).unwrap_or_default(), failed)
    }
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
    pub plan: Vec<Planned>,
}

#[derive(Deserialize)]
pub struct Question {
    pub title: String,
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

#[derive(Deserialize, Serialize)]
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
