//! Quiz: a briefing, and then each question with the code that it is about beside it.

mod briefing;
mod exhibit;
mod sitting;

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};

use self::sitting::Sitting;
use super::{Hints, Reply, Screen, ScreenName, View};
use crate::{
    domain::{
        briefing::Briefing,
        digest::Digest,
        error::{Error, Result},
        location::Location,
        not_read::NotRead,
        quiz::Quiz,
    },
    review::snapshot::Snapshot,
    system::command::Cancel,
    tui::{
        Effect,
        keymap::Action,
        overlay::Overlay,
        widgets::page::{Page, Scroll},
    },
    workflows::record,
};

pub enum QuizNews {
    Briefed(Result<Briefing>),
    Set(Result<(Quiz, Vec<NotRead>)>),
}

/// How the quiz stands in one worktree.
#[derive(Default)]
struct Desk {
    /// The content that the briefing is of, or is being made for.
    content: Option<Digest>,
    is_briefing: bool,
    briefing: Arc<Briefing>,
    is_setting: bool,
    /// Why there is no briefing, or no quiz.
    obstacle: Option<Error>,
    sitting: Option<Sitting>,
    scroll: Scroll,
}

#[derive(Default)]
pub struct QuizScreen {
    /// By worktree, so that looking elsewhere loses nothing.
    desks: HashMap<PathBuf, Desk>,
}

impl QuizScreen {
    /// Asks for the briefing, if the one at hand is of other content.
    pub fn briefing(&mut self, view: &View) -> Option<Effect> {
        let snapshot = view.current().filter(|snapshot| !snapshot.is_loading)?;
        let desk = self
            .desk(view)
            .filter(|desk| !desk.is_briefing && desk.content != Some(snapshot.code.digest))?;
        (desk.content, desk.is_briefing, desk.obstacle) = (Some(snapshot.code.digest), true, None);
        Some(Effect::Brief(snapshot.clone()))
    }

    pub fn receive(&mut self, snapshot: Arc<Snapshot>, news: QuizNews) {
        let desk = self.desks.entry(snapshot.worktree.root.clone()).or_default();
        let taken = match news {
            QuizNews::Briefed(briefing) => {
                desk.is_briefing = false;
                briefing.map(|briefing| desk.briefing = briefing.into())
            }
            QuizNews::Set(set) => {
                desk.is_setting = false;
                set.map(|(quiz, not_read)| {
                    desk.sitting = Some(Sitting::new(snapshot, quiz, not_read))
                })
            }
        };
        desk.obstacle = taken.err().or(desk.obstacle.take());
    }

    /// Leaving part-way is an attempt too; otherwise the answers seen could be used in a fresh one.
    pub fn unfinished(&self) -> impl Iterator<Item = Effect> {
        self.desks.values().filter_map(|desk| desk.sitting.as_ref()?.unrecorded())
    }

    fn desk(&mut self, view: &View) -> Option<&mut Desk> {
        Some(self.desks.entry(view.current()?.worktree.root.clone()).or_default())
    }

    fn sitting(&self, view: &View) -> Option<&Sitting> {
        self.desks.get(&view.current()?.worktree.root)?.sitting.as_ref()
    }
}

impl Screen for QuizScreen {
    fn sync(&mut self, _: &View) {}

    fn act(&mut self, action: Action, view: &View) -> Reply {
        let Some((desk, snapshot)) = self.desk(view).zip(view.current()) else {
            return Reply::Ignored;
        };
        match (action, desk.sitting.as_mut().filter(|sitting| !sitting.is_over())) {
            (Action::Callers, _) => {
                let known = desk.briefing.clone();
                Reply::Open(Overlay::sheet("What calls the changed code", move |page, _| {
                    briefing::callers(page, &known)
                }))
            }
            (_, Some(sitting)) => sitting.act(action),
            (Action::Open, None) if !desk.is_setting && !snapshot.is_loading => {
                match record::require_person(&snapshot.worktree) {
                    Ok(()) => {
                        (desk.is_setting, desk.sitting, desk.obstacle) = (true, None, None);
                        Reply::Do(Effect::SetQuiz(snapshot.clone(), Cancel::default()))
                    }
                    Err(error) => Reply::Refuse(error),
                }
            }
            (Action::Move(motion), None) => {
                desk.scroll.travel(motion);
                Reply::Handled
            }
            _ => Reply::Ignored,
        }
    }

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer) {
        let Some((desk, snapshot)) = self.desk(view).zip(view.current()) else { return };
        let mut page = Page::new(area, &view.theme);
        match &mut desk.sitting {
            Some(sitting) if !sitting.is_over() => return sitting.draw(view, area, buffer),
            Some(sitting) => {
                sitting.result(&mut page, snapshot);
                briefing::attempts(&mut page, snapshot, view);
            }
            None => briefing::write(&mut page, desk, snapshot, view),
        }
        desk.scroll.draw(page, area, buffer);
    }

    fn hints(&self, view: &View) -> Hints {
        let own = self.sitting(view).map_or(vec![(Action::Open, "begin")], Sitting::hints);
        [own, vec![(Action::Show(ScreenName::Diff), "diff"), (Action::Callers, "callers")]].concat()
    }

    fn point(&mut self, at: Position, view: &View) {
        self.desk(view)
            .and_then(|desk| desk.sitting.as_mut())
            .into_iter()
            .for_each(|sitting| sitting.point(at));
    }

    fn location(&self, view: &View) -> Option<Location> {
        self.sitting(view)?.shown_place()
    }
}
