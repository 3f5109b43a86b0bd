//! What every reader keeps track of, so that an agent's own file has only its format to deal with.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::reader::{self, Agent, Reader, SavedOutputs, Skip, Surroundings};
use crate::domain::{
    agent::{
        effort::{Bills, Task},
        program::Program,
        transcript::{Event, EventId, EventKind, Moment, StatedBranch, Turn, Voice},
    },
    digest::Digest,
    path,
};

pub trait Format: Default + Send + Serialize + DeserializeOwned + 'static {
    const PROGRAM: Program;

    /// Whether a line is its first record.
    fn wrote(line: &str) -> bool;

    fn read(&mut self, line: &str, conversation: &mut Conversation) -> Result<(), Skip>;
}

#[derive(Default, Serialize, Deserialize)]
pub struct Conversation {
    pub at: Moment,
    pub cwd: Arc<str>,
    pub branch: Option<StatedBranch>,
    pub session: Option<String>,
    /// Whether the record at hand is a subagent's.
    pub is_subagent: bool,
    pub bills: Bills,
    pub tasks: Vec<Task>,
    /// See [`Reader::layout`].
    pub layout: String,
    pub surroundings: Surroundings,
    turn: Turn,
    events: Vec<Event>,
}

impl Conversation {
    pub fn advance_to(&mut self, time: Option<Timestamp>) {
        self.at.time = self.at.time.max(time.unwrap_or_default());
    }

    pub fn move_to(&mut self, folder: &str) {
        if folder != &*self.cwd {
            self.cwd = path::resolve("", folder).into();
        }
    }

    /// `origin` names the record, the same in every copy of it.
    pub fn add(&mut self, origin: &str, kinds: impl IntoIterator<Item = EventKind>) {
        let voice = if self.is_subagent { Voice::Subagent } else { Voice::Main };
        self.add_as(voice, self.at, origin, kinds);
    }

    pub fn add_as(
        &mut self,
        voice: Voice,
        at: Moment,
        origin: &str,
        kinds: impl IntoIterator<Item = EventKind>,
    ) {
        let first = Digest::of(origin).short();
        self.events.extend(kinds.into_iter().zip(0..).map(|(kind, ordinal)| Event {
            id: EventId(first.wrapping_add(ordinal)),
            at,
            cwd: self.cwd.clone(),
            branch: self.branch.clone(),
            voice,
            kind,
        }));
    }

    /// A subagent's prompt comes from its parent, not from the person.
    pub fn prompt(&mut self, origin: &str, text: String) {
        if self.is_subagent || text.trim().is_empty() {
            return;
        }
        if self.turn == Turn::Spoke {
            self.turn_to(origin, Turn::Ended);
        }
        self.add(origin, [EventKind::Prompt(text)]);
        self.turn = Turn::Working;
    }

    pub fn say(&mut self, origin: &str, text: String) {
        self.add(origin, (!text.trim().is_empty()).then_some(EventKind::Message(text)));
    }

    pub fn turn_to(&mut self, origin: &str, turn: Turn) {
        if self.is_subagent {
            return;
        }
        if turn == Turn::Ended && self.turn != Turn::Ended {
            self.add(&format!("{origin} end"), [EventKind::TurnEnded]);
        }
        self.turn = turn;
    }
}

#[derive(Serialize, Deserialize)]
struct FormatReader<F>(F, Conversation);

pub const fn agent<F: Format>() -> Agent {
    Agent {
        program: F::PROGRAM,
        wrote: F::wrote,
        reader: new_reader::<F>,
        resume: reader::resume::<FormatReader<F>>,
    }
}

fn new_reader<F: Format>(surroundings: Surroundings) -> Box<dyn Reader> {
    let mut conversation = Conversation::default();
    conversation.move_to(surroundings.folder.as_deref().unwrap_or_default());
    Box::new(FormatReader(F::default(), Conversation { surroundings, ..conversation }))
}

impl<F: Format> Reader for FormatReader<F> {
    fn read_line(&mut self, number: u32, line: &str, events: &mut Vec<Event>) -> Result<(), Skip> {
        let Self(format, conversation) = self;
        conversation.at.line = number;
        let read = format.read(line, conversation);
        events.append(&mut conversation.events);
        read
    }

    fn turn(&self) -> &Turn {
        &self.1.turn
    }

    fn last_heard(&self) -> Timestamp {
        self.1.at.time
    }

    fn session(&self) -> Option<&str> {
        self.1.session.as_deref()
    }

    fn program(&self) -> Program {
        F::PROGRAM
    }

    fn paused(&self) -> Option<Vec<u8>> {
        reader::pause(self)
    }

    fn saved_outputs(&mut self) -> Option<&mut SavedOutputs> {
        Some(&mut self.1.surroundings.saved)
    }

    fn bills(&self) -> &Bills {
        &self.1.bills
    }

    fn tasks(&self) -> Vec<Task> {
        self.1.tasks.clone()
    }

    fn layout(&self) -> &str {
        &self.1.layout
    }
}
