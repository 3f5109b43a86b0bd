//! What comes to the app, and what it asks to have done.

use std::{path::PathBuf, sync::Arc};

use crossterm::event::Event;
use jiff::Timestamp;

use crate::{
    domain::{
        agent::feedback,
        checks::{checkpoint::Checkpoint, proof::Proof},
        error::{Error, Result},
        journal::{entry::Entry, receipt::Receipt},
        location::Location,
        not_read::NotRead,
        quiz::{briefing::Briefing, question::Quiz},
    },
    render::style::highlight::{ChunkId, LineHighlight},
    review::{
        code::commands::Plan, overview::night::Night, sessions::excerpt::Excerpt,
        since_review::Interval, snapshot::Snapshot,
    },
    system::command::Cancel,
    workflows::{
        decide::UserAction,
        deliver::{Sending, route::Route},
        gate::Stored,
        prove,
        verify::running::Progress,
    },
};

pub enum Message {
    Input(Event),
    Night(Night),
    Tick(Timestamp),
    Highlighted(ChunkId, Vec<LineHighlight>),
    Recorded(Result<Vec<Entry>>),
    /// What was asked for, and a snapshot of that interval.
    SpanRead(Interval, Result<Arc<Snapshot>>),
    Quiz(Arc<Snapshot>, QuizUpdate),
    Checks(ChecksUpdate),
    Merge(Arc<Snapshot>, MergeUpdate),
    Excerpt(Excerpt),
    Routed(Arc<Snapshot>, Route),
    /// How a sending stands, and whether the review has arrived.
    Sent(String, feedback::Progress),
    Failed(Error),
}

pub enum Effect {
    Record(Arc<Snapshot>, UserAction),
    FindRoute(Arc<Snapshot>),
    Deliver(Arc<Snapshot>, Box<Sending>, Cancel),
    Brief(Arc<Snapshot>),
    SetQuiz(Arc<Snapshot>, Cancel),
    PlanChecks(Arc<Snapshot>, RunKind),
    /// Until they end, or they are cancelled.
    RunChecks(Arc<Snapshot>, Plan, Cancel),
    Prove(Arc<Snapshot>, Plan, Cancel),
    /// With nothing on the screen, since nobody asked for it now.
    ProveAutomatically(Arc<Snapshot>, Cancel),
    FindReceipt(Arc<Snapshot>),
    WriteReceipt(Arc<Snapshot>),
    ReadTranscript(Location),
    ReadSpan(Arc<Snapshot>, Interval),
    Edit(PathBuf, u32),
    Copy(String),
    Suspend,
    Quit,
}

impl Effect {
    /// What ends it, if it may take long.
    pub fn cancel_handle(&self) -> Option<Cancel> {
        match self {
            Self::SetQuiz(_, cancel)
            | Self::Deliver(.., cancel)
            | Self::RunChecks(.., cancel)
            | Self::Prove(.., cancel)
            | Self::ProveAutomatically(_, cancel) => Some(cancel.clone()),
            Self::Brief(_) => Some(Cancel::default()),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunKind {
    Checks,
    Proof,
}

pub enum ChecksUpdate {
    Planned(Arc<Snapshot>, RunKind, Result<Plan>),
    Progress(Progress),
    Ended(Result<Box<Checkpoint>>),
    Proving(prove::Progress),
    Proved(Result<Box<(Timestamp, Proof)>>),
    ProvedAutomatically(Result<()>),
}

pub enum QuizUpdate {
    Briefed(Result<Briefing>),
    Set(Result<(Quiz, Vec<NotRead>)>),
}

pub enum MergeUpdate {
    Found(Result<Stored>),
    Written(Result<Box<Receipt>>),
}
