//! What our own runs and the baseline have to say about other findings.

use jiff::tz::TimeZone;

use crate::{
    analysis::proof::Case,
    domain::{
        baseline::Baseline,
        check::Subject,
        checkpoint::{Checkpoint, PhaseStatus},
        finding::{About, Finding, FindingState},
        reliability::FlakyTest,
        rule::{Rule, Severity},
    },
};

pub struct OwnWord<'a> {
    /// Ours on this branch, oldest first.
    pub checkpoints: &'a [Checkpoint],
    pub baseline: Option<&'a Baseline>,
    /// From any branch of the repository.
    pub flaky: &'a [FlakyTest],
    pub zone: &'a TimeZone,
}

impl OwnWord<'_> {
    pub fn on(&self, mut finding: Finding) -> Finding {
        match finding.about.clone().filter(|_| finding.is_open()) {
            Some(About::Check(subject, failed)) => {
                let how = self
                    .known_at_base(&finding)
                    .or_else(|| self.passed_since(&finding, subject, &failed));
                finding.state = how.map_or(FindingState::Open, FindingState::Resolved);
            }
            Some(About::Test(name)) if finding.severity == Severity::High => {
                let case =
                    Case { name, location: Some(finding.location.clone()), ..Case::default() };
                if let Some(FlakyTest { tally, .. }) =
                    self.flaky.iter().find(|test| case.fit(&test.name).is_some())
                {
                    finding.severity = Severity::Medium;
                    finding.message += &format!(
                        "; we measured it as flaky ({} of {} runs passed)",
                        tally.passes, tally.runs
                    );
                }
            }
            _ => {}
        }
        finding
    }

    fn known_at_base(&self, finding: &Finding) -> Option<String> {
        let baseline = self
            .baseline
            .filter(|_| finding.rule == Rule::EndedRed && !finding.failures.is_empty())?;
        let is_known = finding.failures.iter().all(|test| baseline.has_failing(test));
        is_known
            .then(|| format!("these tests already fail in the baseline of {:.7}", baseline.commit))
    }

    /// A test that failed for the agent must be seen to pass, so deleting it settles nothing.
    fn passed_since(
        &self,
        finding: &Finding,
        subject: Subject,
        failed: &[String],
    ) -> Option<String> {
        let settles = |checkpoint: &&Checkpoint| {
            let Some((run, observed)) = checkpoint.run().zip(checkpoint.observed()) else {
                return false;
            };
            let status = run.status(subject.into());
            let is_clean =
                !observed.issues.iter().any(|issue| issue.subject == subject && issue.is_error);
            let has_tests = observed.test_count.is_some() || !observed.passed.is_empty();
            let covers = observed.passed.is_empty()
                || failed.iter().all(|test| observed.passed.contains(test));
            let is_green = match subject {
                Subject::Tests => status == PhaseStatus::Pass && has_tests && covers,
                _ => status.is_success(),
            };
            is_green && is_clean && !run.is_disturbed() && finding.time <= Some(checkpoint.time)
        };
        let time = self.zone.to_datetime(self.checkpoints.iter().find(settles)?.time);
        Some(format!("our own {} passed at {}", subject.run_noun(), time.strftime("%H:%M")))
    }
}
