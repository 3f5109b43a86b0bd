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
use self::{reader::Agent, tool::Input};

/// The more particular come first.
const AGENTS: [Agent; 6] =
    [codex::AGENT, copilot::AGENT, gemini::AGENT, opencode::AGENT, pi::AGENT, claude::AGENT];

/// A reader for the file that this line is from, if it is any agent's record.
pub fn reader_for(
    line: &str,
    surroundings: impl FnOnce() -> Surroundings,
) -> Option<Box<dyn Reader>> {
    AGENTS.iter().find(|agent| (agent.wrote)(line)).map(|agent| (agent.reader)(surroundings()))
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
