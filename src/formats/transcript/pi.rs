//! Pi's sessions. Going back starts a new branch in the same file; the runs of every branch happened.

use std::collections::HashMap;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::{
    conversation::{Conversation, Format},
    json::{self, Raw},
    provider_error::stopped_by,
    reader::Skip,
    tool::{self, Ending, Input},
};
use crate::domain::{
    agent::{
        effort::Tokens,
        program::Program,
        transcript::{EventKind, Exit, Run, Turn, Voice},
    },
    digest::Digest,
};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    #[serde(rename = "type")]
    kind: String,
    id: String,
    timestamp: Raw<'a>,
    cwd: Option<String>,
    version: Option<u32>,
    content: Raw<'a>,
    message: Option<Message<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    role: String,
    content: Raw<'a>,
    stop_reason: Option<String>,
    error_message: Option<String>,
    usage: Option<Usage>,
    tool_call_id: String,
    is_error: bool,
    command: String,
    output: Raw<'a>,
    exit_code: Option<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    input: u64,
    output: u64,
    cache_read: u64,
    cache_write: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    id: String,
    name: String,
    text: Raw<'a>,
    arguments: Raw<'a>,
}

#[derive(Serialize, Deserialize)]
enum Call {
    Shell(Run),
    Subagent,
    Other(tool::Call),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pi {
    unanswered: HashMap<String, Call>,
}

impl Format for Pi {
    const PROGRAM: Program = Program::Pi;

    fn wrote(line: &str) -> bool {
        serde_json::from_str(line)
            .is_ok_and(|first: Entry| first.kind == "session" && first.cwd.is_some())
    }

    fn read(&mut self, line: &str, talk: &mut Conversation) -> Result<(), Skip> {
        json::each_record(line, |entry: Entry| {
            talk.advance_to(json::time(entry.timestamp));
            // An entry's id is short, and unique only within its file.
            let origin = format!("{} {}", entry.id, talk.at.time);
            match (&*entry.kind, entry.message) {
                ("session", _) => {
                    talk.move_to(&entry.cwd.unwrap_or_default());
                    talk.session = Some(entry.id);
                    talk.layout = entry.version.unwrap_or(1).to_string();
                }
                ("message", Some(message)) => self.message(&origin, message, talk),
                ("message" | "", None) => return Err(Skip::Malformed),
                ("custom_message", _) => {
                    talk.add(&origin, entry.content.map(json::text).map(EventKind::Feedback))
                }
                ("compaction" | "branch_summary", _) => talk.add(&origin, [EventKind::Recap]),
                // All work is in messages. The rest is settings, and what extensions keep.
                _ => {}
            }
            Ok(())
        })
    }
}

impl Pi {
    fn message(&mut self, origin: &str, message: Message, talk: &mut Conversation) {
        let text = || message.content.map(json::text).unwrap_or_default();
        match &*message.role {
            "user" => talk.prompt(origin, text()),
            "assistant" => self.reply(origin, &message, talk),
            "toolResult" => {
                let call = self.unanswered.remove(&message.tool_call_id);
                let done = call.map(|call| finish(call, text(), message.is_error));
                talk.add(origin, done.unwrap_or_default());
                talk.turn_to(origin, Turn::Working);
            }
            "bashExecution" => {
                let run = Run {
                    output: message.output.map(json::text).unwrap_or_default(),
                    exit: message.exit_code.map_or(Exit::Unknown, Exit::from_code),
                    ..tool::started(origin, talk.at, message.command, &talk.cwd)
                };
                talk.add_as(Voice::Person, talk.at, origin, [EventKind::Run(run)]);
            }
            _ => {}
        }
    }

    fn reply(&mut self, origin: &str, message: &Message, talk: &mut Conversation) {
        if let Some(Usage { input, output, cache_read, cache_write }) = message.usage {
            let tokens =
                Tokens { input: input.saturating_add(cache_write), cached: cache_read, output };
            talk.bills.note(Digest::of(origin).short(), tokens);
        }
        let blocks: Vec<Block> = message.content.and_then(json::parse).unwrap_or_default();
        let said: Vec<_> = blocks.iter().filter_map(|block| json::string(block.text?)).collect();
        talk.say(origin, said.join("\n\n"));
        let asked = blocks.iter().filter_map(|block| self.call(block, talk)).last();
        let turn = match message.stop_reason.as_deref() {
            Some("stop") => Turn::Ended,
            Some("aborted") => Turn::interrupted(),
            Some("error") => stopped_by("", message.error_message.as_deref().unwrap_or_default()),
            _ => asked.unwrap_or(Turn::Working),
        };
        talk.turn_to(origin, turn);
    }

    /// Notes a call. If it is one that waits for the person, returns that wait.
    fn call(
        &mut self,
        Block { id, name, arguments, .. }: &Block,
        talk: &Conversation,
    ) -> Option<Turn> {
        let (input, at, cwd) = (Input::new(arguments.as_ref()?.get()), talk.at, &talk.cwd);
        let call = match &**name {
            "bash" | "powershell" => Call::Shell(tool::shell(id, at, &input, cwd)?),
            "edit" | "write" => Call::Other(tool::Call::Edit(input.edit(cwd)?)),
            // Pi has neither of these itself, so they go by what extensions commonly call them.
            "subagent" | "task" | "agent" => Call::Subagent,
            _ if name.contains("ask_user") || name.starts_with("question") => {
                return Some(Turn::asking(input.question()));
            }
            _ => Call::Other(tool::Call::new(id, name, &input, at, cwd)?),
        };
        self.unanswered.insert(id.clone(), call);
        None
    }
}

fn finish(call: Call, mut text: String, is_error: bool) -> Vec<EventKind> {
    let run = match call {
        Call::Shell(run) => run,
        Call::Subagent => return Vec::from_iter((!is_error).then_some(EventKind::Report(text))),
        Call::Other(call) => {
            return call.finish(if is_error { Ending::Failed } else { Ending::Done }, &text);
        }
    };
    let last = text.trim_end().rfind('\n').map_or(0, |end| end + 1);
    let status = regex!(r"^Command (?:exited with code (-?\d+)|timed out|aborted|terminated)");
    let exit = match status.captures(&text[last..]) {
        _ if !is_error => Exit::Success,
        Some(found) => found.get(1).map_or(Exit::Unknown, |code| Exit::from_text(code.as_str())),
        // An extension stopped it before it began.
        None => return vec![EventKind::Refused(EventKind::Run(run).into())],
    };
    text.truncate(if is_error { last } else { text.len() });
    vec![EventKind::Run(Run { output: text, exit, ..run })]
}
