//! Every transcript that may be about a repository, each split into its segments.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};

use super::{
    checkouts::{Checkout, Checkouts, Located, Roots, normal},
    segments::{Segment, Splitter},
    transcripts::{self, Transcript},
};
use crate::{
    domain::{error::Result, not_read::NotRead, path::within},
    review::{Request, worktree::Worktree},
    system::{
        config::Watch,
        files::Stamp,
        git::base::MOVED_ON,
        state::links::{Link, Links},
        transcripts::{
            Finder, claude_project,
            elsewhere::{Search, Wanted},
            feed, opencode,
        },
    },
};

/// The search beyond the repository's own folders looks at every project's files.
const BETWEEN_SEARCHES: SignedDuration = SignedDuration::from_secs(10);

pub struct Candidate {
    pub transcript: Transcript,
    /// The person named it, so it belongs whatever it holds.
    pub is_named: bool,
    pub segments: Vec<Segment>,
    /// The worktree that it has most to do with.
    pub home: Option<PathBuf>,
}

/// What the rest of the review knows that bears on the search.
pub struct Scope<'a> {
    /// Any of the repository's.
    pub worktree: &'a Worktree,
    pub main_root: &'a Path,
    pub roots: &'a [PathBuf],
    pub watch: Watch,
    /// The names of the branches under review, and the earliest time at which their work began.
    pub branches: Vec<String>,
    pub since: Option<Timestamp>,
    /// The sessions that their commits name.
    pub committed: Vec<&'a PathBuf>,
}

#[derive(Default)]
pub struct Catalog {
    pub candidates: BTreeMap<PathBuf, Candidate>,
    pub links: Vec<Link>,
    pub not_read: Vec<NotRead>,
    /// Those in which transcripts appear.
    pub folders: Vec<PathBuf>,
    roots: Roots,
    finder: Finder,
    search: Search,
    /// When the search was last made, and from what time on.
    searched: Option<(Timestamp, Timestamp, Vec<String>)>,
    links_stamp: Option<Stamp>,
    damaged_links: Vec<(PathBuf, String)>,
    rebuilt_links: Vec<NotRead>,
}

impl Catalog {
    /// With the transcripts that `request` names.
    pub fn new(request: &Request) -> Result<Self> {
        let mut catalog = Self::default();
        for path in &request.transcripts {
            let sessions = transcripts::sessions_in(path);
            let named: Result<Vec<_>> =
                sessions.iter().map(|path| transcripts::named_in(path, request)).collect();
            for transcript in named?.into_iter().flatten() {
                catalog.candidates.insert(
                    transcript.path.clone(),
                    Candidate { is_named: true, ..transcript.into() },
                );
            }
        }
        Ok(catalog)
    }

    /// Returns the transcripts that have news.
    pub fn refresh(&mut self, scope: &Scope, now: Timestamp) -> HashSet<PathBuf> {
        let context = &scope.worktree.context;
        let is_open_ended = context.request.stop.is_none();
        if is_open_ended {
            self.read_links(&scope.worktree.state.links());
        }
        let roots = self.roots(scope);
        let has_new_roots = std::mem::replace(&mut self.roots, roots) != self.roots;
        self.folders.clear();
        if is_open_ended {
            self.find(scope, now);
        }
        let used =
            self.candidates.values().filter(|found| found.is_named || !found.segments.is_empty());
        let used = used.filter(|found| !found.transcript.is_committed());
        self.folders
            .extend(used.filter_map(|found| Some(found.transcript.path.parent()?.to_owned())));
        self.folders.sort();
        self.folders.dedup();

        let (mut checkouts, mut grown) = (Checkouts::new(&self.roots), HashSet::new());
        for (path, candidate) in &mut self.candidates {
            let linked = self
                .links
                .iter()
                .filter(|link| link.transcript == *path)
                .flat_map(|link| &link.folders);
            if has_new_roots || candidate.transcript.record.projects.is_empty() {
                candidate.transcript.record.projects =
                    self.roots.checkouts.iter().map(|(root, _)| root.clone()).collect();
            }
            let is_new = candidate.home.is_none() && candidate.is_named;
            if candidate.transcript.refresh() || has_new_roots || is_new {
                let is_filed_under = |root: &&PathBuf| {
                    path.starts_with(claude_project(&context.environment.claude_dir, root))
                };
                candidate.split(&mut checkouts, linked, scope.roots.iter().find(is_filed_under));
                candidate.home = candidate
                    .home
                    .take()
                    .filter(|_| !candidate.is_named)
                    .or(candidate.is_named.then(|| scope.worktree.root.clone()));
                grown.insert(path.clone());
            }
        }
        if is_open_ended {
            // What could not be read does not say whose it is.
            let unplaced = self
                .candidates
                .values()
                .filter(|found| found.home.is_none() && !found.transcript.is_committed());
            let unread = unplaced.filter(|found| found.transcript.lines().is_none());
            self.not_read.extend(unread.flat_map(|found| found.transcript.not_read()));
        }
        grown
    }

    fn read_links(&mut self, links: &Links) {
        let stamp = Stamp::of(&links.folder).ok().and_then(Stamp::settled);
        if stamp.is_none() || std::mem::replace(&mut self.links_stamp, stamp) != stamp {
            let stored = links.read();
            (self.links, self.damaged_links) = (stored.links, stored.damaged);
            // With its transcript gone and nothing open, a link has nothing left to say.
            let spent = self
                .links
                .extract_if(.., |link| link.findings.is_empty() && !feed::exists(&link.transcript));
            spent.for_each(|link| links.forget(&link));
        }
    }

    fn roots(&self, Scope { worktree, main_root, roots, watch, .. }: &Scope) -> Roots {
        let environment = &worktree.context.environment;
        let live = roots.iter().flat_map(|root| {
            // A place that the repository has left may hold another by now.
            let places = worktree
                .state
                .paths_of(root)
                .into_iter()
                .filter(move |place| place == root || !place.exists());
            places.map(|place| (normal(&place), Checkout::Live(root.clone())))
        });
        let linked = self.links.iter().flat_map(|link| link.folders.iter().cloned());
        let former: BTreeSet<_> = linked.collect();
        let former = former
            .into_iter()
            .filter(|root| !root.exists())
            .map(|root| (normal(&root), Checkout::Former(root)));
        let aliases = watch
            .paths
            .iter()
            .map(|(from, to)| (from.clone(), normal(&environment.expand(to, main_root))));
        Roots {
            checkouts: former.chain(live).collect(),
            aliases: aliases.chain([("~".to_owned(), normal(&environment.home))]).collect(),
        }
    }

    fn find(&mut self, scope: &Scope, now: Timestamp) {
        let environment = &scope.worktree.context.environment;
        let aliases = scope.watch.paths.keys().cloned();
        let spelled = scope.roots.iter().map(|root| root.to_string_lossy().replace('\\', "/"));
        let started_in: BTreeSet<_> = self
            .roots
            .checkouts
            .iter()
            .map(|(root, _)| root.clone())
            .chain(spelled)
            .chain(aliases)
            .collect();
        let extra: Vec<_> = scope
            .watch
            .transcripts
            .iter()
            .map(|folder| environment.expand(folder, scope.main_root))
            .collect();
        let mut found = self.finder.find(environment, &Vec::from_iter(started_in), &extra);
        found.files.extend(
            self.links
                .iter()
                .map(|link| link.transcript.clone())
                .filter(|path| !self.candidates.contains_key(path) && feed::exists(path)),
        );
        self.add(found.files);
        self.candidates.retain(|path, found| {
            !found.transcript.is_committed() || scope.committed.contains(&path)
        });
        self.add(scope.committed.iter().copied().cloned().collect());
        let elsewhere = self.search_elsewhere(scope, now);
        self.add(elsewhere);
        self.folders = found.folders;

        let unlisted = found.failures.iter().map(|(folder, why)| {
            NotRead::decisive(
                folder.display(),
                if folder.is_file() && opencode::is_database(folder) {
                    format!("it may hold this change's sessions, and {why}")
                } else {
                    format!("{why}; it may hold this change's transcripts, so make it readable or remove it")
                },
            )
        });
        let is_rebuilt = |(file, _): &mut (PathBuf, String)| {
            self.candidates.keys().any(|path| Links::is_about(file, path) && feed::exists(path))
                && std::fs::remove_file(file).is_ok()
        };
        self.rebuilt_links.extend(self.damaged_links.extract_if(.., is_rebuilt).map(
            |(file, why)| {
                NotRead::minor(file.display(), format!("{why}; it is rebuilt from its transcript"))
            },
        ));
        let lost = self.damaged_links.iter().map(|(file, why)| {
            NotRead::decisive(file.display(), format!("{why}; it may hold open findings of a session that has expired, so restore it, or delete it to go on without them"))
        });
        self.not_read = unlisted.chain(lost).chain(self.rebuilt_links.iter().cloned()).collect();
    }

    fn add(&mut self, paths: Vec<PathBuf>) {
        for path in paths {
            self.candidates.entry(path).or_insert_with_key(|path| Transcript::new(path).into());
        }
    }

    fn search_elsewhere(&mut self, scope: &Scope, now: Timestamp) -> Vec<PathBuf> {
        // A run that ended that long before the base may still be what moves it.
        let Some(since) = scope.since.and_then(|since| since.checked_sub(MOVED_ON).ok()) else {
            return Vec::new();
        };
        let is_fresh = |(time, from, branches): &(Timestamp, Timestamp, Vec<String>)| {
            now.duration_since(*time) < BETWEEN_SEARCHES
                && *from <= since
                && *branches == scope.branches
        };
        if self.searched.as_ref().is_some_and(is_fresh) {
            return Vec::new();
        }
        self.searched = Some((now, since, scope.branches.clone()));
        let roots: Vec<_> = self.roots.checkouts.iter().map(|(root, _)| root.clone()).collect();
        let wanted = Wanted { roots: roots.clone(), branches: scope.branches.clone() };
        let mut checkouts = Checkouts::new(&self.roots);
        let all = self.search.run(&scope.worktree.context.environment, wanted, since, |path| {
            self.candidates.contains_key(path)
        });
        let likely = all.filter(|(_, traces)| {
            let Some(folder) = &traces.launched_in else { return false };
            let real = Path::new(folder).canonicalize().map(|real| normal(&real));
            let is_above = |real: &String| roots.iter().any(|root| within(root, real).is_some());
            traces.has_path
                || checkouts.locate(folder, &[]).is_some()
                || real
                    .as_ref()
                    .map_or(traces.has_branch, |real| traces.has_folder_name && is_above(real))
        });
        likely.map(|(path, _)| path.clone()).collect()
    }
}

impl From<Transcript> for Candidate {
    fn from(transcript: Transcript) -> Self {
        Self { transcript, is_named: false, segments: Vec::new(), home: None }
    }
}

impl Candidate {
    /// `linked` are the worktrees that it is known to have worked in.
    fn split<'a>(
        &mut self,
        checkouts: &mut Checkouts,
        linked: impl Iterator<Item = &'a PathBuf>,
        filed_under: Option<&PathBuf>,
    ) {
        let mut own: Vec<_> =
            linked.map(|root| (normal(root), Checkout::Former(root.clone()))).collect();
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
