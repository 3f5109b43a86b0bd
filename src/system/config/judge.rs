//! The settings under `[judge]`.

use std::{
    num::{NonZeroU64, NonZeroUsize},
    time::Duration,
};

use serde::Deserialize;
use toml::Value;

use crate::formats::text::quoted;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct JudgeSettings {
    command: Option<String>,
    timeout_seconds: Option<NonZeroU64>,
    max_prompt_bytes: Option<PromptBytes>,
    max_answer_bytes: Option<NonZeroUsize>,
    max_prompts: Option<NonZeroUsize>,
    /// Listed and not refused, because files with any key here have always loaded.
    #[serde(rename = "*")]
    unknown: toml::Table,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "usize")]
struct PromptBytes(usize);

impl TryFrom<usize> for PromptBytes {
    type Error = &'static str;

    fn try_from(bytes: usize) -> Result<Self, Self::Error> {
        (bytes >= 4000).then_some(Self(bytes)).ok_or("a prompt needs at least 4000 bytes")
    }
}

impl JudgeSettings {
    /// A shell command line. An empty one turns a weaker layer's judge off.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref().map(str::trim).filter(|line| !line.is_empty())
    }

    /// For each prompt.
    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(300, NonZeroU64::get))
    }

    pub fn prompt_bytes(&self) -> usize {
        self.max_prompt_bytes.map_or(100_000, |bytes| bytes.0)
    }

    pub fn answer_bytes(&self) -> usize {
        self.max_answer_bytes.map_or(1_000_000, NonZeroUsize::get)
    }

    /// For each question.
    pub fn prompts(&self) -> usize {
        self.max_prompts.map_or(8, NonZeroUsize::get)
    }

    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        self.unknown.keys()
    }

    /// Differs whenever a setting does. Stored hashes are made from it, so it must stay as it is.
    pub fn fingerprint(&self) -> String {
        fn optional(value: Option<impl std::fmt::Display>) -> String {
            value.map_or("None".to_owned(), |value| format!("Some({value})"))
        }
        format!(
            "JudgeSettings {{ command: {}, timeout_seconds: {}, max_prompt_bytes: {}, \
             max_answer_bytes: {}, max_prompts: {}, unknown: {} }}",
            optional(self.command.as_deref().map(quoted)),
            optional(self.timeout_seconds),
            optional(self.max_prompt_bytes.map(|bytes| format!("PromptBytes({})", bytes.0))),
            optional(self.max_answer_bytes),
            optional(self.max_prompts),
            table_fingerprint(&self.unknown),
        )
    }

    pub(super) fn or(self, weaker: Self) -> Self {
        Self {
            command: self.command.or(weaker.command),
            timeout_seconds: self.timeout_seconds.or(weaker.timeout_seconds),
            max_prompt_bytes: self.max_prompt_bytes.or(weaker.max_prompt_bytes),
            max_answer_bytes: self.max_answer_bytes.or(weaker.max_answer_bytes),
            max_prompts: self.max_prompts.or(weaker.max_prompts),
            unknown: weaker.unknown.into_iter().chain(self.unknown).collect(),
        }
    }
}

fn table_fingerprint(table: &toml::Table) -> String {
    let entry = |(key, value): (&String, _)| format!("{}: {}", quoted(key), fingerprint(value));
    format!("{{{}}}", table.iter().map(entry).collect::<Vec<_>>().join(", "))
}

fn fingerprint(value: &Value) -> String {
    match value {
        Value::String(text) => format!("String({})", quoted(text)),
        Value::Integer(_) => format!("Integer({value})"),
        Value::Float(_) => format!("Float({value})"),
        Value::Boolean(_) => format!("Boolean({value})"),
        Value::Datetime(_) => format!("Datetime({value})"),
        Value::Array(items) => {
            format!("Array([{}])", items.iter().map(fingerprint).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) => format!("Table({})", table_fingerprint(table)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_fingerprint_is_the_one_that_the_first_release_hashed() {
        let text = "command = \"ask 'é' \\\"b\\\"\\n\"\nmax_prompt_bytes = 5000\nx = [1, 0.5, { a = 'b' }]";
        let settings: super::JudgeSettings = super::super::typed_toml::parse(text, "", "").unwrap();
        assert_eq!(
            settings.fingerprint(),
            r#"JudgeSettings { command: Some("ask 'é' \"b\"\n"), timeout_seconds: None, max_prompt_bytes: Some(PromptBytes(5000)), max_answer_bytes: None, max_prompts: None, unknown: {"x": Array([Integer(1), Float(0.5), Table({"a": String("b")})])} }"#
        );
    }
}
