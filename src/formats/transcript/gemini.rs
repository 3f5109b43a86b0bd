//! Gemini CLI's chats. A message is written again whole whenever it changes, so each piece of it
//! is taken once. What a resume repeats and what a rewind drops is passed over: the runs happened.

use std::collections::{HashMap, HashSet};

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
        transcript::{EventKind, Exit, Moment, Run, Turn},
    },
    digest::Digest,
};

/// Its own tools whose names do not say that they run nothing.
const INERT: [&str; 4] = ["activate_skill", "cli_help", "codebase_investigator", "update_topic"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    session_id: Option<String>,
    project_hash: Raw<'a>,
    #[serde(rename = "kind")]
    session_kind: Option<String>,
    directories: Vec<String>,
    id: String,
    #[serde(alias = "startTime")]
    timestamp: Raw<'a>,
    #[serde(rename = "type")]
    kind: String,
    content: Raw<'a>,
    tokens: Option<Usage>,
    tool_calls: Vec<ToolCall<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    input: u64,
    output: u64,
    cached: u64,
    thoughts: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ToolCall<'a> {
    id: String,
    name: String,
    args: Raw<'a>,
    status: String,
    timestamp: Raw<'a>,
    result: Raw<'a>,
}

impl ToolCall<'_> {
    fn input(&self) -> Input<'_> {
        Input::new(self.args.map_or("", |args| args.get()))
    }

    fn ending(&self) -> Option<Ending> {
        match &*self.status {
            "success" => Some(Ending::Done),
            "error" => Some(Ending::Failed),
            "cancelled" => Some(Ending::Refused),
            _ => None,
        }
    }

    fn output(&self) -> Option<String> {
        let parts: serde_json::Value = json::parse(self.result?)?;
        let response = &parts.get(0).unwrap_or(&parts)["functionResponse"]["response"];
        response["output"].as_str().or(response["error"].as_str()).map(str::to_owned)
    }

    fn wait(&self) -> Option<Turn> {
        match &*self.name {
            _ if self.ending().is_some() => None,
            "ask_user" => Some(Turn::asking(self.input().question())),
            "exit_plan_mode" => Some(Turn::awaiting_plan_approval()),
            _ => None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Gemini {
    taken: HashSet<Digest>,
    /// When each call that has not ended was first seen.
    asked: HashMap<String, Moment>,
}

impl Format for Gemini {
    const PROGRAM: Program = Program::Gemini;

    fn wrote(line: &str) -> bool {
        serde_json::from_str(line).is_ok_and(|first: Record| first.project_hash.is_some())
    }

    fn read(&mut self, line: &str, talk: &mut Conversation) -> Result<(), Skip> {
        json::each_record(line, |record: Record| {
            talk.advance_to(json::time(record.timestamp));
            let (id, texts) = (&record.id, record.content.map(json::texts).unwrap_or_default());
            match &*record.kind {
                "" if record.project_hash.is_some() => header(record, talk),
                "" if line.starts_with("{\"$") => {}
                "gemini" => self.reply(&record, texts.concat(), talk),
                "user" | "info" | "error" | "warning" if !self.taken.insert(Digest::of(id)) => {}
                "user" => user(id, &texts, talk),
                "info" if texts.concat().starts_with("Request cancelled") => {
                    talk.turn_to(id, Turn::interrupted())
                }
                "error" if texts.concat().contains("API Error") => {
                    talk.turn_to(id, stopped_by("", texts.concat().trim_matches(['[', ']'])))
                }
                "info" | "error" | "warning" => {}
                _ => return Err(Skip::UnknownType),
            }
            Ok(())
        })
    }
}

fn header(record: Record, talk: &mut Conversation) {
    talk.is_subagent = record.session_kind.as_deref() == Some("subagent");
    talk.session =
        talk.surroundings.parent.clone().filter(|_| talk.is_subagent).or(record.session_id);
    if let Some(folder) = record.directories.first().filter(|_| talk.cwd.is_empty()) {
        talk.move_to(folder);
    }
}

fn user(id: &str, texts: &[String], talk: &mut Conversation) {
    let typed = texts.iter().take_while(|text| !text.contains("--- Content from referenced files"));
    let text: String = typed.map(String::as_str).collect();
    if !text.starts_with("<session_context>") {
        talk.prompt(id, text);
    } else if let Some(found) = regex!(r"Workspace Directories:\S*\s+- (.+)").captures(&text)
        && talk.cwd.is_empty()
    {
        talk.move_to(&found[1]);
    }
}

impl Gemini {
    fn reply(&mut self, record: &Record, text: String, talk: &mut Conversation) {
        let Record { id, tool_calls, .. } = record;
        if let Some(Usage { input, output, cached, thoughts }) = record.tokens {
            let (input, output) = (input.saturating_sub(cached), output.saturating_add(thoughts));
            talk.bills.note(Digest::of(id).short(), Tokens { input, cached, output });
        }
        // Nothing marks a turn's end, and a reply's calls are written later than its text.
        let has_only_spoken = tool_calls.is_empty() && !text.trim().is_empty();
        let origin = format!("{id} {text}");
        let mut has_news = self.taken.insert(Digest::of(&origin));
        if has_news {
            talk.say(&origin, text);
        }
        for call in tool_calls {
            let origin = format!("{id} {}", call.id);
            if self.taken.contains(&Digest::of(&origin)) {
                continue;
            }
            has_news = true;
            let asked = self.asked.remove(&origin).unwrap_or(talk.at);
            let Some(ending) = call.ending() else {
                self.asked.insert(origin, asked);
                continue;
            };
            self.taken.insert(Digest::of(&origin));
            // Calls that were sent together ran in order.
            let started = Moment { line: asked.line, ..talk.at };
            talk.advance_to(json::time(call.timestamp));
            let kinds = finish(call, &origin, started, ending, talk);
            talk.add(&origin, kinds.unwrap_or_default());
        }
        if has_news {
            let wait = tool_calls.iter().find_map(ToolCall::wait);
            talk.turn_to(id, if has_only_spoken { Turn::Spoke } else { wait.unwrap_or_default() });
        }
    }
}

fn finish(
    call: &ToolCall,
    id: &str,
    started: Moment,
    ending: Ending,
    talk: &mut Conversation,
) -> Option<Vec<EventKind>> {
    let (input, output) = (call.input(), || call.output().unwrap_or_default());
    Some(match &*call.name {
        "run_shell_command" => vec![ran(tool::shell(id, started, &input, &talk.cwd)?, &output())],
        "replace" | "write_file" => tool::Call::Edit(input.edit(&talk.cwd)?).finish(ending, ""),
        "invoke_agent" | "delegate_to_agent" => vec![EventKind::Report(output())],
        "complete_task" => return None,
        "write_todos" => {
            talk.tasks = input.tasks();
            return None;
        }
        name if INERT.contains(&name) => return None,
        name => tool::Call::new(id, name, &input, started, &talk.cwd)?.finish(ending, &output()),
    })
}

/// A command that failed has the status `success` too, so only the end of its text tells.
fn ran(run: Run, text: &str) -> EventKind {
    let text = text.trim_start_matches("<untrusted_context>\n");
    let text = text.trim_end().trim_end_matches("\n</untrusted_context>");
    let Some(start) = regex!(r"(?m)^Output: ").find(text) else {
        let is_started = regex!(r"(?i)timeout|timed out|background|before it could").is_match(text);
        let run = EventKind::Run(run);
        return if is_started { run } else { EventKind::Refused(run.into()) };
    };
    let label = regex!(r"^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$");
    let (mut output, mut exit) = (&text[start.end()..], Exit::Success);
    while let Some((rest, last)) = output.rsplit_once('\n')
        && let Some(found) = label.captures(last)
    {
        match found.extract().1 {
            [_, "(none)"] | ["Process Group PGID", _] => {}
            ["Exit Code", code] => exit = Exit::from_text(code),
            ["Signal" | "Background PIDs", _] => exit = Exit::Unknown,
            // It may be the command's own last line.
            _ => break,
        }
        output = rest;
    }
    let output = if output == "(empty)" { "" } else { output }.to_owned();
    EventKind::Run(Run { output, exit, ..run })
}
