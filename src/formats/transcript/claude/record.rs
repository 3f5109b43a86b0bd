//! The fields of Claude Code's records that we use. Bodies stay unparsed until they are needed.

use crate::domain::effort::Tokens;
use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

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
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    pub subtype: Option<String>,
    pub uuid: Option<String>,
    pub session_id: Option<String>,
    pub timestamp: Option<String>,
    pub cwd: Option<String>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub is_api_error_message: Option<bool>,
    #[serde(borrow)]
    pub error: Option<&'a RawValue>,
    #[serde(borrow)]
    pub message: Option<Message<'a>>,
    #[serde(borrow)]
    pub data: Option<&'a RawValue>,
    #[serde(borrow)]
    pub attachment: Option<&'a RawValue>,
    #[serde(borrow)]
    pub tool_use_result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
    pub model: Option<String>,
    pub stop_reason: Option<String>,
    #[serde(borrow)]
    pub id: Option<&'a RawValue>,
    #[serde(borrow)]
    pub usage: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Block<'a> {
    #[serde(rename = "type", borrow)]
    pub kind: Cow<'a, str>,
    #[serde(borrow)]
    pub text: Option<&'a RawValue>,
    pub id: Option<String>,
    pub name: Option<String>,
    #[serde(borrow)]
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Option<String>,
    #[serde(borrow)]
    pub content: Option<&'a RawValue>,
    pub is_error: Option<bool>,
}

/// The `data` of a progress record, which may wrap a record of a subagent.
#[derive(Deserialize)]
pub struct Progress<'a> {
    #[serde(borrow)]
    pub message: Record<'a>,
}

#[derive(Deserialize)]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(borrow)]
    pub prompt: Option<&'a RawValue>,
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
