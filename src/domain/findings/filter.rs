//! Narrows a list of findings, on screen and by command.

use std::{fmt, mem::discriminant, str::FromStr};

use strum::IntoStaticStr;

use super::{
    finding::{Finding, FindingState},
    rule::{Lens, Rule, Severity},
    ruling::Ruling,
};
use crate::domain::decision::Decisions;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    Open,
    /// Such a finding is open too.
    SentBack,
    Overridden,
    Dismissed,
    Resolved,
}

impl State {
    const ALL: [Self; 5] =
        [Self::Open, Self::SentBack, Self::Overridden, Self::Dismissed, Self::Resolved];

    pub fn name(self) -> &'static str {
        self.into()
    }

    fn of(finding: &Finding) -> Self {
        match &finding.state {
            FindingState::Open => Self::Open,
            FindingState::Decided(made) if made.ruling == Ruling::Override => Self::Overridden,
            FindingState::Decided(_) => Self::Dismissed,
            FindingState::Resolved(_) => Self::Resolved,
        }
    }
}

impl FromStr for State {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        named(&typed.trim().replace([' ', '_'], "-"), &Self::ALL, Self::name)
    }
}

/// The one of `all` that has this name, in any letter case.
pub fn named<T: Copy>(typed: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, String> {
    all.iter().copied().find(|one| name(*one).eq_ignore_ascii_case(typed.trim())).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        format!("`{typed}` is none of {}", names.join(", "))
    })
}

/// One thing that is true of a finding.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    State(State),
    Severity(Severity),
    Lens(Lens),
    Rule(Rule),
    Requirement(String),
}

impl Facet {
    /// `requirements` are the ids of those that it bears on.
    pub fn all_of<'a>(
        finding: &Finding,
        decisions: &Decisions,
        requirements: impl Iterator<Item = &'a str>,
    ) -> Vec<Self> {
        let mut facets = vec![
            Self::State(State::of(finding)),
            Self::Severity(finding.severity),
            Self::Lens(finding.rule.lens()),
            Self::Rule(finding.rule),
        ];
        facets.extend(decisions.sent_back(finding).map(|_| Self::State(State::SentBack)));
        facets.extend(requirements.map(|id| Self::Requirement(id.to_owned())));
        facets.sort();
        facets.dedup();
        facets
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::State(_) => "state",
            Self::Severity(_) => "severity",
            Self::Lens(_) => "lens",
            Self::Rule(_) => "rule",
            Self::Requirement(_) => "requirement",
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::State(state) => state.name(),
            Self::Severity(severity) => severity.name(),
            Self::Lens(lens) => lens.name(),
            Self::Rule(rule) => rule.id(),
            Self::Requirement(id) => id,
        }
    }
}

/// Facets of one kind are alternatives, and every kind that is named must be met.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FindingFilter(Vec<Facet>);

impl FindingFilter {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn facets(&self) -> &[Facet] {
        &self.0
    }

    pub fn toggle(&mut self, facet: &Facet) {
        match self.0.binary_search(facet) {
            Ok(index) => drop(self.0.remove(index)),
            Err(index) => self.0.insert(index, facet.clone()),
        }
    }

    pub fn admits(&self, facets: &[Facet]) -> bool {
        self.kinds().all(|wanted| wanted.iter().any(|facet| facets.contains(facet)))
    }

    fn kinds(&self) -> impl Iterator<Item = &[Facet]> {
        self.0.chunk_by(|a, b| discriminant(a) == discriminant(b))
    }
}

impl FromIterator<Facet> for FindingFilter {
    fn from_iter<I: IntoIterator<Item = Facet>>(facets: I) -> Self {
        let mut facets = Vec::from_iter(facets);
        facets.sort();
        facets.dedup();
        Self(facets)
    }
}

/// "open · MEDIUM or HIGH"
impl fmt::Display for FindingFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let either = |kind: &[Facet]| kind.iter().map(Facet::name).collect::<Vec<_>>().join(" or ");
        f.pad(&self.kinds().map(either).collect::<Vec<_>>().join(" · "))
    }
}
