//! What an evaluation asks the judge. It can fail what rules passed, and never pass what they failed.

use super::{contract::Contract, failures::Failures};
use crate::{
    analysis::judge::{Diff, contract::Terms, scores::Scores, stubs::Stubs},
    domain::{
        reviews::evaluation::{Aspect, Item, Layers, Mark, Score},
        spec::trace::Tracing,
    },
    workflows::judge::{Judge, Judged},
};

pub fn fill(
    layers: &mut Layers,
    judge: Option<Judge>,
    contract: &Contract,
    failures: &mut Failures,
) {
    let why =
        if judge.is_some() { "the judge gave no usable score" } else { "no judge is configured" };
    let unscored = |aspect: Aspect| Score {
        aspect,
        number: None,
        item: Item::new(aspect.name(), Mark::NotJudged, why),
    };
    layers.scores = Aspect::ALL.map(unscored).into();
    let Some(judge) = judge else { return };
    let code = &failures.snapshot.code;
    let diff = Diff::of(&code.change, |hunk| *code.tracings.of(hunk.id) != Tracing::Exempt);
    let criteria: Vec<_> =
        contract.criteria.iter().map(|criterion| contract.wording(criterion.id.as_str())).collect();

    let Judged { value: stubs, not_read } = judge.ask(&Stubs { criteria: criteria.clone() }, &diff);
    failures.not_read.extend(not_read);
    for finding in stubs {
        let mut item = Item::new(finding.location.to_string(), Mark::Fail, &finding.message)
            .at(&finding.location);
        failures.enter(&mut item, finding);
        layers.stubs.push(item);
    }
    terms(layers, &judge, &diff, contract, failures);

    let results = layers
        .checks
        .iter()
        .chain(layers.contract())
        .map(|item| format!("{}: {}", item.name, item.mark.name()));
    let scored = judge.ask(&Scores { criteria, results: results.collect() }, &diff);
    for score in &mut layers.scores {
        // A change that is shown in parts is as good as its worst.
        let given = scored.value.iter().filter(|given| given.aspect == score.aspect);
        let worst = given.max_by_key(|given| (given.item.mark, std::cmp::Reverse(given.number)));
        *score = worst.unwrap_or(score).clone();
    }
    failures.not_read.extend(scored.not_read);
}

fn terms(
    layers: &mut Layers,
    judge: &Judge,
    diff: &Diff,
    contract: &Contract,
    failures: &mut Failures,
) {
    // With no run there is no passing test, which no opinion can stand in for.
    let tested =
        layers.criteria.iter_mut().filter(|item| item.mark != Mark::Fail && !item.tests.is_empty());
    let rest = layers
        .constraints
        .iter_mut()
        .chain(&mut layers.guards)
        .filter(|item| item.mark == Mark::NotJudged);
    let mut open: Vec<&mut Item> = tested.chain(rest).collect();
    if open.is_empty() {
        return;
    }
    let judged = judge.ask(
        &Terms { terms: open.iter().map(|item| contract.wording(&item.name)).collect() },
        diff,
    );
    for (index, item) in open.iter_mut().enumerate() {
        let Some(answer) = judged
            .value
            .iter()
            .filter(|answer| answer.index == index)
            .min_by_key(|answer| answer.holds)
        else {
            continue;
        };
        let text = format!("at {}, {}", answer.opinion.location, answer.opinion.reason);
        if !answer.holds {
            item.set(Mark::Fail, text);
            failures.judged.push(item.name.clone());
        } else if item.mark == Mark::NotJudged && judged.is_complete() {
            item.set(Mark::Pass, text);
        }
    }
    failures.not_read.extend(judged.not_read);
}
