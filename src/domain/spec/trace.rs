//! Which requirement each part of a hunk serves and why, and which requirements are built.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::requirement::{Requirement, RequirementId, Spec};
use crate::domain::change::{HunkId, LineSpan};

pub const MOST_TRACES: usize = 2;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Basis {
    Manual,
    /// A comment, a test's name or a commit gives the id.
    Declared,
    /// It is a test that is bound to a scenario, or code that such a test calls.
    Tested,
    /// It was written for a task or a request that gives the id.
    Assigned,
    /// The spec's folder names its symbol or its file.
    Planned,
    /// By shared words.
    Inferred,
    Follows,
    Judged,
}

impl Basis {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    pub id: RequirementId,
    pub basis: Basis,
    pub reason: String,
    pub sure: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tracing {
    /// The best first.
    Traced(Vec<Trace>),
    Untraced,
    /// Part of the spec itself.
    Exempt,
    NoSpec,
}

impl Tracing {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Traced(_) => "traced",
            Self::Untraced => "untraced",
            Self::Exempt => "exempt",
            Self::NoSpec => "no-spec",
        }
    }

    pub fn traces(&self) -> &[Trace] {
        match self {
            Self::Traced(traces) => traces,
            _ => &[],
        }
    }

    /// Whether its best id is only a guess.
    pub fn is_unsure(&self) -> bool {
        self.traces().first().is_some_and(|trace| !trace.sure)
    }

    pub fn serves(&self, id: &RequirementId) -> bool {
        self.traces().iter().any(|trace| trace.id == *id)
    }
}

/// The piece of a hunk that lies in one function, test or other definition.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// Its hunk's, if it is all of that.
    pub id: HunkId,
    /// Its places among the hunk's lines. The parts of a hunk leave no gap.
    pub lines: Range<usize>,
    pub new: LineSpan,
    pub first_changed_line: u32,
    pub symbol: Option<String>,
    pub kind: PartKind,
    pub tracing: Tracing,
}

impl Part {
    /// The trace that an attachment gave it.
    pub fn attached(&self) -> Option<&Trace> {
        let first = self.tracing.traces().first();
        first.filter(|trace| matches!(trace.basis, Basis::Manual | Basis::Judged))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartKind {
    /// Code, or data that code reads.
    Code,
    Test,
    /// Prose, comments, imports, a stub, or what only supports tests. It builds nothing.
    Other,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum BuildState {
    Unbuilt,
    Unsure,
    Built,
}

/// Whether the change builds a requirement.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub state: BuildState,
    /// The evidence, in a line.
    pub reason: String,
    /// The part that is most likely its code. To attach that is to confirm the requirement.
    pub part: Option<HunkId>,
}

/// The tracing of every hunk in a change. It is empty where no spec is in use.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tracings {
    by_hunk: HashMap<HunkId, (Tracing, Vec<Part>)>,
    /// For untraced hunks that belong together, the first of them.
    groups: HashMap<HunkId, HunkId>,
    progress: HashMap<RequirementId, Progress>,
}

impl Tracings {
    pub fn new(
        by_hunk: impl IntoIterator<Item = (HunkId, Vec<Part>)>,
        groups: impl IntoIterator<Item = Vec<HunkId>>,
        progress: HashMap<RequirementId, Progress>,
    ) -> Self {
        let several = groups.into_iter().filter(|group| group.len() > 1);
        let members = several
            .flat_map(|group| group.iter().map(|hunk| (*hunk, group[0])).collect::<Vec<_>>());
        let by_hunk = by_hunk.into_iter().map(|(hunk, parts)| (hunk, (of_whole(&parts), parts)));
        Self { by_hunk: by_hunk.collect(), groups: members.collect(), progress }
    }

    /// It is untraced if any of its parts is.
    pub fn of(&self, hunk: HunkId) -> &Tracing {
        self.by_hunk.get(&hunk).map_or(&Tracing::NoSpec, |(whole, _)| whole)
    }

    pub fn parts(&self, hunk: HunkId) -> &[Part] {
        self.by_hunk.get(&hunk).map_or(&[], |(_, parts)| parts)
    }

    /// With its hunk.
    pub fn part(&self, id: HunkId) -> Option<(HunkId, &Part)> {
        let mut hunks = self.by_hunk.iter();
        hunks.find_map(|(hunk, (_, parts))| Some((*hunk, parts.iter().find(|part| part.id == id)?)))
    }

    /// At a line of the new text. One that only removes lines is at the line after them.
    pub fn part_at(&self, hunk: HunkId, line: u32) -> Option<&Part> {
        let parts = self.parts(hunk).iter();
        let starting = parts.clone().filter(|part| part.first_changed_line == line);
        let starting = starting.min_by_key(|part| part.tracing != Tracing::Untraced);
        starting.or_else(|| parts.clone().find(|part| part.new.contains(line)))
    }

    pub fn group_of(&self, hunk: HunkId) -> Option<HunkId> {
        self.groups.get(&hunk).copied()
    }

    /// Whether any of its parts does.
    pub fn serves(&self, hunk: HunkId, id: &RequirementId) -> bool {
        self.parts(hunk).iter().any(|part| part.tracing.serves(id))
    }

    pub fn hunks_serving(&self, id: &RequirementId) -> usize {
        self.by_hunk.keys().filter(|hunk| self.serves(**hunk, id)).count()
    }

    /// `None` if nothing in the change speaks for it.
    pub fn progress(&self, id: &RequirementId) -> Option<&Progress> {
        self.progress.get(id)
    }

    pub fn state(&self, id: &RequirementId) -> BuildState {
        self.progress(id).map_or(BuildState::Unbuilt, |progress| progress.state)
    }

    /// A person's word stands first, and makes the requirement built. On a hunk, it is for the
    /// untraced parts if there are any, and else for all. The judge's counts only for untraced parts.
    pub fn attach(&mut self, spec: &Spec, attachments: &HashMap<HunkId, Attachment>) {
        let trace_of = |Attachment { requirement, defined_in, basis, reason, .. }: &Attachment| {
            let is_it = |found: &&Requirement| {
                found.id.as_str() == requirement && *found.location.file == **defined_in
            };
            let id = spec.requirements.iter().find(is_it)?.id.clone();
            Some(Trace { id, basis: *basis, reason: reason.clone(), sure: *basis == Basis::Manual })
        };
        let resolve = |id: HunkId| trace_of(attachments.get(&id)?);
        let (mut attached, mut corrected) = (Vec::new(), Vec::new());
        for (hunk, (whole, parts)) in &mut self.by_hunk {
            let (of_hunk, has_untraced) = (resolve(*hunk), *whole == Tracing::Untraced);
            for part in parts.iter_mut() {
                let is_untraced = part.tracing == Tracing::Untraced;
                let given = resolve(part.id)
                    .or_else(|| of_hunk.clone().filter(|_| is_untraced || !has_untraced));
                let Some(given) = given.filter(|given| given.sure || is_untraced) else { continue };
                let earlier = attachments.get(&part.id).into_iter().flat_map(|last| &last.earlier);
                let mut traces: Vec<_> =
                    [given].into_iter().chain(earlier.filter_map(trace_of)).collect();
                attached.extend(
                    traces.iter().map(|one| (Reverse(one.sure), part.id.0, part.id, one.clone())),
                );
                let mut others = part.tracing.traces().to_vec();
                others.retain(|other| other.sure && traces.iter().all(|one| one.id != other.id));
                let is_correction = !part.tracing.serves(&traces[0].id)
                    && attachments.get(&part.id).is_some_and(|given| !given.is_addition);
                if is_correction {
                    corrected.extend(others)
                } else {
                    traces.extend(others)
                }
                traces.truncate(MOST_TRACES);
                part.tracing = Tracing::Traced(traces);
            }
            *whole = of_whole(parts);
        }
        corrected.iter().for_each(|wrong| self.doubt(&wrong.id));
        attached.sort_by_key(|(is_sure, digest, ..)| (*is_sure, *digest));
        for (.., part, Trace { id, reason, sure, .. }) in attached {
            let state = if sure { BuildState::Built } else { BuildState::Unsure };
            if self.state(&id) < state {
                self.progress.insert(id, Progress { state, reason, part: Some(part) });
            }
        }
    }

    /// A requirement is no longer surely built once its last sure part has been corrected.
    fn doubt(&mut self, id: &RequirementId) {
        let parts = self.by_hunk.values().flat_map(|(_, parts)| parts);
        let mut traces = parts.flat_map(|part| part.tracing.traces());
        if !traces.any(|trace| trace.sure && trace.id == *id)
            && let Some(progress) = self.progress.get_mut(id)
        {
            progress.state = BuildState::Unsure;
            "a person gave its code to another requirement".clone_into(&mut progress.reason);
        }
    }
}

/// The ids that stand first on most of its lines. A person's word comes before them.
fn of_whole(parts: &[Part]) -> Tracing {
    if let Some(part) = parts
        .iter()
        .find(|part| part.tracing.traces().is_empty())
        .or(parts.first().filter(|_| parts.len() == 1))
    {
        return part.tracing.clone();
    }
    let firsts =
        || parts.iter().filter_map(|part| Some((part.tracing.traces().first()?, part.lines.len())));
    let mut lines: HashMap<&RequirementId, usize> = HashMap::new();
    firsts().for_each(|(trace, length)| *lines.entry(&trace.id).or_default() += length);
    let mut ranked: Vec<_> = firsts().collect();
    ranked.sort_by_key(|(trace, length)| {
        Reverse((
            trace.basis == Basis::Manual,
            lines[&trace.id],
            trace.id.as_str(),
            trace.sure,
            *length,
        ))
    });
    ranked.dedup_by(|(later, _), (earlier, _)| later.id == earlier.id);
    Tracing::Traced(ranked.into_iter().take(MOST_TRACES).map(|(trace, _)| trace.clone()).collect())
}

/// A requirement, as the journal names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attached {
    pub id: String,
    /// The file that defines it.
    pub file: String,
}

/// A person's word, or the judge's, that a hunk or a part serves a requirement.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attachment {
    pub requirement: String,
    /// The file that defines it, since ids restart in every spec.
    pub defined_in: String,
    pub basis: Basis,
    pub reason: String,
    /// What a person said of it before, and still holds. The oldest first.
    pub earlier: Vec<Self>,
    /// Whether it adds to what the part serves, and corrects nothing.
    pub is_addition: bool,
}

impl Attachment {
    pub fn new(to: &Attached, basis: Basis, reason: String) -> Self {
        let (requirement, defined_in) = (to.id.clone(), to.file.clone());
        Self { requirement, defined_in, basis, reason, earlier: Vec::new(), is_addition: false }
    }

    /// Beside a person's earlier word, and not in its place: one function can build several requirements.
    #[must_use]
    pub fn beside(self, mut last: Self) -> Self {
        let mut earlier = std::mem::take(&mut last.earlier);
        earlier.push(last);
        earlier.retain(|one| {
            one.basis == Basis::Manual
                && (&one.requirement, &one.defined_in) != (&self.requirement, &self.defined_in)
        });
        Self { earlier, ..self }
    }
}
