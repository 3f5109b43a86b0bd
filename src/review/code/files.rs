//! Turns git's list of changed files into hunks, redoing only the files that changed again.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use crate::{
    analysis::diff,
    domain::{
        change::{FileChange, FileStatus, Hunk, Size},
        digest::Digest,
        error::Result,
        not_read::NotRead,
        path::RepoPath,
    },
    formats::text,
    system::cache::Cache,
    system::git::{
        Git,
        changes::{ChangedFile, Mode, Version},
    },
};

/// Each batch opens the repository anew, since one handle serves only one thread.
const BATCH: usize = 128;

#[derive(Clone)]
struct Compared {
    listed: ChangedFile,
    is_settled: bool,
    /// `None` if the two sides turned out to be the same.
    change: Option<Arc<FileChange>>,
    /// Set if the change holds a secret.
    masked: Option<Arc<FileChange>>,
    not_read: Option<NotRead>,
}

#[derive(Default)]
pub struct FileCache(HashMap<RepoPath, Compared>);

impl FileCache {
    pub fn compare(
        &mut self,
        git: &Git,
        listed: &[ChangedFile],
        cache: &Cache,
    ) -> Result<(Vec<Arc<FileChange>>, Vec<NotRead>)> {
        let is_known = |file: &&ChangedFile| {
            self.0.get(&file.path).is_some_and(|known| known.is_settled && known.listed == **file)
        };
        let (known, fresh): (Vec<_>, Vec<_>) = listed.iter().partition(is_known);
        let root = git.root();
        let batches: Result<Vec<Vec<Compared>>> = (fresh
            .par_chunks(fresh.len().div_ceil(2 * rayon::current_num_threads()).clamp(16, BATCH)))
        .map(|batch| Git::open(root).map(|git| compare(&git, batch, cache)))
        .collect();
        let batches = batches?;
        let kept: Vec<_> = known.iter().filter_map(|file| self.0.remove(&file.path)).collect();
        let all = kept.into_iter().chain(batches.into_iter().flatten());
        self.0 = all.map(|compared| (compared.listed.path.clone(), compared)).collect();

        let in_order = || listed.iter().filter_map(|file| self.0.get(&file.path));
        let changes = in_order().filter_map(|compared| compared.change.clone()).collect();
        Ok((changes, in_order().filter_map(|compared| compared.not_read.clone()).collect()))
    }

    /// One of the files last compared, as it may be shown or stored.
    pub fn masked(&self, file: &Arc<FileChange>) -> Arc<FileChange> {
        self.0.get(&file.path).and_then(|known| known.masked.as_ref()).unwrap_or(file).clone()
    }
}

fn compare(git: &Git, batch: &[&ChangedFile], cache: &Cache) -> Vec<Compared> {
    let (mut batch, uncut): (Vec<_>, Vec<_>) = batch.iter().map(|file| read(git, file)).unzip();
    let cache = cache.for_input(uncut.iter().flatten().map(FileChange::text_length).sum());
    let key = ("hunks", uncut.iter().flatten().map(|file| file.digest).collect::<Vec<_>>());
    let known: Option<HashMap<Digest, (Vec<Hunk>, Size)>> = cache.get(&key);
    let (is_known, mut known) = (known.is_some(), known.unwrap_or_default());
    for (compared, file) in batch.iter_mut().zip(uncut) {
        let Some(file) = file else { continue };
        let change = if let Some((hunks, size)) = known.remove(&file.digest) {
            FileChange { hunks, size, ..file }
        } else {
            let cut = diff::compare(file.path, file.status, file.old_text, file.new_text);
            let change = FileChange { notes: file.notes, digest: file.digest, ..cut };
            compared.masked = diff::masked(&change).map(Arc::new);
            change
        };
        compared.change = Some(Arc::new(change));
    }
    if !is_known {
        let clean = batch.iter().filter(|compared| compared.masked.is_none());
        let clean = clean.filter_map(|compared| compared.change.as_deref());
        let hunks = clean.map(|file| (file.digest, (&file.hunks, file.size)));
        cache.put(&key, &hunks.collect::<HashMap<_, _>>());
    }
    batch
}

/// The change has no hunks yet.
fn read(git: &Git, file: &ChangedFile) -> (Compared, Option<FileChange>) {
    let is_settled = file.new.as_ref().is_none_or(Version::is_settled);
    let read = |version: &Option<Version>, old: &[u8]| {
        version.as_ref().map_or(Ok(Vec::new()), |version| git.content(version, old))
    };
    let sides = read(&file.old, &[]).and_then(|old| Ok((read(&file.new, &old)?, old)));
    let mut notes = Vec::from_iter(mode_note(file).map(str::to_owned));
    let (mut not_read, mut texts) = (None, (String::new(), String::new()));
    let content = match sides {
        Ok((new, old)) if old == new && file.status == FileStatus::Modified && notes.is_empty() => {
            None
        }
        Ok((new, old)) => {
            match text::decode_source(&old).zip(text::decode_source(&new)) {
                Some(decoded) => texts = decoded,
                None => notes.push("binary file".to_owned()),
            }
            Some(Digest::of_parts([old, new]))
        }
        Err(error) => {
            notes.push(format!("not read: {error}"));
            // Unread code could hold anything; an unread asset cannot break a rule.
            let decisive = file.path.kind().is_source();
            not_read = Some(NotRead { decisive, ..NotRead::minor(&file.path, &error) });
            let side = |version: &Option<Version>| {
                version
                    .as_ref()
                    .map_or("None".to_owned(), |version| format!("Some({})", version.fingerprint()))
            };
            Some(Digest::of(format!("{} {}", side(&file.old), side(&file.new))))
        }
    };
    let change = content.map(|content| FileChange {
        digest: Digest::of_parts([
            file.path.as_bytes(),
            content.as_ref(),
            notes.concat().as_bytes(),
        ]),
        path: file.path.clone(),
        status: file.status.clone(),
        notes,
        old_text: texts.0,
        new_text: texts.1,
        hunks: Vec::new(),
        size: Size::default(),
    });
    (Compared { listed: file.clone(), is_settled, change: None, masked: None, not_read }, change)
}

fn mode_note(file: &ChangedFile) -> Option<&'static str> {
    let mode = |version: &Option<Version>| version.as_ref().map(|version| version.mode);
    match (mode(&file.old), mode(&file.new)) {
        (Some(old), Some(new)) if old == new => None,
        (_, Some(Mode::Symlink)) => Some("symbolic link"),
        (_, Some(Mode::Submodule)) => Some("submodule"),
        (Some(_), Some(Mode::Executable)) => Some("now executable"),
        (Some(Mode::Executable), Some(Mode::Plain)) => Some("no longer executable"),
        (Some(_), Some(Mode::Plain)) => Some("now a regular file"),
        _ => None,
    }
}
