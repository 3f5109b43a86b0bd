//! The purpose and the shape of a change, and an order in which to read it.

use std::cmp::Reverse;

use super::reach::Site;
use crate::domain::{
    change::{Change, Size},
    path::FileKind,
    quiz::briefing::{Briefing, Stop},
    spec::{
        requirement::Spec,
        trace::{Tracing, Tracings},
    },
    text::{counted, one_line},
};

const MOST_STOPS: usize = 6;
const MOST_SAID: usize = 2;

/// `sites` are in order of weight.
pub fn of(
    change: &Change,
    spec: Option<&Spec>,
    tracings: &Tracings,
    ask: Option<&str>,
    sites: &[Site],
) -> Briefing {
    let mut built: Vec<_> = spec
        .iter()
        .flat_map(|spec| &spec.requirements)
        .map(|wanted| (tracings.hunks_serving(&wanted.id), wanted))
        .collect();
    built.retain(|(hunks, _)| *hunks > 0);
    built.sort_by_key(|(hunks, _)| Reverse(*hunks));
    let asked = ask.map(|text| ("Asked", one_line(text, 300)));
    let specified = built
        .iter()
        .take(MOST_SAID)
        .map(|(_, wanted)| ("Spec", one_line(&format!("{}: {}", wanted.id, wanted.text), 160)));
    let subjects = change.commits.iter().rev().filter_map(|commit| commit.message.lines().next());
    let committed = subjects.take(MOST_SAID).map(|subject| ("Commit", one_line(subject, 160)));
    Briefing {
        purpose: asked.into_iter().chain(specified).chain(committed).collect(),
        shape: shape(change),
        reading: reading(change, tracings, sites),
        reach: sites.iter().map(Site::reached).collect(),
    }
}

fn shape(change: &Change) -> Vec<(&'static str, usize, Size)> {
    let groups: [(&str, &[FileKind]); 4] = [
        ("code", &[FileKind::Code]),
        ("tests", &[FileKind::Test]),
        ("docs", &[FileKind::Docs]),
        ("other", &[FileKind::Manifest, FileKind::Lock, FileKind::Other]),
    ];
    let group = |(name, kinds): (&'static str, &[FileKind])| {
        let files =
            change.files.iter().filter(|file| kinds.contains(&file.path.kind())).cloned().collect();
        let part = Change { files, commits: Vec::new() };
        (!part.files.is_empty()).then(|| (name, part.files.len(), part.size()))
    };
    groups.into_iter().filter_map(group).collect()
}

/// The files of the weightiest functions, then the largest of the rest: code before tests.
fn reading(change: &Change, tracings: &Tracings, sites: &[Site]) -> Vec<Stop> {
    let of_site = |site: &Site| {
        let how = if site.before.is_some() { "changed" } else { "new" };
        let reach = match site.edges().filter(|edge| !edge.caller.is_changed()).count() {
            0 => String::new(),
            callers => format!(", with {}", counted(callers, "unchanged caller")),
        };
        Stop {
            at: site.function.first_change(),
            why: format!("`{}` is {how}{reach}", site.function.name()),
        }
    };
    let mut rest: Vec<_> = change
        .files
        .iter()
        .filter(|file| file.path.kind() != FileKind::Lock)
        .filter_map(|file| Some((file, file.hunks.first()?)))
        .collect();
    rest.retain(|(_, hunk)| *tracings.of(hunk.id) != Tracing::Exempt);
    rest.sort_by_key(|(file, _)| {
        (file.path.kind() as u8, Reverse(file.size.added + file.size.removed))
    });
    let rest = rest.into_iter().map(|(file, hunk)| Stop {
        at: file.path.at(hunk.first_changed_line()),
        why: file.size.to_string(),
    });
    let mut seen = std::collections::HashSet::new();
    sites
        .iter()
        .map(of_site)
        .chain(rest)
        .filter(|stop| seen.insert(stop.at.file.clone()))
        .take(MOST_STOPS)
        .collect()
}
