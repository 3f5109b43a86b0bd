//! What the rules and the tracing make of a change. It is most of the cost of a review, so it is
//! kept by content.

use std::thread;

use serde::{Deserialize, Serialize};

use super::{past_secrets::PastSecrets, range::Diff, records::Records, spec::SpecFinder};
use crate::{
    analysis::{
        moved::Moves,
        rules::Inspector,
        trace::{self, assigned::Assignment},
    },
    domain::{
        error::Error,
        findings::finding::Finding,
        not_read::NotRead,
        spec::{requirement::Spec, trace::Tracings},
    },
    system::git::{CommitId, Git},
};

pub struct Inputs<'a> {
    pub finder: &'a SpecFinder<'a>,
    pub base: Option<CommitId>,
    pub tip: Option<CommitId>,
    pub diff: &'a Diff,
    pub spec: Option<&'a Spec>,
    pub assignments: &'a [Assignment],
    pub records: &'a Records,
}

pub struct Inspection {
    pub findings: Vec<Finding>,
    /// Apart from the others, since those about untraced hunks go between.
    pub spec_edits: Vec<Finding>,
    pub tracings: Tracings,
    pub moves: Moves,
    pub not_read: Vec<NotRead>,
}

#[derive(Serialize, Deserialize)]
struct Ruled {
    findings: Vec<Finding>,
    not_read: Vec<NotRead>,
    moves: Moves,
}

/// Keeps what it has parsed and searched, for the next look at the same worktree.
#[derive(Default)]
pub struct Inspections {
    inspector: Inspector,
    past: PastSecrets,
}

impl Inspections {
    pub fn inspect(&mut self, inputs: &Inputs) -> Inspection {
        let Self { inspector, past } = self;
        let Inputs {
            finder,
            base,
            tip,
            diff: Diff { change, unmasked, .. },
            spec,
            assignments,
            records,
        } = *inputs;
        let (git, root) = (finder.git, finder.git.root());
        let cache =
            finder.cache.for_input(change.files.iter().map(|file| file.text_length()).sum());
        let files: Vec<_> =
            change.files.iter().map(|file| (file.digest, file.old_path())).collect();
        let content = (base.map(|base| base.to_string()), files);
        thread::scope(|scope| {
            let (head, whole_cache) = (finder.head, finder.cache);
            let (cache, content) = (&cache, &content);
            let history = scope.spawn(move || {
                let git = Git::open(root)?;
                let finder = SpecFinder { git: &git, head, cache: whole_cache };
                let key = ("spec edits", content, spec, head.is_some());
                let spec_edits = cache.get_or(&key, || finder.edits(base, change, spec));
                let key = ("past secrets", content, tip.map(|tip| tip.to_string()));
                let past = cache.get_or(&key, || past.findings(&git, base, tip, unmasked, cache));
                Ok::<_, Error>((spec_edits, past))
            });
            let Ruled { mut findings, not_read: not_inspected, moves } =
                cache.get_or(&("rules", &content), || {
                    let base_tests = &|names: &[&str]| {
                        base.map(|base| git.tests_at(base, names)).unwrap_or_default()
                    };
                    let (findings, not_read) = inspector.inspect(unmasked, base_tests);
                    Ruled { findings, not_read, moves: Moves::of(unmasked) }
                });
            let tracings = spec.map(|spec| {
                let commits: Vec<_> = change.commits.iter().map(|commit| &commit.id).collect();
                let held: Vec<_> =
                    change.files.iter().map(|file| records.hold(&file.path)).collect();
                cache.get_or(&("traces", &content, commits, spec, assignments, held), || {
                    trace::trace(change, spec, assignments, |path| records.hold(path), &|file| {
                        inspector.parsed(file)
                    })
                })
            });
            let searched = history.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let (spec_edits, (leaked, not_searched)) = searched.unwrap_or_else(|error| {
                (Vec::new(), (Vec::new(), Some(NotRead::decisive("the commits", error))))
            });
            findings.extend(leaked);
            let not_read = not_searched.into_iter().chain(not_inspected).collect();
            Inspection {
                findings,
                spec_edits,
                tracings: tracings.unwrap_or_default(),
                moves,
                not_read,
            }
        })
    }
}
