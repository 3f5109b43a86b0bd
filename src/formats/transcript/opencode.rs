//! OpenCode's sessions, as its export has them: a header, and then each message with its parts. A
//! message of a live session comes again whenever it changes, so each part is taken once.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{
    conversation::{Conversation, Format},
    json::{self, Raw},
    patch,
    provider_error::stopped_by,
    reader::Skip,
    tool::{self, Ending, Input},
};
use crate::domain::{
    agent::{
        effort::Tokens,
        program::Program,
        transcript::{Edit, EventKind, Exit, Moment, Run, Turn, Voice},
    },
    digest::Digest,
    path,
};

/// Its own tools whose names do not say that they run nothing.
const INERT: [&str; 8] = [
    "webfetch",
    "websearch",
    "codesearch",
    "skill",
    "todoread",
    "invalid",
    "question",
    "plan_exit",
];

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    info: Info<'a>,
    #[serde(default)]
    parts: Vec<Part<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Info<'a> {
    id: String,
    #[serde(rename = "parentID")]
    parent: Option<String>,
    directory: Option<String>,
    role: Option<String>,
    /// A [`Place`] in a reply, and text in the header.
    path: Raw<'a>,
    time: Times<'a>,
    tokens: Option<Usage>,
    finish: Option<String>,
    error: Option<serde_json::Value>,
    /// `true` on the reply that stands in for the conversation so far.
    summary: Raw<'a>,
}

#[derive(Deserialize)]
struct Place {
    cwd: String,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Times<'a> {
    #[serde(alias = "created")]
    start: Raw<'a>,
    #[serde(alias = "completed")]
    end: Raw<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Usage {
    input: u64,
    output: u64,
    reasoning: u64,
    cache: Cache,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cache {
    read: u64,
    write: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Part<'a> {
    #[serde(rename = "type")]
    kind: String,
    text: Raw<'a>,
    synthetic: bool,
    time: Times<'a>,
    tool: String,
    state: State<'a>,
    files: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct State<'a> {
    status: String,
    input: Raw<'a>,
    output: Raw<'a>,
    error: Raw<'a>,
    metadata: Raw<'a>,
    time: Times<'a>,
}

impl Part<'_> {
    fn input(&self) -> Input<'_> {
        Input::new(self.state.input.map_or("", |input| input.get()))
    }

    fn ending(&self) -> Option<Ending> {
        match &*self.state.status {
            "completed" => Some(Ending::Done),
            "error" => Some(Ending::Failed),
            _ => None,
        }
    }

    fn edits(&self, cwd: &str) -> Vec<Edit> {
        match &*self.tool {
            "edit" | "multiedit" | "write" => Vec::from_iter(self.input().edit(cwd)),
            "apply_patch" | "patch" => {
                patch::edits(&self.input().text(&["patchtext"]).unwrap_or_default(), cwd)
            }
            _ => Vec::new(),
        }
    }

    fn wait(&self) -> Option<Turn> {
        match &*self.tool {
            _ if self.ending().is_some() => None,
            "question" => Some(Turn::asking(self.input().question())),
            "plan_exit" => Some(Turn::awaiting_plan_approval()),
            _ => None,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct OpenCode {
    taken: HashSet<Digest>,
    /// The number of the latest message. Only that one says where the turn stands.
    latest: u32,
    /// The message that says that the person ran the command which follows.
    typed: Option<String>,
}

impl Format for OpenCode {
    const PROGRAM: Program = Program::OpenCode;

    fn wrote(line: &str) -> bool {
        serde_json::from_str(line).is_ok_and(|first: Record| first.info.id.starts_with("ses_"))
    }

    fn read(&mut self, line: &str, talk: &mut Conversation) -> Result<(), Skip> {
        let record: Record = serde_json::from_str(line).map_err(|_| Skip::Malformed)?;
        talk.advance_to(json::time(record.info.time.start));
        self.latest = self.latest.max(talk.at.line);
        match record.info.role.as_deref() {
            None => {
                let Info { id, parent, directory, .. } = record.info;
                talk.move_to(&directory.ok_or(Skip::Malformed)?);
                (talk.is_subagent, talk.session) = (parent.is_some(), parent.or(Some(id)));
            }
            Some("user") => self.user(&record, talk),
            Some("assistant") => self.reply(&record, talk),
            Some(_) => return Err(Skip::UnknownType),
        }
        Ok(())
    }
}

impl OpenCode {
    fn user(&mut self, Record { info, parts }: &Record, talk: &mut Conversation) {
        let texts = |is_added: bool| {
            let chosen = parts.iter().filter(move |part| part.synthetic == is_added);
            chosen.filter_map(|part| json::string(part.text?))
        };
        if texts(true).any(|text| text.contains("executed by the user")) {
            self.typed = Some(info.id.clone());
        }
        let text = texts(false).collect::<Vec<_>>().join("\n");
        if !text.is_empty() && self.taken.insert(Digest::of(&info.id)) {
            // `opencode run` puts quotes around an argument that has a space.
            let quoted = text.trim().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            talk.prompt(&info.id, quoted.map(|text| text.replace("\\\"", "\"")).unwrap_or(text));
        }
    }

    fn reply(&mut self, Record { info, parts }: &Record, talk: &mut Conversation) {
        if let Some(Usage { input, output, reasoning, cache }) = &info.tokens {
            let (input, output) =
                (input.saturating_add(cache.write), output.saturating_add(*reasoning));
            talk.bills
                .note(Digest::of(&info.id).short(), Tokens { input, cached: cache.read, output });
        }
        info.path
            .and_then(json::parse)
            .into_iter()
            .for_each(|place: Place| talk.move_to(&place.cwd));
        let is_typed = self.typed.is_some() && self.typed == info.parent;
        let voice = match talk.is_subagent {
            _ if is_typed => Voice::Person,
            true => Voice::Subagent,
            false => Voice::Main,
        };
        let is_recap = info.summary.is_some_and(|summary| summary.get() == "true");
        for (index, part) in parts.iter().enumerate() {
            let is_final = match &*part.kind {
                "text" => part.time.end.or(info.time.end).is_some(),
                "tool" => part.ending().is_some(),
                kind => kind == "patch",
            };
            let origin = format!("{} {index}", info.id);
            if !is_final || !self.taken.insert(Digest::of(&origin)) {
                continue;
            }
            talk.advance_to(json::time(part.state.time.start.or(part.time.start)));
            let started = talk.at;
            talk.advance_to(json::time(part.state.time.end.or(part.time.end)));
            match &*part.kind {
                "text" if is_recap => talk.add(&origin, [EventKind::Recap]),
                "text" => talk.say(&origin, part.text.map(json::text).unwrap_or_default()),
                "tool" => {
                    let kinds = finish(part, &origin, started, talk).unwrap_or_default();
                    talk.add_as(voice, talk.at, &origin, kinds);
                }
                _ => {
                    // When they were written is not known, so they make no run of this reply stale.
                    let time = json::time(info.time.start).unwrap_or(started.time);
                    let edits = shell_edits(part, parts, &talk.cwd);
                    talk.add_as(voice, Moment { time, ..started }, &origin, edits);
                }
            }
        }
        talk.advance_to(json::time(info.time.end));
        if talk.at.line == self.latest && !is_typed && !is_recap {
            talk.turn_to(&info.id, turn_after(info, parts));
        }
    }
}

fn turn_after(info: &Info, parts: &[Part]) -> Turn {
    if let Some(error) = &info.error {
        let [name, message] =
            [&error["name"], &error["data"]["message"]].map(|text| text.as_str().unwrap_or(""));
        return if name.contains("Aborted") {
            Turn::interrupted()
        } else {
            stopped_by(name, message)
        };
    }
    // Some providers end a reply with `stop` though it has calls.
    let has_calls = parts.iter().any(|part| part.kind == "tool");
    let is_last = !matches!(info.finish.as_deref(), None | Some("tool-calls" | "unknown"));
    match parts.iter().find_map(Part::wait) {
        Some(wait) => wait,
        None if is_last && !has_calls && info.time.end.is_some() => Turn::Ended,
        None => Turn::Working,
    }
}

/// The files that changed during a reply, and that only its commands can have written.
fn shell_edits(patch: &Part, parts: &[Part], cwd: &str) -> Vec<EventKind> {
    if parts.iter().all(|part| part.tool != "bash") {
        return Vec::new();
    }
    let edited: HashSet<_> =
        parts.iter().flat_map(|part| part.edits(cwd)).map(|edit| edit.path).collect();
    let files = patch.files.iter().map(|file| path::resolve(cwd, file));
    let others = files.filter(|file| !edited.contains(file));
    others.map(|file| EventKind::Edit(Edit::between(file, "", ""))).collect()
}

fn finish(
    part: &Part,
    id: &str,
    started: Moment,
    talk: &mut Conversation,
) -> Option<Vec<EventKind>> {
    let (state, input, ending) = (&part.state, part.input(), part.ending()?);
    let output = || state.output.or(state.error).map(json::text).unwrap_or_default();
    let edits = part.edits(&talk.cwd);
    Some(match &*part.tool {
        _ if !edits.is_empty() => {
            edits.into_iter().flat_map(|edit| tool::Call::Edit(edit).finish(ending, "")).collect()
        }
        "bash" => {
            let run = tool::shell(id, started, &input, &talk.cwd)?;
            let metadata = Input::new(state.metadata.map_or("", |metadata| metadata.get()));
            let exit = metadata.number(&["exit"]).map_or(Exit::Unknown, Exit::from_code);
            vec![match ending {
                Ending::Done => EventKind::Run(Run { output: output(), exit, ..run }),
                _ if output().contains("aborted") => EventKind::Run(run),
                _ => EventKind::Refused(EventKind::Run(run).into()),
            }]
        }
        "task" if ending == Ending::Done => vec![EventKind::Report(output())],
        "todowrite" => {
            talk.tasks = input.tasks();
            return None;
        }
        name if INERT.contains(&name) => return None,
        name => tool::Call::new(id, name, &input, started, &talk.cwd)?.finish(ending, &output()),
    })
}
