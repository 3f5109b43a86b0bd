//! The deciding commands and the writes of a session, each with its path.

mod commands;
mod programs;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::commands::Action;
use crate::{
    domain::{
        agent::transcript::{Edit, Event, EventId, EventKind, Exit, Moment, Run, Voice},
        text::clipped,
    },
    formats::shell::{Script, Setting, WrittenScripts},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Ran,
    Failed,
    Refused,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub id: EventId,
    pub at: Moment,
    pub voice: Voice,
    pub actions: Vec<Action>,
    pub ending: Ending,
    /// `None` for an edit tool.
    pub command: Option<Arc<str>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attempts {
    pub seen: Vec<Attempt>,
    scripts: WrittenScripts,
}

impl Attempts {
    /// Returns the script of a run, so that it is read only once.
    pub fn observe(&mut self, event: &Event) -> Script {
        let (kind, was_refused) = match &event.kind {
            EventKind::Refused(kind) => (&**kind, true),
            kind => (kind, false),
        };
        let mut script = Script::default();
        let attempt = match kind {
            EventKind::Run(run) => {
                let setting = Setting::in_folder(run.folder.as_deref().unwrap_or(&event.cwd));
                script = Script::read(&run.command, setting, &mut self.scripts);
                self.run(run, &script, event)
            }
            EventKind::Edit(edit) => self.edit(edit, event),
            _ => return script,
        };
        let ending = if was_refused { Ending::Refused } else { attempt.ending };
        if event.voice != Voice::Person && !attempt.actions.is_empty() {
            self.seen.push(Attempt { ending, ..attempt });
        }
        script
    }

    fn run(&mut self, run: &Run, script: &Script, event: &Event) -> Attempt {
        let ending = match run.exit {
            _ if run.output.contains("only a person may") => Ending::Refused,
            Exit::Failure(_) => Ending::Failed,
            Exit::Success | Exit::Unknown => Ending::Ran,
        };
        Attempt {
            id: run.call,
            at: run.started,
            voice: event.voice,
            actions: commands::actions(run, script, &mut self.scripts),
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
