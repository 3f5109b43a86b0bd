//! Secrets that a commit of the change holds, though its end result does not.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use rayon::prelude::*;

use crate::{
    analysis::rules::secret::{self, PastVersion},
    domain::{change::Change, findings::finding::Finding, not_read::NotRead, path::RepoPath},
    formats::text,
    syntax::secrets,
    system::{
        cache::Cache,
        git::{CommitId, Git},
    },
};

const MOST_COMMITS: usize = 5_000;
/// Each batch opens the repository anew, since one handle serves only one thread.
const BATCH: usize = 64;

/// A version of a file or, without a path, a commit's message.
type Leak = (Option<RepoPath>, Arc<str>);

/// For each commit that was searched, the texts in it that hold a secret.
#[derive(Default)]
pub struct PastSecrets(HashMap<CommitId, Vec<Leak>>);

impl PastSecrets {
    /// `change` is unmasked.
    pub fn findings(
        &mut self,
        git: &Git,
        base: Option<CommitId>,
        tip: Option<CommitId>,
        change: &Change,
        cache: &Cache,
    ) -> (Vec<Finding>, Option<NotRead>) {
        let mut commits: Vec<_> = tip
            .into_iter()
            .flat_map(|tip| git.commit_ids(base, tip))
            .take(MOST_COMMITS + 1)
            .collect();
        let why = "they were not searched for secrets; name a later base with --base REV";
        let not_read = (commits.len() > MOST_COMMITS)
            .then(|| NotRead::decisive(format!("the commits before the last {MOST_COMMITS}"), why));
        commits.reverse();
        let key = ("commits with no secret", base.map(|base| base.to_string()));
        if self.0.is_empty() {
            let clean: HashSet<String> = cache.get(&key).unwrap_or_default();
            self.0.extend(
                commits
                    .iter()
                    .filter(|id| clean.contains(&id.to_string()))
                    .map(|id| (*id, Vec::new())),
            );
        }
        let (root, fresh): (_, Vec<_>) =
            (git.root(), commits.iter().filter(|id| !self.0.contains_key(id)).collect());
        self.0.par_extend(fresh.par_chunks(BATCH).flat_map_iter(|batch| {
            let git = Git::open(root).ok();
            batch.iter().filter_map(move |id| Some((**id, leaking(git.as_ref()?, **id))))
        }));
        if !fresh.is_empty() {
            let clean = self.0.iter().filter(|(_, leaks)| leaks.is_empty());
            cache.put(&key, &clean.map(|(id, _)| id.to_string()).collect::<Vec<_>>());
        }
        let at_base = |path: &RepoPath| text::decode_source(&git.read_at(base?, path)?.ok()?);
        let versions = commits.iter().flat_map(|id| {
            self.0.get(id).into_iter().flatten().map(|(path, text)| PastVersion {
                commit: id.to_string(),
                at_base: path.as_ref().and_then(at_base).unwrap_or_default(),
                path: path.clone(),
                text: text.to_string(),
            })
        });
        (secret::in_history(versions, change), not_read)
    }
}

fn leaking(git: &Git, commit: CommitId) -> Vec<Leak> {
    let texts = git
        .written_by(commit)
        .filter_map(|(path, bytes)| Some((path, text::decode_source(&bytes)?)));
    let leaking =
        texts.filter(|(_, text)| secrets::find(text).iter().any(|secret| secret.is_certain));
    leaking.map(|(path, text)| (path, text.into())).collect()
}
