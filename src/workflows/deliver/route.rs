//! The way by which a review really arrives, for an agent in its present state.

use std::path::PathBuf;

use regex::regex;

use crate::{
    domain::{
        agent::{program::Program, state::AgentState},
        error::{Error, Result},
    },
    review::{sessions::agent::Session, snapshot::Snapshot},
    system::running::{self, Running},
    workflows::hook::status,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Way {
    /// The session has exited. This goes on with it, and reads the review from standard input.
    Resume(Vec<String>),
    /// It is open in Codex's terminal interface. The review follows these words.
    Queue(Vec<String>),
    /// It is running, and our stop hook hands the review over.
    StopHook { is_idle: bool },
    /// It is running, and nothing reaches it.
    None,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    pub session: Session,
    /// Where the program is started.
    pub folder: PathBuf,
    pub way: Way,
}

impl Route {
    pub fn find(snapshot: &Snapshot) -> Result<Self> {
        let (worktree, agent) = (&snapshot.worktree, snapshot.agent.as_deref());
        let environment = &worktree.context.environment;
        let by_hand = "pass it on yourself, with `dawnwatch send-back --clipboard`";
        if worktree.context.request.head.is_some() {
            return Err(Error::usage("an agent works on what is checked out", "leave out --head"));
        }
        let (agent, session) =
            agent.and_then(|agent| Some((agent, agent.session.clone()?))).ok_or_else(|| {
                Error::usage(
                    format!("no session on this machine belongs to {}", snapshot.name()),
                    by_hand,
                )
            })?;
        // It comes from the transcript, and must not pass for an option.
        if !regex!(r"^[A-Za-z0-9][\w-]*$").is_match(&session.id) {
            return Err(Error::usage(
                format!("{} has no usable session id", session.transcript.display()),
                by_hand,
            ));
        }
        let program = session.program;
        let folder = session
            .folder
            .clone()
            .filter(|folder| folder.is_dir())
            .unwrap_or(worktree.root.clone());
        // A turn that goes on with no process to be seen may be in a container.
        let is_working = agent.state == AgentState::Working && !session.has_spoken_last;
        let running = running::find(program, &session.id, &folder, environment)
            .or(is_working.then_some(Running::Headless));
        let has_hook = status::stops_here(program, environment);
        let command = |arguments: Vec<String>| -> Result<Vec<String>> {
            let own =
                snapshot.code.config.agents.get(&program).map_or(program.command(), String::as_str);
            let words = shlex::split(own).filter(|words| !words.is_empty()).ok_or_else(|| {
                Error::usage(
                    format!("[agents] {} is not a command", program.command()),
                    "correct it in your config",
                )
            })?;
            Ok(words.into_iter().chain(arguments).collect())
        };
        let way = match running {
            None => Way::Resume(command(resume(&session))?),
            // A running `codex exec` takes a queued message, and exits without answering it.
            Some(Running::Interactive)
                if program == Program::Codex && !(is_working && has_hook) =>
            {
                Way::Queue(command(
                    ["queue", "--thread", &session.id, "--message"].map(str::to_owned).into(),
                )?)
            }
            // `opencode run` exits without waiting for its plugins.
            Some(Running::Headless) if program == Program::OpenCode => Way::None,
            Some(_) if has_hook => Way::StopHook { is_idle: !is_working },
            Some(_) => Way::None,
        };
        Ok(Self { session, folder, way })
    }

    /// The program that would be started, as a person would type it.
    pub fn command(&self) -> Option<String> {
        let (words, review) = match &self.way {
            Way::Resume(words) => (words, "< REVIEW"),
            Way::Queue(words) => (words, "REVIEW"),
            Way::StopHook { .. } | Way::None => return None,
        };
        Some(format!("{} {review}", shlex::try_join(words.iter().map(String::as_str)).ok()?))
    }

    pub fn name(&self) -> &'static str {
        match self.way {
            Way::Resume(_) => "resume",
            Way::Queue(_) => "queue",
            Way::StopHook { .. } => "stop-hook",
            Way::None => "none",
        }
    }

    /// What will happen, in a sentence or two.
    pub fn explanation(&self) -> String {
        let (agent, word) = (self.session.program.title(), self.session.program.command());
        match self.way {
            Way::Resume(_) => format!(
                "{agent} has exited. This resumes its session in the background, where it can ask for no permission; `[agents] {word}` in your config can add flags."
            ),
            Way::Queue(_) => format!("{agent} is open. This puts the review in its queue."),
            Way::StopHook { is_idle: false } => {
                format!("{agent} is at work. Our stop hook hands it the review at its next stop.")
            }
            Way::StopHook { is_idle: true } => format!(
                "{agent} is open and idle. Our stop hook hands it the review at its next stop, so type anything there."
            ),
            Way::None => format!(
                "{agent} is running, and no hook of ours reaches it; a resume would start a second agent. The review is kept: send it again when it has exited."
            ),
        }
    }
}

fn resume(Session { id, program, transcript, .. }: &Session) -> Vec<String> {
    let (joined, file) = (format!("--resume={id}"), transcript.to_string_lossy());
    let words: &[&str] = match program {
        Program::Claude => &["--resume", id, "-p"],
        Program::Codex => &["exec", "resume", id, "-"],
        Program::OpenCode => &["run", "--session", id],
        Program::Copilot => &[&joined],
        Program::Gemini => &["--resume", id],
        Program::Pi => &["--session", &file, "-p"],
    };
    words.iter().map(|word| (*word).to_owned()).collect()
}
