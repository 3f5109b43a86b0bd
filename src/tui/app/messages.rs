//! What comes to the app, and what it asks to have done.

use std::{path::PathBuf, sync::Arc};

use crossterm::event::Event;
use jiff::Timestamp;

use crate::{
    domain::{
        error::{Error, Result},
        journal::Entry,
        location::Location,
    },
    render::highlight::{ChunkId, LineLook},
    review::{
        check_commands::Plan, excerpt::Excerpt, night::Night, since_review::Interval,
        snapshot::Snapshot,
    },
    system::command::Cancel,
    tui::screens::{checks::ChecksNews, quiz::QuizNews},
    workflows::decide::Deed,
};

pub enum Message {
    Input(Event),
    Night(Night),
    Tick(Timestamp),
    Highlighted(ChunkId, Vec<LineLook>),
    Recorded(Result<Vec<Entry>>),
    /// What was asked for, and a snapshot of that interval.
    SpanRead(Interval, Result<Arc<Snapshot>>),
    Quiz(Arc<Snapshot>, QuizNews),
    Checks(ChecksNews),
    Excerpt(Excerpt),
    Failed(Error),
}

pub enum Effect {
    Record(Arc<Snapshot>, Deed),
    Brief(Arc<Snapshot>),
    SetQuiz(Arc<Snapshot>, Cancel),
    PlanChecks(Arc<Snapshot>),
    /// Until they end, or the switch is set.
    RunChecks(Arc<Snapshot>, Plan, Cancel),
    ReadTranscript(Location),
    ReadSpan(Arc<Snapshot>, Interval),
    Edit(PathBuf, u32),
    Copy(String),
    Suspend,
    Quit,
}

impl Effect {
    /// What ends it, if it may take long.
    pub fn switch(&self) -> Option<Cancel> {
        match self {
            Self::SetQuiz(_, cancel) | Self::RunChecks(.., cancel) => Some(cancel.clone()),
            Self::Brief(_) => Some(Cancel::default()),
            _ => None,
        }
    }
}
