//! Reads a branch's earlier names, and the branches that it took work from, out of the reflogs.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use regex::regex;

use super::{CommitId, Git, refs::Move};
use crate::{
    domain::{
        branch::{BranchId, Lineage, Period},
        digest::Digest,
    },
    system::files,
};

/// The commits of a change. A rebase keeps each one's subject and author's time.
struct Commits {
    ids: HashSet<CommitId>,
    authored: HashMap<String, Vec<i64>>,
}

impl Git {
    /// The local branch whose tip is `tip`. `named` is how the person asked for that commit.
    pub fn branch_at(&self, tip: CommitId, named: &str) -> Option<String> {
        let named = named.trim_start_matches("refs/heads/");
        let (current, default) = (self.branch(), self.default_branch().map(|branch| branch.name));
        let at_tip = self.local_branches().into_iter().filter(|(_, its)| *its == tip);
        at_tip.map(|(name, _)| name).min_by_key(|name| {
            (name != named, Some(name) != current.as_ref(), Some(name) == default.as_ref())
        })
    }

    /// The branch that a detached head still stands for: it is being rebased, or was left at its tip.
    pub fn detached_from(&self) -> Option<String> {
        let rebased = ["rebase-merge", "rebase-apply"].into_iter().find_map(|folder| {
            let name = files::read_text(&self.git_dir().join(folder).join("head-name")).ok()?;
            Some(name.trim().strip_prefix("refs/heads/")?.to_owned())
        });
        rebased.or_else(|| {
            let left = self.reflog("HEAD").iter().find_map(Move::checkout)?.0.to_owned();
            (self.find(&format!("refs/heads/{left}"))? == self.head()?).then_some(left)
        })
    }

    /// With no [`Self::sources`], which depend on the base.
    pub fn lineage(&self, branch: &str) -> Lineage {
        let log = self.branch_log(branch);
        let mut names = names_in(branch, &log);
        // A former name may since have been given to another branch.
        for former in names.iter_mut().skip(1) {
            former.until = self.branch_log(&former.name).first().map(Move::time);
        }
        let id = creation(branch, &log).map(|(name, Move { to, second, .. })| {
            BranchId(Digest::of(format!("{name} {to} {second}")))
        });
        Lineage { id, names, sources: Vec::new() }
    }

    /// The other branches whose work is in the change from `base` to `tip`, which is on `branch`.
    pub fn sources(
        &self,
        branch: Option<&str>,
        base: Option<CommitId>,
        tip: Option<CommitId>,
    ) -> Vec<Period> {
        let log = branch.map(|name| self.branch_log(name)).unwrap_or_default();
        let head_log: Vec<_> = self.reflog("HEAD").into_iter().rev().collect();
        let created = branch.and_then(|name| creation(name, &log));
        let left = created.and_then(|(name, creation)| left_for(&name, creation, &head_log));
        let merged = tip.map(|tip| self.merged(branch, &log, &head_log, &self.commits(base, tip)));
        left.into_iter().chain(merged.into_iter().flatten()).collect()
    }

    /// Oldest first.
    fn branch_log(&self, name: &str) -> Vec<Move> {
        self.reflog(&format!("refs/heads/{name}")).into_iter().rev().collect()
    }

    fn commits(&self, base: Option<CommitId>, tip: CommitId) -> Commits {
        let ids: HashSet<_> = self.commit_ids(base, tip).collect();
        let mut authored: HashMap<_, Vec<_>> = HashMap::new();
        for (subject, second) in ids.iter().filter_map(|id| self.authored(*id)) {
            authored.entry(subject).or_default().push(second);
        }
        Commits { ids, authored }
    }

    fn authored(&self, id: CommitId) -> Option<(String, i64)> {
        let commit = self.repo.find_commit(id.0).ok()?;
        let subject =
            String::from_utf8_lossy(commit.message_bytes()).lines().next()?.trim().to_owned();
        Some((subject, commit.author().when().seconds()))
    }

    /// The other branches on which any of `commits` were made.
    fn merged(
        &self,
        own: Option<&str>,
        log: &[Move],
        head_log: &[Move],
        commits: &Commits,
    ) -> Vec<Period> {
        let is_ours = |moved: &Move| {
            let times = moved.subject().and_then(|subject| commits.authored.get(subject));
            times.is_some_and(|times| {
                self.authored(moved.to).is_some_and(|(_, at)| times.contains(&at))
            })
        };
        let made_here: HashSet<_> = log
            .iter()
            .filter(|moved| is_ours(moved))
            .map(|moved| self.authored(moved.to))
            .collect();
        if made_here.len() >= commits.ids.len() {
            return Vec::new();
        }
        let others = self.local_branches().into_iter().filter(|(name, _)| Some(&**name) != own);
        let live: BTreeMap<_, _> =
            others.map(|(name, _)| (name.clone(), self.branch_log(&name))).collect();
        let mut periods = Vec::new();
        for (name, log) in &live {
            let Some((from, until)) = window(log, is_ours) else { continue };
            periods.extend(names_in(name, log).into_iter().map(|named| Period {
                from,
                until,
                ..named
            }));
        }
        // A branch that was deleted has left its traces in other logs alone.
        let logged = live.values().flatten().chain(log).filter(|moved| moved.subject().is_some());
        let logged: HashSet<_> = logged.map(|moved| moved.to).collect();
        for (name, log) in visits(head_log) {
            let window = window(&log, |moved| !logged.contains(&moved.to) && is_ours(moved));
            periods.extend(window.map(|(from, until)| Period { name, from, until }));
        }
        let merges = log.iter().filter(|moved| commits.ids.contains(&moved.to));
        let merges =
            merges.filter_map(|moved| Some(moved.why.strip_prefix("merge ")?.split_once(':')?.0));
        periods.extend(merges.filter(|name| !live.contains_key(*name)).map(Period::always));
        periods
    }
}

/// The present name first, and the one that it was created under last.
fn names_in(name: &str, log: &[Move]) -> Vec<Period> {
    let renamed = regex!(r"^(?i:branch): renamed refs/heads/(\S+) to ");
    let former = log
        .iter()
        .rev()
        .filter_map(|moved| Some(Period::always(&renamed.captures(&moved.why)?[1])));
    [Period::always(name)].into_iter().chain(former).collect()
}

/// With the name that the branch was given then.
fn creation<'a>(name: &str, log: &'a [Move]) -> Option<(String, &'a Move)> {
    let first = log.first().filter(|first| first.why.starts_with("branch: Created"))?;
    Some((names_in(name, log).pop()?.name, first))
}

/// The branch that was left for this one at its `creation`. What lay uncommitted came along.
fn left_for(name: &str, creation: &Move, head_log: &[Move]) -> Option<Period> {
    head_log.array_windows().find_map(|[before, moved]| {
        let (left, entered) = moved.checkout()?;
        let start = creation.why.rsplit(' ').next()?;
        let is_it = (entered, moved.second, before.to) == (name, creation.second, creation.to);
        (is_it && ["HEAD", left].contains(&start)).then(|| Period {
            name: left.to_owned(),
            from: Some(before.time()),
            until: Timestamp::from_second(creation.second + 1).ok(),
        })
    })
}

/// The moves of `HEAD`, by the branch that was checked out.
fn visits(head_log: &[Move]) -> BTreeMap<String, Vec<Move>> {
    let mut visits: BTreeMap<String, Vec<Move>> = BTreeMap::new();
    let mut branch = head_log.iter().find_map(Move::checkout).map(|(left, _)| left);
    for moved in head_log {
        branch = moved.checkout().map(|(_, entered)| entered).or(branch);
        branch.inspect(|name| visits.entry((*name).to_owned()).or_default().push(moved.clone()));
    }
    visits
}

/// From the move before the first commit of ours, until the next commit after the last.
fn window(
    log: &[Move],
    is_ours: impl Fn(&Move) -> bool,
) -> Option<(Option<Timestamp>, Option<Timestamp>)> {
    let (first, last) = (log.iter().position(&is_ours)?, log.iter().rposition(&is_ours)?);
    let next = log[last + 1..].iter().find(|moved| moved.subject().is_some());
    Some((log[..first].last().map(Move::time), next.map(Move::time)))
}
