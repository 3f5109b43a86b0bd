//! What an agent's program, or git, calls us for.

pub mod host;
pub mod install;
pub mod push;
pub mod status;
pub mod stop;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    domain::{
        error::{Error, Result},
        text::one_line,
    },
    syntax::secrets,
    system::{
        environment::Environment,
        state::{Ask, Sessions},
        transcripts::opencode,
    },
};

/// What an agent gives a hook on standard input. Any of it may be null.
#[derive(Debug, Deserialize)]
pub struct Call {
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    #[serde(alias = "transcriptPath")]
    transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    hook_event_name: Option<String>,
    /// Whether the agent is only going on because a stop hook told it to.
    stop_hook_active: Option<bool>,
    #[serde(alias = "prompt_response")]
    last_assistant_message: Option<String>,
    notification_type: Option<String>,
    message: Option<String>,
    tool_name: Option<String>,
    tool_input: Option<Value>,
}

impl Call {
    pub fn parse(input: &str) -> Result<Self> {
        serde_json::from_str(input).map_err(|error| unusable(&error.to_string()))
    }

    /// The transcript's name is the session's, for a caller that gives no id.
    fn session(&self) -> Result<String> {
        let by_file =
            || Some(self.transcript_path.as_ref()?.file_stem()?.to_string_lossy().into_owned());
        self.session_id.clone().or_else(by_file).ok_or_else(|| unusable("it names no session"))
    }

    /// `None` for a subagent of OpenCode's, whose plugin names the session alone.
    fn transcript(&self, environment: &Environment, folder: &Path) -> Result<Option<PathBuf>> {
        if let Some(named) = &self.transcript_path {
            return Ok(Some(environment.expand(named, folder)));
        }
        let databases = environment.opencode_databases().files;
        let mut all =
            databases.iter().flat_map(|file| opencode::sessions(file).unwrap_or_default());
        let session = all.find(|session| Some(&session.id) == self.session_id.as_ref());
        let session = session.ok_or_else(|| unusable("it names no transcript"))?;
        Ok(session.parent.is_none().then_some(session.path))
    }

    fn permission_asked(&self) -> Option<String> {
        if self.hook_event_name.as_deref() == Some("PermissionRequest") {
            let command = self.tool_input.as_ref().and_then(|input| input.get("command")?.as_str());
            return Some(format!(
                "Needs your permission for {}",
                command.or(self.tool_name.as_deref()).unwrap_or("a tool")
            ));
        }
        let message = self.message.as_deref().unwrap_or("Needs your permission");
        let is_prompt = match self.notification_type.as_deref() {
            Some(kind) => {
                matches!(kind, "permission_prompt" | "elicitation_dialog" | "ToolPermission")
            }
            None => self.message.is_some() && message.contains("permission"),
        };
        is_prompt.then(|| message.to_owned())
    }
}

fn unusable(why: &str) -> Error {
    Error::unavailable(
        format!("standard input is not an agent's call to a hook: {why}"),
        "this is for the agent's program to run; `dawnwatch hook install` sets that up",
    )
}

fn cannot_keep(sessions: &Sessions, error: &std::io::Error) -> Error {
    Error::unavailable(
        format!("cannot write in {}: {error}", sessions.folder.display()),
        "fix that, or point DAWNWATCH_STATE_DIR at another folder",
    )
}

/// Leaves word of a permission prompt, which stands until the transcript next grows.
pub fn notification(call: &Call, environment: &Environment, now: Timestamp) -> Result<()> {
    let Some(why) = call.permission_asked() else { return Ok(()) };
    let sessions = Sessions::new(&environment.state_dir);
    let ask = Ask { time: now, why: one_line(&secrets::mask(&why), 200) };
    sessions.keep_ask(&call.session()?, &ask).map_err(|error| cannot_keep(&sessions, &error))
}
