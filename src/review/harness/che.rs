//! Follows che's decision log and reports for one worktree.

use std::{
    collections::{BTreeMap, HashMap},
    io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};

use crate::{
    domain::{
        digest::Digest,
        harness::che::CheRecord,
        location::Location,
        not_read::{NotRead, SkippedLines},
    },
    formats::harness::che,
    syntax::secrets,
    system::{
        self,
        environment::Environment,
        files::{self, Stamp},
    },
};

const LOG: &str = "decisions.log.jsonl";
/// The search reads every project's binding, so it is not made at each look.
const BETWEEN_SEARCHES: SignedDuration = SignedDuration::from_secs(3);

#[derive(Default)]
pub struct Che {
    workspaces: Vec<PathBuf>,
    searched: Option<Timestamp>,
    stamps: HashMap<PathBuf, Stamp>,
    /// A record stays when its file is cut or removed.
    seen: BTreeMap<Digest, CheRecord>,
    problems: BTreeMap<PathBuf, NotRead>,
    pub folders: Vec<PathBuf>,
}

impl Che {
    /// Returns whether anything changed.
    pub fn refresh(&mut self, root: &Path, environment: &Environment, now: Timestamp) -> bool {
        if self.searched.is_none_or(|then| now.duration_since(then) >= BETWEEN_SEARCHES) {
            (self.workspaces, self.searched) =
                (system::che::workspaces_of(root, environment), Some(now));
        }
        self.folders.clone_from(&self.workspaces);
        let mut paths = Vec::new();
        for workspace in &self.workspaces {
            let reports = files::list(&workspace.join("reports"), 1, &|_| false);
            paths.extend(reports.files.into_iter().filter(|path| files::has_extension(path, "md")));
            paths.push(workspace.join(LOG));
            self.folders.extend(reports.folders);
        }
        let mut changed = false;
        for path in paths {
            let Ok(stamp) = Stamp::of(&path) else { continue };
            if self.stamps.get(&path) == Some(&stamp) {
                continue;
            }
            let (records, problem) = read(&path, stamp.modified())
                .unwrap_or_else(|error| (Vec::new(), Some(NotRead::minor(path.display(), error))));
            for record in records {
                changed |= self.seen.get(&record.id).is_none_or(|known| known.text != record.text);
                self.seen.insert(record.id, record);
            }
            changed |= self.problems.remove(&path) != problem;
            self.problems.extend(problem.map(|problem| (path.clone(), problem)));
            self.stamps.extend(stamp.settled().map(|stamp| (path, stamp)));
        }
        changed
    }

    /// Oldest first.
    pub fn records(&self) -> Vec<CheRecord> {
        let mut records: Vec<_> = self.seen.values().cloned().collect();
        records.sort_by_key(|record| (record.time, record.location.line));
        records
    }

    pub fn not_read(&self) -> impl Iterator<Item = &NotRead> {
        self.problems.values()
    }
}

fn read(path: &Path, written: Timestamp) -> io::Result<(Vec<CheRecord>, Option<NotRead>)> {
    let text = files::read_text(path)?;
    let (text, file) = (secrets::mask(&text), files::display(path, Path::new("")));
    if !path.ends_with(LOG) {
        return Ok((vec![che::report(&text, Location::new(file, 1), written)], None));
    }
    let (mut records, mut skipped) = (Vec::new(), SkippedLines::default());
    for (line, number) in
        text.split_inclusive('\n').zip(1..).filter(|(line, _)| !line.trim().is_empty())
    {
        match che::decision(line.trim(), Location::new(&*file, number), written) {
            Some(record) => records.push(record),
            None if line.ends_with('\n') => skipped.add(number),
            // It is still being written.
            None => {}
        }
    }
    Ok((records, skipped.report(&file, "not a line of che's decision log")))
}
