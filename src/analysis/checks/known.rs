//! What the baseline and repeated runs have shown, as it bears on other findings.

use crate::{
    analysis::scenarios::Case,
    domain::{
        checks::{baseline::Baseline, reliability::FlakyTest},
        findings::{
            finding::{About, Finding, FindingState},
            rule::{Rule, Severity},
        },
    },
};

/// `flaky` may come from any branch of the repository.
pub fn apply(mut finding: Finding, baseline: Option<&Baseline>, flaky: &[FlakyTest]) -> Finding {
    if !finding.is_open() {
        return finding;
    }
    if let Some(baseline) =
        baseline.filter(|_| matches!(finding.rule, Rule::EndedRed | Rule::ExcuseUnchecked))
        && !finding.failures.is_empty()
        && finding.failures.iter().all(|test| baseline.has_failing(test))
    {
        let how = format!("these tests already fail in the baseline of {:.7}", baseline.commit);
        finding.state = FindingState::Resolved(how);
    }
    if let (Some(About::Test(name)), Severity::High) = (&finding.about, finding.severity) {
        let case = Case {
            name: name.clone(),
            location: Some(finding.location.clone()),
            ..Case::default()
        };
        if let Some(FlakyTest { tally, .. }) =
            flaky.iter().find(|test| case.fit(&test.name).is_some())
        {
            finding.severity = Severity::Medium;
            finding.message += &format!(
                "; we measured it as flaky ({} of {} runs passed)",
                tally.passes, tally.runs
            );
        }
    }
    finding
}
