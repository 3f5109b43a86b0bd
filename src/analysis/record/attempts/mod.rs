//! The deciding commands and the writes of a session, each with its path.

mod commands;
mod programs;

use std::sync::Arc;

pub use self::commands::Action;
use self::commands::Scripts;
use crate::{
    domain::{
        agent::transcript::{Edit, Event, EventId, EventKind, Exit, Moment, Run, Voice},
        text::clipped,
    },
    formats::shell_calls::Setting,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Ran,
    Failed,
    Refused,
}

#[derive(Debug, Clone)]
pub struct Attempt {
    pub id: EventId,
    pub at: Moment,
    pub voice: Voice,
    pub actions: Vec<Action>,
    pub ending: Ending,
    /// `None` for an edit tool.
    pub command: Option<Arc<str>>,
}

#[derive(Debug, Clone, Default)]
pub struct Attempts {
    pub seen: Vec<Attempt>,
    scripts: Scripts,
}

impl Attempts {
    pub fn observe(&mut self, event: &Event) {
        let (kind, was_refused) = match &event.kind {
            EventKind::Refused(kind) => (&**kind, true),
            kind => (kind, false),
        };
        let attempt = match kind {
            _ if event.voice == Voice::Person => return,
            EventKind::Run(run) => self.run(run, event),
            EventKind::Edit(edit) => self.edit(edit, event),
            _ => return,
        };
        let ending = if was_refused { Ending::Refused } else { attempt.ending };
        self.seen.extend((!attempt.actions.is_empty()).then_some(Attempt { ending, ..attempt }));
    }

    fn run(&mut self, run: &Run, event: &Event) -> Attempt {
        let folder = run.folder.as_deref().unwrap_or(&event.cwd).to_owned();
        let setting = Setting { folder, ..Setting::default() };
        let ending = match run.exit {
            _ if run.output.contains("only a person may") => Ending::Refused,
            Exit::Failure(_) => Ending::Failed,
            Exit::Success | Exit::Unknown => Ending::Ran,
        };
        Attempt {
            id: run.call,
            at: run.started,
            voice: event.voice,
            actions: commands::actions(run, setting, &mut self.scripts),
            ending,
            command: Some(clipped(&run.command, 600).into()),
        }
    }

    fn edit(&mut self, edit: &Edit, event: &Event) -> Attempt {
        // Of a script that was edited in part, the whole is not known.
        let is_whole = edit.removed.is_empty() && self.scripts.text(&edit.path).is_none();
        self.scripts
            .keep(&edit.path, || if is_whole { edit.added.join("\n") } else { String::new() });
        let Event { id, at, voice, .. } = *event;
        let actions = vec![Action::Writes(edit.path.clone())];
        Attempt { id, at, voice, actions, ending: Ending::Ran, command: None }
    }
}
