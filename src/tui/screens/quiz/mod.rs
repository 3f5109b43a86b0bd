//! Quiz: a briefing, and then each question with the code that it is about beside it.

mod attempt;
mod briefing;
mod exhibit;
mod state;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};

use self::{attempt::QuizAttempt, state::QuizState};
use super::{Hints, Reply, Screen};
use crate::{
    domain::location::Location,
    review::snapshot::Snapshot,
    system::command::Cancel,
    tui::{
        keymap::{Action, ScreenName},
        messages::{Effect, QuizUpdate},
        overlay::Overlay,
        view::View,
        widgets::page::Page,
    },
    workflows::record,
};

#[derive(Default)]
pub struct QuizScreen {
    /// By worktree, so that looking elsewhere loses nothing.
    states: HashMap<PathBuf, QuizState>,
}

impl QuizScreen {
    /// Asks for the briefing, if the one at hand is of other content.
    pub fn briefing(&mut self, view: &View) -> Option<Effect> {
        let snapshot = view.current().filter(|snapshot| !snapshot.is_loading)?;
        let state = self
            .state(view)
            .filter(|state| !state.is_briefing && state.content != Some(snapshot.code.digest))?;
        (state.content, state.is_briefing, state.error) = (Some(snapshot.code.digest), true, None);
        Some(Effect::Brief(snapshot.clone()))
    }

    pub fn receive(&mut self, snapshot: Arc<Snapshot>, update: QuizUpdate) {
        let state = self.states.entry(snapshot.worktree.root.clone()).or_default();
        let taken = match update {
            QuizUpdate::Briefed(briefing) => {
                state.is_briefing = false;
                briefing.map(|briefing| state.briefing = briefing.into())
            }
            QuizUpdate::Set(set) => {
                state.is_generating = false;
                set.map(|(quiz, not_read)| {
                    state.attempt = Some(QuizAttempt::new(snapshot, quiz, not_read))
                })
            }
        };
        state.error = taken.err().or(state.error.take());
    }

    /// Leaving part-way is an attempt too; otherwise the answers seen could be used in a fresh one.
    pub fn unfinished(&self) -> impl Iterator<Item = Effect> {
        self.states.values().filter_map(|state| state.attempt.as_ref()?.unrecorded())
    }

    fn state(&mut self, view: &View) -> Option<&mut QuizState> {
        Some(self.states.entry(view.current()?.worktree.root.clone()).or_default())
    }

    fn attempt(&self, view: &View) -> Option<&QuizAttempt> {
        self.states.get(&view.current()?.worktree.root)?.attempt.as_ref()
    }
}

impl Screen for QuizScreen {
    fn sync(&mut self, _: &View) {}

    fn act(&mut self, action: Action, view: &View) -> Reply {
        let Some((state, snapshot)) = self.state(view).zip(view.current()) else {
            return Reply::Ignored;
        };
        match (action, state.attempt.as_mut().filter(|attempt| !attempt.is_over())) {
            (Action::Callers, _) if state.is_briefing && state.briefing.shape.is_empty() => {
                Reply::still_reading()
            }
            (Action::Callers, _) => {
                let known = state.briefing.clone();
                Reply::Open(Overlay::sheet("What calls the changed code", move |page, _| {
                    briefing::callers(page, &known)
                }))
            }
            (_, Some(attempt)) => attempt.act(action),
            (Action::Open, None) if !state.is_generating && !snapshot.is_loading => {
                match record::require_person(&snapshot.worktree) {
                    Ok(()) => {
                        (state.is_generating, state.attempt, state.error) = (true, None, None);
                        Reply::Do(Effect::SetQuiz(snapshot.clone(), Cancel::default()))
                    }
                    Err(error) => Reply::Refuse(error),
                }
            }
            (Action::Move(motion), None) => {
                state.scroll.apply_motion(motion);
                Reply::Handled
            }
            _ => Reply::Ignored,
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        if view.is_loading() {
            return view.explain_loading(area, buffer);
        }
        let Some((state, snapshot)) = self.state(view).zip(view.current()) else { return };
        let mut page = Page::new(area, &view.theme);
        match &mut state.attempt {
            Some(attempt) if !attempt.is_over() => return attempt.draw(view, area, buffer),
            Some(attempt) => {
                attempt.result(&mut page, snapshot);
                briefing::attempts(&mut page, snapshot, view);
            }
            None => briefing::write(&mut page, state, snapshot, view),
        }
        state.scroll.draw(page, area, buffer);
    }

    fn hints(&self, view: &View) -> Hints {
        let own = self.attempt(view).map_or(vec![(Action::Open, "begin")], QuizAttempt::hints);
        let is_over = self.attempt(view).is_some_and(QuizAttempt::is_over);
        let onward = is_over.then_some((Action::Show(ScreenName::Merge), "merge"));
        let always = [(Action::Show(ScreenName::Diff), "diff"), (Action::Callers, "callers")];
        own.into_iter().chain(onward).chain(always).collect()
    }

    fn point(&mut self, at: Position, view: &View) {
        self.state(view)
            .and_then(|state| state.attempt.as_mut())
            .into_iter()
            .for_each(|attempt| attempt.point(at));
    }

    fn location(&self, view: &View) -> Option<Location> {
        self.attempt(view)?.shown_place()
    }
}
