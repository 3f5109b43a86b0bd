//! Every transcript that may be about a repository, each split into its segments.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;

use super::{
    candidate::{Candidate, Setting},
    checkouts::{Checkout, Checkouts, Roots, normal},
    summary::Version,
    transcripts::{self, Transcript},
};
use crate::{
    domain::{error::Result, not_read::NotRead, path::within},
    review::{Request, worktree::Worktree},
    system::{
        cache::Cache,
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
    /// Until whoever acts on it takes it back.
    pub has_new_links: bool,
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
    pub fn new(request: &Request, cache: &Cache) -> Result<Self> {
        let mut catalog = Self::default();
        for path in &request.transcripts {
            let sessions = transcripts::sessions_in(path);
            let named: Result<Vec<_>> =
                sessions.iter().map(|path| transcripts::named_in(path, request, cache)).collect();
            for transcript in named?.into_iter().flatten() {
                catalog.candidates.insert(transcript.path.clone(), Candidate::named(transcript));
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

        let grown = self.refresh_candidates(scope, has_new_roots, now);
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

    fn refresh_candidates(
        &mut self,
        scope: &Scope,
        has_new_roots: bool,
        now: Timestamp,
    ) -> HashSet<PathBuf> {
        let Self { candidates, links, roots, finder, .. } = self;
        let environment = &scope.worktree.context.environment;
        let (cache, start) = (environment.cache(), &scope.worktree.root);
        let projects: Vec<_> = scope
            .roots
            .iter()
            .map(|root| (claude_project(&environment.claude_dir, root), root))
            .collect();
        let mut linked: HashMap<&Path, Vec<&PathBuf>> = HashMap::new();
        links
            .iter()
            .for_each(|link| linked.entry(&link.transcript).or_default().extend(&link.folders));
        let version = |path: &Path| match finder.last_prompt(path) {
            Some(time) => {
                (now.duration_since(time) > opencode::AT_REST).then_some(Version::Session(time))
            }
            None => Stamp::of(path).ok()?.settled().map(Version::File),
        };
        let refresh = |checkouts: &mut Checkouts, (path, candidate): (&PathBuf, &mut Candidate)| {
            let setting = Setting {
                roots,
                has_new_roots,
                linked: linked.get(&**path).cloned().unwrap_or_default(),
                filed_under: projects
                    .iter()
                    .find(|(folder, _)| path.starts_with(folder))
                    .map(|(_, root)| *root),
                version: (!candidate.is_read()).then(|| version(path)).flatten(),
            };
            let has_news = candidate.refresh(&setting, checkouts, &cache);
            if candidate.is_named {
                candidate.home = Some(start.clone());
            }
            has_news.then(|| path.clone())
        };
        // Waking other threads for each poll would cost an idle dashboard more than the poll.
        let is_quick = candidates.values().all(|found| found.is_read() || found.is_summarised());
        let all: Vec<_> = candidates.iter_mut().collect();
        let shares = all.into_par_iter().with_min_len(if is_quick { usize::MAX } else { 1 });
        shares.map_init(|| Checkouts::new(roots), refresh).flatten().collect()
    }

    fn read_links(&mut self, links: &Links) {
        let stamp = Stamp::of(&links.folder).ok().and_then(Stamp::settled);
        if stamp.is_none() || std::mem::replace(&mut self.links_stamp, stamp) != stamp {
            let stored = links.read();
            let earlier = std::mem::replace(&mut self.links, stored.links);
            self.damaged_links = stored.damaged;
            // With its transcript gone and nothing open, a link has nothing left to say.
            let spent = self
                .links
                .extract_if(.., |link| link.findings.is_empty() && !feed::exists(&link.transcript));
            spent.for_each(|link| links.forget(&link));
            self.has_new_links |= earlier != self.links;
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
