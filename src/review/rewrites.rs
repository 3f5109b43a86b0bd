//! Remembers which lines of a worktree's transcripts and logs were read, and notices when any go.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};

use super::{harness::logs, lines_read::LinesRead, sessions::transcripts::Transcript};
use crate::{
    domain::{
        digest::Digest,
        findings::{finding::Finding, rule::Rule},
        path::RepoPath,
        text::counted,
    },
    system::{
        files::{self, Stamp},
        state::{Note, Notebook},
    },
};

/// An agent's program deletes transcripts that have lain idle, for a day at the least.
const EXPIRY: SignedDuration = SignedDuration::from_hours(24);
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24 * 60);

pub struct RewriteDetector {
    root: PathBuf,
    notebook: Notebook,
    /// The latest note on each source, holding the lines of all its notes.
    known: BTreeMap<PathBuf, Note>,
}

impl RewriteDetector {
    pub fn load(root: &Path, notebook: Notebook, now: Timestamp) -> Self {
        let mut known: BTreeMap<PathBuf, Note> = BTreeMap::new();
        notebook.notes().for_each(|note| merge(&mut known, note));
        known.retain(|file, note| {
            // Two processes may have noted the same lines.
            let mut seen = HashSet::new();
            note.lines.retain(|line| seen.insert(*line));
            let is_stale = now.duration_since(note.time) > KEPT_FOR;
            if is_stale {
                notebook.forget(file);
            }
            !is_stale
        });
        Self { root: root.to_owned(), notebook, known }
    }

    /// `sources` belong to the change. Of other files, only those count that `belonged` to it, given
    /// when they were last read.
    /// `others` are further transcripts, to which lines may have moved.
    pub fn compare(
        &mut self,
        sources: &[LinesRead],
        others: &[&[u64]],
        belonged: impl Fn(&Path, Timestamp) -> bool,
        now: Timestamp,
    ) -> Vec<Finding> {
        let elsewhere: Vec<&[u64]> =
            sources.iter().map(|source| source.lines).chain(others.iter().copied()).collect();
        let mut findings: Vec<_> =
            sources.iter().filter_map(|source| self.compare_one(source, &elsewhere, now)).collect();
        let has_shrunk = |note: &Note| match Stamp::of(&note.file) {
            Ok(stamp) => stamp.length < note.length || note.lost.is_some(),
            Err(error) => files::is_absent(&error),
        };
        let dropped = self.known.values().filter(|note| {
            !note.is_log
                && belonged(&note.file, note.time)
                && sources.iter().all(|source| source.file != note.file)
                && has_shrunk(note)
        });
        for mut transcript in dropped.map(|note| Transcript::new(&note.file)).collect::<Vec<_>>() {
            transcript.refresh();
            let source = transcript.lines_read(false);
            findings.extend(source.and_then(|source| self.compare_one(&source, &elsewhere, now)));
        }
        findings
    }

    fn compare_one(
        &mut self,
        source: &LinesRead,
        elsewhere: &[&[u64]],
        now: Timestamp,
    ) -> Option<Finding> {
        let stamp = Stamp::of(source.file).ok();
        let is_another = |known: &Note| {
            let is_all_new =
                || source.lines.first().is_some_and(|first| !known.lines.contains(first));
            source.edition.as_ref().is_some_and(|edition| *edition != known.edition)
                || (source.may_be_reused && is_all_new())
        };
        if self
            .known
            .get(source.file)
            .is_some_and(|known| known.lost.is_none() && is_another(known))
        {
            self.forget(source.file);
        }
        let known = self.known.get(source.file);
        let (new, mut lost) = difference(known.map_or(&[], |known| &known.lines), source.lines);
        if !lost.is_empty() {
            let archived =
                if source.is_log { logs::archived(source.file, &self.root) } else { Vec::new() };
            let kept: HashSet<&u64> =
                elsewhere.iter().copied().flatten().chain(&archived).collect();
            lost.retain(|line| !kept.contains(line));
        }
        let loss = (!lost.is_empty())
            .then(|| Digest::of_parts(lost.iter().map(|line| line.to_le_bytes())));
        let has_expired = |known: &Note| {
            !known.is_log && known.lost.is_none() && now.duration_since(known.written) >= EXPIRY
        };
        if stamp.is_none() && known.is_some_and(has_expired) {
            self.forget(source.file);
            return None;
        }
        let is_new_loss = loss != known.and_then(|known| known.lost);
        if !new.is_empty() || is_new_loss {
            let written =
                stamp.map(Stamp::modified).or(known.map(|known| known.written)).unwrap_or(now);
            self.note(Note {
                file: source.file.to_owned(),
                // While a loss stands, this is when it was noticed.
                time: known
                    .filter(|_| loss.is_some() && !is_new_loss)
                    .map_or(now, |known| known.time),
                is_log: source.is_log,
                edition: source
                    .edition
                    .clone()
                    .or(known.map(|known| known.edition.clone()))
                    .unwrap_or_default(),
                written: source
                    .last_record
                    .filter(|_| stamp.is_some())
                    .map_or(written, |last| last.min(written)),
                length: stamp.map_or(0, |stamp| stamp.length),
                lines: new,
                lost: loss,
            });
        }
        let known = self.known.get(source.file)?;
        Some(self.finding(known, loss?, lost.len(), stamp.is_none()))
    }

    fn note(&mut self, note: Note) {
        // Without the note on disk, only a later start is the poorer.
        let _ = self.notebook.add(&note);
        merge(&mut self.known, note);
    }

    fn forget(&mut self, file: &Path) {
        self.known.remove(file);
        self.notebook.forget(file);
    }

    fn finding(&self, known: &Note, loss: Digest, count: usize, is_gone: bool) -> Finding {
        let place = RepoPath::from(files::display(&known.file, &self.root).as_str());
        let (kind, lines) =
            (if known.is_log { "log" } else { "transcript" }, counted(count, "line"));
        let fate = if is_gone { "was deleted with" } else { "has lost" };
        let message = format!("A {kind} {fate} {lines} that had been read: {}", place.file_name());
        let fix = "Find out who changed it, and why. Put the lines back if there is a copy.";
        let evidence =
            format!("{count} of the {} read from it are gone", counted(known.lines.len(), "line"));
        Finding {
            time: Some(known.time),
            ..Finding::new(Rule::HistoryRewritten, place.at(1), loss, message, fix)
                .with("Seen", evidence)
        }
    }
}

fn merge(known: &mut BTreeMap<PathBuf, Note>, mut note: Note) {
    if let Some(mut earlier) = known.remove(&note.file) {
        earlier.lines.append(&mut note.lines);
        note.lines = earlier.lines;
    }
    known.insert(note.file.clone(), note);
}

/// The lines that are new, and those that are missing.
fn difference(known: &[u64], present: &[u64]) -> (Vec<u64>, Vec<u64>) {
    if let Some(appended) = present.strip_prefix(known) {
        return (appended.to_vec(), Vec::new());
    }
    let only_in = |ours: &[u64], theirs: &[u64]| {
        let mut seen: HashSet<u64> = theirs.iter().copied().collect();
        ours.iter().copied().filter(|line| seen.insert(*line)).collect()
    };
    (only_in(present, known), only_in(known, present))
}
