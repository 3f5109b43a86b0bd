//! Makes a finding of each failure, so that it is triaged like any other, and only once.

use super::contract::Contract;
use crate::{
    domain::{
        findings::{
            finding::{Finding, Source},
            rule::Rule,
        },
        location::Location,
        not_read::NotRead,
        reviews::evaluation::{Item, Layers, Mark},
        text::one_line,
    },
    review::snapshot::Snapshot,
};

pub struct Failures<'a> {
    pub snapshot: &'a Snapshot,
    pub findings: Vec<Finding>,
    pub not_read: Vec<NotRead>,
    /// The names of the items that fail on the judge's word.
    pub judged: Vec<String>,
}

impl<'a> Failures<'a> {
    pub fn new(snapshot: &'a Snapshot, not_read: Vec<NotRead>) -> Self {
        Self { snapshot, findings: Vec::new(), not_read, judged: Vec::new() }
    }

    /// An item passes after all where a person or config has accepted its finding.
    pub fn enter(&mut self, item: &mut Item, finding: Finding) {
        let decided = self.snapshot.ledger().decide(finding.clone());
        if !decided.as_ref().is_some_and(Finding::blocks) {
            let how = decided
                .filter(|found| !found.is_open())
                .map_or("allowed by config", |found| found.state.name());
            item.set(Mark::Pass, format!("{how}: {}", item.text));
        }
        self.findings.push(finding);
    }

    pub fn enter_all(&mut self, layers: &mut Layers, contract: &Contract) {
        let Layers { criteria, scenarios, constraints, guards, scores, .. } = layers;
        // The other guards are findings of the diff already.
        let guards = guards.iter_mut().take(contract.guards.len());
        let groups: [(Rule, &str, Vec<&mut Item>); 4] = [
            (
                Rule::CriterionUnmet,
                "Build it, and add a test that shows it.",
                criteria.iter_mut().chain(guards).collect(),
            ),
            (
                Rule::ScenarioUnproven,
                "Have a test of the named kind pass for it.",
                scenarios.iter_mut().collect(),
            ),
            (
                Rule::ConstraintBroken,
                "Bring the code within the constraint.",
                constraints.iter_mut().collect(),
            ),
            (
                Rule::ScoreLow,
                "Answer the judge's reason.",
                scores.iter_mut().map(|score| &mut score.item).collect(),
            ),
        ];
        for (rule, fix, items) in groups {
            for item in items.into_iter().filter(|item| item.mark == Mark::Fail) {
                let finding = self.finding(rule, item, fix, contract);
                self.enter(item, finding);
            }
        }
    }

    fn finding(&self, rule: Rule, item: &Item, fix: &str, contract: &Contract) -> Finding {
        let at = item.at.clone().unwrap_or_else(|| Location::new(&*contract.file, 1));
        let (wording, code) = (contract.wording(&item.name), &self.snapshot.code);
        let is_judged = rule == Rule::ScoreLow || self.judged.contains(&item.name);
        // A model's words differ from run to run, so the content stands in for them.
        let why = if is_judged {
            code.digest.to_string()
        } else {
            regex::regex!(r":\d+").replace_all(&item.text, "").into_owned()
        };
        let message = format!("{}: {}", one_line(&item.name, 80), one_line(&item.text, 200));
        let finding = Finding {
            source: if is_judged { Source::Judge } else { Source::Dawnwatch },
            judge_cites: is_judged.then(|| rule.statement().to_owned()),
            hunk: code
                .change
                .file(&at.file)
                .and_then(|file| Some(file.hunk_at(at.line)?.id))
                .filter(|_| *at.file != contract.file),
            ..Finding::new(rule, at, format!("{wording}\n{why}"), message, fix)
        };
        finding.with("Contract", wording)
    }
}
