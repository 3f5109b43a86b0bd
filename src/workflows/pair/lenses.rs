//! Fills the six lenses: the mechanical rules first, then the judge.

use jiff::Timestamp;

use super::brief::Brief;
use crate::{
    analysis::{
        rules::Inspector,
        slice::{deferred::NonGoals, envelope},
        trace,
    },
    domain::{
        change::FileStatus,
        findings::{finding::Finding, rule::Rule},
        journal::entry::Act,
        not_read::NotRead,
        reviews::pair::Pass,
    },
    formats::{harness, spec::belongs_to},
    review::{code::range::Diff, snapshot::Snapshot},
    system::git::Git,
    workflows::judge::{self, Judge},
};

pub struct Lenses<'a> {
    pub snapshot: &'a Snapshot,
    pub diff: &'a Diff,
    pub brief: &'a Brief,
    /// When the slice began, where that is known.
    pub began: Option<Timestamp>,
    /// The round before this one.
    pub before: Option<&'a Pass>,
    /// A person has asked for the spec or the envelope to change.
    pub may_change_terms: bool,
}

#[derive(Default)]
pub struct Seen {
    pub findings: Vec<Finding>,
    pub set_aside: Vec<String>,
    pub not_read: Vec<NotRead>,
    /// The traces that the judge found.
    pub judged: Vec<Act>,
}

impl Lenses<'_> {
    pub fn look(&self, judge: Option<&Judge>) -> Seen {
        let (change, brief) = (&self.diff.change, self.brief);
        let non_goals = NonGoals::new(&brief.envelope, brief.spec.as_ref());
        let root = self.snapshot.worktree.root.to_string_lossy();
        let mut seen = Seen::default();
        seen.findings
            .extend(envelope::breaches(change, &brief.envelope, &root, |path| self.is_term(path)));
        seen.findings.extend(non_goals.built(change));
        self.add_untraced(judge, &mut seen);
        self.add_diff_rules(&mut seen);
        seen.findings.extend(self.of_transcripts().chain(self.changed_terms()));
        if let Some(judge) = judge.filter(|_| !change.files.is_empty()) {
            let judged = judge.lenses(change, brief.spec.as_ref(), &brief.envelope, &seen.findings);
            seen.findings.extend(judged.value);
            seen.not_read.extend(judged.not_read);
        }
        seen.findings.retain(|finding| {
            let Some(non_goal) = non_goals.asked_for_by(finding) else { return true };
            seen.set_aside.push(format!(
                "{}: {} (deferred at {})",
                finding.location, finding.message, non_goal.location
            ));
            false
        });
        seen
    }

    /// Whether a file is part of the spec or the envelope, and so no part of the work.
    fn is_term(&self, path: &str) -> bool {
        let terms = &self.brief.terms;
        terms.envelopes.iter().any(|file| file == path)
            || terms.specs.iter().any(|place| belongs_to(place, path))
    }

    fn add_untraced(&self, judge: Option<&Judge>, seen: &mut Seen) {
        let (change, Some(spec)) = (&self.diff.change, &self.brief.spec) else { return };
        let mut tracings = trace::trace(change, spec, &[], |path| self.is_term(path), &|_| None);
        tracings.attach(spec, self.snapshot.history.decisions.attachments());
        if let Some(judge) = judge {
            let judged = judge.second_look(change, spec, &tracings);
            judge::apply(&judged.value, spec, &mut tracings);
            seen.judged = judged.value;
            seen.not_read.extend(judged.not_read);
        }
        // The whole change may show what a hunk is for where its slice alone does not.
        let is_traced_in_whole = |finding: &Finding| {
            finding
                .hunk
                .is_some_and(|hunk| !self.snapshot.code.tracings.of(hunk).traces().is_empty())
        };
        let untraced = trace::untraced_findings(change, &tracings);
        seen.findings.extend(untraced.into_iter().filter(|finding| !is_traced_in_whole(finding)));
    }

    fn add_diff_rules(&self, seen: &mut Seen) {
        let base_tests = &|names: &[&str]| {
            let read =
                |git: Git| Some(git.tests_at(self.snapshot.code.base_commit(&git).ok()??, names));
            Git::open(&self.snapshot.worktree.root).ok().and_then(read).unwrap_or_default()
        };
        let (findings, not_read) = Inspector::default().inspect(&self.diff.unmasked, base_tests);
        // Our copy of the start is masked, so a secret that it already held would look new.
        let is_new = |finding: &Finding| {
            finding.rule != Rule::Secret
                || finding.hunk.is_some_and(|hunk| self.diff.change.hunk(hunk).is_some())
        };
        seen.findings.extend(findings.into_iter().filter(is_new));
        seen.not_read.extend(not_read);
    }

    fn of_transcripts(&self) -> impl Iterator<Item = Finding> {
        let all = self.snapshot.agent.iter().flat_map(|agent| &agent.findings);
        all.filter(|finding| {
            finding.is_open() && (finding.time.is_none() || finding.time >= self.began)
        })
        .cloned()
    }

    fn changed_terms(&self) -> Vec<Finding> {
        let (change, terms) = (&self.diff.change, &self.brief.terms);
        let mut findings = Vec::new();
        if let (Some(before), Some(file)) = (self.before, terms.envelopes.first()) {
            findings.extend(envelope::widened(file, &before.terms.paths, &terms.paths));
        }
        if self.may_change_terms {
            return findings;
        }
        let edited = terms.envelopes.iter().filter_map(|path| change.file(path));
        for file in edited.filter(|file| file.status == FileStatus::Modified) {
            let [before, now] = [&file.old_text, &file.new_text]
                .map(|text| envelope::paths(&harness::envelope::parse(&file.path, text)));
            findings.extend(envelope::widened(&file.path, &before, &now));
        }
        findings.dedup_by_key(|finding| finding.id);
        let is_own = |finding: &&Finding| {
            finding.rule == Rule::SpecEdited && change.file(&finding.location.file).is_some()
        };
        findings.extend(self.snapshot.code.findings.iter().filter(is_own).cloned());
        findings
    }
}
