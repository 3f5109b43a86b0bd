//! The fields of Claude Code's records that we use. Bodies stay unparsed until they are needed.

use std::borrow::Cow;

use serde::Deserialize;

use crate::{
    domain::agent::effort::Tokens,
    formats::transcript::{
        json::{self, Raw},
        reader::is_at_least,
    },
};

/// Record types that say nothing about the work.
pub const BOOKKEEPING: &[&str] = &[
    "summary",
    "ai-title",
    "custom-title",
    "agent-name",
    "last-prompt",
    "permission-mode",
    "mode",
    "pr-link",
    "file-history-snapshot",
    "file-history-delta",
    "api-request",
    "api-request-route",
    "api-request-shape",
    "api-request-blob",
    "atis-latch",
    "tools-used",
    "call-started",
    "cost-state",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Record<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub subtype: Option<String>,
    pub uuid: Option<String>,
    pub session_id: Option<String>,
    pub timestamp: Option<String>,
    pub cwd: Option<String>,
    #[serde(borrow)]
    pub git_branch: Raw<'a>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub is_api_error_message: Option<bool>,
    pub error: Raw<'a>,
    pub message: Option<Message<'a>>,
    pub data: Raw<'a>,
    pub attachment: Raw<'a>,
    pub tool_use_result: Raw<'a>,
    pub content: Raw<'a>,
    version: Raw<'a>,
}

impl Record<'_> {
    /// Whether this version of the program, or a later one, wrote it.
    pub fn is_from(&self, least: [u32; 3]) -> bool {
        self.version.and_then(json::string).is_some_and(|version| is_at_least(&version, least))
    }
}

/// What stands between `<tag>` and its end, in the text of a record.
pub fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inside, _)| inside))
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Message<'a> {
    pub content: Raw<'a>,
    pub model: Option<String>,
    pub stop_reason: Option<String>,
    pub id: Raw<'a>,
    pub usage: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Block<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub text: Raw<'a>,
    pub id: Option<String>,
    pub name: Option<String>,
    pub input: Raw<'a>,
    pub tool_use_id: Option<String>,
    pub content: Raw<'a>,
    pub is_error: Option<bool>,
}

/// The `data` of a progress record, which may wrap a record of a subagent.
#[derive(Deserialize)]
pub struct Progress<'a> {
    #[serde(borrow)]
    pub message: Record<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    pub prompt: Raw<'a>,
}

/// The `toolUseResult` of a shell command.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShellDetail {
    pub interrupted: Option<bool>,
    pub background_task_id: Option<String>,
}

/// The `toolUseResult` of a subagent.
#[derive(Default, Deserialize)]
pub struct SubagentDetail<'a> {
    pub status: Option<String>,
    #[serde(borrow)]
    pub content: Raw<'a>,
}

#[derive(Deserialize)]
pub struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl From<Usage> for Tokens {
    fn from(usage: Usage) -> Self {
        let stored = usage.cache_creation_input_tokens.unwrap_or(0);
        Self {
            input: usage.input_tokens.unwrap_or(0).saturating_add(stored),
            cached: usage.cache_read_input_tokens.unwrap_or(0),
            output: usage.output_tokens.unwrap_or(0),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShellInput {
    pub dangerously_disable_sandbox: bool,
}
