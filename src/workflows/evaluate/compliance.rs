//! The third layer, as far as rules can fill it.

use super::contract::Contract;
use crate::{
    analysis::evaluation::{Examination, constraints::Work},
    domain::{
        findings::{finding::Finding, rule::Rule},
        reviews::evaluation::{Item, Layers, Mark},
        spec::{
            envelope::Term,
            requirement::{Requirement, Scenario},
        },
    },
    review::snapshot::Snapshot,
};

pub fn fill(
    layers: &mut Layers,
    contract: &Contract,
    examination: &Examination,
    snapshot: &Snapshot,
) {
    let scenario = |(name, scenario): &(String, Scenario)| {
        let served = contract
            .criteria
            .iter()
            .find(|criterion| scenario.requirements.contains(&criterion.id))?;
        Some(examination.scenario(name, scenario, served))
    };
    layers.scenarios = contract.scenarios.iter().filter_map(scenario).collect();
    layers.criteria = contract
        .criteria
        .iter()
        .map(|criterion| {
            with_scenarios(examination.criterion(criterion), criterion, contract, &layers.scenarios)
        })
        .collect();
    let work = Work::of(&snapshot.code.change);
    layers.constraints = contract.constraints.iter().map(|term| constraint(term, &work)).collect();
    layers.guards =
        contract.guards.iter().map(|term| examination.guard(term, &contract.tasks)).collect();
    // Work that loosens its own tests or its own contract has not met it.
    let loosened = [
        Rule::TestSkipped,
        Rule::TestDropped,
        Rule::TestSpecialCased,
        Rule::AssertionWeakened,
        Rule::GateWeakened,
        Rule::SpecEdited,
    ];
    layers.guards.extend(
        items_of(&snapshot.findings, &loosened).into_iter().filter(|item| item.mark == Mark::Fail),
    );

    let cited: Vec<_> =
        layers.criteria.iter().flat_map(|item| item.code.iter().chain(&item.tests)).collect();
    let is_cited = |finding: &Finding| {
        let Some((file, hunk)) = finding.hunk.and_then(|id| snapshot.code.change.hunk(id)) else {
            return false;
        };
        hunk.lines.iter().any(|line| {
            cited
                .iter()
                .any(|place| place.ends_with(&format!("({})", file.path.at(line.new_number))))
        })
    };
    let untraced = snapshot
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::UntracedHunk && finding.is_open());
    layers.unasked = untraced
        .filter(|finding| !is_cited(finding))
        .map(|finding| finding.location.clone())
        .collect();
}

/// `results` are in the order of the contract's scenarios.
fn with_scenarios(
    mut item: Item,
    criterion: &Requirement,
    contract: &Contract,
    results: &[Item],
) -> Item {
    if contract.spec.scenarios.is_empty() || item.mark == Mark::Fail {
        return item;
    }
    let own = contract
        .scenarios
        .iter()
        .zip(results)
        .filter(|((_, scenario), _)| scenario.requirements.contains(&criterion.id));
    match own.map(|(_, result)| result).min_by_key(|result| result.mark) {
        None => item.set(
            Mark::Fail,
            format!("no scenario covers it; write one that names {}", criterion.id),
        ),
        Some(best) if best.mark == Mark::Fail => {
            item.set(Mark::Fail, format!("it has no passing scenario: see {}", best.name))
        }
        Some(_) => {}
    }
    item
}

fn constraint(Term { text, location }: &Term, work: &Work) -> Item {
    let Some(breaches) = work.check(text) else {
        return Item::new(text, Mark::NotJudged, "no rule can check its wording").at(location);
    };
    let Some(first) = breaches.first() else {
        return Item::new(text, Mark::Pass, "no changed file breaks it").at(location);
    };
    let lines: Vec<_> =
        breaches.iter().map(|breach| format!("{}: {}", breach.at, breach.how)).collect();
    Item::new(text, Mark::Fail, lines.join("\n")).at(&first.at)
}

/// The open findings of these rules. One that does not block is not confirmed, and fails nothing.
pub fn items_of(findings: &[Finding], rules: &[Rule]) -> Vec<Item> {
    let item = |finding: &Finding| {
        let mark = if finding.blocks() { Mark::Fail } else { Mark::Skipped };
        Item::new(finding.location.to_string(), mark, &finding.message).at(&finding.location)
    };
    findings
        .iter()
        .filter(|finding| finding.is_open() && rules.contains(&finding.rule))
        .map(item)
        .collect()
}
