//! Reads a branch's earlier names, and the branches that it took work from, out of the reflogs.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use regex::regex;

use super::{CommitId, Git, history::MOST_COMMITS, refs::Move};
use crate::{
    domain::{
        branch::{BranchId, CheckoutLog, Lineage, Period},
        digest::Digest,
    },
    system::files,
};

/// How far back a reflog is searched for the last work that has landed.
const MOST_MOVES: usize = 200;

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

    /// Its names and id. [`Self::with_history`] adds what depends on the base.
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
        if let Some((name, created)) = creation(branch, &log)
            && let Some(first) = names.last_mut()
        {
            let earlier =
                self.reflog("HEAD").into_iter().filter(|moved| moved.second < created.second);
            let is_reused = earlier
                .into_iter()
                .any(|moved| moved.checkout().is_some_and(|(_, entered)| entered == name));
            first.from = is_reused.then(|| created.time());
        }
        Lineage { id, names, ..Lineage::default() }
    }

    /// For the change from `base` to `tip`, which is on `branch` if on any.
    pub fn with_history(
        &self,
        lineage: Lineage,
        branch: Option<&str>,
        base: Option<CommitId>,
        tip: Option<CommitId>,
    ) -> Lineage {
        let Some(tip) = tip else { return lineage };
        let remotes = branch.into_iter().flat_map(|name| {
            [format!("{name}@{{upstream}}"), format!("refs/remotes/origin/{name}")]
        });
        let is_pushed = remotes
            .filter_map(|name| self.resolve(&name).ok())
            .any(|remote| self.leads_to(tip, remote));
        let lineage = Lineage { is_pushed, ..lineage };
        let log = branch.map(|name| self.branch_log(name)).unwrap_or_default();
        let (head_log, commits) = (self.head_log(), self.commits(base, tip));
        let created = branch.and_then(|name| creation(name, &log));
        let left =
            created.as_ref().and_then(|(name, creation)| left_for(name, creation, &head_log));
        let default = self.default_branch().map(|default| default.name);
        let is_default = branch.is_some() && branch == default.as_deref();
        let mut others: Vec<_> = self.local_branches().into_iter().map(|(name, _)| name).collect();
        others.retain(|name| Some(&**name) != branch && Some(name) != default.as_ref());

        // Elsewhere than on the default branch, a move to a newer base is a rebase and lands nothing.
        let made = log.iter().enumerate().rev().filter(|(index, moved)| {
            !commits.ids.contains(&moved.to)
                && (is_default || *index == 0 || moved.subject().is_some())
        });
        let base_time = base.and_then(|base| self.time_of(base));
        let landed = made
            .take(MOST_MOVES)
            .find(|(_, moved)| base.is_some_and(|base| self.leads_to(moved.to, base)));
        let landed = landed.map(|(_, moved)| moved.time()).or(base_time.filter(|_| is_default));
        let key = |subject, second: &i64| {
            Some((
                Timestamp::from_second(*second).ok()?,
                Digest::of(format!("{second} {subject}")).short(),
            ))
        };
        let keys = commits
            .authored
            .iter()
            .flat_map(|(subject, times)| times.iter().filter_map(move |time| key(subject, time)));
        let mut keys: Vec<_> = keys.collect();
        keys.sort_unstable();
        let began = landed.or_else(|| {
            keys.first().map(|(time, _)| *time).into_iter().chain(log.first().map(Move::time)).min()
        });
        Lineage {
            sources: left
                .into_iter()
                .chain(self.merged(branch, &log, &head_log, &commits))
                .collect(),
            since: base_time.map(|base| began.map_or(base, |began| began.min(base))),
            commits: keys,
            others,
            landed,
            ..lineage
        }
    }

    /// What this worktree has had checked out.
    pub fn checkouts(&self) -> CheckoutLog {
        let log = self.head_log();
        let first = log
            .iter()
            .find_map(Move::checkout)
            .map(|(left, _)| left.to_owned())
            .or_else(|| self.branch());
        let later =
            log.iter().filter_map(|moved| Some((moved.time(), moved.checkout()?.1.to_owned())));
        CheckoutLog(first.map(|name| (Timestamp::MIN, name)).into_iter().chain(later).collect())
    }

    fn head_log(&self) -> Vec<Move> {
        self.reflog("HEAD").into_iter().rev().collect()
    }

    /// Oldest first.
    fn branch_log(&self, name: &str) -> Vec<Move> {
        self.reflog(&format!("refs/heads/{name}")).into_iter().rev().collect()
    }

    fn commits(&self, base: Option<CommitId>, tip: CommitId) -> Commits {
        let ids: HashSet<_> = self.commit_ids(base, tip).take(MOST_COMMITS).collect();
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
