//! Reads the spec at a place, from disk or from a commit.

use std::{collections::BTreeSet, path::Path};

use crate::{
    domain::{
        error::{Error, Result},
        not_read::NotRead,
        path::{RepoPath, within},
        spec::requirement::Spec,
    },
    formats::{
        spec::{self, SpecFile},
        text,
    },
    syntax::secrets,
    system::{
        cache::Cache,
        files,
        git::{CommitId, Git},
    },
};

#[derive(Clone, Copy)]
pub struct SpecSource<'a> {
    pub root: &'a Path,
    /// The commit to read from, in place of the disk.
    pub commit: Option<(&'a Git, CommitId)>,
    pub cache: &'a Cache,
}

/// The spec at an absolute path, which need not be in a repository.
pub fn read_alone(path: &Path) -> Result<(Spec, Vec<NotRead>)> {
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let git = Git::discover(folder).ok();
    let root = git.as_ref().map_or(folder.parent().unwrap_or(folder), Git::root);
    SpecSource { root, commit: None, cache: &Cache::default() }
        .named(path, "named on the command line")
}

impl SpecSource<'_> {
    /// A spec that a person asked for, so that it cannot be passed over in silence.
    pub fn named(self, path: &Path, reason: &str) -> Result<(Spec, Vec<NotRead>)> {
        let typed = files::display(path, self.root);
        let typed = typed.trim_end_matches('/');
        let place = spec::marked_by(typed).unwrap_or(typed);
        if self.files_of(place).is_empty() {
            let (shown, at) = (if place.is_empty() { "." } else { place }, self.commit);
            let at = at.map_or(String::new(), |(_, commit)| format!(" at {commit:.7}"));
            return Err(Error::usage(
                format!("there is no spec in {shown}{at} ({reason}): it holds no spec document"),
                "name a spec's Markdown file, or the folder that holds it",
            ));
        }
        let (spec, mut not_read) = self.read(place);
        if spec.requirements.is_empty() {
            let why = "the spec defines no requirement that dawnwatch can read";
            not_read.push(NotRead::decisive(place, why));
        }
        Ok((spec, not_read))
    }

    /// A folder that is no spec itself, but holds some, stands for them all.
    pub fn read(self, place: &str) -> (Spec, Vec<NotRead>) {
        let (mut files, not_read) = self.contents(place);
        let marked = files.iter().filter(|file| !file.is_part_of_a_change());
        let mut inner: BTreeSet<String> =
            marked.filter_map(|file| Some(spec::marked_by(&file.path)?.to_owned())).collect();
        let is_own = inner.remove(place) || files.iter().any(SpecFile::is_part_of_a_change);
        inner.retain(|other| within(other, place).is_some());
        if !is_own && !inner.is_empty() {
            let (specs, problems): (Vec<_>, Vec<_>) =
                inner.iter().map(|own| self.read(own)).unzip();
            return (Spec::merge(specs), problems.concat());
        }
        files.retain(|file| inner.iter().all(|other| !spec::is_read_for(other, &file.path)));
        let texts: Vec<_> = files.iter().map(|file| (&file.path, &file.text)).collect();
        // A spec takes far longer to read than code of its length.
        let cache = self.cache.for_input(texts.iter().map(|(_, text)| 8 * text.len() as u64).sum());
        let (spec, problems) =
            cache.get_or(&("spec", place, &texts), || spec::parse(place, &files));
        (spec, [not_read, problems].concat())
    }

    fn commit_holding(&self, place: &str) -> Option<(&Git, CommitId)> {
        self.commit.filter(|_| Path::new(place).is_relative())
    }

    fn files_of(self, place: &str) -> Vec<String> {
        let is_read = |path: &str| spec::is_read_for(place, path);
        if let Some((git, commit)) = self.commit_holding(place) {
            return git.tracked_below(commit, RepoPath::from(place).folder(), is_read);
        }
        let (folder, depth) = match self.root.join(place) {
            folder if folder.is_dir() => (folder, if place.is_empty() { 0 } else { 4 }),
            _ => (self.root.join(RepoPath::from(place).folder()), 0),
        };
        let found = files::list(&folder, depth, &|_| false).files;
        let paths = found.iter().map(|path| files::display(path, self.root));
        paths.filter(|path| is_read(path)).collect()
    }

    fn contents(self, place: &str) -> (Vec<SpecFile>, Vec<NotRead>) {
        let (mut read, mut not_read) = (Vec::new(), Vec::new());
        for path in self.files_of(place) {
            let committed =
                self.commit_holding(place).and_then(|(git, commit)| git.read_at(commit, &path));
            match committed.unwrap_or_else(|| files::read(&self.root.join(&path))) {
                Ok(bytes) => {
                    let text = secrets::mask(&text::decode(&bytes)).into_owned();
                    read.push(SpecFile { path, text });
                }
                Err(error) => not_read.push(NotRead {
                    decisive: spec::is_marker(&path) || path == place,
                    ..NotRead::minor(&path, error)
                }),
            }
        }
        (read, not_read)
    }
}
