//! Agents' transcripts, read line by line into agent-neutral events. An agent is one module
//! and one entry in [`AGENTS`].

mod claude;
mod codex;
mod json;
mod provider_error;
mod reader;
mod tool;

use self::reader::Agent;
pub use self::reader::{Reader, SavedOutputs, Skip};

/// The more particular come first.
const AGENTS: [Agent; 2] = [codex::AGENT, claude::AGENT];

/// A reader for the file that this line is from, if it is any agent's record.
pub fn reader_for(line: &str, saved: SavedOutputs) -> Option<Box<dyn Reader>> {
    AGENTS.iter().find(|agent| (agent.wrote)(line)).map(|agent| (agent.reader)(saved))
}

/// The working folder that a line states, if it does. The first to do so says where the session began.
pub fn working_folder(line: &str) -> Option<String> {
    #[derive(serde::Deserialize)]
    struct Placed {
        cwd: Option<String>,
        payload: Option<Box<Placed>>,
    }
    let Placed { cwd, payload } =
        line.contains("\"cwd\"").then(|| serde_json::from_str(line).ok())??;
    Some(codex::folder(&cwd.or(payload.and_then(|payload| payload.cwd))?))
}
