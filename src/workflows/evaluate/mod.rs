//! The four-layer evaluation of a task against its contract.

mod compliance;
mod contract;
mod failures;
mod judging;
mod pages;

use std::{path::Path, sync::Arc};

use jiff::Timestamp;

use self::{compliance::items_of, contract::Contract, failures::Failures};
use super::{
    grade::does,
    judge::Judge,
    record,
    verify::{Checked, Order, Verifier, drift::Drift, running::Progress},
};
use crate::{
    analysis::{evaluation::Examination, scenarios::Results},
    domain::{
        checks::{phase_status::PhaseStatus, run::OwnRun, verification::Step},
        error::{Error, Result},
        findings::rule::Rule,
        journal::entry::Act,
        not_read::NotRead,
        reviews::evaluation::{Evaluation, Item, Layers, Mark},
    },
    system::files,
};

/// `file` is absolute.
pub fn evaluate(
    mut verifier: Verifier,
    file: &Path,
    task: Option<u32>,
    tell: &mut dyn FnMut(Progress),
) -> Result<Evaluation> {
    files::open(file).map_err(|error| Error::unreadable(file, &error))?;
    Arc::make_mut(&mut verifier.context).request.spec = Some(file.to_owned());
    let turn = verifier.turn()?;
    // A wrong contract is better known before the tests have run.
    let contract = Contract::read(file, task, &*verifier.review()?)?;
    let name = task.map_or("evaluate".to_owned(), |number| format!("evaluate task {number}"));
    let order = Order { name: Some(name), is_read_only: true, ..Order::by("evaluate") };
    let checked = verifier.verify(&turn, &order, tell)?;
    let (snapshot, trees) = (&checked.snapshot, turn.trees());
    let mut failures = Failures::new(snapshot, checked.not_read.clone());
    let mut binding = checked.checkpoint.run().map(|run| run.binding.clone()).unwrap_or_default();
    let test_count = checked.checkpoint.observed().and_then(|observed| observed.test_count);
    let mut layers = Layers { checks: hard_checks(&checked), test_count, ..Layers::default() };
    if !layers.is_cut_short() {
        layers.stubs = items_of(&snapshot.findings, &[Rule::Stub]);
        let served = pages::serve(&contract, &verifier, &turn, snapshot, tell)?;
        if !Drift::between(&trees, &checked.capture, &snapshot.capture(&trees)?)?
            .disturbed
            .is_empty()
        {
            binding.changes.clear();
        }
        let suite =
            checked.rounds.iter().flatten().filter(|(_, result)| result.name == Step::Tests);
        let of_server = served.runs.iter().map(|(_, run)| run.clone());
        let runs: Vec<OwnRun> =
            suite.flat_map(|(shown, _)| shown.runs.clone()).chain(of_server).collect();
        let cases = does::cases(&trees, &checked.capture.tree)?;
        let by_surface = served.runs.iter().map(|(surface, run)| {
            (*surface, Results::of(std::slice::from_ref(run), cases.clone()))
        });
        let results = (!runs.is_empty()).then(|| Results::of(&runs, cases.clone()));
        let examination = Examination {
            spec: &contract.spec,
            change: &snapshot.code.change,
            tracings: &snapshot.code.tracings,
            by_surface: &by_surface.collect::<Vec<_>>(),
            results: results.as_ref(),
        };
        compliance::fill(&mut layers, &contract, &examination, snapshot);
        served.attach(&mut layers, &mut failures.not_read);
        judging::fill(&mut layers, Judge::of(snapshot, &verifier.cancel), &contract, &mut failures);
        failures.enter_all(&mut layers, &contract);
    }
    if verifier.cancel.is_set() {
        return Err(Error::unavailable(
            "the evaluation was interrupted, and was not recorded",
            "run it again when you are ready",
        ));
    }
    if binding.changes.is_empty() {
        failures.not_read.push(NotRead::decisive("the tree", "it changed while the checks ran"));
    }
    failures.not_read.extend(snapshot.code.not_read.iter().cloned());
    let in_code = failures.findings.iter().filter(|finding| finding.hunk.is_some());
    let flagged = snapshot.code.flagged(in_code.map(|finding| &finding.location));
    let findings = failures.findings.into_iter().map(Into::into).collect();
    let evaluation = Evaluation {
        contract: contract.file,
        task,
        binding,
        layers,
        findings,
        flagged,
        not_read: failures.not_read,
    };
    record::append(
        snapshot,
        vec![Act::Evaluate(evaluation.clone().into())],
        verifier.via,
        Timestamp::now(),
    )?;
    Ok(evaluation)
}

fn hard_checks(Checked { checkpoint, snapshot, .. }: &Checked) -> Vec<Item> {
    let phases = checkpoint.run().into_iter().flat_map(|run| &run.phases);
    let items = phases.filter(|phase| phase.name.subject().is_some()).map(|phase| {
        let mark = match phase.status {
            PhaseStatus::Pass | PhaseStatus::Warn => Mark::Pass,
            PhaseStatus::Skipped => Mark::Skipped,
            PhaseStatus::Fail | PhaseStatus::Vacuous | PhaseStatus::Unknown => Mark::Fail,
        };
        let excerpt = if mark == Mark::Fail { &*phase.excerpt } else { "" };
        Item::new(phase.name.name(), mark, format!("{}\n{excerpt}", phase.details).trim_end())
    });
    let deleted = items_of(&snapshot.findings, &[Rule::TestDeleted]);
    let deleted: Vec<_> = deleted
        .iter()
        .filter(|item| item.mark == Mark::Fail)
        .map(|item| format!("{}: {}", item.name, item.text))
        .collect();
    let regression = match deleted.as_slice() {
        [] => Item::new("regression", Mark::Pass, "no test was deleted"),
        _ => Item::new("regression", Mark::Fail, deleted.join("\n")),
    };
    items.chain([regression]).collect()
}
