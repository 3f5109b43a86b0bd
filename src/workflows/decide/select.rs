//! Finds the findings, hunks, requirements and comments that a person names.

use std::{collections::HashSet, ops::RangeInclusive};

use crate::{
    domain::{
        change::{FileChange, HunkId},
        decision::{
            comment::{PlacedComment, numbers},
            occurrence::Occurrence,
        },
        error::{Error, Result},
        findings::{
            filter::{Facet, FindingFilter},
            finding::Finding,
        },
        journal::entry::Covered,
        spec::requirement::Requirement,
    },
    review::snapshot::Snapshot,
};

/// The start of an id that is enough to name it.
const SHORTEST: usize = 4;

/// A finding bears on the requirements that its part serves, that it stands on in the spec, or
/// whose grading raised it.
pub fn facets(finding: &Finding, snapshot: &Snapshot) -> Vec<Facet> {
    let code = &snapshot.code;
    let traces = finding.hunk.into_iter().flat_map(|hunk| {
        let part = code.tracings.part_at(hunk, finding.location.line);
        part.map_or(code.tracings.of(hunk), |part| &part.tracing).traces()
    });
    let defined = (code.spec().into_iter().flat_map(|spec| &spec.requirements))
        .filter(|requirement| requirement.location == finding.location);
    let scenarios = (code.spec().into_iter().flat_map(|spec| &spec.scenarios))
        .filter(|scenario| scenario.location == finding.location);
    let graded = (snapshot.grades.iter())
        .filter(|grade| grade.findings.iter().any(|raised| raised.id == finding.id));
    let ids = (traces.map(|trace| &trace.id))
        .chain(defined.map(|requirement| &requirement.id))
        .chain(scenarios.flat_map(|scenario| &scenario.requirements))
        .map(|id| id.as_str())
        .chain(graded.map(|grade| grade.grading.target.as_str()));
    Facet::all_of(finding, &snapshot.history.decisions, ids)
}

pub fn admits(filter: &FindingFilter, finding: &Finding, snapshot: &Snapshot) -> bool {
    filter.is_empty() || filter.admits(&facets(finding, snapshot))
}

/// Each with those that share its row, and none twice.
pub fn with_groups<'a>(findings: &[&'a Finding], snapshot: &'a Snapshot) -> Vec<&'a Finding> {
    let mut seen = HashSet::new();
    let whole = |found: &&'a Finding| [*found].into_iter().chain(found.group(&snapshot.findings));
    findings.iter().flat_map(whole).filter(|found| seen.insert(found.id)).collect()
}

/// The finding whose id begins with what was typed.
pub fn finding<'a>(snapshot: &'a Snapshot, typed: &str) -> Result<&'a Finding> {
    let start = typed.trim().to_lowercase();
    let mut matching = snapshot
        .decidable()
        .filter(|finding| start.len() >= SHORTEST && finding.id.to_string().starts_with(&start));
    match (matching.next(), matching.next()) {
        (Some(finding), None) => Ok(finding),
        (Some(_), Some(_)) => {
            Err(Error::usage(format!("several findings begin with `{typed}`"), "give the whole id"))
        }
        (None, _) => Err(Error::usage(
            format!("there is no finding `{typed}` in {}", snapshot.worktree.root.display()),
            "run `dawnwatch findings` with the same options for the present ids",
        )),
    }
}

pub fn comments(snapshot: &Snapshot) -> Vec<PlacedComment> {
    snapshot.history.decisions.comments(&snapshot.code.lineage, &snapshot.code.change)
}

/// The comment whose id begins with what was typed.
pub fn comment(snapshot: &Snapshot, typed: &str) -> Result<PlacedComment> {
    let (start, mut matching) = (typed.trim().to_lowercase(), comments(snapshot));
    matching.retain(|placed| start.len() >= SHORTEST && placed.comment.id.starts_with(&start));
    matching.pop().filter(|_| matching.is_empty()).ok_or_else(|| {
        let message = format!("`{typed}` does not name one comment on {}", snapshot.name());
        Error::usage(message, "run `dawnwatch comments` for their ids")
    })
}

/// In any letter case, and as `FILE:ID` where several specs use the id.
pub fn requirements<'a>(snapshot: &'a Snapshot, typed: &str) -> Result<Vec<&'a Requirement>> {
    let none = || {
        Error::usage("no spec is in use, so there are no requirements", "name one with --spec DIR")
    };
    let spec = snapshot.code.spec().ok_or_else(none)?;
    let is_it = |Requirement { id, location, .. }: &&Requirement| {
        let names = [id.to_string(), format!("{}:{id}", location.file)];
        names.iter().any(|name| name.eq_ignore_ascii_case(typed.trim()))
    };
    let found: Vec<_> = spec.requirements.iter().filter(is_it).collect();
    if found.is_empty() {
        let message = format!("there is no requirement `{typed}` in {}", spec.folders.join(", "));
        return Err(Error::usage(message, "run `dawnwatch spec DIR` for its ids"));
    }
    Ok(found)
}

pub fn file<'a>(snapshot: &'a Snapshot, path: &str) -> Result<&'a FileChange> {
    let found = snapshot.code.change.files.iter().find(|file| *file.path == *path);
    found.map(|file| &**file).ok_or_else(|| {
        Error::usage(
            format!("{path} is no part of the change"),
            "run `dawnwatch check` for its hunks",
        )
    })
}

/// Those that show any of these lines, or with no lines all of the file's.
pub fn hunks(file: &FileChange, lines: Option<&RangeInclusive<u32>>) -> Result<Vec<HunkId>> {
    let shown = file.hunks.iter().filter(|hunk| {
        lines.is_none_or(|lines| {
            hunk.new.contains(*lines.start())
                || hunk.new.contains(*lines.end())
                || lines.contains(&hunk.first_changed_line())
        })
    });
    let ids: Vec<_> = shown.map(|hunk| hunk.id).collect();
    if ids.is_empty() {
        let lines = lines.map(|lines| format!(":{}", numbers(lines.clone())));
        let place = format!("{}{}", file.path, lines.unwrap_or_default());
        return Err(Error::usage(
            format!("there is no hunk at {place}"),
            "run `dawnwatch check` for the hunks",
        ));
    }
    Ok(ids)
}

/// What an entry keeps of a finding.
pub fn covered(finding: &Finding, snapshot: &Snapshot) -> Covered {
    let code = &snapshot.code;
    Covered { occurrence: Occurrence::of(finding, &code.findings, &code.change), ..finding.into() }
}
