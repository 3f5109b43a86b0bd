//! Which spec a change is held to. One that merely exists is offered, never assumed.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use crate::{
    domain::{
        change::{Change, FileStatus},
        error::{Error, Result},
        not_read::NotRead,
        path::{file_name, within},
        requirement::Spec,
    },
    formats::{
        spec::{self, SpecFile},
        text,
    },
    system::{
        files,
        git::{CommitId, Git},
    },
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SpecChoice {
    pub spec: Option<Spec>,
    /// Why this one: "named after the branch".
    pub reason: &'static str,
    /// Folders that look like specs, when none is in use.
    pub offered: Vec<String>,
    pub not_read: Vec<NotRead>,
}

pub struct SpecFinder<'a> {
    pub git: &'a Git,
    /// The commit to read from, in place of the working tree.
    pub head: Option<CommitId>,
}

impl SpecFinder<'_> {
    pub fn named(&self, folder: &Path, reason: &'static str) -> Result<SpecChoice> {
        let folder = files::display(folder, self.git.root());
        let folder = folder.trim_end_matches('/');
        let folder = if spec::is_marker(folder) {
            folder.rsplit_once('/').map_or("", |(above, _)| above)
        } else {
            folder
        };
        let paths = self.files_of(folder);
        if paths.is_empty() {
            let place = self.head.map_or(String::new(), |head| format!(" at {head:.7}"));
            return Err(Error::usage(
                format!("there is no spec in {folder}{place} ({reason})"),
                "name the folder that holds requirements.md",
            ));
        }
        let (spec, mut not_read) = self.read(folder, paths);
        if spec.requirements.is_empty() {
            not_read.push(NotRead::decisive(
                folder,
                "the spec defines no requirement that dawnwatch can read",
            ));
        }
        Ok(SpecChoice { spec: Some(spec), reason, offered: Vec::new(), not_read })
    }

    pub fn detect(&self, branch: Option<&str>, change: &Change) -> SpecChoice {
        let present = change.files.iter().filter(|file| file.status != FileStatus::Deleted);
        let added = present.map(|file| file.path.to_string()).filter(|path| spec::is_marker(path));
        let markers = self.git.tracked(self.head, spec::is_marker).into_iter().chain(added);
        let folders: BTreeSet<String> =
            markers.filter_map(|path| Some(spec::marked_by(&path)?.to_owned())).collect();

        let is_namesake =
            |folder: &&String| branch.is_some_and(|branch| is_named_after(branch, folder));
        let is_edited = |folder: &&String| {
            change.files.iter().any(|file| {
                (file.path.folder() == *folder || spec::marked_by(&file.path) == Some(folder))
                    && spec::belongs_to(folder, &file.path)
            })
        };
        let candidates: [(Vec<_>, _); 2] = [
            (folders.iter().filter(is_namesake).collect(), "the branch is named after it"),
            (folders.iter().filter(is_edited).collect(), "the change edits it"),
        ];
        let mut not_read = Vec::new();
        for (folders, reason) in candidates {
            let mut specs = Vec::new();
            for folder in folders {
                let (spec, problems) = self.read(folder, self.files_of(folder));
                not_read.extend(problems);
                if spec.requirements.is_empty() {
                    not_read.push(NotRead::minor(
                        folder,
                        "it looks like a spec, but no requirement in it could be read",
                    ));
                } else {
                    specs.push(spec);
                }
            }
            if !specs.is_empty() {
                return SpecChoice {
                    spec: Some(Spec::merge(specs)),
                    reason,
                    offered: Vec::new(),
                    not_read,
                };
            }
        }
        not_read.dedup();
        SpecChoice { offered: folders.into_iter().collect(), not_read, ..SpecChoice::default() }
    }

    fn commit_holding(&self, folder: &str) -> Option<CommitId> {
        self.head.filter(|_| Path::new(folder).is_relative())
    }

    fn files_of(&self, folder: &str) -> Vec<String> {
        let belongs = |path: &str| spec::belongs_to(folder, path);
        if let Some(head) = self.commit_holding(folder) {
            return self.git.tracked(Some(head), belongs);
        }
        let found: Vec<PathBuf> = files::list(
            &self.git.root().join(folder),
            if folder.is_empty() { 0 } else { 3 },
            &|_| false,
        )
        .files;
        found
            .iter()
            .map(|path| files::display(path, self.git.root()))
            .filter(|path| belongs(path))
            .collect()
    }

    fn read(&self, folder: &str, paths: Vec<String>) -> (Spec, Vec<NotRead>) {
        let (mut read, mut not_read) = (Vec::new(), Vec::new());
        for path in paths {
            let committed =
                self.commit_holding(folder).and_then(|head| self.git.read_at(head, &path));
            match committed.unwrap_or_else(|| files::read(&self.git.root().join(&path))) {
                Ok(bytes) => read.push(SpecFile { path, text: text::decode(&bytes) }),
                Err(error) => not_read.push(NotRead {
                    decisive: spec::is_marker(&path),
                    ..NotRead::minor(&path, error)
                }),
            }
        }
        // A spec in a folder below this one is another spec.
        let nested: Vec<String> =
            read.iter().filter_map(|file| Some(spec::marked_by(&file.path)?.to_owned())).collect();
        if nested.iter().any(|own| own == folder) {
            read.retain(|file| {
                nested.iter().all(|other| {
                    within(folder, other).is_some() || within(&file.path, other).is_none()
                })
            });
        }
        let (spec, problems) = spec::parse(folder, &read);
        (spec, not_read.into_iter().chain(problems).collect())
    }
}

/// `feature/invoice-export` is named after `2026-03-02-invoice-export`.
fn is_named_after(branch: &str, folder: &str) -> bool {
    let bare = |name: &str| {
        let name = file_name(name).trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        name.to_lowercase().replace('_', "-")
    };
    !bare(folder).is_empty() && bare(branch) == bare(folder)
}
