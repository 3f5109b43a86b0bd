//! Agents' transcripts, read record by record into agent-neutral events. An agent is one module
//! and one entry in [`AGENTS`].

mod claude;
mod codex;
mod conversation;
mod copilot;
pub mod document;
mod gemini;
mod json;
mod opencode;
mod patch;
mod pi;
mod provider_error;
mod reader;
#[cfg(test)]
mod tests;
mod tool;

use regex::regex;

pub use self::reader::{Reader, SavedOutputs, Skip, Surroundings};
use self::{conversation::agent, reader::Agent, tool::Input};
use crate::domain::agent::program::Program;

/// The more particular come first.
const AGENTS: [Agent; 6] = [
    codex::AGENT,
    agent::<copilot::Copilot>(),
    agent::<gemini::Gemini>(),
    agent::<opencode::OpenCode>(),
    agent::<pi::Pi>(),
    claude::AGENT,
];

/// A reader for the file that this line is from, if it is any agent's record.
pub fn reader_for(
    line: &str,
    surroundings: impl FnOnce() -> Surroundings,
) -> Option<Box<dyn Reader>> {
    AGENTS.iter().find(|agent| (agent.wrote)(line)).map(|agent| (agent.reader)(surroundings()))
}

/// The reader that was [paused](Reader::paused), unless the files around it have changed since.
pub fn resumed(
    program: Program,
    paused: &[u8],
    surroundings: Surroundings,
) -> Option<Box<dyn Reader>> {
    let mut reader = (AGENTS.iter().find(|agent| agent.program == program)?.resume)(paused)?;
    reader.saved_outputs().is_none_or(|saved| saved.resume(surroundings.saved)).then_some(reader)
}

/// The working folder that a line states, if it does. The first to do so says where the session began.
pub fn working_folder(line: &str) -> Option<String> {
    let record = regex!(r#""(?:cwd|directory)""#).is_match(line).then(|| Input::new(line))?;
    let stated = (record.text(&["cwd"]))
        .or_else(|| record.object("payload").text(&["cwd"]))
        .or_else(|| record.object("data").object("context").text(&["cwd"]))
        .or_else(|| record.object("info").text(&["directory"]));
    Some(codex::folder(&stated?))
}
