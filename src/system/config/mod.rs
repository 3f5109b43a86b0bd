//! Settings, in layers. `docs/configuration.md` lists the keys.

mod checks;
mod judge;
mod notify;
mod pasted;
mod proof;
mod quiz;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use globset::{Glob, GlobSet};
use serde::Deserialize;

pub use self::{
    checks::{Checks, Server},
    judge::JudgeSettings,
    notify::NotifySettings,
    proof::ProofSettings,
    quiz::QuizSettings,
};
use super::{environment::Environment, files};
use crate::{
    domain::{
        agent::program::Program,
        error::{Error, Result},
        findings::{
            finding::Finding,
            rule::{Rule, Severity},
        },
        ledger::Policy,
    },
    formats::typed_toml,
};

pub const PROJECT_FILE: &str = ".dawnwatch.toml";

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub theme: Option<String>,
    pub ascii: Option<bool>,
    pub spec: Option<PathBuf>,
    pub watch: Watch,
    pub checks: Checks,
    pub quiz: QuizSettings,
    pub rules: BTreeMap<Rule, RuleSettings>,
    /// Settings for single repositories, by the path of their main worktree.
    repo: BTreeMap<PathBuf, Config>,
    /// Filled only from a [`PersonalFile`], so that no repository can name a command for it.
    #[serde(skip)]
    pub judge: JudgeSettings,
    #[serde(rename = "judge")]
    unread_judge: Option<toml::Value>,
    /// Likewise.
    #[serde(skip)]
    pub notify: NotifySettings,
    #[serde(rename = "notify")]
    unread_notify: toml::Table,
    /// Likewise, so that no repository can have its own code run.
    #[serde(skip)]
    pub proof: ProofSettings,
    #[serde(rename = "proof")]
    unread_proof: toml::Table,
    /// Likewise, so that no repository can turn a key that moves into one that decides.
    #[serde(skip)]
    pub keys: BTreeMap<String, KeyNames>,
    #[serde(rename = "keys")]
    unread_keys: toml::Table,
    /// Likewise. The command that starts each agent when a review is sent to it.
    #[serde(skip)]
    pub agents: BTreeMap<Program, String>,
    #[serde(rename = "agents")]
    unread_agents: toml::Table,
}

/// What is read from the user's own file and from `--config`, and never from a project's.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PersonalFile {
    judge: JudgeSettings,
    notify: NotifySettings,
    proof: ProofSettings,
    keys: BTreeMap<String, KeyNames>,
    agents: BTreeMap<Program, String>,
    repo: BTreeMap<PathBuf, PersonalFile>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Watch {
    pub logs: Vec<PathBuf>,
    pub checkpoints: Vec<PathBuf>,
    pub transcripts: Vec<PathBuf>,
    /// From a path in a transcript to the same place on this machine.
    pub paths: BTreeMap<String, PathBuf>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleSettings {
    pub severity: Option<Severity>,
    allow: Patterns,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a key in quotes, or a list of them")]
pub enum KeyNames {
    One(String),
    Several(Vec<String>),
}

impl KeyNames {
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

impl RuleSettings {
    /// The paths on which the rule is allowed, as they were typed.
    pub fn allowed(&self) -> &[String] {
        &self.allow.sources
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Patterns {
    sources: Vec<String>,
    sets: Vec<GlobSet>,
}

impl Patterns {
    fn add(&mut self, other: Self) {
        let new: Vec<_> =
            other.sources.into_iter().filter(|source| !self.sources.contains(source)).collect();
        self.sources.extend(new);
        self.sets.extend(other.sets);
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = globset::Error;

    fn try_from(sources: Vec<String>) -> Result<Self, Self::Error> {
        let globs: Result<Vec<_>, _> = sources.iter().map(|source| Glob::new(source)).collect();
        Ok(Self { sets: vec![GlobSet::new(globs?)?], sources })
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources
    }
}

impl Config {
    /// A project's file. `name` is how messages refer to it, and `next_step` how to fix it.
    pub fn parse(text: &str, name: &str, next_step: &str) -> Result<Self> {
        let (rest, lines) = pasted::split(text);
        let mut config: Self = typed_toml::parse(&rest, name, next_step)?;
        for line in lines {
            let pasted: Self = typed_toml::parse(&line, name, next_step)?;
            for (path, section) in &pasted.repo {
                let own = config.repo.entry(path.clone()).or_default();
                *own = std::mem::take(own).overlaid(section);
            }
            config = config.overlaid(&pasted);
        }
        Ok(config)
    }

    /// A file of the user's own.
    fn load(path: &Path) -> Result<Self> {
        let text = files::read_text(path).map_err(|error| Error::unreadable(path, &error))?;
        let name = path.display().to_string();
        let next_step = "correct that line; docs/configuration.md lists the keys";
        let mut config = Self::parse(&text, &name, next_step)?;
        let PersonalFile { judge, notify, proof, keys, agents, repo } =
            typed_toml::parse(&pasted::split(&text).0, &name, next_step)?;
        (config.keys, config.agents) = (keys, agents);
        (config.judge, config.notify, config.proof) = (judge, notify, proof);
        for (path, section) in repo {
            let own = config.repo.entry(path).or_default();
            (own.judge, own.notify, own.keys) = (section.judge, section.notify, section.keys);
            (own.proof, own.agents) = (section.proof, section.agents);
        }
        Ok(config)
    }

    /// Single settings of `stronger` win, and its lists add to ours.
    #[must_use]
    fn overlaid(mut self, stronger: &Self) -> Self {
        let Self {
            theme,
            ascii,
            keys,
            spec,
            watch,
            checks,
            quiz,
            rules,
            judge,
            notify,
            proof,
            agents,
            ..
        } = stronger.clone();
        self.theme = theme.or(self.theme);
        self.ascii = ascii.or(self.ascii);
        self.keys.extend(keys);
        self.agents.extend(agents);
        self.spec = spec.or(self.spec);
        self.checks = checks.or(self.checks);
        self.quiz = quiz.or(self.quiz);
        self.judge = judge.or(self.judge);
        self.notify = notify.or(self.notify);
        self.proof = proof.or(self.proof);
        self.watch.logs.extend(watch.logs);
        self.watch.checkpoints.extend(watch.checkpoints);
        self.watch.transcripts.extend(watch.transcripts);
        self.watch.paths.extend(watch.paths);
        for (rule, RuleSettings { severity, allow }) in rules {
            let ours = self.rules.entry(rule).or_default();
            ours.severity = severity.or(ours.severity);
            ours.allow.add(allow);
        }
        self
    }
}

impl Policy for Config {
    fn apply(&self, finding: Finding) -> Option<Finding> {
        let Some(settings) = self.rules.get(&finding.rule) else { return Some(finding) };
        let severity = settings.severity.unwrap_or(finding.severity);
        (!settings.allow.sets.iter().any(|set| set.is_match(&*finding.location.file)))
            .then_some(Finding { severity, ..finding })
    }
}

/// The layers that the person controls, between which a project's own config is laid.
#[derive(Debug, Clone, Default)]
pub struct PersonalConfig {
    user: Config,
    named: Config,
}

impl PersonalConfig {
    pub fn load(environment: &Environment, named: Option<&Path>) -> Result<Self> {
        let user = Some(environment.config_file.as_path()).filter(|path| path.exists());
        let load =
            |path: Option<&Path>| path.map(Config::load).transpose().map(Option::unwrap_or_default);
        Ok(Self { user: load(user)?, named: load(named)? })
    }

    pub fn around(&self, project: &Config, main_root: &Path, environment: &Environment) -> Config {
        let with_own_section = |config: &Config| {
            let is_this = |path: &Path| {
                environment
                    .expand(path, &environment.home)
                    .canonicalize()
                    .is_ok_and(|path| path == main_root)
            };
            let sections = config.repo.iter().filter(|(path, _)| is_this(path));
            sections.fold(config.clone(), |config, (_, section)| config.overlaid(section))
        };
        with_own_section(&self.user).overlaid(project).overlaid(&with_own_section(&self.named))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::location::Location;

    fn parse(text: &str) -> Result<Config> {
        Config::parse(text, "a.toml", "fix it")
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, expected) in [
            ("\n[watch]\nlog = []", "a.toml, line 3: unknown field `log`"),
            ("[rules.untraced]\n", "a.toml, line 1: `untraced` is not a rule"),
            ("[rules.ended-red]\nseverity = 'loud'", "a.toml, line 2: `loud` is not LOW"),
            ("[rules.ended-red]\nallow = ['a[']", "a.toml, line 2: error parsing glob"),
        ] {
            let message = parse(text).unwrap_err().message;
            assert!(message.starts_with(expected), "{message}");
        }
    }

    #[test]
    fn settings_are_respelled_in_every_section_and_the_users_own_names_are_not() {
        let plain = "[checks]\ntimeout_seconds = 5\n[checks.server]\nurl = 'u'\n\
            [watch.paths]\n'/My-App' = 'a'\n[repo.'~/My-App'.rules.todo-left]\nseverity = 'LOW'";
        let typed = plain.replace("[checks]\ntimeout_s", "[Checks]\nTimeout-S");
        let config = parse(&typed.replace("severity", "SEVERITY")).unwrap();
        assert_eq!(config, parse(plain).unwrap());
        assert!(config.watch.paths.contains_key("/My-App"));
        assert!(config.repo[Path::new("~/My-App")].rules.contains_key(&Rule::TodoLeft));

        let text = "[Judge]\nMax-Prompts = 2\nModel = 'a'\n\
            [NOTIFY]\nbell = false\nBell = true\nDesktop = 'no'";
        let PersonalFile { judge, notify, .. } = typed_toml::parse(text, "", "").unwrap();
        assert_eq!((judge.prompts(), notify.rings_bell()), (2, false));
        assert_eq!(judge.unknown_keys().collect::<Vec<_>>(), ["Model"]);
        assert_eq!(notify.ignored, ["Bell", "desktop"]);
    }

    #[test]
    fn a_stronger_layer_changes_only_what_it_names() {
        let weak = parse("theme = 'light'\n[rules.untraced-hunk]\nallow = ['docs/**']").unwrap();
        let config = weak.overlaid(&parse("[rules.untraced-hunk]\nseverity = 'medium'").unwrap());
        let weigh = |file| {
            let finding = Finding::new(Rule::UntracedHunk, Location::new(file, 1), "", "", "");
            config.apply(finding).map(|finding| finding.severity)
        };
        assert_eq!((weigh("docs/a/b.md"), weigh("src/a.rs")), (None, Some(Severity::Medium)));
        assert_eq!(config.theme.as_deref(), Some("light"));
    }
}
