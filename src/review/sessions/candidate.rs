//! One transcript that may be about a repository, read only as far as is needed.

use std::path::{Path, PathBuf};

use super::{
    checkouts::{Checkout, Checkouts, Located, Roots, normal},
    segments::{Segment, Splitter},
    summary::{Summary, Version},
    transcripts::Transcript,
};
use crate::system::cache::Cache;

pub struct Candidate {
    pub transcript: Transcript,
    /// The person named it, so it belongs whatever it holds.
    pub is_named: bool,
    pub segments: Vec<Segment>,
    /// The worktree that it has most to do with.
    pub home: Option<PathBuf>,
    stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Found,
    /// Only its summary is read, which is of this version.
    Summarised(Version),
    /// It is to be read in full.
    Wanted,
    Read,
}

/// What a transcript's segments depend on, apart from its own steps.
pub struct Setting<'a> {
    pub roots: &'a Roots,
    pub has_new_roots: bool,
    /// The worktrees that it is known to have worked in.
    pub linked: Vec<&'a PathBuf>,
    /// The worktree in whose folder of transcripts it lies.
    pub filed_under: Option<&'a PathBuf>,
    /// `None` while it may be changing unseen.
    pub version: Option<Version>,
}

impl From<Transcript> for Candidate {
    fn from(transcript: Transcript) -> Self {
        Self { transcript, is_named: false, segments: Vec::new(), home: None, stage: Stage::Found }
    }
}

impl Candidate {
    /// `transcript` has been read.
    pub fn named(transcript: Transcript) -> Self {
        Self { is_named: true, stage: Stage::Read, ..transcript.into() }
    }

    pub fn is_summarised(&self) -> bool {
        matches!(self.stage, Stage::Summarised(_))
    }

    pub fn is_read(&self) -> bool {
        self.stage == Stage::Read
    }

    /// The next refresh reads it in full.
    pub fn want(&mut self) {
        *self = Self { stage: Stage::Wanted, ..Transcript::new(&self.transcript.path).into() };
    }

    /// Returns whether it has news.
    pub fn refresh(&mut self, setting: &Setting, checkouts: &mut Checkouts, cache: &Cache) -> bool {
        let Setting { roots, has_new_roots, version, .. } = *setting;
        let path = self.transcript.path.clone();
        let key = ("summary", &path, version, &setting.linked, setting.filed_under);
        match self.stage {
            Stage::Summarised(then) if Some(then) == version && !has_new_roots => return false,
            Stage::Summarised(_) => *self = Transcript::new(&path).into(),
            _ => {}
        }
        let may_summarise = version.filter(|_| self.stage == Stage::Found);
        if let Some(version) = may_summarise
            && let Some(summary) =
                cache.get(&key).filter(|summary: &Summary| summary.holds_for(roots))
        {
            (self.transcript, self.segments, self.home) = summary.into_parts(&path);
            self.stage = Stage::Summarised(version);
            return true;
        }
        if has_new_roots || self.transcript.record.projects.is_empty() {
            self.transcript.record.projects =
                roots.checkouts.iter().map(|(root, _)| root.clone()).collect();
        }
        let is_unsplit = self.is_named && self.home.is_none();
        let has_news = self.transcript.refresh_with(cache) || has_new_roots || is_unsplit;
        if has_news {
            self.split(checkouts, setting);
        }
        if may_summarise.is_some() && self.transcript.lines().is_some() {
            cache.put(
                &key,
                &Summary::of(&self.transcript, &self.segments, self.home.as_deref(), roots),
            );
        }
        self.stage = Stage::Read;
        has_news
    }

    fn split(
        &mut self,
        checkouts: &mut Checkouts,
        &Setting { ref linked, filed_under, .. }: &Setting,
    ) {
        let mut own: Vec<_> =
            linked.iter().map(|root| (normal(root), Checkout::Former((*root).clone()))).collect();
        let launched = self.transcript.records().find_map(|record| record.launched_in.as_deref());
        let is_committed = self.transcript.is_committed();
        if let Some(gone) = launched.filter(|folder| {
            checkouts.locate(folder, &own).is_none()
                && (is_committed || !Path::new(folder).exists())
        }) {
            own.push((normal(Path::new(gone)), Checkout::Unknown(gone.into())));
        }
        let filed_under = filed_under.filter(|_| launched.is_none());
        let checkout = (filed_under.cloned().map(Checkout::Live))
            .or(is_committed.then(|| Checkout::Unknown(PathBuf::new())));
        let located = checkout.map(|checkout| Located { checkout, spelled: "".into() });
        let mut splitter = Splitter { checkouts, own: &own, filed_under: located };
        self.segments.clear();
        self.transcript.records().for_each(|record| splitter.split(record, &mut self.segments));
        let busiest = self
            .segments
            .iter()
            .max_by_key(|segment| segment.steps.len())
            .map(|segment| segment.place.checkout.clone());
        let stepless = || {
            launched.filter(|_| self.segments.is_empty() && self.transcript.record.steps.is_empty())
        };
        let home = busiest.or_else(|| Some(checkouts.locate(stepless()?, &[])?.checkout));
        self.home = home
            .map(|checkout| checkout.root().clone())
            .or(filed_under.cloned())
            .filter(|_| !is_committed);
    }
}
