//! Holds a receipt against a commit. It needs the repository, and nothing else.

use std::path::Path;

use crate::{
    domain::{
        error::{Error, Result},
        journal::receipt::{Holding, Receipt, Verification, Void},
    },
    formats::text,
    system::{
        files,
        git::{CommitId, Git},
    },
};

pub struct Question<'a> {
    pub revision: &'a str,
    /// What the commit is to be merged into, in place of the default branch.
    pub base: Option<&'a str>,
    /// A saved receipt, in place of the commit's note.
    pub file: Option<&'a Path>,
}

pub fn verify(git: &Git, question: &Question) -> Result<Verification> {
    let commit = git.resolve(question.revision)?;
    let named = question.base.map(|name| git.resolve(name).map(|tip| (name, tip))).transpose()?;
    let stored = match question.file {
        Some(file) => Some(files::read(file).map_err(|error| Error::unreadable(file, &error))?),
        None => git.note(commit)?,
    };
    let found = git.content_of(commit)?.tree;
    let opened = stored.map_or(Err(Void::Absent), |bytes| Receipt::open(&text::decode(&bytes)));
    let outcome = match opened {
        Err(void) => Err(void),
        Ok(receipt) if question.file.is_none() && receipt.commit != Some(commit.to_string()) => {
            Err(Void::Copied(receipt.commit))
        }
        Ok(receipt) if receipt.tree != found => {
            Err(Void::OtherContent { reviewed: receipt.tree, found })
        }
        Ok(receipt) => check_base(git, &receipt, commit, named)?.map(|forks_from| Holding {
            has_later_changes: git.head() == Some(commit) && differs_from(git, &receipt),
            receipt,
            forks_from,
        }),
    };
    Ok(Verification { commit: commit.to_string(), outcome })
}

fn differs_from(git: &Git, receipt: &Receipt) -> bool {
    let is_left_out = |path: &str| receipt.left_out.iter().any(|known| known == path);
    let content = || git.listing()?.content(is_left_out);
    !git.is_bare() && !content().is_ok_and(|content| content.tree == receipt.tree)
}

/// A later base would leave commits unreviewed, and an earlier one would bring older config.
fn check_base(
    git: &Git,
    receipt: &Receipt,
    commit: CommitId,
    named: Option<(&str, CommitId)>,
) -> Result<Result<Option<String>, Void>> {
    let base = receipt.base.as_deref();
    let is_behind = |base| git.resolve(base).is_ok_and(|base| git.leads_to(base, commit));
    if let Some(foreign) = base.filter(|base| !is_behind(base)) {
        if git.is_shallow() {
            return Err(Error::unavailable(
                format!(
                    "this clone is shallow, and does not reach the receipt's base {foreign:.7}"
                ),
                "run `git fetch --unshallow`, and verify again",
            ));
        }
        return Ok(Err(Void::ForeignBase(foreign.to_owned())));
    }
    let forks = match named {
        Some((name, tip)) => vec![(name.to_owned(), git.merge_base(commit, tip))],
        None => default_forks(git, receipt, commit)?,
    };
    let mut checked = None;
    for (from, fork) in forks {
        let fork = fork.map(|fork| fork.to_string());
        if fork.as_deref() != base {
            let [base, fork] = [base, fork.as_deref()].map(|id| id.unwrap_or("none").to_owned());
            return Ok(Err(Void::OtherFork { base, from, fork }));
        }
        checked = Some(from);
    }
    Ok(Ok(checked))
}

/// This clone's default branch may be the very branch that was cloned, so the receipt's own
/// counts too. One that already holds the commit no longer shows where it forked.
fn default_forks(
    git: &Git,
    receipt: &Receipt,
    commit: CommitId,
) -> Result<Vec<(String, Option<CommitId>)>> {
    let target = receipt.target.as_ref().map(|name| {
        git.branch_named(name).ok_or_else(|| {
            Error::unavailable(
                format!(
                    "this clone has no branch {name}, so it cannot tell where {commit:.7} forks"
                ),
                "fetch that branch, or name what this merges into with --base REV",
            )
        })
    });
    let branches = git.default_branch().into_iter().chain(target.transpose()?);
    let forks = branches.map(|branch| (branch.name.clone(), git.fork(commit, &branch)));
    Ok(forks.filter(|(_, fork)| *fork != Some(commit)).collect())
}
