//! Runs the user's judge command, and keeps its answers.

use std::{fs, io, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    command::{Cancel, Exchange, Job},
    config::JudgeSettings,
    environment::Environment,
    files, platform,
    state::RepoState,
};
use crate::{
    analysis::judge::{self, Prompt},
    domain::{checks::run::Ending, digest::Digest, text::one_line},
};

const VERSION: u32 = 1;

pub struct JudgeCommand {
    line: String,
    settings: JudgeSettings,
    cache: PathBuf,
    cancel: Cancel,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    answers: Vec<Value>,
}

impl JudgeCommand {
    pub fn new(
        settings: &JudgeSettings,
        state: &RepoState,
        environment: &Environment,
        cancel: &Cancel,
    ) -> Option<Self> {
        Some(Self {
            line: settings.line(&environment.codex_dir)?,
            settings: settings.clone(),
            cache: state.cache().join("judge"),
            cancel: cancel.clone(),
        })
    }

    pub fn settings(&self) -> &JudgeSettings {
        &self.settings
    }

    /// The entries of its reply, unchecked. An error says what went wrong and what to do.
    pub fn ask(&self, prompt: &Prompt) -> Result<Vec<Value>, String> {
        let Exchange { ending, output, errors, is_flood } = self.run(prompt).map_err(|error| {
            format!("it could not be started: {error}; check `sh` and the temporary folder")
        })?;
        let last_words = || {
            let last =
                [&errors, &output].map(|text| text.lines().rfind(|line| !line.trim().is_empty()));
            last.into_iter()
                .flatten()
                .next()
                .map_or(String::new(), |line| format!(" (“{}”)", one_line(line, 200)))
        };
        let next_step = "check `command` under [judge]";
        match ending {
            _ if is_flood => Err(format!(
                "it printed more than {} bytes; {next_step}, or raise `max_answer_bytes`",
                self.settings.answer_bytes()
            )),
            Ending::Exited(0) => judge::entries_in(&output, &prompt.token).ok_or_else(|| {
                let start = one_line(&output, 120);
                format!("its reply (“{start}”) holds no JSON answer to this prompt; {next_step}")
            }),
            Ending::Exited(code) => {
                Err(format!("it exited with {code}{}; {next_step}", last_words()))
            }
            Ending::Killed => {
                Err(format!("it was killed by a signal{}; {next_step}", last_words()))
            }
            Ending::TimedOut => Err(format!(
                "it did not finish in {} s; {next_step}, or raise `timeout_seconds`",
                self.settings.time_limit().as_secs()
            )),
            Ending::Cancelled => Err("it was interrupted; run the same command again".to_owned()),
        }
    }

    /// In an empty folder, where an agent's CLI finds none of the repository's hooks or settings.
    fn run(&self, prompt: &Prompt) -> io::Result<Exchange> {
        let folder = tempfile::Builder::new().prefix("dawnwatch-judge-").tempdir()?;
        let variables = [
            ("DAWNWATCH_JUDGE_TOKEN", prompt.token.clone()),
            ("DAWNWATCH_JUDGE_SCHEMA", prompt.schema.clone()),
        ];
        let time_limit = self.settings.time_limit();
        let job =
            Job { command: &self.line, folder: folder.path(), variables: &variables, time_limit };
        job.exchange(&prompt.text, self.settings.answer_bytes(), &self.cancel)
    }

    fn file_for(&self, prompt: &Prompt) -> PathBuf {
        self.cache.join(format!("{}.json", Digest::of_parts([&self.line, &prompt.text])))
    }

    pub fn recall(&self, prompt: &Prompt) -> Option<Vec<Value>> {
        let kept: Kept = serde_json::from_slice(&files::read(&self.file_for(prompt)).ok()?).ok()?;
        (kept.version == VERSION).then_some(kept.answers)
    }

    /// A failure costs only a second asking, so it is not reported.
    pub fn keep(&self, prompt: &Prompt, answers: Vec<Value>) {
        let _ = platform::create_private_dir(&self.cache).and_then(|()| {
            let kept = serde_json::to_vec(&Kept { version: VERSION, answers })?;
            files::replace(&self.file_for(prompt), &kept)
        });
    }

    pub fn forget(&self, prompt: &Prompt) {
        let _ = fs::remove_file(self.file_for(prompt));
    }
}
