//! The one way to a verdict: findings, assessments and decisions in, what is open out. It has no
//! clock, git or files.

pub mod assessment;
pub mod check_result;

use std::{cmp::Reverse, collections::HashSet};

use jiff::tz::TimeZone;

use self::{
    assessment::{Assessment, Failure, Topic},
    check_result::{CheckResult, Command, Rerun, Status},
};
use super::{
    branch::Origin,
    change::Change,
    checks::report::Subject,
    decision::Decisions,
    findings::{
        finding::{About, Finding, FindingState},
        rule::{Lifetime, Rule},
        verdict::Verdict,
    },
    not_read::NotRead,
    spec::trace::{Part, Tracing, Tracings},
};

/// What config makes of a finding: another severity, or `None` where it allows it.
pub trait Policy {
    fn apply(&self, finding: Finding) -> Option<Finding>;
}

#[derive(Clone, Copy)]
pub struct Ledger<'a> {
    pub policy: &'a dyn Policy,
    pub decisions: &'a Decisions,
    pub change: &'a Change,
    pub tracings: &'a Tracings,
    /// For the times that messages name.
    pub zone: &'a TimeZone,
}

/// Findings with their states, and the verdict on them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub verdict: Verdict,
}

impl Outcome {
    pub fn of(findings: Vec<Finding>, not_read: &[NotRead]) -> Self {
        Self { verdict: Verdict::of(&findings, not_read), findings }
    }
}

impl Ledger<'_> {
    /// `raised` are what the rules find in the present change and transcripts, and `assessments`
    /// are oldest first. The gravest finding comes first, and of equals the newest.
    pub fn review(
        &self,
        mut raised: Vec<Finding>,
        assessments: &[Assessment],
        not_read: &[NotRead],
    ) -> Outcome {
        for finding in raised.iter_mut().filter(|finding| finding.is_open()) {
            finding.state = self
                .passed_since(finding, assessments)
                .map_or(FindingState::Open, FindingState::Resolved);
        }
        let mut all = self.unsettled(assessments, &raised);
        all.splice(..0, raised);
        // What several of them show is one finding, and needs one decision.
        let mut seen = HashSet::new();
        all.retain(|finding| seen.insert(finding.id));
        let mut findings: Vec<_> =
            all.into_iter().filter_map(|finding| self.decide(finding)).collect();
        resolve_replaced(&mut findings, assessments);
        findings.sort_by_key(|finding| {
            (
                matches!(finding.state, FindingState::Resolved(_)),
                Reverse((finding.severity, finding.time)),
            )
        });
        Outcome::of(findings, not_read)
    }

    /// One assessment by itself, under the present config and decisions.
    pub fn outcome(&self, assessment: &Assessment) -> Outcome {
        let found =
            assessment.failures.iter().map(|failure| self.retraced(failure.finding.clone()));
        Outcome::of(
            found.filter_map(|finding| self.decide(finding)).collect(),
            &assessment.not_read,
        )
    }

    /// A finding under the present config and decisions. `None` if config allows it.
    pub fn decide(&self, finding: Finding) -> Option<Finding> {
        let mut finding = self.policy.apply(finding)?;
        self.decisions.apply_to(&mut finding);
        Some(finding)
    }

    /// A hunk that was recorded as untraced may have been attached to a requirement since, as a
    /// whole or part by part.
    fn retraced(&self, mut finding: Finding) -> Finding {
        let Some(hunk) = finding.hunk.filter(|_| finding.rule == Rule::UntracedHunk) else {
            return finding;
        };
        let whole = self.decisions.attachments().get(&hunk);
        let by_part = (self.tracings.parts(hunk).iter().find_map(Part::attached))
            .filter(|_| *self.tracings.of(hunk) != Tracing::Untraced);
        let attached = (whole.map(|given| (given.requirement.as_str(), &given.reason)))
            .or(by_part.map(|trace| (trace.id.as_str(), &trace.reason)));
        if let Some((requirement, reason)) = attached {
            let how = format!("traced to {requirement}: {reason}");
            finding.state = FindingState::Resolved(how);
        }
        finding
    }

    /// The failures that no later run of ours has covered, newest first.
    fn unsettled(&self, assessments: &[Assessment], raised: &[Finding]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (index, assessment) in assessments.iter().enumerate().rev() {
            let later = &assessments[index + 1..];
            // Where the work is back at a content that we have assessed, that result holds again.
            let restored = assessments[..index].iter().filter(|earlier| {
                earlier.is_current && !assessment.is_current && !earlier.is_agents()
            });
            for failure in &assessment.failures {
                let lifetime = failure.lifetime();
                if lifetime == Lifetime::WhileCodeStays && !self.is_present(failure, raised) {
                    continue;
                }
                let mut covering = later.iter().chain(restored.clone()).filter(|other| {
                    lifetime != Lifetime::UntilDecided && other.covers(assessment, failure)
                });
                findings.extend(match covering.clone().next() {
                    None => Some(self.retraced(still_open(assessment, failure, later))),
                    // The agent's word is shown for what it is, until a run of ours bears it out.
                    Some(first) => covering.all(Assessment::is_agents).then(|| Finding {
                        state: FindingState::Resolved(format!(
                            "the agent's own run passed at {}",
                            self.clock(first)
                        )),
                        ..failure.finding.clone()
                    }),
                });
            }
        }
        findings
    }

    /// Whether the code that a failure is about is still in the change.
    fn is_present(
        &self,
        Failure { finding, file: seen, .. }: &Failure,
        raised: &[Finding],
    ) -> bool {
        let Some(seen) = seen else { return true };
        self.change.file(&finding.location.file).is_some_and(|file| {
            let is_raised_anew = raised.iter().any(|other| {
                (other.rule, &other.location.file) == (finding.rule, &finding.location.file)
            });
            file.digest == *seen || (!is_raised_anew && finding.fits(&file.new_text))
        })
    }

    /// Our own pass resolves what the agent left red or unshown. A test that failed for the agent
    /// must be seen to pass, so deleting it resolves nothing.
    fn passed_since(&self, finding: &Finding, assessments: &[Assessment]) -> Option<String> {
        let Some(About::Check(subject, failed)) = &finding.about else { return None };
        let failure = CheckResult {
            is_read: *subject == Subject::Tests,
            failed: failed.iter().cloned().collect(),
            ..CheckResult::new((*subject).into(), Status::Broken)
        };
        let rerun = Rerun { reports_failures: false, were_tests_edited: false };
        // Our runs are of the project's own commands. The agent's may be of any part.
        let whole = CheckResult { commands: vec![Command::default()], ..failure.clone() };
        let pass = assessments.iter().find(|run| {
            let failure = if run.is_agents() { &whole } else { &failure };
            (run.topic == Topic::Checks || (run.is_agents() && finding.is_restored))
                && run.origin == Origin::Own
                && finding.time <= Some(run.time)
                && run
                    .checks
                    .iter()
                    .any(|check| check.failed.is_empty() && check.covers(failure, rerun))
        })?;
        let whose = if pass.is_agents() { "a later" } else { "our own" };
        Some(format!("{whose} {} passed at {}", subject.run_noun(), self.clock(pass)))
    }

    fn clock(&self, assessment: &Assessment) -> String {
        self.zone.to_datetime(assessment.time).strftime("%H:%M").to_string()
    }
}

/// One cause needs one decision, which is on the finding that has a run to show for it.
fn resolve_replaced(findings: &mut [Finding], assessments: &[Assessment]) {
    let failures = assessments.iter().flat_map(|assessment| &assessment.failures);
    for Failure { finding: own, replaces, .. } in
        failures.filter(|failure| !failure.replaces.is_empty())
    {
        let stands =
            |found: &&Finding| found.id == own.id && (found.is_open() || found.is_decided());
        let Some(severity) = findings.iter().find(stands).map(|found| found.severity) else {
            continue;
        };
        let replaced = findings.iter_mut().filter(|found| replaces.contains(&found.id));
        for found in replaced.filter(|found| found.is_open() && found.severity <= severity) {
            found.state =
                FindingState::Resolved(format!("{} {} takes its place", own.rule, own.id));
        }
    }
}

/// The finding, with how old it is and how to settle it.
fn still_open(assessment: &Assessment, failure: &Failure, later: &[Assessment]) -> Finding {
    let mut finding = failure.finding.clone();
    if let Origin::Inherited(branch) = &assessment.origin {
        finding.message += &format!(" (on {branch})");
    }
    if failure.lifetime() == Lifetime::UntilPass && !assessment.is_current {
        let is_retried = |later: &Assessment| {
            later.topic == assessment.topic
                || (failure.check.as_ref()).is_some_and(|failed| {
                    later.checks.iter().any(|check| check.step == failed.step)
                })
        };
        finding.message += if later.iter().any(is_retried) {
            "; failed, and no later run has shown it to pass"
        } else {
            "; failed, and not run since"
        };
    }
    let command = match &assessment.topic {
        Topic::Checks | Topic::AgentRun { .. } => "`dawnwatch verify`".to_owned(),
        Topic::Proof => "`dawnwatch verify --prove`".to_owned(),
        Topic::Increment { target, .. } => format!("`dawnwatch grade` of {target}"),
        Topic::Slice(name) => format!("`dawnwatch pair --slice {name}`"),
        Topic::Contract { file, task: None } => format!("`dawnwatch evaluate --contract {file}`"),
        Topic::Contract { file, task: Some(task) } => {
            format!("`dawnwatch evaluate --contract {file} --task {task}`")
        }
    };
    let run = match (failure.lifetime(), &failure.check) {
        (Lifetime::UntilDecided, _) => return finding,
        (Lifetime::WhileCodeStays, _) if failure.file.is_some() => {
            format!("this code goes, {command} passes it")
        }
        (_, Some(failed)) if !failed.failed.is_empty() => {
            format!("{command} or the agent's own run shows the same tests passing")
        }
        (_, Some(_)) => {
            format!("{command} or the agent's own run passes the same check, no narrower")
        }
        (_, None) => format!("{command} passes it"),
    };
    let person = if finding.can_be_decided() {
        format!(", or a person runs `dawnwatch override {}`", finding.id)
    } else {
        String::new()
    };
    finding.suggested_fix += &format!(" It stays open until {run}{person}.");
    finding
}
