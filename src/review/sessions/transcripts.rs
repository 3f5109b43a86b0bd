//! Transcripts, followed as they grow.

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
};

use jiff::{Timestamp, tz::TimeZone};

use super::follower::{Follower, Paused};
use crate::{
    analysis::{
        claims,
        conduct::{self, Scene},
        record::{Digested, Record, StepKind, timeline::Timeline},
    },
    domain::{
        agent::{
            brief::Note,
            claim::Claim,
            feedback::{Progress, ReviewId},
            transcript::{Event, EventId, EventKind, Moment, Turn, Voice},
        },
        digest::Digest,
        error::{Error, Result},
        findings::finding::Finding,
        not_read::NotRead,
    },
    formats::transcript::Reader,
    review::{Request, lines_read::LinesRead},
    syntax::secrets,
    system::{
        cache::Cache,
        environment::Environment,
        files::{self, Stamp},
        tail::Growth,
        transcripts::{address::Address, opencode, subagents},
    },
};

const LONG_STRETCH: u64 = 1 << 19;
const BATCH: usize = 64;

pub struct Transcript {
    pub path: PathBuf,
    pub record: Record,
    /// What the file held before it was replaced. Steps that it still holds are taken once.
    pub replaced: Vec<Record>,
    follower: Follower,
    failure: Option<String>,
    is_gone: bool,
    is_closed: bool,
    /// The id of its session, if only its summary has been read.
    summarised: Option<String>,
}

impl Transcript {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            record: Record::new(path.to_string_lossy().into()),
            replaced: Vec::new(),
            follower: Follower::default(),
            failure: None,
            is_gone: false,
            summarised: None,
            // A commit is made in mid-turn, and nothing more will come.
            is_closed: matches!(Address::of(path), Address::Committed { .. }),
        }
    }

    /// One that has no steps, and stands in until it is needed.
    pub fn summarised(
        path: &Path,
        session: Option<String>,
        has_main_voice: bool,
        did_work: bool,
    ) -> Self {
        let mut unread = Self { summarised: session, ..Self::new(path) };
        (unread.record.has_main_voice, unread.record.did_work) = (has_main_voice, did_work);
        unread
    }

    /// As [`Self::refresh`]. The first time, it goes on from where an earlier process stopped.
    pub fn refresh_with(&mut self, cache: &Cache) -> bool {
        if self.follower.reader().is_some() || !self.replaced.is_empty() {
            return self.refresh();
        }
        let (path, projects) = (self.path.clone(), self.record.projects.clone());
        // Only a project among temporary folders changes how a step is read.
        let temporary: Vec<_> =
            projects.iter().filter(|root| Record::default().is_scratch(root)).collect();
        let key = ("record", &path, temporary);
        let kept = cache.for_input(self.follower.unread(&path)).get(&key);
        let resumed = kept.and_then(|(paused, record): (Paused, Record)| {
            Some((Follower::resumed(paused, &path)?, record))
        });
        if let Some((follower, record)) = resumed {
            (self.follower, self.record) = (follower, record);
            self.record.projects.clone_from(&projects);
        }
        let (stamp, unread) = (Stamp::of(&path).ok(), self.follower.unread(&path));
        let has_news = self.refresh();
        if unread >= LONG_STRETCH / 4
            && let Some(paused) = self.follower.paused(&path)
            // The checksum must be of what was read.
            && Stamp::of(&path).ok().zip(stamp).is_some_and(|(now, then)| now == then || now.may_extend(then))
        {
            cache.put(&key, &(paused, &self.record));
        }
        has_news
    }

    /// Reads what is new, and returns whether there was any. A file that has gone keeps its record.
    pub fn refresh(&mut self) -> bool {
        let growth = self.read_on();
        let was_gone =
            std::mem::replace(&mut self.is_gone, growth.as_ref().is_err_and(files::is_absent));
        match growth {
            Ok(Growth::Rewritten) => {
                let old = std::mem::replace(self, Self::new(&self.path.clone()));
                self.refresh();
                let held: HashSet<EventId> = self.record.steps.iter().map(|step| step.id).collect();
                let lost_any =
                    |record: &Record| record.steps.iter().any(|step| !held.contains(&step.id));
                let earlier = old.replaced.into_iter().chain([old.record]).filter(lost_any);
                self.replaced.splice(..0, earlier);
                true
            }
            Ok(growth) => self.failure.take().is_some() || growth == Growth::Grew || was_gone,
            Err(_) if self.is_gone => !was_gone,
            Err(error) => self.failure.replace(error.to_string()).is_none(),
        }
    }

    /// A long stretch is read by one thread while another takes it in.
    fn read_on(&mut self) -> io::Result<Growth> {
        let Self { path, record, follower, .. } = self;
        if follower.unread(path) < LONG_STRETCH {
            return follower.poll(path, |event| record.observe(event));
        }
        let (send, batches) = mpsc::sync_channel::<Vec<Digested>>(4);
        thread::scope(|scope| {
            scope.spawn(|| batches.into_iter().flatten().for_each(|event| record.observe(event)));
            let (mut batch, send) = (Vec::new(), send);
            // A send fails only if the other thread has panicked, which the scope passes on.
            let growth = follower.poll(path, |event| {
                batch.push(event.into());
                if batch.len() == BATCH {
                    let _ = send.send(std::mem::take(&mut batch));
                }
            });
            let _ = send.send(batch);
            growth
        })
    }

    /// Ends the turn with `message`, which the agent's program may not have written yet.
    pub fn close(&mut self, message: &str) {
        self.is_closed = true;
        let record = &mut self.record;
        let said = secrets::mask(message);
        let is_written = record.last_message.as_ref().is_some_and(|(at, text)| {
            let mut later = record.steps.iter().filter(|step| step.at > *at);
            said.trim().starts_with(text.trim().trim_end_matches('…'))
                && (text.ends_with('…') || said.trim() == text.trim())
                && later.all(|step| matches!(step.kind, StepKind::TurnEnded))
        });
        let at = Moment { line: record.last.line + 1, ..record.last };
        let unwritten = (!is_written && !message.trim().is_empty())
            .then(|| EventKind::Message(message.to_owned()));
        let kinds = unwritten.into_iter().chain([EventKind::TurnEnded]);
        for (index, kind) in kinds.enumerate() {
            let id = EventId(Digest::of(format!("{} {} {index}", at.time, at.line)).short());
            record.observe(Event {
                id,
                at,
                cwd: "".into(),
                branch: None,
                voice: Voice::Main,
                kind,
            });
        }
    }

    /// Whether it is read from the repository, where anyone who can push could have written it.
    pub fn is_committed(&self) -> bool {
        matches!(Address::of(&self.path), Address::Committed { .. })
    }

    pub fn reader(&self) -> Option<&dyn Reader> {
        self.follower.reader()
    }

    /// Hashes of the lines that it holds now. `None` if it cannot be read.
    pub fn lines(&self) -> Option<&[u64]> {
        self.failure.is_none().then_some(if self.is_gone { &[] } else { self.follower.lines() })
    }

    /// `None` if it cannot be read, which "Not read" reports, or if its lines are not meant to stay.
    pub fn lines_read(&self, is_named: bool) -> Option<LinesRead<'_>> {
        let lines = self.lines().filter(|_| !self.follower.is_mutable())?;
        let reader = self.reader().filter(|_| !lines.is_empty());
        Some(LinesRead {
            file: &self.path,
            is_log: false,
            may_be_reused: is_named,
            edition: reader.map(|reader| reader.layout().to_owned()),
            lines,
            last_record: Some(self.last_heard()),
        })
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.replaced.iter().chain([&self.record])
    }

    pub fn turn(&self) -> &Turn {
        if self.is_closed {
            return &Turn::Ended;
        }
        self.follower.reader().map_or(&Turn::Working, |reader| reader.turn())
    }

    pub fn progress_of(&self, review: &ReviewId, now: Timestamp) -> Progress {
        let has_ended = self.turn().has_ended(now.duration_since(self.last_heard()));
        match self.record.reviews.progress(review) {
            Progress::Delivered if has_ended => Progress::Answered,
            progress => progress,
        }
    }

    pub fn last_heard(&self) -> Timestamp {
        let read = self.follower.reader().map(|reader| reader.last_heard()).unwrap_or_default();
        self.records().map(|record| record.last.time).fold(read, Ord::max)
    }

    pub fn session(&self) -> Option<&str> {
        self.summarised.as_deref().or_else(|| self.follower.reader()?.session())
    }

    pub fn not_read(&self) -> Vec<NotRead> {
        match &self.failure {
            Some(why) => vec![NotRead::decisive(self.path.display(), why)],
            None => {
                let why = "its command is too long or too deeply nested to follow";
                let commands = self
                    .records()
                    .filter_map(|record| record.unread_commands.report(self.path.display(), why));
                self.follower.not_read(&self.path).into_iter().chain(commands).collect()
            }
        }
    }
}

/// A database stands for each of its sessions. One that has none to show says why when it is read.
pub fn sessions_in(path: &Path) -> Vec<PathBuf> {
    let all = opencode::is_database(path).then(|| opencode::sessions(path).ok()).flatten();
    let main = all.into_iter().flatten().filter(|session| session.parent.is_none());
    let paths: Vec<_> = main.map(|session| session.path).collect();
    if paths.is_empty() { vec![path.to_owned()] } else { paths }
}

/// A transcript that the person named, with the subagents of its session.
fn named(path: &Path, cache: &Cache) -> Result<Vec<Transcript>> {
    if let Address::File(file) | Address::Session { database: file, .. } = Address::of(path) {
        files::open(file).map_err(|error| Error::unreadable(file, &error))?;
    }
    let read = |path: &Path| {
        let mut transcript = Transcript::new(path);
        transcript.refresh_with(cache);
        transcript
    };
    let main = read(path);
    if main.is_gone {
        return Err(Error::usage(
            format!("{} is not there", path.display()),
            "name the database alone",
        ));
    }
    let subagents = main.session().map(|session| subagents::of(path, session));
    let subagents = subagents.into_iter().flatten().map(|path| read(&path));
    let subagents: Vec<_> =
        subagents.filter(|subagent| subagent.session() == main.session()).collect();
    Ok([main].into_iter().chain(subagents).collect())
}

/// As [`named`], with the turn ended if `request` comes from a stop hook.
pub fn named_in(path: &Path, request: &Request, cache: &Cache) -> Result<Vec<Transcript>> {
    let mut session = named(path, cache)?;
    if let Some((main, stop)) = session.first_mut().zip(request.stop.as_ref()) {
        main.close(&stop.last_message);
    }
    Ok(session)
}

/// The findings on the sessions that `request` names, with no repository, and their number of prompts.
pub fn closing_audit(
    request: &Request,
    environment: &Environment,
) -> Result<(Vec<Finding>, usize)> {
    let sessions: Result<Vec<_>> = request
        .transcripts
        .iter()
        .map(|path| named_in(path, request, &environment.cache()))
        .collect();
    let sessions = sessions?;
    let timeline = Timeline::merge(sessions.iter().flatten().flat_map(Transcript::records));
    Ok((claims::audit(&timeline, true, &environment.zone).findings, timeline.all().prompts()))
}

/// What a session shows with no repository to hold it against.
#[derive(Default)]
pub struct Reading {
    pub claims: Vec<Claim>,
    pub notes: Vec<Note>,
    pub not_read: Vec<NotRead>,
}

pub fn read_alone(path: &Path, zone: &TimeZone, cache: &Cache) -> Result<Reading> {
    let session = named(path, cache)?;
    let timeline = Timeline::merge(session.iter().flat_map(Transcript::records));
    let scene = Scene { timeline: &timeline, has_stopped: true, tasks: &[], repository: None };
    Ok(Reading {
        claims: claims::audit(&timeline, false, zone).claims,
        notes: conduct::review(&scene).notes,
        not_read: session.iter().flat_map(Transcript::not_read).collect(),
    })
}
