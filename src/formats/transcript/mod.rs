//! Agents' transcripts, read line by line into agent-neutral events. An agent is one module
//! and one entry in [`AGENTS`].

mod claude;
pub mod codex;
mod json;
mod reader;

use self::reader::Agent;
pub use self::reader::{Reader, Skip};

/// The more particular come first.
const AGENTS: [Agent; 2] = [codex::AGENT, claude::AGENT];

/// A reader for the file that this line is from, if it is any agent's record.
pub fn reader_for(line: &str) -> Option<Box<dyn Reader>> {
    AGENTS.iter().find(|agent| (agent.wrote)(line)).map(|agent| (agent.reader)())
}
