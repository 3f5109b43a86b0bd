//! Finds the transcripts that may be about a repository. Their records settle whether they are.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    address::Address,
    opencode,
    places::{DEEPEST, first_line, list_claude, project_name},
    surroundings,
};
use crate::{
    domain::path::{resolve, within},
    formats::transcript,
    system::{
        environment::Environment,
        files::{self, Listing, Stamp},
    },
};

#[derive(Default)]
pub struct Finder {
    /// Where each session was started, which only its first line tells.
    launch_folders: HashMap<PathBuf, String>,
    last: Option<Search>,
    /// The sessions in each of OpenCode's, for as long as its stamps stay as they are.
    databases: HashMap<PathBuf, ([Option<Stamp>; 2], Vec<opencode::Session>)>,
}

/// Holds for as long as its folders stay as they are.
struct Search {
    roots: Vec<String>,
    stamps: Vec<Option<Stamp>>,
    found: Listing,
}

impl Finder {
    /// The transcripts of sessions started in any of `roots` or below, and those in `extra` folders.
    pub fn find(
        &mut self,
        environment: &Environment,
        roots: &[String],
        extra: &[PathBuf],
    ) -> Listing {
        let mut found = find_claude(environment, roots, extra);
        let stamps = |listing: &Listing| {
            listing.folders.iter().map(|folder| Stamp::of(folder).ok()).collect::<Vec<_>>()
        };
        let known = self
            .last
            .take()
            .filter(|last| last.roots == roots && last.stamps == stamps(&last.found));
        let (search, is_final) = known.map(|last| (last, true)).unwrap_or_else(|| {
            let (found, is_final) = self.find_unsorted(environment, roots);
            (Search { roots: roots.to_vec(), stamps: stamps(&found), found }, is_final)
        });
        found.extend(search.found.clone());
        found.extend(self.find_opencode(environment, roots));
        let is_settled = search.found.failures.is_empty()
            && search.stamps.iter().flatten().all(|stamp| stamp.settled().is_some());
        self.last = (is_final && is_settled).then_some(search);
        found
    }

    /// Of a session in a database that was last searched.
    pub fn last_prompt(&self, path: &Path) -> Option<Timestamp> {
        let Address::Session { database, id } = Address::of(path) else { return None };
        Some(self.databases.get(database)?.1.iter().find(|session| session.id == id)?.updated)
    }

    /// Also whether every first line could be read.
    fn find_unsorted(&mut self, environment: &Environment, roots: &[String]) -> (Listing, bool) {
        let mut found = environment.unsorted_transcripts();
        let unknown =
            found.files.par_iter().filter(|path| !self.launch_folders.contains_key(*path));
        let read: Vec<_> =
            unknown.filter_map(|path| Some((path.clone(), launch_folder(path)?))).collect();
        self.launch_folders.extend(read);
        let is_final = found.files.iter().all(|path| self.launch_folders.contains_key(path));
        found
            .files
            .retain(|path| self.launch_folders.get(path).is_some_and(|cwd| is_in(cwd, roots)));
        (found, is_final)
    }

    fn find_opencode(&mut self, environment: &Environment, roots: &[String]) -> Listing {
        let mut found = environment.opencode_databases();
        for database in std::mem::take(&mut found.files) {
            let stamps = opencode::stamps(&database);
            let known = self.databases.remove(&database).filter(|(then, _)| *then == stamps);
            match known.map_or_else(|| opencode::sessions(&database), |(_, sessions)| Ok(sessions))
            {
                Ok(sessions) => {
                    let here = sessions
                        .iter()
                        .filter(|session| is_in(&resolve("", &session.folder), roots));
                    found.files.extend(here.map(|session| session.path.clone()));
                    let settled = stamps.map(|stamp| stamp.and_then(Stamp::settled));
                    self.databases.insert(database, (settled, sessions));
                }
                Err(error) => found.failures.push((database, error.to_string())),
            }
        }
        found
    }
}

fn is_in(folder: &str, roots: &[String]) -> bool {
    roots.iter().any(|root| within(folder, root).is_some())
}

/// `None` while the first line is still being written.
fn launch_folder(path: &Path) -> Option<String> {
    if let Some(project) = surroundings::gemini_project(path) {
        return Some(resolve("", &project));
    }
    let line = first_line(path)?;
    transcript::working_folder(&line).or_else(|| line.ends_with('\n').then(String::new))
}

fn find_claude(environment: &Environment, roots: &[String], extra: &[PathBuf]) -> Listing {
    let projects = environment.claude_dir.join("projects");
    let wanted: Vec<String> = roots.iter().map(|root| project_name(root)).collect();
    let is_wanted = |folder: &PathBuf| {
        let name = project_name(&folder.file_name().unwrap_or_default().to_string_lossy());
        let mut rests = wanted.iter().filter_map(|root| name.strip_prefix(root));
        rests.any(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    let all = fs::read_dir(&projects).into_iter().flatten().flatten().map(|entry| entry.path());
    let fixed = environment.claude_project.iter().map(|name| projects.join(name));
    let mut found = Listing { files: Vec::new(), ..files::list(&projects, 0, &|_| false) };
    all.filter(is_wanted)
        .chain(fixed)
        .chain(extra.iter().cloned())
        .for_each(|folder| found.extend(list_claude(&folder, DEEPEST)));
    found
}
