//! A proof from the journal, as an assessment.

use jiff::Timestamp;

use crate::{
    analysis::checks::results,
    domain::{
        checks::{
            proof::{Proof, ProofFinding},
            verification::Step,
        },
        findings::rule::Rule,
        ledger::{
            assessment::{Assessment, Failure, Topic},
            check_result::{CheckResult, Status},
        },
    },
    review::code::Code,
};

/// `is_verified` if `verify` has run this content too, and so reports its failing tests itself.
pub fn assessment(time: Timestamp, proof: &Proof, code: &Code, is_verified: bool) -> Assessment {
    let failure = |ProofFinding { finding, item, tests, replaces }: &ProofFinding| {
        let commands = proof.commands.iter().map(String::as_str);
        let missing = if finding.rule == Rule::TestDropped { tests.len() as u32 } else { 0 };
        let check = (!tests.is_empty()).then(|| CheckResult {
            is_read: proof.test_count > 0,
            count: Some(proof.test_count + missing),
            failed: tests.iter().filter(|_| proof.test_count + missing > 0).cloned().collect(),
            ..results::of_own_run(Step::Tests, Status::Failed, commands, None)
        });
        Failure {
            check,
            item: item.clone(),
            file: proof.flagged.get(&*finding.location.file).copied().flatten(),
            replaces: replaces.clone(),
            ..finding.restore(time).into()
        }
    };
    let own = proof
        .findings
        .iter()
        .filter(|found| !is_verified || found.finding.rule != Rule::CheckFailed);
    Assessment {
        is_current: code.is_bound_by(&proof.binding),
        failures: own.map(failure).collect(),
        items: proof.undecided.iter().map(|item| (item.clone(), false)).collect(),
        is_complete: proof.is_complete,
        ..Assessment::new(time, Topic::Proof)
    }
}
