//! The settings under `[judge]`.

use std::{
    num::{NonZeroU64, NonZeroUsize},
    time::Duration,
};

use serde::Deserialize;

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

    /// Differs whenever a setting does.
    pub fn fingerprint(&self) -> String {
        let (command, seconds) = (self.command().unwrap_or_default(), self.time_limit().as_secs());
        format!(
            "{command}\n{seconds} {} {} {}",
            self.prompt_bytes(),
            self.answer_bytes(),
            self.prompts()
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
