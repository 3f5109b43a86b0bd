//! The settings under `[judge]`.

use std::{
    fmt,
    num::{NonZeroU64, NonZeroUsize},
    time::Duration,
};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, Visitor, value::MapAccessDeserializer},
};

/// A table, or only the name of a preset.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, remote = "Self")]
pub struct JudgeSettings {
    preset: Option<Preset>,
    command: Option<String>,
    timeout_seconds: Option<NonZeroU64>,
    max_prompt_bytes: Option<PromptBytes>,
    max_answer_bytes: Option<NonZeroUsize>,
    max_prompts: Option<NonZeroUsize>,
    /// Listed and not refused, because files with any key here have always loaded.
    #[serde(rename = "*")]
    unknown: toml::Table,
}

/// An agent's own program, with its tools, hooks and settings switched off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
enum Preset {
    Claude,
    Codex,
}

impl Preset {
    fn command(self) -> &'static str {
        match self {
            Self::Claude => {
                "claude -p --output-format json --tools '' --strict-mcp-config --disable-slash-commands \
                 --setting-sources '' --settings '{\"disableAllHooks\": true}' --no-session-persistence"
            }
            Self::Codex => {
                "codex exec --ignore-user-config --ignore-rules --ephemeral --skip-git-repo-check \
                 --sandbox read-only -c web_search=disabled -c features.hooks=false \
                 -c features.shell_tool=false -c features.unified_exec=false \
                 -c features.view_image=false -c features.apps=false -c features.plugins=false -"
            }
        }
    }
}

impl TryFrom<String> for Preset {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match &*name.trim().to_lowercase() {
            "claude" => Ok(Self::Claude),
            "codex" => Ok(Self::Codex),
            _ => Err(format!(
                "the judge `{name}` is not \"claude\" or \"codex\"; any other needs a `command` under [judge]"
            )),
        }
    }
}

impl<'de> Deserialize<'de> for JudgeSettings {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct NameOrTable;

        impl<'de> Visitor<'de> for NameOrTable {
            type Value = JudgeSettings;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("\"claude\", \"codex\" or a table")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<JudgeSettings, E> {
                let preset = Preset::try_from(name.to_owned()).map_err(E::custom)?;
                Ok(JudgeSettings { preset: Some(preset), ..JudgeSettings::default() })
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<JudgeSettings, A::Error> {
                JudgeSettings::deserialize(MapAccessDeserializer::new(table))
            }
        }

        // They are named here so that other spellings of them are found.
        const KEYS: &[&str] = &[
            "preset",
            "command",
            "timeout_seconds",
            "max_prompt_bytes",
            "max_answer_bytes",
            "max_prompts",
            "*",
        ];
        from.deserialize_struct("JudgeSettings", KEYS, NameOrTable)
    }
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
        self.command
            .as_deref()
            .or(self.preset.map(Preset::command))
            .map(str::trim)
            .filter(|line| !line.is_empty())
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
            // A preset takes the place of a weaker layer's command too.
            command: self.command.or(weaker.command.filter(|_| self.preset.is_none())),
            preset: self.preset.or(weaker.preset),
            timeout_seconds: self.timeout_seconds.or(weaker.timeout_seconds),
            max_prompt_bytes: self.max_prompt_bytes.or(weaker.max_prompt_bytes),
            max_answer_bytes: self.max_answer_bytes.or(weaker.max_answer_bytes),
            max_prompts: self.max_prompts.or(weaker.max_prompts),
            unknown: weaker.unknown.into_iter().chain(self.unknown).collect(),
        }
    }
}
