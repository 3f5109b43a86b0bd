//! The words of the Night screen, which `status` shares: rows, and what is worth knowing.

use std::{path::Path, sync::Arc};

use super::phrases::{self, Phrase, Tone, phrase};
use crate::{
    domain::{
        agent::{
            effort::TaskStatus,
            state::{AgentState, Hold},
        },
        path::RepoPath,
        spec::trace::BuildState,
        text::{counted, some_of},
    },
    render::clock::Clock,
    review::{
        code::arrivals::Arrivals,
        overview::{
            night::Night,
            overlaps::{self, Overlap},
            removed::Removed,
        },
        sessions::agent::Agent,
        snapshot::Snapshot,
    },
};

const MOST_NAMED: usize = 3;

pub struct WorktreeRow {
    pub verdict: Phrase,
    pub name: Phrase,
    pub program: Phrase,
    pub state: Phrase,
    pub tests: Phrase,
    pub progress: Phrase,
    pub size: Phrase,
    pub tokens: Phrase,
}

impl WorktreeRow {
    pub const CELLS: usize = 8;
    /// The cells that a narrow screen goes without, in that order: tokens, program, size.
    pub const OPTIONAL: [usize; 3] = [7, 2, 6];

    pub fn of(snapshot: &Snapshot, clock: &Clock) -> Self {
        let agent = snapshot.agent.as_deref();
        let absent = |text| phrase(if snapshot.is_loading { "" } else { text }, Tone::Muted);
        let of_spec = snapshot.progress().map(|(built, total)| {
            match snapshot.code.requirements_in(BuildState::Unsure).count() {
                0 => format!("spec {built}/{total}"),
                unsure => format!("spec {built}/{total} +{unsure}?"),
            }
        });
        let of_tasks =
            agent.filter(|agent| !agent.tasks.is_empty()).map(|Agent { tasks, .. }| {
                let done = tasks.iter().filter(|task| task.status == TaskStatus::Completed);
                format!("tasks {}/{}", done.count(), tasks.len())
            });
        Self {
            verdict: phrases::worktree_verdict(snapshot),
            name: phrase(snapshot.name(), Tone::Plain),
            program: phrase(agent.map_or("", |agent| agent.program.command()), Tone::Muted),
            state: agent.map_or(absent("no transcript"), |agent| state(agent, clock)),
            // Our own run of this very content outranks the agent's.
            tests: match snapshot.verified.current_run().filter(|run| !run.commands.is_empty()) {
                Some(run) if run.findings.is_empty() => phrase("checks pass", Tone::Good),
                Some(_) => phrase("checks fail", Tone::Bad),
                None => agent.map_or(absent(""), |agent| phrases::tests(agent.tests)),
            },
            progress: of_spec
                .or(of_tasks)
                .map_or(absent("no spec"), |text| phrase(text, Tone::Plain)),
            size: if snapshot.is_loading {
                absent("")
            } else {
                phrase(phrases::lines(&snapshot.code), Tone::Muted)
            },
            tokens: agent.and_then(|agent| agent.tokens).map_or(absent(""), |tokens| {
                phrase(format!("{} tok", rounded(tokens.fresh())), Tone::Muted)
            }),
        }
    }

    pub fn cells(self) -> [Phrase; Self::CELLS] {
        [
            self.verdict,
            self.name,
            self.program,
            self.state,
            self.tests,
            self.progress,
            self.size,
            self.tokens,
        ]
    }
}

pub fn row(night: &Night, snapshot: &Snapshot, clock: &Clock) -> [Phrase; WorktreeRow::CELLS] {
    WorktreeRow {
        name: phrase(night.name_of(snapshot), Tone::Plain),
        ..WorktreeRow::of(snapshot, clock)
    }
    .cells()
}

/// Its verdict, its name, and what became of it.
pub fn removed(
    night: &Night,
    gone @ Removed { repository, row, .. }: &Removed,
    clock: &Clock,
) -> [Phrase; 3] {
    let how = match row.blocking.first() {
        _ if row.merged => "merged".to_owned(),
        Some(first) => format!("last {}: {first}", row.verdict),
        None => format!("last {}", row.verdict),
    };
    let tone = if gone.is_calm() { Tone::Muted } else { Tone::Warn };
    [
        phrase("– deleted", tone),
        phrase(night.label(repository, &row.name), Tone::Muted),
        phrase(format!("gone by {}, {how}", clock.short_or_blank(row.removed)), tone),
    ]
}

/// As [`removed`] for each, with those that need nobody in one row if they are several.
pub fn all_removed(night: &Night, clock: &Clock) -> Vec<[Phrase; 3]> {
    let (calm, rest): (Vec<_>, Vec<_>) =
        night.removed.iter().partition(|gone| gone.is_calm() && night.removed.len() > MOST_NAMED);
    let names = some_of(calm.iter().map(|gone| night.label(&gone.repository, &gone.row.name)));
    let folded = [
        "– deleted".to_owned(),
        counted(calm.len(), "worktree"),
        format!("with nothing blocking: {names}"),
    ];
    let folded = (!calm.is_empty()).then(|| folded.map(|text| phrase(text, Tone::Muted)));
    rest.into_iter().map(|gone| removed(night, gone, clock)).chain(folded).collect()
}

fn state(agent: &Agent, clock: &Clock) -> Phrase {
    match &agent.state {
        AgentState::Working => phrase("working", Tone::Plain),
        AgentState::Finished => {
            phrase(format!("finished {}", clock.short(agent.last_heard)), Tone::Plain)
        }
        AgentState::Held(holdup) if holdup.kind == Hold::CutOff => {
            phrase(format!("cut off {}", clock.short(agent.last_heard)), Tone::Warn)
        }
        AgentState::Held(holdup) if holdup.kind == Hold::RateLimited => {
            phrase(format!("{} {}", holdup.kind.name(), clock.short(agent.last_heard)), Tone::Warn)
        }
        AgentState::Held(holdup) if holdup.kind == Hold::Looping => {
            phrase(holdup.kind.name(), Tone::Warn)
        }
        AgentState::Held(holdup) => {
            phrase(format!("{} {}", holdup.kind.name(), clock.since(agent.last_heard)), Tone::Warn)
        }
    }
}

/// At most four columns wide, up to a thousand million.
pub fn rounded(count: u64) -> String {
    match count {
        0..1_000 => count.to_string(),
        1_000..1_000_000 => format!("{}k", count / 1_000),
        1_000_000..10_000_000 => format!("{}.{}M", count / 1_000_000, count / 100_000 % 10),
        _ => format!("{}M", count / 1_000_000),
    }
}

/// A line of "Worth knowing".
pub struct Notice<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub label: &'static str,
    pub text: String,
    /// Where to look first.
    pub file: &'a RepoPath,
}

/// The files that other worktrees change in other ways than the one at `root`.
pub fn overlaps_of<'a>(night: &'a Night, root: &Path) -> impl Iterator<Item = Notice<'a>> {
    overlaps::overlaps(night).into_iter().filter_map(move |overlap| {
        let snapshot = *overlap.worktrees.iter().find(|one| one.worktree.root == root)?;
        overlap_notice(snapshot, &overlap)
    })
}

fn overlap_notice<'a>(snapshot: &'a Arc<Snapshot>, overlap: &Overlap<'a>) -> Option<Notice<'a>> {
    let others = overlap.worktrees.iter().filter(|other| !Arc::ptr_eq(other, snapshot));
    let others: Vec<_> = others.map(|other| other.name()).collect();
    let text =
        format!("Also changed on {}: {}", some_of(others.iter()), some_of(overlap.files.iter()));
    Some(Notice { snapshot, label: "overlap", text, file: overlap.files.first()? })
}

pub fn notices(night: &Night) -> Vec<Notice<'_>> {
    let overlaps = overlaps::overlaps(night).into_iter();
    let mut notices: Vec<_> = overlaps
        .filter_map(|overlap| overlap_notice(overlap.worktrees.first()?, &overlap))
        .collect();
    for snapshot in night.worktrees.iter().filter(|snapshot| !snapshot.code.is_merged) {
        let Arrivals { migrations, dependencies } = &snapshot.code.arrivals;
        notices.extend(migrations.first().map(|file| Notice {
            snapshot,
            label: "migration",
            text: format!("New: {}", some_of(migrations.iter())),
            file,
        }));
        for named in dependencies.chunk_by(|one, next| one.1 == next.1) {
            let file = &named[0].1;
            let text = format!("New in {file}: {}", some_of(named.iter().map(|(name, _)| name)));
            notices.push(Notice { snapshot, label: "dependency", text, file });
        }
    }
    notices
}
