//! One review pass over a slice.

mod brief;
mod lenses;
mod start;

use std::{cmp::Reverse, path::PathBuf, sync::Arc};

use jiff::Timestamp;

use self::{brief::Search, lenses::Lenses, start::Start};
use super::{judge::Judge, record};
use crate::{
    analysis::slice::unasked,
    domain::{
        digest::Digest,
        error::{Error, Result},
        findings::{finding::Finding, verdict::Verdict},
        journal::entry::{Act, Via},
        ledger::Outcome,
        not_read::NotRead,
        reviews::{
            pair::Pass,
            slice::{self, Slice},
        },
        text::counted,
    },
    render::{self, clock::Clock},
    review::{
        Context, results::assessments, snapshot::Snapshot, watch::repo::RepoReview,
        worktree::state_of,
    },
    system::{
        command::Cancel,
        git::{
            Git,
            trees::{Capture, Tree, Trees},
        },
        state::Work,
    },
};

pub struct Review {
    pub context: Arc<Context>,
    /// Inside the worktree to review.
    pub folder: PathBuf,
    pub slice: String,
    pub since: Option<String>,
    pub envelope: Option<PathBuf>,
    pub via: Via,
    pub cancel: Cancel,
}

impl Review {
    /// Returns the slice as it stands after the pass.
    pub fn run(&self) -> Result<Slice> {
        if self.slice.trim().is_empty() {
            return Err(Error::usage("the slice has no name", "give one, as in --slice T1"));
        }
        let git = Git::discover(&self.folder)?;
        let state = state_of(&self.context, &self.folder)?.store(git.root());
        // The journal is read under the lock, so that callers at the same moment count each other's rounds.
        let _turn = state.lock(Work::ReviewingSlice, &self.cancel)?;
        let snapshot = RepoReview::snapshot_of(&self.context, &self.folder, Timestamp::now())?;
        if let Some(damage) = &snapshot.history.damage {
            return Err(Error::unavailable(
                format!("{} is damaged, so the rounds cannot be counted", damage.what),
                &damage.why,
            ));
        }
        let own = snapshot.slices.iter().find(|slice| slice.is_named(&self.slice));
        let (mut pass, judged, findings) =
            self.pass(&Trees { git: &git, state: &state }, &snapshot, own)?;
        if self.cancel.is_set() {
            return Err(Error::unavailable(
                "the pass was interrupted, and no round was used",
                "run the same command again",
            ));
        }
        let clock = Clock { now: Timestamp::now(), zone: self.context.environment.zone.clone() };
        let report = state.report_path(&pass.slice, clock.now, pass.round);
        pass.report = report.to_string_lossy().into_owned();
        let mut slice = Slice::after(own.cloned(), clock.now, pass.clone());
        slice.findings = findings;
        state.keep_report(&report, &render::text::pair::report(&slice, &clock))?;
        let acts = judged.into_iter().chain([Act::PairReview(pass.into())]).collect();
        record::append(&snapshot, acts, self.via, clock.now)?;
        Ok(slice)
    }

    /// With the judge's traces, and the findings under the present config and decisions.
    fn pass(
        &self,
        trees: &Trees,
        snapshot: &Snapshot,
        own: Option<&Slice>,
    ) -> Result<(Pass, Vec<Act>, Vec<Finding>)> {
        let (code, id) = (&snapshot.code, own.map_or(self.slice.trim(), Slice::id));
        let search = Search {
            slice: id,
            named: self.envelope.as_deref(),
            last: own.map(|own| &own.pass.terms),
            snapshot,
            environment: &self.context.environment,
        };
        let brief = search.brief()?;
        let round = own.map_or(Ok(1), |own| own.next_round(brief.terms.digest))?;
        let before = own.and_then(Slice::last_blocked).filter(|_| round > 1);

        let head =
            self.context.request.head.as_deref().map(|head| trees.git.resolve(head)).transpose()?;
        let end = match head {
            Some(head) => {
                Capture { tree: Tree::of_commit(Some(head)), content: Digest::of(head.to_string()) }
            }
            None => snapshot.capture(trees)?,
        };
        let since = |start: &Start| start.diff(trees, snapshot, &end, head.is_none());
        let start = Start::find(trees, snapshot, own, round, self.since.as_deref())?;
        let diff = since(&start)?;

        let judge = Judge::of(snapshot, &self.cancel);
        let lenses = Lenses {
            snapshot,
            diff: &diff,
            brief: &brief,
            began: start.time,
            before: before.map(|(_, pass)| pass),
            may_change_terms: own.is_some_and(|own| own.was_sent_to_spec),
        };
        let mut seen = lenses.look(judge.as_ref());
        if let Some((time, before)) = before {
            let earlier: Vec<_> = before.findings.iter().map(|kept| kept.restore(time)).collect();
            match Start::at_end_of(trees, before).and_then(|start| since(&start)) {
                Ok(between) => seen.findings.extend(unasked::findings(
                    &between.change,
                    &diff.change,
                    &earlier,
                    before.round,
                )),
                Err(error) => {
                    seen.not_read.push(NotRead::minor("what changed between the rounds", error))
                }
            }
        }
        snapshot.history.decisions.occurrences.restore_ids(&mut seen.findings, &diff.change);
        seen.findings.sort_by_key(|finding| (finding.rule.lens(), Reverse(finding.severity)));

        let not_read =
            [brief.not_read, diff.not_read, seen.not_read, Vec::from_iter(start.remark)].concat();
        let mut pass = Pass {
            slice: id.to_owned(),
            round,
            verdict: Verdict::Undecided,
            stop: None,
            start: start.words,
            from: trees.state.keep_tree(&start.tree)?,
            to: trees.state.keep_tree(&end.tree)?,
            binding: code.binding(),
            content: end.content,
            terms: brief.terms,
            size: format!("{}, {}", counted(diff.change.files.len(), "file"), diff.change.size()),
            is_judged: judge.is_some(),
            flagged: code.flagged(seen.findings.iter().map(|found| &found.location)),
            findings: seen.findings.into_iter().map(Into::into).collect(),
            blocking: Vec::new(),
            set_aside: seen.set_aside,
            not_read,
            report: String::new(),
        };
        let Outcome { findings, verdict } =
            snapshot.ledger().outcome(&assessments::of_pass(Timestamp::now(), &pass, code));
        pass.verdict = verdict;
        pass.blocking =
            findings.iter().filter(|found| found.blocks()).map(|found| found.id).collect();
        pass.stop =
            slice::stop(round, &pass.blocking, before.map_or(&[], |(_, pass)| &pass.blocking));
        Ok((pass, seen.judged, findings))
    }
}
