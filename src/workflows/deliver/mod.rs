//! Sends a review to the agent itself. Only its transcript can show that it arrived.

pub mod route;

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use jiff::Timestamp;

use self::route::{Route, Way};
use super::{
    decide::{self, send_back},
    record,
};
use crate::{
    domain::{
        agent::feedback::{Progress, ReviewId},
        digest::Digest,
        error::{Error, Result},
        findings::finding::Finding,
        journal::entry::{Entry, Via},
        text::one_line,
    },
    formats::{runner, text},
    render::markdown::{self, Parcel},
    review::{sessions::transcripts::Transcript, snapshot::Snapshot},
    syntax::secrets,
    system::{
        command::Cancel,
        platform,
        state::outbox::{Letter, Outbox},
        versioned::cannot_write,
    },
};

/// For the agent to start, and its model to begin an answer. The dashboard goes on looking.
const WAIT: Duration = Duration::from_secs(45);
const POLL: Duration = Duration::from_millis(100);

pub struct Sending {
    pub route: Route,
    /// Those that are sent for the first time. What was sent before and is still open goes along.
    pub chosen: Vec<Finding>,
    pub note: String,
}

pub struct Sent {
    pub route: Route,
    pub parcel: Parcel,
    pub letter: Letter,
    pub entries: Vec<Entry>,
    /// The program that was started, and the file that takes its standard error.
    started: Option<(Child, File)>,
}

impl Sending {
    pub fn parcel(&self, snapshot: &Snapshot) -> Result<Parcel> {
        let mut all: Vec<_> = send_back::outstanding(snapshot).collect();
        all.retain(|found| self.chosen.iter().all(|one| one.id != found.id));
        all.extend(&self.chosen);
        let parcel = send_back::parcel(snapshot, &all, &self.note);
        if parcel.is_empty() && self.note.trim().is_empty() {
            return Err(Error::usage(
                "there is nothing to send back",
                "name a finding, or add a comment",
            ));
        }
        Ok(parcel)
    }

    /// The review is kept and journalled first, so that nothing is lost if the program fails.
    pub fn send(self, snapshot: &Snapshot, via: Via, now: Timestamp) -> Result<Sent> {
        record::require_person(&snapshot.worktree)?;
        record::require_sound_journal(snapshot)?;
        if Route::find(snapshot)?.command() != self.route.command() {
            return Err(Error::usage(
                "the agent has started or exited meanwhile",
                "nothing was sent; send it again",
            ));
        }
        let parcel = self.parcel(snapshot)?;
        let id = ReviewId::new(Digest::of(format!("{now} {}", self.route.session.id)));
        let letter = Letter {
            text: secrets::mask(&format!("{}\n\n{}", id.line(), markdown::send_back(&parcel)))
                .into_owned(),
            id,
            time: now,
            branch: snapshot.code.lineage.name().to_owned(),
            findings: parcel
                .findings
                .iter()
                .map(|(found, _)| (found.id, found.message.clone()))
                .collect(),
            handed_over: 0,
        };
        let outbox = Outbox::new(&snapshot.worktree.context.environment.state_dir);
        outbox
            .keep(&self.route.session.id, &letter)
            .map_err(|error| cannot_write(&outbox.folder, &error))?;
        let action =
            send_back::action(parcel.findings.iter().map(|(found, _)| found), &self.note, &parcel);
        let entries = if parcel.is_empty() {
            Vec::new()
        } else {
            decide::record(snapshot, action, via, now)?
        };
        let started = start(&self.route, &letter.text)
            .map_err(|error| not_delivered(&self.route, &format!("cannot be started: {error}")))?;
        Ok(Sent { route: self.route, parcel, letter, entries, started })
    }
}

fn start(route: &Route, review: &str) -> io::Result<Option<(Child, File)>> {
    let (Way::Resume(words) | Way::Queue(words)) = &route.way else { return Ok(None) };
    let (mut input, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut command = Command::new(which::which(&words[0]).map_err(io::Error::other)?);
    command.args(&words[1..]).current_dir(&route.folder).env("PWD", &route.folder);
    if matches!(route.way, Way::Queue(_)) {
        command.arg(review);
    } else {
        input.write_all(review.as_bytes())?;
        input.rewind()?;
    }
    command.stdin(input).stdout(Stdio::null()).stderr(errors.try_clone()?);
    Ok(Some((platform::start_apart(&mut command)?, errors)))
}

fn not_delivered(route: &Route, why: &str) -> Error {
    Error::unavailable(
        format!("not delivered: `{}` {why}", route.command().unwrap_or_default()),
        "the review is kept; fix that and send it again, or paste it from `dawnwatch send-back --clipboard`",
    )
}

impl Sent {
    /// Follows the transcript for a while. The program goes on by itself, whatever comes of that.
    pub fn await_arrival(&mut self, cancel: &Cancel) -> Result<Progress> {
        let Some((mut child, errors)) = self.started.take() else {
            return Ok(Progress::NotDelivered);
        };
        let (mut transcript, began) =
            (Transcript::new(&self.route.session.transcript), Instant::now());
        let progress = loop {
            let exit = child.try_wait().ok().flatten();
            transcript.refresh();
            let progress = transcript.progress_of(&self.letter.id, Timestamp::now());
            match exit {
                _ if progress > Progress::NotDelivered
                    || cancel.is_set()
                    || began.elapsed() >= WAIT =>
                {
                    break progress;
                }
                Some(status) if !status.success() => {
                    return Err(not_delivered(
                        &self.route,
                        &format!("failed ({status}){}", last_words(errors)),
                    ));
                }
                Some(_) if matches!(self.route.way, Way::Resume(_)) => {
                    let why =
                        format!("ended, and the transcript shows no answer{}", last_words(errors));
                    return Err(not_delivered(&self.route, &why));
                }
                _ => thread::sleep(POLL),
            }
        };
        // Left unwaited for, it would stay in the list of processes.
        thread::spawn(move || child.wait());
        Ok(progress)
    }

    pub fn outcome(&self, progress: Progress) -> String {
        let agent = self.route.session.program.title();
        match (progress, &self.route.way) {
            (Progress::Delivered | Progress::Answered, _) => {
                format!("Delivered: {agent}'s transcript shows the review.")
            }
            (_, Way::Resume(_) | Way::Queue(_)) => {
                format!(
                    "Not delivered yet: {agent}'s transcript shows no answer. The review is kept."
                )
            }
            (_, Way::StopHook { .. }) => {
                format!("Not delivered yet. It is kept for {agent}'s next stop.")
            }
            (_, Way::None) => "Not delivered. The review is kept.".to_owned(),
        }
    }
}

fn last_words(mut errors: File) -> String {
    let mut bytes = Vec::new();
    let _ = errors.rewind().and_then(|()| errors.take(1 << 20).read_to_end(&mut bytes));
    let said = runner::plain(&text::decode(&bytes)).to_string();
    let last = said.lines().rfind(|line| !line.trim().is_empty());
    last.map(|line| format!(": {}", one_line(&secrets::mask(line), 200))).unwrap_or_default()
}
