//! The settings under `[checks]`. Only a command that says that it runs checks runs one.

use std::{num::NonZeroU64, time::Duration};

use serde::Deserialize;

use crate::domain::checks::{
    coverage::Percent,
    reliability::{Metric, Target},
    verification::Step,
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Checks {
    contract_sync: Option<String>,
    build: Option<String>,
    types: Option<String>,
    lint: Option<String>,
    tests: Option<String>,
    timeout_seconds: Option<NonZeroU64>,
    min_coverage: Option<Percent>,
    pub coverage_report: Option<String>,
    targets: Targets,
    pub server: Server,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Targets {
    build: Option<Percent>,
    types: Option<Percent>,
    lint: Option<Percent>,
    tests: Option<Percent>,
    security: Option<Percent>,
    overall: Option<Percent>,
}

/// The dev server, and the tests that need it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    pub command: Option<String>,
    pub url: Option<String>,
    pub browser_tests: Option<String>,
    pub api_tests: Option<String>,
    wait_seconds: Option<NonZeroU64>,
}

impl Server {
    pub fn time_to_start(&self) -> Duration {
        Duration::from_secs(self.wait_seconds.map_or(60, NonZeroU64::get))
    }
}

/// Takes each field from `$stronger` where it is set there.
macro_rules! each_or {
    ($stronger:expr, $weaker:expr, $($field:ident),*) => {
        $($stronger.$field = $stronger.$field.take().or($weaker.$field);)*
    };
}

impl Checks {
    /// A shell command line. An empty one turns the phase off.
    pub fn command(&self, step: Step) -> Option<&str> {
        let line = match step {
            Step::ContractSync => &self.contract_sync,
            Step::Build => &self.build,
            Step::Types => &self.types,
            Step::Lint => &self.lint,
            Step::Tests => &self.tests,
            Step::Security | Step::DiffReview => &None,
        };
        line.as_deref().map(str::trim)
    }

    /// For each command.
    pub fn time_limit(&self) -> Duration {
        self.timeout_seconds
            .map_or(Duration::from_mins(15), |limit| Duration::from_secs(limit.get()))
    }

    pub fn coverage_floor(&self) -> Percent {
        self.min_coverage.unwrap_or(Percent::whole(80))
    }

    /// What repeated runs must reach, for a phase or `overall`.
    pub fn target(&self, name: &str) -> Option<Target> {
        let (metric, set, usual) = match name {
            "build" => (Metric::Once, self.targets.build, 90),
            "types" => (Metric::Once, self.targets.types, 90),
            "lint" => (Metric::Once, self.targets.lint, 90),
            "tests" => (Metric::Once, self.targets.tests, 80),
            "security" => (Metric::AllOfK, self.targets.security, 100),
            "overall" => (Metric::AnyOfK, self.targets.overall, 95),
            _ => return None,
        };
        Some(Target { metric, least: set.unwrap_or(Percent::whole(usual)) })
    }

    pub(super) fn or(mut self, weaker: Self) -> Self {
        each_or!(self, weaker, contract_sync, build, types, lint, tests);
        each_or!(self, weaker, timeout_seconds, min_coverage, coverage_report);
        each_or!(self.targets, weaker.targets, build, types, lint, tests, security, overall);
        each_or!(self.server, weaker.server, command, url, browser_tests, api_tests, wait_seconds);
        self
    }
}
