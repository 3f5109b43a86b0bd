//! What only the gate asks for.

use super::{quiz_status, verified::Verified};
use crate::{
    domain::{
        checks::checkpoint::Checkpoint,
        findings::{
            finding::{Evidence, Finding},
            rule::Rule,
        },
        location::Location,
        spec::{requirement::Requirement, trace::BuildState},
        text::one_line,
    },
    formats::text,
    review::{code::Code, history::History},
};

/// Before config and decisions are applied. `found` are the findings of `check`.
pub fn findings(
    code: &Code,
    history: &History,
    verified: &Verified,
    found: &[Finding],
) -> Vec<Finding> {
    code.requirements_in(BuildState::Unbuilt)
        .map(unbuilt)
        .chain(unverified(code, verified, found))
        .chain(unquizzed(code, history))
        .collect()
}

fn unbuilt(Requirement { id, text, location }: &Requirement) -> Finding {
    let finding = Finding::new(
        Rule::RequirementUnbuilt,
        location.clone(),
        format!("{id}\n{text}"),
        format!("No code builds {id}: {}", one_line(text, 80)),
        "Build it, attach the code that already does, or override this with the reason why it can wait.",
    );
    Finding { evidence: vec![Evidence::new("Requirement", location.clone(), text)], ..finding }
}

fn unverified(code: &Code, verified: &Verified, found: &[Finding]) -> Option<Finding> {
    let last = verified.checkpoints.last().and_then(Checkpoint::run);
    if code.required.is_empty() {
        return None;
    }
    let why = match verified.current_run() {
        None if last.is_some_and(|run| run.is_disturbed()) => {
            "The tree changed while the checks last ran".to_owned()
        }
        None if last.is_some() => "The content has changed since the checks last ran".to_owned(),
        None => "The checks have not been run on this content".to_owned(),
        Some(run) => match code.lacking_in(run) {
            Some(lacking) => format!(
                "The run of this content did not include {} from {}",
                lacking.phase, lacking.source
            ),
            // A person who accepted each failure is not asked once more.
            None if found.iter().any(|open| {
                open.blocks() && run.findings.iter().any(|kept| kept.id == open.id)
            }) =>
            {
                "The checks of this content need fixes".to_owned()
            }
            None => return None,
        },
    };
    let fix = "Run `dawnwatch verify` until it says READY. Checks that config or a harness names are required.";
    let content = format!("{} {}", text::optional(code.base_id().map(String::as_str)), code.digest);
    Some(Finding::new(Rule::VerifyMissing, Location::new(".", 1), content, why, fix))
}

fn unquizzed(code: &Code, history: &History) -> Option<Finding> {
    let message = match quiz_status::failure(history, code) {
        Some((_, failed)) => {
            format!("The quiz failed, with {}, and config requires a pass", failed.score())
        }
        None => "Nobody has passed the quiz on this content, and config requires that".to_owned(),
    };
    let fix = "Take it with `dawnwatch quiz`. If the change is too small for one, override this.";
    (quiz_status::is_required(code) && quiz_status::pass(history, code).is_none())
        .then(|| Finding::new(Rule::QuizMissing, Location::new(".", 1), code.digest, message, fix))
}
