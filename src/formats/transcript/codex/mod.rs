//! Codex CLI's rollouts, in the legacy and the paginated layout.

use serde::{Deserialize, Serialize};

mod output;
mod processes;
mod record;
mod script;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

use jiff::Timestamp;
use regex::regex;

pub(super) use self::record::folder;
use self::{
    record::{HOSTED_CALLS, IGNORED, Payload, Planned, Question, RateLimits, Record, Spending},
    tools::{Here, Tools},
};
use super::{
    json,
    provider_error::{limited, stopped_by},
    reader::{self, Agent, Reader, Skip, is_at_least},
    tool::Input,
};
use crate::domain::{
    agent::{
        effort::{Bills, Task, TaskStatus},
        program::Program,
        transcript::{Event, EventId, EventKind, Moment, StatedBranch, Turn, Voice},
    },
    digest::Digest,
    path,
    text::one_line,
};

/// From this version on, the paginated layout has an item for each command of a script. A file
/// that was converted from an older one may not.
const RECORDS_SCRIPTS: [u32; 3] = [0, 177, 0];

pub(super) const AGENT: Agent = Agent {
    program: Program::Codex,
    resume: reader::resume::<CodexReader>,
    wrote: |line| serde_json::from_str::<Record>(line).is_ok(),
    reader: |_| Box::new(CodexReader::default()),
};

#[derive(Default, Serialize, Deserialize)]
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
    /// What it asked in mid-turn, until the person speaks.
    question: Option<String>,
    tools: Tools,
    bills: Bills,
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
                Some(EventKind::Run(_)) if record.payload.is_typed() => Voice::Person,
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

    fn program(&self) -> Program {
        Program::Codex
    }

    fn paused(&self) -> Option<Vec<u8>> {
        reader::pause(self)
    }

    fn bills(&self) -> &Bills {
        &self.bills
    }

    fn tasks(&self) -> Vec<Task> {
        let task = |planned: &Planned| Task {
            title: planned.step.clone(),
            status: TaskStatus::named(&planned.status),
        };
        self.tools.plan.iter().map(task).collect()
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
        let cwd = self.cwd.clone();
        let here = Here { id: self.next_id(), at: self.at, cwd: &cwd };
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
                self.call(call, payload, here)
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.turn = Turn::Working;
                self.tools.result(call, payload)
            }
            ("response_item", "agent_message") => Vec::from_iter(report(payload)),
            ("response_item", kind) if kind.ends_with("_call") && !HOSTED_CALLS.contains(&kind) => {
                return Err(Skip::UnknownType);
            }
            ("response_item", _) => Vec::new(),
            ("event_msg", "user_message") => self.prompt(payload.message.and_then(json::string)),
            ("event_msg", "exec_command_end") => {
                Vec::from_iter(self.tools.command_ended(call, payload, None, here))
            }
            ("event_msg", "patch_apply_end") => self.tools.patch_ended(call, payload, None, here),
            ("event_msg", "mcp_tool_call_end") => {
                let invocation = payload.invocation.and_then(json::parse).ok_or(Skip::Malformed)?;
                self.tools.mcp_call_ended(call, invocation, payload, here).unwrap_or_default()
            }
            ("event_msg", "item_completed") => self.item(payload, here).ok_or(Skip::Malformed)?,
            ("event_msg", "task_started" | "turn_started") => self.turn_to(Turn::Working),
            ("event_msg", "task_complete" | "turn_complete") => self.turn_complete(payload),
            ("event_msg", "error") => self.turn_to(failure(payload)),
            ("event_msg", "token_count") => self.token_count(payload),
            ("event_msg", "turn_aborted") => self.turn_to(Turn::interrupted()),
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
            let root = payload.session_id.and_then(json::string);
            let spawned = regex!(r#""parent_thread_id":\s*"([^"]+)""#).captures(source);
            // A helper's helper works for the same session.
            self.parent = spawned.map(|parent| {
                root.filter(|root| Some(root) != id.as_ref())
                    .unwrap_or_else(|| parent[1].to_owned())
            });
            self.cwd = folder(payload.cwd.as_deref().unwrap_or_default()).into();
            let git = payload.git.and_then(json::parse::<record::GitInfo>);
            self.branch = git.and_then(|git| StatedBranch::new(&git.branch, Some(self.at.time)));
            self.thread.clone_from(&id);
            self.layout = payload
                .history_mode
                .and_then(json::string)
                .filter(|mode| mode != "legacy")
                .unwrap_or_default();
            let version = payload.cli_version.and_then(json::string).unwrap_or_default();
            self.tools.processes.are_all_recorded =
                !self.layout.is_empty() && is_at_least(&version, RECORDS_SCRIPTS);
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
            None if matches!(self.turn, Turn::CutOff(_)) => {
                Vec::from_iter((!self.is_helper).then_some(EventKind::TurnEnded))
            }
            None => {
                let ended = self.turn_to(Turn::Ended);
                self.turn = self.question.take().map_or(Turn::Ended, Turn::Asked);
                ended
            }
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
            Some(limit) if self.turn == Turn::Working => self.turn_to(limited(&limit, "")),
            _ => Vec::new(),
        }
    }

    fn turn_to(&mut self, turn: Turn) -> Vec<EventKind> {
        let ends = turn == Turn::Ended && self.turn != Turn::Ended && !self.is_helper;
        self.turn = turn;
        Vec::from_iter(ends.then_some(EventKind::TurnEnded))
    }

    fn prompt(&mut self, text: Option<String>) -> Vec<EventKind> {
        (self.turn, self.question) = (Turn::Working, None);
        Vec::from_iter(text.filter(|_| !self.is_helper).map(EventKind::Prompt))
    }

    /// Messages of the user's role also hold injected context, so prompts come from events.
    fn message(&mut self, payload: &Payload) -> Vec<EventKind> {
        let text = || payload.content.map(json::text).unwrap_or_default();
        match payload.role.as_deref() {
            Some("assistant") => {
                let message = self.said(&text());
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

    fn said(&self, text: &str) -> Option<EventKind> {
        let directives =
            regex!(r"(?m)^::[\w-]+\{.*$|(?s:<oai-mem-citation>.*?(?:</oai-mem-citation>|\z))");
        (!self.is_replaying)
            .then(|| EventKind::Message(directives.replace_all(text, "").trim().to_owned()))
    }

    fn call(&mut self, call: &str, payload: &Payload, here: Here) -> Vec<EventKind> {
        (self.turn, self.is_replaying) = (Turn::Working, false);
        let input = payload.input.or(payload.arguments).and_then(json::string);
        let input =
            input.as_deref().or(payload.action.map(|action| action.get())).unwrap_or_default();
        let server = payload.namespace.and_then(json::string).filter(|it| it.starts_with("mcp__"));
        match (server, payload.name.as_deref().unwrap_or("shell")) {
            (Some(server), name) => {
                self.tools.call(call, &format!("{server}__{name}"), input, here)
            }
            (None, "request_user_input") => {
                let questions = Input::new(input).list("questions");
                let first = questions.first().and_then(|first| first.text(&["question"]));
                let question = one_line(first.as_deref().unwrap_or("a question"), 300);
                self.turn_to(Turn::Waiting(format!("Asking: {question}")))
            }
            // Only the paginated layout has an item for what is said in mid-turn.
            (None, name) if name.ends_with("_async") && name.contains("user") => {
                let text = Input::new(input).text(&["message"]).filter(|_| self.layout.is_empty());
                Vec::from_iter(text.and_then(|text| self.said(&text)))
            }
            (None, name) => self.tools.call(call, name, input, here),
        }
    }

    fn item(&mut self, event: &Payload, here: Here) -> Option<Vec<EventKind>> {
        let item: Payload = json::parse(event.item?)?;
        let call = item.id.and_then(json::string).unwrap_or_default();
        let [began, done] =
            [event.started_at_ms, event.completed_at_ms].map(|time| json::parse(time?));
        Some(match item.kind.as_deref().unwrap_or_default() {
            "UserMessage" => self.prompt(item.content.map(json::text)),
            "HookPrompt" => {
                self.turn = Turn::Working;
                Vec::from_iter(item.fragments.map(json::text).map(EventKind::Feedback))
            }
            // Any other message has a `response_item` too. This one does not end the turn.
            "AgentMessage" if item.delivery.is_some_and(|how| how.get() == "\"async\"") => {
                let asked = item.questions.and_then(json::parse::<Vec<Question>>);
                let first =
                    asked.into_iter().flatten().next().map(|first| one_line(&first.title, 300));
                self.question = first.or(self.question.take());
                Vec::from_iter(self.said(&json::text(item.content?)))
            }
            "CommandExecution" => {
                Vec::from_iter(self.tools.command_ended(&call, &item, began, here))
            }
            "FileChange" => self.tools.patch_ended(&call, &item, done, here),
            "McpToolCall" => {
                let invocation = json::parse(event.item?)?;
                self.tools.mcp_call_ended(&call, invocation, &item, here).unwrap_or_default()
            }
            _ => Vec::new(),
        })
    }
}

/// Agents are named by paths, so a report is what goes up one: the rest are tasks.
fn report(message: &Payload) -> Option<EventKind> {
    let (author, recipient) = (json::string(message.author?)?, json::string(message.recipient?)?);
    path::within(&author, &recipient)?;
    let text = json::text(message.content?);
    let bare = text.split_once("\nPayload:\n").map_or(&*text, |(_header, bare)| bare);
    Some(EventKind::Report(bare.to_owned()))
}

fn failure(error: &Payload) -> Turn {
    let message = error.message.and_then(json::string).unwrap_or_default();
    stopped_by(error.codex_error_info.map_or("", |code| code.get()), &message)
}
