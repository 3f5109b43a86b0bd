//! Puts the results of a run together as its record.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;

use super::{
    drift::{self, Drift},
    order::Order,
};
use crate::{
    analysis::checks::{
        findings,
        outcome::Shown,
        repeat::{self, Round},
        results,
    },
    domain::{
        checks::{
            baseline,
            observed::Observed,
            phase_status::PhaseStatus,
            verification::{Binding, CheckCommand, Step, StepResult, Verification},
        },
        digest::Digest,
        error::Result,
        findings::finding::{Finding, Source},
        path::within,
        text::clipped,
    },
    formats::text,
    review::{code::commands::Plan, snapshot::Snapshot},
    syntax::secrets,
    system::{
        files::Stamp,
        git::trees::{Capture, Trees},
    },
};

pub struct Summary<'a> {
    pub snapshot: &'a Snapshot,
    pub plan: &'a Plan,
    pub order: &'a Order,
    pub rounds: &'a [Round],
    pub trees: Trees<'a>,
    /// The tree that was checked.
    pub capture: &'a Capture,
}

impl Summary<'_> {
    /// The first run of a phase that failed, else its last.
    fn telling(&self, step: Step) -> Option<&Shown> {
        let mut all = self.rounds.iter().flatten().filter(|(_, result)| result.name == step);
        all.clone()
            .find(|(_, result)| result.status.is_failure())
            .or(all.next_back())
            .map(|(shown, _)| shown)
    }

    pub fn observed(&self) -> Observed {
        let shown: Vec<_> =
            Step::COMMANDS.into_iter().filter_map(|step| self.telling(step)).collect();
        let uncovered =
            self.telling(Step::Tests).map(|tests| self.uncovered(&tests.coverage.missed));
        Observed { uncovered: uncovered.unwrap_or_default(), ..results::observed(&shown) }
    }

    /// A report's path may be absolute, or start in a folder of the repository.
    fn uncovered(&self, missed: &BTreeMap<String, Vec<u32>>) -> BTreeMap<Digest, Vec<u32>> {
        let (root, change) =
            (self.snapshot.worktree.root.to_string_lossy(), &self.snapshot.code.change);
        let of_file = |(path, lines): (&String, &Vec<u32>)| {
            let path = within(path, &root).unwrap_or(path).trim_start_matches("./");
            let file = change.file(path).or_else(|| {
                let mut alike = change.files.iter().filter(|file| ends_in(&file.path, path));
                let is_elsewhere = self.snapshot.worktree.root.join(path).exists();
                alike.next().filter(|_| alike.next().is_none() && !is_elsewhere)
            })?;
            let added = file.hunks.iter().flat_map(|hunk| hunk.added()).map(|line| line.new_number);
            let lines: HashSet<_> = lines.iter().collect();
            let uncovered: Vec<u32> = added.filter(|line| lines.contains(line)).collect();
            (!uncovered.is_empty()).then_some((file.digest, uncovered))
        };
        missed.iter().filter_map(of_file).collect()
    }

    pub fn verification(
        &self,
        sync: StepResult,
        drift: Drift,
        binding: Binding,
        observed: Digest,
    ) -> Result<Verification> {
        let Self { snapshot, order, rounds, .. } = self;
        let code = &snapshot.code;
        let in_diff = |found: &&Finding| {
            code.findings.iter().any(|own| own.rule == found.rule)
                && found.source == Source::Dawnwatch
        };
        let scanned = findings::scan(&snapshot.findings.iter().filter(in_diff).collect::<Vec<_>>());
        let measured =
            repeat::reliability(rounds, &scanned, |name| code.config.checks.target(name));
        let mut phases = vec![sync];
        let stopped =
            |step| StepResult::new(step, PhaseStatus::Skipped, "stopped by the failed build");
        for step in Step::COMMANDS.into_iter().filter(|step| step.subject().is_some()) {
            let rate = measured.rates.iter().find(|rate| rate.name == step.name());
            phases.push(repeat::fold(step, rounds, rate).unwrap_or_else(|| {
                match self.plan.of_step(step).next() {
                    Some(_) => stopped(step),
                    None => StepResult::new(step, PhaseStatus::Skipped, "no command"),
                }
            }));
        }
        let never_built = measured
            .rates
            .iter()
            .any(|rate| rate.name == Step::Build.name() && rate.tally.passes == 0);
        phases
            .extend(scanned.map(|result| if never_built { stopped(result.name) } else { result }));

        let masked = |command: &CheckCommand| CheckCommand {
            command: secrets::mask(&command.command).into_owned(),
            ..command.clone()
        };
        let commands: Vec<_> = self.plan.commands.iter().map(masked).collect();
        let failed = phases
            .iter()
            .filter(|result| result.status.is_failure() && Step::COMMANDS.contains(&result.name));
        let mut found: Vec<_> = failed.map(|result| self.finding(result, &commands)).collect();
        if !phases.iter().any(|result| result.status.is_failure()) {
            found.extend(
                measured
                    .rates
                    .last()
                    .and_then(|overall| findings::unreliable(overall, self.capture.content)),
            );
        }
        let number = snapshot.verified.checkpoints.len() + 1;
        Ok(Verification {
            name: order.name.clone().unwrap_or_else(|| format!("verify {number}")),
            stage: order.stage.clone(),
            trigger: order.trigger.clone(),
            binding,
            content: self.capture.content,
            tree: self.trees.state.keep_tree(&self.capture.tree)?,
            last_edit: if found.is_empty() { None } else { self.last_edit()? },
            commands,
            baseline: snapshot.verified.baseline.as_ref().map(|baseline| baseline.commit.clone()),
            phases,
            coverage: self
                .telling(Step::Tests)
                .map(|tests| tests.coverage.measures.clone())
                .unwrap_or_default(),
            reliability: (measured.runs > 1).then_some(measured),
            doubts: self.doubts(&drift),
            tree_changed: drift.changed,
            findings: found.into_iter().map(Into::into).collect(),
            observed,
        })
    }

    /// A decision on named errors holds while they are the same ones. On any other failure it
    /// holds for this content alone.
    fn finding(&self, result: &StepResult, commands: &[CheckCommand]) -> Finding {
        let known =
            self.snapshot.verified.baseline.as_ref().map_or(&[][..], |baseline| &baseline.issues);
        let shown = self.telling(result.name).filter(|shown| shown.breakdown.is_none());
        let mut errors =
            shown.map(|shown| baseline::beyond(&shown.issues, known)).unwrap_or_default();
        errors.retain(|issue| issue.is_error);
        let mut signatures: Vec<_> = errors
            .iter()
            .map(|issue| {
                format!(
                    "{} {} {}",
                    issue.rule,
                    issue.message,
                    text::optional(issue.symbol.as_deref())
                )
            })
            .collect();
        signatures.sort();
        let what =
            if errors.is_empty() { self.capture.content } else { Digest::of_parts(signatures) };
        findings::of_phase(result, commands, errors.iter().find_map(|issue| issue.at.clone()), what)
    }

    fn doubts(&self, drift: &Drift) -> Vec<String> {
        let idle = self.rounds.iter().all(Vec::is_empty).then(|| {
            "no command ran: none is configured, and none was detected; set them under [checks]"
                .to_owned()
        });
        let disturbed = (!drift.disturbed.is_empty()).then(|| {
            format!(
                "the tree changed during the run ({}), so the result is of no one content",
                clipped(&drift.disturbed.join(", "), 120)
            )
        });
        let unread = self.snapshot.code.not_read.iter().filter(|input| input.decisive);
        let unread = unread.map(|input| format!("{} was not read: {}", input.what, input.why));
        idle.into_iter().chain(disturbed).chain(unread).collect()
    }

    /// A deleted file has no time of its own, and its folder's stands in.
    fn last_edit(&self) -> Result<Option<Timestamp>> {
        let (root, code) = (&self.snapshot.worktree.root, &self.snapshot.code);
        let present = self.trees.paths(&self.capture.tree)?;
        let changed = code.change.files.iter().map(|file| &*file.path);
        let written = |path: &str| {
            root.join(path).ancestors().find_map(|path| Stamp::of(path).ok()).map(Stamp::modified)
        };
        let paths = present.iter().map(String::as_str).chain(changed);
        Ok(paths
            .filter(|path| !code.records.hold(path) && !drift::is_output(path))
            .filter_map(written)
            .max())
    }
}

fn ends_in(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.ends_with('/'))
}
