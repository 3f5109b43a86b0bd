//! The fields of Claude Code's records that we use. Bodies stay unparsed until they are needed.

use std::borrow::Cow;

use serde::Deserialize;

use crate::{domain::agent::effort::Tokens, formats::transcript::json::Raw};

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
    "queue-operation",
    "file-history-snapshot",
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
