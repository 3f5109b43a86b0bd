//! The evidence for each requirement that one part may serve.

use std::collections::BTreeMap;

use crate::domain::spec::trace::Basis;

#[derive(Debug, Clone)]
pub struct Candidate {
    pub score: f32,
    /// The weightiest single piece of evidence.
    pub weight: f32,
    pub basis: Basis,
    pub reason: String,
    /// Whether the part's own text, or its scenario, gives the id.
    pub is_named: bool,
}

/// By the requirements' places in the spec.
#[derive(Debug, Clone, Default)]
pub struct Tally(BTreeMap<usize, Candidate>);

impl Tally {
    pub fn add(
        &mut self,
        requirement: usize,
        weight: f32,
        basis: Basis,
        reason: impl FnOnce() -> String,
    ) -> &mut Candidate {
        let blank =
            || Candidate { score: 0.0, weight: 0.0, basis, reason: String::new(), is_named: false };
        let candidate = self.0.entry(requirement).or_insert_with(blank);
        candidate.score += weight;
        if weight > candidate.weight {
            (candidate.weight, candidate.basis, candidate.reason) = (weight, basis, reason());
        }
        candidate
    }

    /// Evidence that speaks for several requirements says less of each.
    pub fn share(
        &mut self,
        requirements: &[usize],
        weight: f32,
        basis: Basis,
        reason: impl Fn() -> String,
    ) {
        for &requirement in requirements {
            self.add(requirement, weight / (requirements.len() as f32).sqrt(), basis, &reason);
        }
    }

    /// The best first.
    pub fn ranked(&self) -> Vec<(usize, &Candidate)> {
        let mut all: Vec<_> =
            self.0.iter().map(|(requirement, candidate)| (*requirement, candidate)).collect();
        all.sort_by(|(_, one), (_, other)| other.score.total_cmp(&one.score));
        all
    }

    pub fn best(&self) -> f32 {
        self.0.values().map(|candidate| candidate.score).fold(0.0, f32::max)
    }

    pub fn get(&self, requirement: usize) -> Option<&Candidate> {
        self.0.get(&requirement)
    }
}
