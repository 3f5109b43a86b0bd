//! The settings under `[judge]`.

use std::{
    fmt,
    num::{NonZeroU64, NonZeroUsize},
    path::Path,
    time::Duration,
};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, Visitor, value::MapAccessDeserializer},
};

use crate::{formats::runner::selection::quoted, system::files};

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

/// An agent's own program, with its tools and hooks switched off. The user's settings are kept,
/// since they say which provider may see the code.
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
                 --setting-sources user --settings '{\"disableAllHooks\": true}' --no-session-persistence"
            }
            Self::Codex => {
                "codex exec --ignore-rules --ephemeral --skip-git-repo-check --sandbox read-only \
                 -c web_search=disabled -c 'notify=[]' -c features.hooks=false \
                 -c features.shell_tool=false -c features.unified_exec=false \
                 -c features.view_image=false -c features.apps=false -c features.plugins=false \
                 -c features.browser_use=false -c features.computer_use=false \
                 -c features.image_generation=false -"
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

    /// As [`Self::command`], ready to run. Codex has no one switch for its MCP servers, so each
    /// that the config in `codex_dir` names is switched off.
    pub fn line(&self, codex_dir: &Path) -> Option<String> {
        let command = self.command()?;
        if command != Preset::Codex.command() {
            return Some(command.to_owned());
        }
        let text = files::read_text(&codex_dir.join("config.toml")).unwrap_or_default();
        let config: toml::Table = text.parse().unwrap_or_default();
        let servers =
            config.get("mcp_servers").and_then(toml::Value::as_table).into_iter().flatten();
        let switches =
            servers.map(|(name, _)| quoted(["-c", &format!("mcp_servers.{name}.enabled=false")]));
        Some(command.to_owned() + &switches.collect::<String>())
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::typed_toml;

    #[derive(Debug, Deserialize)]
    struct File {
        judge: JudgeSettings,
    }

    fn read(text: &str) -> JudgeSettings {
        typed_toml::parse::<File>(text, "config.toml", "").unwrap().judge
    }

    #[test]
    fn one_word_sets_a_judge_up_and_takes_the_place_of_a_weaker_command() {
        for text in ["judge = 'claude'", "Judge = ' Claude'", "[judge]\npreset = 'claude'"] {
            let settings = read(text).or(read("[judge]\ncommand = 'other'"));
            assert!(settings.command().unwrap().starts_with("claude -p"), "{text}");
        }
        assert_eq!(read("[judge]\ncommand = ''").or(read("judge = 'codex'")).command(), None);
        let error = typed_toml::parse::<File>("judge = 'other'", "config.toml", "").unwrap_err();
        assert!(error.to_string().contains("needs a `command`"), "{error}");
    }

    #[test]
    fn codex_starts_none_of_its_mcp_servers() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("config.toml"), "[mcp_servers.mail]\ncommand = 'x'")
            .unwrap();
        let words = shlex::split(&read("judge = 'codex'").line(folder.path()).unwrap()).unwrap();
        assert_eq!(words.last().unwrap(), "mcp_servers.mail.enabled=false");
    }
}
