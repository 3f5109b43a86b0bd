//! Codex CLI's rollouts, in the legacy and the paginated layout.

mod output;
mod patch;
mod processes;
mod record;
mod script;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, sync::Arc};

use jiff::Timestamp;
use regex::regex;

use self::{
    processes::{Processes, Step},
    record::{Arguments, IGNORED, Payload, Planned, RateLimits, Record, Spending},
};
use super::{
    json,
    reader::{Agent, Reader, Skip, stopped_by},
};
use crate::domain::{
    agent::{
        effort::{Bills, Task, TaskStatus},
        transcript::{Edit, Event, EventId, EventKind, Moment, StatedBranch, Turn, Voice},
    },
    digest::Digest,
    path,
    text::one_line,
};

pub(super) const AGENT: Agent = Agent {
    wrote: |line| serde_json::from_str::<Record>(line).is_ok(),
    reader: || Box::new(CodexReader::default()),
};

#[derive(Default)]
struct CodexReader {
    at: Moment,
    cwd: Arc<str>,
    branch: Option<StatedBranch>,
    thread: Option<String>,
    /// For a helper thread, the thread that it works for.
    parent: Option<String>,
    is_helper: bool,
    /// A fork opens with its parent's answers, but not with the calls behind them.
    is_replaying: bool,
    turn: Turn,
    processes: Processes,
    /// Patches that await their result, by call.
    patches: HashMap<String, Vec<Edit>>,
    /// Calls that a subagent's report will answer.
    delegations: Vec<String>,
    bills: Bills,
    plan: Vec<Planned>,
    layout: String,
}

impl Reader for CodexReader {
    fn read_line(&mut self, number: u32, line: &str, events: &mut Vec<Event>) -> Result<(), Skip> {
        self.at.line = number;
        json::each_record(line, |record: Record| {
            if let Some(time) = record.timestamp.as_ref().and_then(|time| time.parse().ok()) {
                self.at.time = self.at.time.max(time);
            }
            let kinds = self.read(&record)?;
            let voice = match kinds.first() {
                Some(EventKind::Run(_)) if is_typed(&record.payload) => Voice::Person,
                _ if self.is_helper => Voice::Subagent,
                _ => Voice::Main,
            };
            let (origin, at, cwd) = (self.next_id(), self.at, &self.cwd);
            events.extend(kinds.into_iter().zip(0..).map(|(kind, ordinal)| Event {
                id: EventId(origin.0.wrapping_add(ordinal)),
                at,
                cwd: cwd.clone(),
                branch: self.branch.clone(),
                voice,
                kind,
            }));
            Ok(())
        })
    }

    fn turn(&self) -> &Turn {
        &self.turn
    }

    fn last_heard(&self) -> Timestamp {
        self.at.time
    }

    fn session(&self) -> Option<&str> {
        self.parent.as_deref().or(self.thread.as_deref())
    }

    fn program(&self) -> &'static str {
        "codex"
    }

    fn bills(&self) -> &Bills {
        &self.bills
    }

    fn tasks(&self) -> Vec<Task> {
        let task = |planned: &Planned| Task {
            title: planned.step.clone(),
            status: TaskStatus::named(&planned.status),
        };
        self.plan.iter().map(task).collect()
    }

    fn layout(&self) -> &str {
        &self.layout
    }
}

impl CodexReader {
    fn next_id(&self) -> EventId {
        let thread = self.thread.as_deref().unwrap_or_default();
        let parts = [
            thread.as_bytes(),
            &self.at.time.as_millisecond().to_le_bytes(),
            &self.at.line.to_le_bytes(),
        ];
        EventId(Digest::of_parts(parts).short())
    }

    fn read(&mut self, Record { kind, payload, .. }: &Record) -> Result<Vec<EventKind>, Skip> {
        let call = payload.call_id.as_deref().unwrap_or_default();
        Ok(match (&**kind, payload.kind.as_deref().unwrap_or_default()) {
            ("session_meta", _) => self.session_meta(payload),
            ("turn_context", _) => {
                self.cwd =
                    payload.cwd.as_deref().map_or(self.cwd.clone(), |cwd| folder(cwd).into());
                Vec::new()
            }
            ("compacted", _) => vec![EventKind::Recap],
            ("response_item", "message") => self.message(payload),
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call") => {
                self.call(call, payload)
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.result(call, payload)
            }
            ("response_item", _) => Vec::new(),
            ("event_msg", "user_message") => self.prompt(payload.message.and_then(json::string)),
            ("event_msg", "exec_command_end") => self.command_ended(call, payload),
            ("event_msg", "patch_apply_end") => self.patch_ended(call, payload),
            ("event_msg", "item_completed") => {
                payload.item.and_then(json::parse).map_or(Vec::new(), |item| self.item(&item))
            }
            ("event_msg", "task_started" | "turn_started") => self.turn_to(Turn::Working),
            ("event_msg", "task_complete" | "turn_complete") => self.turn_complete(payload),
            ("event_msg", "error") => self.turn_to(failure(payload)),
            ("event_msg", "token_count") => self.token_count(payload),
            ("event_msg", "turn_aborted") => {
                self.turn_to(Turn::Waiting("Interrupted, and waiting for what to do".to_owned()))
            }
            ("event_msg", _) => Vec::new(),
            (kind, _) if IGNORED.contains(&kind) => Vec::new(),
            _ => return Err(Skip::UnknownType),
        })
    }

    /// Only the first counts. A later one repeats it, or in a fork is the parent's.
    fn session_meta(&mut self, payload: &Payload) -> Vec<EventKind> {
        let id = payload.id.and_then(json::string);
        let is_first = self.thread.is_none();
        if is_first {
            let source = payload.source.map_or("", |source| source.get());
            self.is_helper = source.contains("\"subagent\"");
            self.parent = regex!(r#""parent_thread_id":\s*"([^"]+)""#)
                .captures(source)
                .map(|found| found[1].to_owned());
            self.cwd = folder(payload.cwd.as_deref().unwrap_or_default()).into();
            let git = payload.git.and_then(json::parse::<record::GitInfo>);
            self.branch = git.and_then(|git| StatedBranch::new(&git.branch, Some(self.at.time)));
            self.thread.clone_from(&id);
            self.layout = payload
                .history_mode
                .and_then(json::string)
                .filter(|mode| mode != "legacy")
                .unwrap_or_default();
        }
        let is_fork =
            id != self.thread || payload.forked_from_id.is_some() || payload.history_base.is_some();
        self.is_replaying |= is_first && self.is_helper || id != self.thread;
        Vec::from_iter(is_fork.then_some(EventKind::Recap))
    }

    fn turn_complete(&mut self, payload: &Payload) -> Vec<EventKind> {
        match payload.error.and_then(json::parse::<Payload>) {
            Some(error) => self.turn_to(failure(&error)),
            // The limit is why the turn is over.
            None if matches!(self.turn, Turn::Limited(_)) => Vec::new(),
            None => self.turn_to(Turn::Ended),
        }
    }

    fn token_count(&mut self, payload: &Payload) -> Vec<EventKind> {
        let spending = payload.info.and_then(json::parse::<Spending>);
        if let Some(spending) = spending.filter(|_| !self.is_replaying) {
            let thread = Digest::of(self.thread.as_deref().unwrap_or_default());
            self.bills.note(thread.short(), spending.into());
        }
        let limits = payload.rate_limits.and_then(json::parse::<RateLimits>);
        match limits.and_then(|limits| limits.rate_limit_reached_type) {
            Some(limit) if self.turn == Turn::Working => {
                self.turn_to(Turn::Limited(format!("Stopped: {}", limit.replace('_', " "))))
            }
            _ => Vec::new(),
        }
    }

    fn turn_to(&mut self, turn: Turn) -> Vec<EventKind> {
        let ends = turn == Turn::Ended && self.turn != Turn::Ended && !self.is_helper;
        self.turn = turn;
        Vec::from_iter(ends.then_some(EventKind::TurnEnded))
    }

    fn prompt(&mut self, text: Option<String>) -> Vec<EventKind> {
        self.turn = Turn::Working;
        Vec::from_iter(text.filter(|_| !self.is_helper).map(EventKind::Prompt))
    }

    /// Messages of the user's role also hold injected context, so prompts come from events.
    fn message(&mut self, payload: &Payload) -> Vec<EventKind> {
        let text = || payload.content.map(json::text).unwrap_or_default();
        match payload.role.as_deref() {
            Some("assistant") => {
                let directives = regex!(
                    r"(?m)^::[\w-]+\{.*$|(?s:<oai-mem-citation>.*?(?:</oai-mem-citation>|\z))"
                );
                let message = (!self.is_replaying).then(|| {
                    EventKind::Message(directives.replace_all(&text(), "").trim().to_owned())
                });
                let turn = match payload.phase.as_deref() {
                    Some("final_answer") => Turn::Ended,
                    Some(_) => Turn::Working,
                    None => Turn::Spoke,
                };
                message.into_iter().chain(self.turn_to(turn)).collect()
            }
            Some("user") => Vec::from_iter(
                Some(text())
                    .filter(|text| text.starts_with("<subagent_notification>"))
                    .map(EventKind::Report),
            ),
            _ => Vec::new(),
        }
    }

    fn call(&mut self, call: &str, payload: &Payload) -> Vec<EventKind> {
        (self.turn, self.is_replaying) = (Turn::Working, false);
        let input = payload.input.or(payload.arguments).and_then(json::string);
        let input =
            input.as_deref().or(payload.action.map(|action| action.get())).unwrap_or_default();
        let arguments: Arguments = serde_json::from_str(input).unwrap_or_default();
        let steps = match payload.name.as_deref().unwrap_or("shell") {
            "exec" => {
                let (steps, plan) = script::read(input);
                self.plan = plan.unwrap_or_else(|| std::mem::take(&mut self.plan));
                steps
            }
            "update_plan" => {
                self.plan = arguments.plan;
                Vec::new()
            }
            "apply_patch" => {
                self.patches.insert(
                    call.to_owned(),
                    patch::edits(arguments.input.as_deref().unwrap_or(input), &self.cwd),
                );
                Vec::new()
            }
            "write_stdin" => vec![Step::Poll(arguments.session_id.map(|id| id.to_string()))],
            "wait" if arguments.cell_id.is_some() => {
                self.processes.wait(call, &arguments.cell_id.unwrap_or_default());
                Vec::new()
            }
            "wait" | "wait_agent" | "close_agent" => {
                self.delegations.push(call.to_owned());
                Vec::new()
            }
            "request_user_input" => {
                let question =
                    arguments.questions.first().map_or("a question", |first| &first.question);
                return self.turn_to(Turn::Waiting(format!("Asking: {}", one_line(question, 300))));
            }
            "shell" | "shell_command" | "exec_command" | "container.exec" => {
                let command = arguments.command.map(record::Command::into_line);
                Vec::from_iter(
                    command.map(|command| Step::Start { command, workdir: arguments.workdir }),
                )
            }
            _ => Vec::new(),
        };
        self.processes.begin(call, steps, self.next_id(), self.at, &self.cwd);
        Vec::new()
    }

    fn result(&mut self, call: &str, payload: &Payload) -> Vec<EventKind> {
        self.turn = Turn::Working;
        let blocks = || payload.output.map(json::texts).unwrap_or_default();
        if let Some(edits) = self.patches.remove(call) {
            let applied = blocks().concat().contains("Success");
            return edited(edits, applied);
        }
        if self.delegations.extract_if(.., |waiting| waiting == call).count() > 0 {
            return vec![EventKind::Report(blocks().join("\n"))];
        }
        self.processes.answer(call, blocks)
    }

    /// It can record a failure that the model never polled for.
    fn command_ended(&mut self, call: &str, payload: &Payload) -> Vec<EventKind> {
        let command = payload.command.and_then(json::parse).map(record::Command::into_line);
        let (Some(command), Some(code)) = (command, payload.exit_code) else { return Vec::new() };
        let workdir = payload.cwd.as_deref().map_or_else(|| self.cwd.to_string(), folder);
        let output = payload.aggregated_output.and_then(json::string).unwrap_or_default();
        let fresh = processes::run(self.next_id(), self.at, command, workdir);
        Vec::from_iter(self.processes.end(call, fresh, output, code).map(EventKind::Run))
    }

    fn patch_ended(&mut self, call: &str, payload: &Payload) -> Vec<EventKind> {
        self.patches.remove(call);
        let applied = payload.success.unwrap_or_else(|| {
            payload.status.is_some_and(|status| status.get().eq_ignore_ascii_case("\"completed\""))
        });
        let changes = payload.changes.map(|changes| patch::changes(changes, &self.cwd));
        edited(changes.unwrap_or_default(), applied)
    }

    fn item(&mut self, item: &Payload) -> Vec<EventKind> {
        let call = item.id.and_then(json::string).unwrap_or_default();
        match item.kind.as_deref().unwrap_or_default() {
            "UserMessage" => self.prompt(item.content.map(json::text)),
            "CommandExecution" => self.command_ended(&call, item),
            "FileChange" => self.patch_ended(&call, item),
            _ => Vec::new(),
        }
    }
}

fn failure(error: &Payload) -> Turn {
    let message = error.message.and_then(json::string).unwrap_or_default();
    stopped_by(error.codex_error_info.map_or("", |code| code.get()), &message)
}

fn edited(edits: Vec<Edit>, applied: bool) -> Vec<EventKind> {
    let kinds = edits.into_iter().map(EventKind::Edit);
    kinds.map(|kind| if applied { kind } else { EventKind::Refused(kind.into()) }).collect()
}

/// A command that the person ran with `!`.
fn is_typed(payload: &Payload) -> bool {
    let says_so = |payload: &Payload| {
        payload.source.is_some_and(|source| regex!(r#"(?i)^"user_?shell"$"#).is_match(source.get()))
    };
    says_so(payload) || payload.item.and_then(json::parse).is_some_and(|item| says_so(&item))
}

/// The paginated layout writes folders as `file://` URIs.
pub(super) fn folder(cwd: &str) -> String {
    let Some(encoded) = cwd.strip_prefix("file://") else { return path::resolve("", cwd) };
    let decoded = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
    path::resolve("", &regex!(r"^/([A-Za-z]:)").replace(&decoded, "$1"))
}
