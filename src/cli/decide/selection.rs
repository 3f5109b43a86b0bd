//! The ids and filters by which a command is told which findings are meant.

use std::collections::HashSet;

use clap::Args;

use crate::{
    domain::{
        error::{Error, Result},
        findings::{
            filter::{self, Facet, FindingFilter, State},
            finding::Finding,
            rule::{Lens, Rule, Severity},
        },
    },
    review::snapshot::Snapshot,
    workflows::decide::select,
};

/// Each may be repeated, or hold several values with commas between them.
#[derive(Args)]
pub struct Filters {
    /// Only LOW, MEDIUM, HIGH or CRITICAL ones; each filter takes a list, as in low,medium
    #[arg(long, value_delimiter = ',', value_parser = |name: &str| Severity::try_from(name.to_owned()))]
    severity: Vec<Severity>,
    /// Only those of this rule
    #[arg(long, value_delimiter = ',', value_parser = |id: &str| id.trim().parse::<Rule>())]
    rule: Vec<Rule>,
    /// Only scope, simplicity, architecture, security, usability or style
    #[arg(long, value_delimiter = ',', value_parser = |name: &str| filter::named(name, &Lens::ALL, Lens::name))]
    lens: Vec<Lens>,
    /// Only open, sent-back, overridden, dismissed or resolved ones
    #[arg(long, value_delimiter = ',')]
    state: Vec<State>,
    /// Only those that bear on this requirement
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    requirement: Vec<String>,
}

impl Filters {
    pub fn on(&self, snapshot: &Snapshot) -> Result<FindingFilter> {
        let mut facets: Vec<_> = (self.severity.iter().copied().map(Facet::Severity))
            .chain(self.rule.iter().copied().map(Facet::Rule))
            .chain(self.lens.iter().copied().map(Facet::Lens))
            .chain(self.state.iter().copied().map(Facet::State))
            .collect();
        for typed in &self.requirement {
            let named = select::requirements(snapshot, typed)?;
            facets.extend(named.iter().map(|found| Facet::Requirement(found.id.to_string())));
        }
        Ok(facets.into_iter().collect())
    }
}

#[derive(Args)]
pub struct Selection {
    /// The findings' ids, or their first four characters
    #[arg(value_name = "ID", conflicts_with = "Filters")]
    ids: Vec<String>,
    /// Also take the findings that share a row with each
    #[arg(long)]
    group: bool,
    #[command(flatten)]
    filters: Filters,
}

impl Selection {
    /// `None` if neither ids nor filters were given. A filter takes only those that `apply`.
    pub fn given<'a>(
        &self,
        snapshot: &'a Snapshot,
        apply: impl Fn(&Finding) -> bool,
    ) -> Result<Option<Vec<&'a Finding>>> {
        let filter = self.filters.on(snapshot)?;
        let mut chosen: Vec<_> = if !self.ids.is_empty() {
            self.ids.iter().map(|id| select::finding(snapshot, id)).collect::<Result<_>>()?
        } else if filter.is_empty() {
            return Ok(None);
        } else {
            let is_meant =
                |found: &&Finding| apply(found) && select::admits(&filter, found, snapshot);
            snapshot.decidable().filter(is_meant).collect()
        };
        if chosen.is_empty() {
            return Err(Error::usage(
                format!("no finding that this applies to matches the filter: {filter}"),
                "run `dawnwatch findings` to see what there is",
            ));
        }
        let mut seen = HashSet::new();
        chosen.retain(|found| seen.insert(found.id));
        Ok(Some(if self.group { select::with_groups(&chosen, snapshot) } else { chosen }))
    }

    pub fn required<'a>(
        &self,
        snapshot: &'a Snapshot,
        apply: impl Fn(&Finding) -> bool,
    ) -> Result<Vec<&'a Finding>> {
        self.given(snapshot, apply)?.ok_or_else(|| {
            Error::usage(
                "no finding is named",
                "give ids from `dawnwatch findings`, or a filter such as --rule",
            )
        })
    }
}
