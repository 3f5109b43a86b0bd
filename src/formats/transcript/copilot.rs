//! Copilot CLI's event log. A subagent's records are in the same file.

use std::collections::HashMap;

use regex::regex;
use serde::{Deserialize, Serialize};

use super::{
    conversation::{Conversation, Format},
    json::{self, Raw},
    patch,
    provider_error::stopped_by,
    reader::{Skip, keep_end},
    tool::{self, Ending, Input},
};
use crate::domain::{
    agent::{
        effort::Tokens,
        program::Program,
        transcript::{Edit, EventKind, Exit, Run, StatedBranch, Turn, Voice},
    },
    digest::Digest,
    text::one_line,
};

/// Its own tools whose names do not say that they run nothing.
const INERT: [&str; 7] =
    ["rg", "report_intent", "skill", "task_complete", "stop_bash", "stop_powershell", "lsp"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    #[serde(rename = "type")]
    kind: String,
    id: String,
    timestamp: Raw<'a>,
    agent_id: Raw<'a>,
    data: &'a serde_json::value::RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_tokens: u64,
}

#[derive(Serialize, Deserialize)]
enum Call {
    Shell(Run),
    /// A look at the command that goes on in the shell of this id.
    Poll(String),
    Edits(Vec<Edit>),
    Subagent,
    Other(tool::Call),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Copilot {
    /// Each with whether the person made it.
    unanswered: HashMap<String, (Call, bool)>,
    /// By the id of their shell.
    running: HashMap<String, Run>,
    /// A stop hook's words, which come back as if the person had sent them.
    objection: Option<String>,
}

impl Format for Copilot {
    const PROGRAM: Program = Program::Copilot;

    fn wrote(line: &str) -> bool {
        serde_json::from_str(line).is_ok_and(|first: Record| first.kind.starts_with("session."))
    }

    fn read(&mut self, line: &str, talk: &mut Conversation) -> Result<(), Skip> {
        json::each_record(line, |record: Record| {
            talk.advance_to(json::time(record.timestamp));
            let data = Input::new(record.data.get());
            talk.is_subagent =
                record.agent_id.is_some() || data.text(&["parenttoolcallid"]).is_some();
            if let Some(turn) = self.take(&record.kind, &record.id, &data, talk) {
                talk.turn_to(&record.id, turn);
            }
            Ok(())
        })
    }
}

impl Copilot {
    /// Returns where it leaves the turn. There are well over a hundred kinds, and few are work.
    fn take(
        &mut self,
        kind: &str,
        id: &str,
        data: &Input,
        talk: &mut Conversation,
    ) -> Option<Turn> {
        match kind {
            "session.start" | "session.resume" => {
                talk.session = data.text(&["sessionid"]).or(talk.session.take());
                note_place(&data.object("context"), talk);
            }
            "session.context_changed" => note_place(data, talk),
            "session.usage_record" => {
                let Usage { input_tokens, output_tokens: output, cache_read_tokens: cached } =
                    json::parse(data.raw("usage")?)?;
                let tokens = Tokens { input: input_tokens.saturating_sub(cached), cached, output };
                talk.bills.note(Digest::of(id).short(), tokens);
            }
            "session.compaction_complete" => talk.add(id, [EventKind::Recap]),
            "session.task_complete" => {
                talk.say(id, data.text(&["summary"]).unwrap_or_default());
                return Some(Turn::Ended);
            }
            "session.error" => {
                let code = data.text(&["errortype"]).unwrap_or_default();
                return Some(stopped_by(&code, &data.text(&["message"])?));
            }
            "abort" => return Some(Turn::interrupted()),
            "user.message" => {
                let text = data.text(&["content"])?;
                let is_added = self.objection.take().is_some_and(|said| text.contains(said.trim()))
                    || data.is_true("isautopilotcontinuation")
                    || data.text(&["source"]).is_some_and(|source| source.starts_with("skill"));
                if is_added {
                    talk.add(id, [EventKind::Feedback(text)]);
                    return Some(Turn::Working);
                }
                talk.prompt(id, text);
            }
            "hook.end" => {
                self.objection = data.object("output").text(&["reason"]).or(self.objection.take())
            }
            "assistant.message" => {
                talk.say(id, data.text(&["content"]).unwrap_or_default());
                return Some(if data.list("toolrequests").is_empty() {
                    Turn::Ended
                } else {
                    Turn::Working
                });
            }
            "permission.requested" => {
                let asked =
                    data.object("permissionrequest").text(&["fullcommandtext", "intention"]);
                let what = one_line(asked.as_deref().unwrap_or("a tool"), 200);
                return Some(Turn::Waiting(format!("Needs your permission for {what}")));
            }
            "permission.completed" => return Some(Turn::Working),
            "tool.execution_start" => return self.call(data, false, talk),
            "tool.user_requested" => return self.call(data, true, talk),
            "tool.execution_complete" => return self.result(id, data, talk),
            "system.notification" => {
                let notice = data.object("kind");
                let run = self.running.get_mut(&notice.text(&["shellid"])?)?;
                run.exit = Exit::from_code(notice.number(&["exitcode"])?);
                talk.add(id, [EventKind::Run(run.clone())]);
            }
            _ => {}
        }
        None
    }

    /// Notes a call. If it is one that waits for the person, returns that wait.
    fn call(&mut self, data: &Input, is_typed: bool, talk: &Conversation) -> Option<Turn> {
        let (id, name) = (data.text(&["toolcallid"])?, data.text(&["toolname"])?);
        let (input, at, cwd) = (data.object("arguments"), talk.at, &talk.cwd);
        let origin = format!("{id} {}", at.time);
        let call = match &*name {
            "bash" | "powershell" | "local_shell" => {
                Call::Shell(tool::shell(&origin, at, &input, cwd)?)
            }
            "read_bash" | "read_powershell" | "write_bash" | "write_powershell" => {
                Call::Poll(input.text(&["shellid", "sessionid"])?)
            }
            "edit" | "create" | "str_replace_editor" => Call::Edits(vec![input.edit(cwd)?]),
            "apply_patch" => {
                let patch = data.text(&["arguments"]).or(input.text(&["input", "patch"]))?;
                Call::Edits(patch::edits(&patch, cwd))
            }
            "task" | "read_agent" => Call::Subagent,
            "ask_user" => return Some(Turn::asking(input.question())),
            "exit_plan_mode" => return Some(Turn::awaiting_plan_approval()),
            name if INERT.contains(&name) => return None,
            name => Call::Other(tool::Call::new(&origin, name, &input, at, cwd)?),
        };
        self.unanswered.entry(id).or_insert((call, is_typed));
        None
    }

    fn result(&mut self, id: &str, data: &Input, talk: &mut Conversation) -> Option<Turn> {
        let Some((call, is_typed)) = self.unanswered.remove(&data.text(&["toolcallid"])?) else {
            return Some(Turn::Working);
        };
        let text = data.object("result").text(&["content"]).unwrap_or_default();
        let ending = if data.is_true("success") { Ending::Done } else { Ending::Failed };
        let code = data.object("shellexecution").number(&["exitcode"]);
        let kinds = match call {
            Call::Edits(edits) => edits
                .into_iter()
                .flat_map(|edit| tool::Call::Edit(edit).finish(ending, ""))
                .collect(),
            Call::Other(call) => call.finish(ending, &text),
            Call::Shell(run) if ending == Ending::Failed => {
                vec![EventKind::Refused(EventKind::Run(run).into())]
            }
            _ if ending == Ending::Failed => Vec::new(),
            Call::Subagent => vec![EventKind::Report(text)],
            Call::Shell(run) => vec![self.news_of(run, &text, code, talk)],
            Call::Poll(shell) => {
                let run = self.running.remove(&shell);
                Vec::from_iter(run.map(|run| self.news_of(run, &text, code, talk)))
            }
        };
        if is_typed {
            talk.add_as(Voice::Person, talk.at, id, kinds);
            return None;
        }
        talk.add(id, kinds);
        Some(Turn::Working)
    }

    /// The last line says how the command stands. Each look gives only the output that is new.
    fn news_of(
        &mut self,
        mut run: Run,
        text: &str,
        code: Option<i32>,
        talk: &mut Conversation,
    ) -> EventKind {
        let (output, last) = text.trim_end().rsplit_once('\n').unwrap_or(("", text));
        let (output, status) = if last.starts_with('<') { (output, last) } else { (text, "") };
        let stated = regex!(r"exit code (-?\d+)>").captures(status);
        let exit = code.map(Exit::from_code).or(stated.map(|found| Exit::from_text(&found[1])));
        let saved =
            regex!(r"^Output too large[^\n]*Saved to: [^\n]*[/\\]([\w.-]+)").captures(output);
        let whole =
            saved.map_or(Some(output.to_owned()), |found| talk.surroundings.saved.take(&found[1]));
        run.exit = match (exit, &whole) {
            // How the output begins says nothing of how it ends.
            (None, _) | (Some(Exit::Success), None) => Exit::Unknown,
            (Some(exit), _) => exit,
        };
        run.output += &whole.map(|output| output + "\n").unwrap_or_default();
        let news = EventKind::Run(run.clone());
        if let Some(found) = regex!(r"(?:shell|session)Id: ([\w-]+)").captures(status)
            && exit.is_none()
        {
            keep_end(&mut run.output);
            self.running.insert(found[1].to_owned(), run);
        }
        news
    }
}

/// The branch is stated only now and then, and not when the agent switches it.
fn note_place(context: &Input, talk: &mut Conversation) {
    if let Some(folder) = context.text(&["cwd"]) {
        talk.move_to(&folder);
        talk.branch =
            StatedBranch::new(&context.text(&["branch"]).unwrap_or_default(), Some(talk.at.time));
    }
}
