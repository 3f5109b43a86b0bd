//! Pairs Claude Code's tool calls with their results, which may come in any order or much later.

use std::collections::HashMap;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::{
    background::Background,
    record::{Block, Record, ShellDetail, ShellInput, SubagentDetail, tagged},
};
use crate::{
    domain::agent::transcript::{EventKind, Exit, Moment, Run, Turn},
    formats::transcript::{
        json,
        reader::SavedOutputs,
        tool::{self, Ending, Input},
    },
};

/// From this version on, a command that ran and failed says so with its status.
const STATES_EXIT_CODE: [u32; 3] = [2, 0, 37];

#[derive(Clone, Serialize, Deserialize)]
enum Call {
    Shell(Run),
    Subagent,
    /// A look at the background task with this id.
    Poll(String),
    /// With when it was asked for.
    Other(tool::Call, Moment),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tools {
    unanswered: HashMap<String, Call>,
    pub background: Background,
    pub saved: SavedOutputs,
    /// The command that the person typed last, until its output follows.
    typed: Option<Run>,
    /// When the edit that was last reported was asked for. Calls sent together run in order, so
    /// that, and not when its result was logged, says whether a run saw it.
    pub edit_asked: Option<Moment>,
}

impl Tools {
    /// Notes a call. If it is one that waits for the person, returns that wait.
    pub fn call(&mut self, block: &Block, at: Moment, cwd: &str) -> Option<Turn> {
        let (id, name) = (block.id.as_ref()?, block.name.as_deref()?);
        let input = Input::new(block.input?.get());
        let call = match name {
            "Bash" | "PowerShell" => {
                let command = input.text(&["command"])?;
                match self.background.shown_by(&command) {
                    Some(task) => Call::Poll(task),
                    // By the time of the result, a `cd` in it has moved the working folder.
                    None => Call::Shell(Run {
                        is_unsandboxed: json::parse::<ShellInput>(block.input?)
                            .is_some_and(|input| input.dangerously_disable_sandbox),
                        ..tool::started(id, at, command, cwd)
                    }),
                }
            }
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                Call::Other(tool::Call::Edit(input.edit(cwd)?), at)
            }
            "Task" | "Agent" | "Workflow" | "Skill" | "SlashCommand" => Call::Subagent,
            "TaskOutput" | "BashOutput" | "AgentOutputTool" => {
                Call::Poll(input.text(&["taskid", "bashid", "agentid"])?)
            }
            "Read" | "Grep" => {
                Call::Poll(self.background.named_in(&input.text(&["filepath", "path"])?)?)
            }
            "AskUserQuestion" => return Some(Turn::asking(input.question())),
            "ExitPlanMode" => return Some(Turn::awaiting_plan_approval()),
            "KillBash" | "KillShell" => return None,
            _ => Call::Other(tool::Call::new(id, name, &input, at, cwd)?, at),
        };
        self.unanswered.insert(id.clone(), call);
        None
    }

    pub fn result(&mut self, block: &Block, record: &Record) -> Option<Vec<EventKind>> {
        let (id, call) = self.unanswered.remove_entry(block.tool_use_id.as_ref()?)?;
        let text = block.content.map(json::text).unwrap_or_default();
        // A second process on the session writes this, and the real result may still follow.
        if text.starts_with("[Tool call interrupted") {
            self.unanswered.insert(id, call.clone());
            return if let Call::Shell(run) = call {
                Some(vec![EventKind::Run(run)])
            } else {
                None
            };
        }
        let ending = match block.is_error {
            Some(true) if is_refusal(&text) => Ending::Refused,
            Some(true) => Ending::Failed,
            _ => Ending::Done,
        };
        Some(match call {
            Call::Shell(run) => vec![self.shell_result(run, &text, ending, record)],
            Call::Other(call, asked) => {
                self.edit_asked = Some(asked);
                let is_shell = matches!(call, tool::Call::Shell { .. });
                call.finish(ending, &if is_shell { self.whole(&text) } else { text })
            }
            _ if ending != Ending::Done => return None,
            Call::Subagent => vec![EventKind::Report(report(text, record)?)],
            Call::Poll(task) => {
                let text = self.whole(&text);
                vec![self.background.news_of(&task, &text)]
            }
        })
    }

    fn shell_result(
        &mut self,
        mut run: Run,
        text: &str,
        ending: Ending,
        record: &Record,
    ) -> EventKind {
        let detail: ShellDetail = record.tool_use_result.and_then(json::parse).unwrap_or_default();
        let moved = regex!(r"(?i)^command [^\n]*background[^\n]*?\bID: ([\w-]+)").captures(text);
        if let Some(task) = detail.background_task_id.or(moved.map(|found| found[1].to_owned())) {
            self.background.follow(&task, &run);
            return EventKind::Run(run);
        }
        let status = regex!(r"^(?:Error: )?Exit code (\d+)\n?").captures(text);
        let failed = ending != Ending::Done;
        let cut_short = detail.interrupted == Some(true)
            || (failed && regex!(r"(?i)command timed out|\[request interrupted").is_match(text));
        run.exit = match &status {
            None if ending == Ending::Refused => {
                return EventKind::Refused(EventKind::Run(run).into());
            }
            _ if cut_short => Exit::Unknown,
            _ if !failed => Exit::Success,
            Some(status) => Exit::Failure(status[1].parse().ok()),
            None if record.is_from(STATES_EXIT_CODE) => Exit::Unknown,
            None => Exit::Failure(None),
        };
        let text = &text[status.map_or(0, |status| status[0].len())..];
        let Some(file) = saved_in(text) else {
            return EventKind::Run(Run { output: text.to_owned(), ..run });
        };
        if let Some(output) = self.saved.take(file) {
            return EventKind::Run(Run { output, ..run });
        }
        // How the output begins says nothing of how it ends, but the agent may yet look.
        if run.exit == Exit::Success {
            run.exit = Exit::Unknown;
        }
        self.background.follow(file.trim_end_matches(".txt"), &run);
        EventKind::Run(run)
    }

    /// A result, or the output that it stands in for. Of one that is gone, nothing is known.
    fn whole(&mut self, text: &str) -> String {
        let Some(file) = saved_in(text) else { return text.to_owned() };
        let saved = self.saved.take(file).unwrap_or_default();
        // An MCP tool's result may be saved as its list of blocks.
        let blocks = serde_json::from_str(&saved).map(json::text).ok();
        blocks.filter(|blocks| !blocks.is_empty()).unwrap_or(saved)
    }

    /// A command that the person ran with `!`. One record has the command and the next its output.
    pub fn typed(&mut self, text: &str, id: &str, at: Moment, cwd: &str) -> Option<EventKind> {
        if let Some(command) = tagged(text, "bash-input") {
            self.typed = Some(tool::started(id, at, command.trim().to_owned(), cwd));
            return None;
        }
        let streams = ["bash-stdout", "bash-stderr"].map(|tag| tagged(text, tag).unwrap_or(""));
        let output = self.whole(&streams.join("\n"));
        Some(EventKind::Run(Run { output, ..self.typed.take()? }))
    }
}

/// Whether an error says that the tool was never started.
fn is_refusal(error: &str) -> bool {
    regex!(
        r"(?i)^(?:<tool_use_error>|the user doesn't want|(?:tool )?permission (?:to use|for this|request)|(?:error: |hook )?pretooluse|\[request interrupted|[^\n]*(?:requires? approval|blocked by hook|(?:is|was) blocked\.|has been denied|haven't granted))"
    )
    .is_match(error)
}

/// The name of the file that holds a result which was too long to show.
fn saved_in(text: &str) -> Option<&str> {
    let notice = regex!(
        r"^\s*(?:<persisted-output>\s*|Error: result \()[^\n]*saved to[^\n]*tool-results[/\\]([\w.-]*\w)"
    );
    Some(notice.captures(text)?.get(1)?.as_str())
}

/// `None` where the work has only been started.
fn report(text: String, record: &Record) -> Option<String> {
    let detail: SubagentDetail = record.tool_use_result.and_then(json::parse).unwrap_or_default();
    let is_launch = detail.status.is_some_and(|status| status.ends_with("launched"))
        || ["Async agent launched", "Launching "].iter().any(|start| text.starts_with(start));
    // The result's own text wraps the report in a notice.
    (!is_launch)
        .then(|| detail.content.map(json::text).filter(|bare| !bare.is_empty()).unwrap_or(text))
}
