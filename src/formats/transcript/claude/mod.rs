//! Claude Code's transcripts, from version 1.0 on.

use serde::{Deserialize, Serialize};

mod background;
mod record;
mod tasks;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::value::RawValue;

use self::{
    record::{Attachment, BOOKKEEPING, Block, Message, Progress, Record, Usage, tagged},
    tasks::Tasks,
    tools::Tools,
};
use super::{
    json,
    provider_error::stopped_by,
    reader::{self, Agent, Reader, SavedOutputs, Skip},
};
use crate::{
    domain::{
        agent::{
            effort::{Bills, Task},
            program::Program,
            transcript::{Event, EventId, EventKind, Moment, StatedBranch, Turn, Voice},
        },
        digest::Digest,
        path,
    },
    formats::text::quoted,
};

/// Openings of user records that the program wrote, not the person.
const INJECTED: [&str; 4] = ["<command-", "<local-command-", "<bash-", "Caveat:"];
/// Openings of what it may also put before the person's own words.
const PREFIXED: [&str; 2] = ["<system-reminder>", "<ide_"];

pub(super) const AGENT: Agent = Agent {
    program: Program::Claude,
    resume: reader::resume::<ClaudeReader>,
    wrote: |line| json::each_record(line, |_: Record| Ok(())).is_ok(),
    reader: |surroundings| {
        let mut claude = ClaudeReader::default();
        claude.tools.saved = surroundings.saved;
        Box::new(claude)
    },
};

#[derive(Default, Serialize, Deserialize)]
struct ClaudeReader {
    at: Moment,
    cwd: Arc<str>,
    branch: Option<StatedBranch>,
    session: Option<String>,
    turn: Turn,
    /// A stop hook has sent the agent back to work, and it has not answered yet.
    is_sent_back: bool,
    tools: Tools,
    tasks: Tasks,
    bills: Bills,
}

impl Reader for ClaudeReader {
    fn read_line(&mut self, number: u32, line: &str, events: &mut Vec<Event>) -> Result<(), Skip> {
        self.at.line = number;
        json::each_record(line, |record: Record| {
            let voice =
                if record.is_sidechain == Some(true) { Voice::Subagent } else { Voice::Main };
            self.read(&record, voice, events)
        })
    }

    fn turn(&self) -> &Turn {
        &self.turn
    }

    fn last_heard(&self) -> Timestamp {
        self.at.time
    }

    fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    fn program(&self) -> Program {
        Program::Claude
    }

    fn paused(&self) -> Option<Vec<u8>> {
        reader::pause(self)
    }

    fn saved_outputs(&mut self) -> Option<&mut SavedOutputs> {
        Some(&mut self.tools.saved)
    }

    fn bills(&self) -> &Bills {
        &self.bills
    }

    fn tasks(&self) -> Vec<Task> {
        self.tasks.list()
    }
}

impl ClaudeReader {
    fn read(
        &mut self,
        record: &Record,
        mut voice: Voice,
        events: &mut Vec<Event>,
    ) -> Result<(), Skip> {
        self.note_context(record);
        let mut kinds = Vec::new();
        let turn = match (&*record.kind, &record.message) {
            ("assistant", Some(message)) => self.assistant(record, message, &mut kinds),
            ("user", Some(message)) if is_typed(message) => {
                let (text, id) = (message.content.map(json::text), self.origin(record).to_string());
                kinds.extend(self.tools.typed(&text.unwrap_or_default(), &id, self.at, &self.cwd));
                voice = Voice::Person;
                None
            }
            ("user", Some(message)) => self.user(record, message, &mut kinds),
            ("assistant" | "user", None) => return Err(Skip::Malformed),
            ("system", _) if self.is_sent_back => None,
            ("system", _) => {
                matches!(record.subtype.as_deref(), Some("turn_duration" | "stop_hook_summary"))
                    .then_some(Turn::Ended)
            }
            ("attachment", _) => {
                let attachment = record.attachment.and_then(json::parse::<Attachment>);
                let queued = attachment.filter(|attachment| attachment.kind == "queued_command");
                let prompt = queued.and_then(|queued| queued.prompt).map(json::text);
                prompt.and_then(|prompt| self.user_text(prompt, &mut kinds))
            }
            // Some versions keep no other record of a notification that came in mid-turn.
            ("queue-operation", _) => {
                let content = record.content.filter(|raw| opens_with(raw, "<task-notification>"));
                kinds = self
                    .tools
                    .background
                    .notifications(&content.map(json::text).unwrap_or_default());
                None
            }
            ("progress", _) => {
                return match record.data.and_then(json::parse::<Progress>) {
                    Some(progress) => self.read(&progress.message, Voice::Subagent, events),
                    None => Ok(()),
                };
            }
            (kind, _) if BOOKKEEPING.contains(&kind) => None,
            _ => return Err(Skip::UnknownType),
        };
        match voice {
            Voice::Main => self.advance(turn, &mut kinds),
            // A subagent's prompt comes from its parent, not from the person.
            Voice::Subagent | Voice::Person => {
                kinds.retain(|kind| !matches!(kind, EventKind::Prompt(_)))
            }
        }
        events.extend(kinds.into_iter().zip(0..).map(|(kind, ordinal)| {
            Event {
                id: EventId(self.origin(record).short().wrapping_add(ordinal)),
                at: self
                    .tools
                    .edit_asked
                    .filter(|_| matches!(kind, EventKind::Edit(_)))
                    .unwrap_or(self.at),
                cwd: self.cwd.clone(),
                branch: self.branch.clone(),
                voice,
                kind,
            }
        }));
        Ok(())
    }

    fn origin(&self, record: &Record) -> Digest {
        match &record.uuid {
            Some(uuid) => Digest::of(uuid),
            // Finding ids are made from this text, so it must stay as it is.
            None => {
                let session = self.session.as_deref().map(|id| format!("Some({})", quoted(id)));
                let Moment { time, line } = self.at;
                Digest::of(format!("{} {time} {line}", session.as_deref().unwrap_or("None")))
            }
        }
    }

    fn note_context(&mut self, record: &Record) {
        if let Some(time) = record.timestamp.as_ref().and_then(|time| time.parse().ok()) {
            self.at.time = self.at.time.max(time);
        }
        if let Some(cwd) = record.cwd.as_deref().filter(|cwd| **cwd != *self.cwd) {
            self.cwd = path::resolve("", cwd).into();
        }
        if let Some(name) = record.git_branch.and_then(json::string)
            && self.branch.as_ref().is_none_or(|known| *known.name != name)
        {
            self.branch = StatedBranch::new(&name, None);
        }
        if record.session_id.is_some() {
            self.session.clone_from(&record.session_id);
        }
    }

    fn advance(&mut self, turn: Option<Turn>, kinds: &mut Vec<EventKind>) {
        let Some(turn) = turn else { return };
        if turn == Turn::Ended && self.turn != Turn::Ended {
            kinds.push(EventKind::TurnEnded);
        } else if self.turn == Turn::Spoke && matches!(kinds.first(), Some(EventKind::Prompt(_))) {
            kinds.insert(0, EventKind::TurnEnded);
        }
        self.turn = turn;
    }

    fn assistant(
        &mut self,
        record: &Record,
        message: &Message,
        kinds: &mut Vec<EventKind>,
    ) -> Option<Turn> {
        self.is_sent_back = false;
        let content = message.content?;
        if record.is_api_error_message == Some(true) {
            return Some(stopped_by(record.error.map_or("", RawValue::get), &json::text(content)));
        }
        if message.model.as_deref() == Some("<synthetic>") {
            return None;
        }
        if let Some(usage) = message.usage.and_then(json::parse::<Usage>) {
            let reply = message.id.map(RawValue::get).or(record.uuid.as_deref());
            let bill = reply.map_or(self.at.line.into(), |id| Digest::of(id).short());
            self.bills.note(bill, usage.into());
        }
        kinds.extend(json::string(content).map(EventKind::Message));
        let mut turn = if kinds.is_empty() { Turn::Working } else { Turn::Spoke };
        for block in json::parse::<Vec<Block>>(content).unwrap_or_default() {
            turn = match &*block.kind {
                "text" => {
                    kinds.extend(block.text.and_then(json::string).map(EventKind::Message));
                    Turn::Spoke
                }
                "tool_use" => {
                    self.tasks.call(&block);
                    self.tools.call(&block, self.at, &self.cwd).unwrap_or(Turn::Working)
                }
                _ => Turn::Working,
            };
        }
        Some(match (turn, message.stop_reason.as_deref()) {
            (Turn::Spoke, Some("end_turn")) => Turn::Ended,
            (Turn::Spoke, Some("tool_use")) => Turn::Working,
            (turn, _) => turn,
        })
    }

    fn user(
        &mut self,
        record: &Record,
        message: &Message,
        kinds: &mut Vec<EventKind>,
    ) -> Option<Turn> {
        let content = message.content?;
        if record.is_compact_summary == Some(true) {
            kinds.push(EventKind::Recap);
            return None;
        }
        if opens_with(content, "Stop hook feedback:") {
            self.is_sent_back = true;
            kinds.push(EventKind::Feedback(json::text(content)));
            return Some(Turn::Working);
        }
        if record.is_meta == Some(true) {
            return None;
        }
        if let Some(text) = json::string(content) {
            return self.user_text(text, kinds);
        }
        let mut turn = None;
        for block in json::parse::<Vec<Block>>(content).unwrap_or_default() {
            if block.kind == "tool_result" {
                self.tasks.result(&block, record.tool_use_result);
                kinds.extend(self.tools.result(&block, record).unwrap_or_default());
                turn = Some(Turn::Working);
            } else if let Some(text) = block.text.and_then(json::string) {
                turn = self.user_text(text, kinds).or(turn);
            }
        }
        turn
    }

    fn user_text(&mut self, text: String, kinds: &mut Vec<EventKind>) -> Option<Turn> {
        let opening = text.trim_start();
        if opening.starts_with("[Request interrupted by user") {
            return Some(Turn::interrupted());
        }
        if opening.starts_with("<task-notification>") {
            kinds.extend(self.tools.background.notifications(opening));
        } else if let Some(typed) = slash_command(opening) {
            kinds.push(EventKind::Prompt(typed));
            // Built-in commands such as /model get no reply, so this starts no turn.
            return None;
        } else if opening.is_empty() || is_injected(opening) {
            return None;
        } else {
            kinds.push(EventKind::Prompt(text));
        }
        Some(Turn::Working)
    }
}

fn is_injected(text: &str) -> bool {
    let opens = |openings: &[&str]| openings.iter().any(|start| text.starts_with(start));
    opens(&INJECTED) || (opens(&PREFIXED) && text.trim_end().ends_with('>'))
}

/// Whether content is a string that starts so. It saves parsing all those that do not.
fn opens_with(content: &RawValue, start: &str) -> bool {
    content.get().strip_prefix('"').is_some_and(|text| text.starts_with(start))
}

/// A command that the person ran with `!`, or its output.
fn is_typed(message: &Message) -> bool {
    message.content.is_some_and(|content| opens_with(content, "<bash-"))
}

/// A slash command with a task written after it is the person's prompt.
fn slash_command(text: &str) -> Option<String> {
    let name = tagged(text, "command-name").filter(|_| text.starts_with("<command-"))?;
    let task = tagged(text, "command-args").filter(|task| task.trim().contains([' ', '/']))?;
    Some(format!("{name} {task}"))
}
