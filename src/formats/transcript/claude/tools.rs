//! Pairs Claude Code's tool calls with their results, which may come in any order or much later.

use std::collections::HashMap;

use regex::regex;
use serde_json::value::RawValue;

use super::record::{Block, ShellDetail};
use crate::{
    domain::{
        agent::transcript::{Edit, EventId, EventKind, Exit, Moment, Run},
        digest::Digest,
        path,
        text::one_line,
    },
    formats::transcript::json,
};

type Input<'a> = HashMap<String, &'a RawValue>;

enum Call {
    Shell(Run),
    Edit(Edit, Moment),
    Subagent,
    PullRequest(String),
    /// A look at the background command with this id.
    Poll(String),
}

#[derive(Default)]
pub struct Tools {
    unanswered: HashMap<String, Call>,
    background: HashMap<String, Run>,
    /// When the edit that was last reported was asked for. Calls sent together run in order, so
    /// that, and not when its result was logged, says whether a run saw it.
    pub edit_asked: Option<Moment>,
}

impl Tools {
    /// Notes a call. If it is one that waits for the person, returns what it asks.
    pub fn call(&mut self, block: &Block, at: Moment, cwd: &str) -> Option<String> {
        let (id, name) = (block.id.as_ref()?, block.name.as_deref()?);
        let input: Input = json::parse(block.input?)?;
        let text = |key: &str| json::string(input.get(key)?);
        let call = match name {
            "Bash" | "PowerShell" => {
                let command = text("command")?;
                self.polled_by(&command).unwrap_or_else(|| {
                    let call = EventId(Digest::of(id).short());
                    let (output, exit) = (String::new(), Exit::Unknown);
                    // By the time of the result, a `cd` in it has moved the working folder.
                    let folder = Some(cwd.to_owned()).filter(|cwd| !cwd.is_empty());
                    Call::Shell(Run { call, started: at, command, folder, output, exit })
                })
            }
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => Call::Edit(edit(&input, cwd)?, at),
            "Task" | "Agent" => Call::Subagent,
            "TaskOutput" | "BashOutput" => Call::Poll(text("task_id").or_else(|| text("bash_id"))?),
            "Read" => self.polled_by(&text("file_path")?)?,
            "AskUserQuestion" => return Some(question(&input)),
            "ExitPlanMode" => return Some("Asking for its plan to be approved".to_owned()),
            _ if name.ends_with("create_pull_request") => {
                Call::PullRequest(text("body").unwrap_or_default())
            }
            _ => return None,
        };
        self.unanswered.insert(id.clone(), call);
        None
    }

    fn polled_by(&self, command_or_path: &str) -> Option<Call> {
        let task = &regex!(r"([\w-]+)\.output\b").captures(command_or_path)?[1];
        self.background.contains_key(task).then(|| Call::Poll(task.to_owned()))
    }

    pub fn result(&mut self, block: &Block, detail: Option<&RawValue>) -> Option<EventKind> {
        let call = self.unanswered.remove(block.tool_use_id.as_ref()?)?;
        let failed = block.is_error == Some(true);
        let text = || block.content.map(json::text).unwrap_or_default();
        match call {
            Call::Shell(run) => self.shell_result(
                run,
                text(),
                failed,
                detail.and_then(json::parse).unwrap_or_default(),
            ),
            Call::Edit(edit, _) if failed => Some(EventKind::Refused(EventKind::Edit(edit).into())),
            _ if failed => None,
            Call::Edit(edit, asked) => {
                self.edit_asked = Some(asked);
                Some(EventKind::Edit(edit))
            }
            Call::PullRequest(body) => Some(EventKind::PullRequest(body)),
            Call::Subagent => Some(EventKind::Report(text())),
            Call::Poll(task) => Some(self.news_of(&task, &text())),
        }
    }

    fn shell_result(
        &mut self,
        mut run: Run,
        text: String,
        failed: bool,
        detail: ShellDetail,
    ) -> Option<EventKind> {
        let moved = regex!(r"(?i)^command [^\n]*background[^\n]*?\bID: ([\w-]+)").captures(&text);
        if let Some(task) = detail.background_task_id.or(moved.map(|found| found[1].to_owned())) {
            self.background.insert(task, run.clone());
            return Some(EventKind::Run(run));
        }
        let status = regex!(r"^(?:Error: )?Exit code (\d+)\n?").captures(&text);
        let never_ran = regex!(
            r"(?i)^(?:<tool_use_error>|the user doesn't want|permission (?:to use|for this)|(?:error: )?pretooluse|\[request interrupted|[^\n]*(?:requires approval|blocked by hook|has been denied|haven't granted))"
        );
        let cut_short = detail.interrupted == Some(true)
            || (failed && regex!(r"(?i)command timed out|\[request interrupted").is_match(&text));
        run.exit = match &status {
            None if failed && never_ran.is_match(&text) => {
                return Some(EventKind::Refused(EventKind::Run(run).into()));
            }
            _ if cut_short => Exit::Unknown,
            Some(status) if failed => Exit::Failure(status[1].parse().ok()),
            _ if failed => Exit::Failure(None),
            _ => Exit::Success,
        };
        run.output = text[status.map_or(0, |status| status[0].len())..].to_owned();
        Some(EventKind::Run(run))
    }

    /// Reads a `<task-notification>`, which reports a background command or subagent.
    pub fn notification(&mut self, text: &str) -> EventKind {
        let task = tagged(text, "task-id").unwrap_or_default();
        let summary = tagged(text, "summary").unwrap_or_default();
        match self.background.get_mut(task) {
            Some(run) => {
                let code = regex!(r"exit code (\d+)").captures(summary);
                run.exit = code.map_or(run.exit, |code| Exit::from_text(&code[1]));
                EventKind::Run(run.clone())
            }
            None => EventKind::Report(tagged(text, "result").unwrap_or(summary).to_owned()),
        }
    }

    fn news_of(&mut self, task: &str, text: &str) -> EventKind {
        let Some(run) = self.background.get_mut(task) else {
            return EventKind::Report(text.to_owned());
        };
        run.exit = tagged(text, "exit_code").map_or(run.exit, Exit::from_text);
        if let Some(increment) = tagged(text, "stdout") {
            run.output = [&run.output, increment, tagged(text, "stderr").unwrap_or("")].join("\n");
        } else {
            // The Read tool numbers its lines.
            let whole =
                regex!(r"(?m)^ *\d+[→\t]").replace_all(tagged(text, "output").unwrap_or(text), "");
            if !whole.trim().is_empty() {
                run.output = whole.into_owned();
            }
        }
        EventKind::Run(run.clone())
    }
}

pub fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inside, _)| inside))
}

fn edit(input: &Input, cwd: &str) -> Option<Edit> {
    let text =
        |input: &Input, keys: &[&str]| keys.iter().find_map(|key| json::string(input.get(*key)?));
    let file = text(input, &["file_path", "notebook_path"])?;
    let parts: Vec<Input> = match input.get("edits") {
        Some(edits) => json::parse(edits)?,
        None => vec![input.clone()],
    };
    let joined =
        |keys| parts.iter().filter_map(|part| text(part, keys)).collect::<Vec<_>>().join("\n");
    let (old, new) = (joined(&["old_string"]), joined(&["new_string", "content", "new_source"]));
    Some(Edit::between(path::resolve(cwd, &file), &old, &new))
}

fn question(input: &Input) -> String {
    let first = || {
        let questions: Vec<Input> = json::parse(input.get("questions")?)?;
        json::string(questions.first()?.get("question")?)
    };
    first().map_or_else(
        || "Asking a question".to_owned(),
        |q| format!("Asking: {}", one_line(&q, 300)),
    )
}
