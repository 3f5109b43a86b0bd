//! Pairs Codex's tool calls with their results, and with its own records of how they ended.

use std::collections::HashMap;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::{
    output,
    processes::{self, Ended, Processes, Step},
    record::{self, Arguments, Invocation, Payload, Planned, ToolResult, folder},
    script,
};
use crate::{
    domain::agent::transcript::{Edit, EventId, EventKind, Exit, Moment, Run},
    formats::transcript::patch,
    formats::transcript::{
        json,
        tool::{self, Ending, Input},
    },
};

/// The record at hand.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub id: EventId,
    pub at: Moment,
    pub cwd: &'a str,
}

#[derive(Serialize, Deserialize)]
enum Call {
    Patch(Vec<Edit>),
    /// A subagent's report will answer it.
    Delegation,
    Other(tool::Call),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tools {
    pub processes: Processes,
    pub plan: Vec<Planned>,
    unanswered: HashMap<String, Call>,
    /// The last patch: when it was done by Codex's own clock, and where it stands.
    patched: Option<(Option<i64>, Moment)>,
}

/// What a script does has ids of this form, which match no call.
fn is_from_script(call: &str) -> bool {
    call.starts_with("exec-")
}

impl Tools {
    pub fn call(&mut self, id: &str, name: &str, input: &str, here: Here) -> Vec<EventKind> {
        let arguments: Arguments = serde_json::from_str(input).unwrap_or_default();
        let (mut steps, mut unread, mut call) = (Vec::new(), Vec::new(), None);
        match name {
            "exec" => {
                let script = script::read(input);
                (steps, unread) = (script.steps, script.other_tools);
                // An MCP tool leaves a record of its own.
                unread.retain(|name| !name.starts_with("mcp__") && tool::may_check(name));
                self.plan = script.plan.unwrap_or_else(|| std::mem::take(&mut self.plan));
            }
            "update_plan" => self.plan = arguments.plan,
            "apply_patch" => {
                let text = arguments.input.as_deref().unwrap_or(input);
                call = Some(Call::Patch(patch::edits(text, here.cwd)));
            }
            "write_stdin" => steps.push(Step::Poll(arguments.session_id.map(|id| id.to_string()))),
            "wait" if arguments.cell_id.is_some() => {
                self.processes.wait(id, &arguments.cell_id.unwrap_or_default());
            }
            "wait" | "wait_agent" | "close_agent" => call = Some(Call::Delegation),
            "send_input" | "resume_agent" | "followup_task" | "interrupt_agent" => {}
            "shell" | "shell_command" | "exec_command" | "container.exec" => {
                let (command, workdir) = (arguments.command, arguments.workdir);
                steps
                    .extend(command.map(|line| Step::Start { command: line.into_line(), workdir }));
            }
            _ => {
                let input = Input::new(input);
                call = tool::Call::new(id, name, &input, here.at, here.cwd).map(Call::Other);
            }
        }
        self.unanswered.extend(call.map(|call| (id.to_owned(), call)));
        self.processes.begin(id, steps, here.id, here.at, here.cwd);
        unread.into_iter().map(EventKind::UnreadTool).collect()
    }

    pub fn result(&mut self, call: &str, payload: &Payload) -> Vec<EventKind> {
        let blocks = || payload.output.map(json::texts).unwrap_or_default();
        match self.unanswered.remove(call) {
            Some(Call::Patch(edits)) => edited(edits, blocks().concat().contains("Success")),
            Some(Call::Delegation) => vec![EventKind::Report(blocks().join("\n"))],
            Some(Call::Other(call)) => {
                let text = blocks().join("\n");
                call.finish(ending(&text, false), &output::of_tool(&text))
            }
            None => self.processes.answer(call, blocks),
        }
    }

    /// It can record a failure that the model never polled for. `began` is by Codex's own clock.
    pub fn command_ended(
        &mut self,
        call: &str,
        payload: &Payload,
        began: Option<i64>,
        here: Here,
    ) -> Option<EventKind> {
        let command = json::parse::<record::Command>(payload.command?)?.into_line();
        let is_declined = payload.has_status("declined");
        let exit =
            payload.exit_code.map(Exit::from_code).or(is_declined.then_some(Exit::Unknown))?;
        let workdir = payload.cwd.as_deref().map_or_else(|| here.cwd.to_owned(), folder);
        let output = payload.aggregated_output.and_then(json::string).unwrap_or_default();
        let session = payload.process_id.and_then(json::string);
        let has_processes = payload.source.is_some_and(|source| source.get().contains("unified"));
        let never_ran =
            is_declined || (exit == Exit::Unknown && has_processes && session.is_none());

        self.processes.are_all_recorded |= is_from_script(call);
        let fresh = Run { output, exit, ..processes::run(here.id, here.at, command, workdir) };
        let mut run = self.processes.end(Ended { call, session, run: fresh })?;
        if is_from_script(call) {
            run.started = self.start_in_script(run.started, began, here.at);
        }
        let kind = EventKind::Run(run);
        Some(if never_ran { EventKind::Refused(kind.into()) } else { kind })
    }

    /// A script's call is older than the patches that it makes before a command, and a command's
    /// record is newer than those made while it ran.
    fn start_in_script(&self, called: Moment, began: Option<i64>, now: Moment) -> Moment {
        let time = began.and_then(|began| jiff::Timestamp::from_millisecond(began).ok());
        let clocked = Moment { time: time.unwrap_or(called.time).min(now.time), ..called };
        let seen = self.patched.filter(|(done, _)| began.is_none() || *done <= began);
        seen.map_or(clocked, |(_, patch)| patch.max(clocked))
    }

    pub fn patch_ended(
        &mut self,
        call: &str,
        payload: &Payload,
        done: Option<i64>,
        here: Here,
    ) -> Vec<EventKind> {
        self.unanswered.remove(call);
        let applied = payload.success.unwrap_or_else(|| payload.has_status("completed"));
        if applied {
            self.patched = Some((done.or(Some(here.at.time.as_millisecond())), here.at));
            self.processes.note_patch(here.at);
        }
        let changes = payload.changes.map(|changes| patch::changes(changes, here.cwd));
        edited(changes.unwrap_or_default(), applied)
    }

    pub fn mcp_call_ended(
        &mut self,
        id: &str,
        Invocation { server, tool, arguments }: Invocation,
        payload: &Payload,
        here: Here,
    ) -> Option<Vec<EventKind>> {
        let call = match self.unanswered.remove(id) {
            Some(Call::Other(call)) => call,
            None if is_from_script(id) => {
                let input = Input::new(arguments.map_or("", |arguments| arguments.get()));
                tool::Call::new(id, &format!("mcp__{server}__{tool}"), &input, here.at, here.cwd)?
            }
            _ => return None,
        };
        let result: ToolResult = payload.result.and_then(json::parse).unwrap_or_default();
        let error = payload.error.and_then(json::parse::<Payload>).and_then(|error| error.message);
        let (text, failed) = error.map_or_else(|| result.read(), |why| (json::text(why), true));
        Some(call.finish(ending(&text, failed || payload.has_status("failed")), &text))
    }
}

fn ending(result: &str, failed: bool) -> Ending {
    let refusal = regex!(
        r"^(?:unsupported (?:custom tool )?call|failed to parse function arguments|user (?:rejected|cancelled))"
    );
    match failed {
        _ if refusal.is_match(result) => Ending::Refused,
        true => Ending::Failed,
        false => Ending::Done,
    }
}

fn edited(edits: Vec<Edit>, applied: bool) -> Vec<EventKind> {
    let kinds = edits.into_iter().map(EventKind::Edit);
    kinds.map(|kind| if applied { kind } else { EventKind::Refused(kind.into()) }).collect()
}
