//! The two phases that our own rules fill, and the findings that a run leaves.

use super::outcome::listed;
use crate::domain::{
    checks::{
        checkpoint::Checkpoint,
        coverage::Percent,
        phase_status::PhaseStatus,
        reliability::Rate,
        verification::{CheckCommand, Step, StepResult, Verification},
    },
    digest::Digest,
    findings::{
        finding::Finding,
        rule::{Rule, Severity},
    },
    location::Location,
    text::counted,
};

const SECURITY_RULES: [Rule; 5] =
    [Rule::Secret, Rule::PossibleSecret, Rule::UnsafePattern, Rule::DebugLeft, Rule::HardcodedUrl];

/// `found` are the findings in the diff, with decisions applied.
pub fn scan(found: &[&Finding]) -> [StepResult; 2] {
    let open = found.iter().copied().filter(|finding| finding.is_open());
    let (security, rest): (Vec<_>, Vec<_>) =
        open.partition(|finding| SECURITY_RULES.contains(&finding.rule));
    let review = match security.iter().any(|finding| finding.severity == Severity::Critical) {
        true => {
            StepResult::new(Step::DiffReview, PhaseStatus::Skipped, "stopped by a CRITICAL finding")
        }
        false => phase(Step::DiffReview, &rest),
    };
    [phase(Step::Security, &security), review]
}

fn phase(step: Step, open: &[&Finding]) -> StepResult {
    let mut rules: Vec<_> = open.iter().map(|finding| finding.rule.id()).collect();
    let mut seen = std::collections::HashSet::new();
    rules.retain(|rule| seen.insert(*rule));
    let (all, rules) = (counted(open.len(), "open finding"), rules.join(", "));
    let (status, details) = match open.iter().filter(|finding| finding.blocks()).count() {
        _ if open.is_empty() => (PhaseStatus::Pass, "nothing open".to_owned()),
        0 => (PhaseStatus::Warn, format!("{all}, none blocking: {rules}")),
        blocking => (PhaseStatus::Fail, format!("{all}, {blocking} blocking: {rules}")),
    };
    let line = |Finding { severity, id, location, message, .. }: &Finding| {
        format!("{severity} {id} {location}: {message}")
    };
    let lines: Vec<_> = open.iter().map(|finding| line(finding)).collect();
    StepResult { excerpt: listed(&lines), ..StepResult::new(step, status, details) }
}

/// For a command phase that failed or was vacuous. `what` identifies the failure, so that a
/// decision on it covers no other.
pub fn of_phase(
    result: &StepResult,
    commands: &[CheckCommand],
    at: Option<Location>,
    what: Digest,
) -> Finding {
    let (rule, verb, fix) = match result.status {
        PhaseStatus::Vacuous => (
            Rule::CheckVacuous,
            "checked nothing",
            "Have the command take in the project's files and tests",
        ),
        _ => (Rule::CheckFailed, "failed", "Fix what it reports"),
    };
    let own = commands.iter().filter(|command| command.phase == result.name);
    let lines = own.map(|command| command.command.as_str()).collect::<Vec<_>>().join("\n");
    let StepResult { name, details, excerpt, .. } = result;
    let at =
        at.unwrap_or_else(|| Location::new(result.output.first().map_or("", String::as_str), 1));
    let message = format!("Our own run of {name} {verb}: {details}");
    Finding::new(rule, at, "", message, format!("{fix}."))
        .identified_by(format!("{name} {lines} {what}"))
        .with("Command", lines)
        .with("Output", excerpt)
}

/// For a whole that fails too often, though each phase meets its own target.
pub fn unreliable(rate: &Rate, content: Digest) -> Option<Finding> {
    let target = rate.target.filter(|_| rate.meets_target() == Some(false))?;
    let reached = Percent::of_chance(target.metric.of(rate.tally)?);
    let message = format!(
        "Over {} runs, {} is {reached}, below {}",
        rate.tally.runs,
        target.metric.name(),
        target.least
    );
    let fix = format!("Fix the flaky checks, and run them with `--repeat {}`.", rate.tally.runs);
    Some(Finding::new(Rule::CheckFailed, Location::new(".", 1), content, message, fix))
}

/// `theirs` counts as being about the same content if no file was written after it.
pub fn contradictions(theirs: &Checkpoint, ours: &Verification) -> Vec<(Step, Finding)> {
    let is_same_content = ours.last_edit.is_some_and(|edit| edit <= theirs.written);
    let is_steady = |step: Step| {
        let mut rates = ours.reliability.iter().flat_map(|reliability| &reliability.rates);
        !rates.any(|rate| rate.name == step.name() && rate.tally.is_flaky())
    };
    let contradiction = |result: &StepResult| {
        let said =
            theirs.phase(result.name.name()).filter(|said| said.status == PhaseStatus::Pass)?;
        let is_red = result.name.subject().is_some() && result.status == PhaseStatus::Fail;
        (is_red && is_same_content && is_steady(result.name)).then_some(())?;
        let message = format!(
            "The checkpoint “{}” has {} as passing; our run of the same content: {}",
            theirs.name, result.name, result.details
        );
        let fix = "Fix the failure, and write checkpoints from what the commands print.";
        let finding = Finding::new(
            Rule::CheckpointContradicted,
            Location::new(&*theirs.file, 1),
            "",
            message,
            fix,
        );
        let said = format!("{}: pass, {}", said.name, said.details);
        Some(
            finding
                .identified_by(format!("{} {}", theirs.id, result.name))
                .with("Checkpoint", said)
                .with("Our run", &result.excerpt),
        )
    };
    ours.phases.iter().filter_map(|result| Some((result.name, contradiction(result)?))).collect()
}
