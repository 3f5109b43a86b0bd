//! The part of a contract that is under evaluation.

use std::path::Path;

use regex::regex;

use crate::{
    analysis::evaluation,
    domain::{
        error::{Error, Result},
        spec::{
            contract::Task,
            envelope::Term,
            requirement::{Requirement, Scenario, Spec},
        },
    },
    formats::harness::contract,
    review::snapshot::Snapshot,
    syntax::secrets,
    system::files,
};

pub struct Contract {
    pub file: String,
    pub spec: Spec,
    /// All of them, since a guard may name another.
    pub tasks: Vec<Task>,
    pub criteria: Vec<Requirement>,
    /// Those that serve these criteria, each with its name: `scenario-2.1`.
    pub scenarios: Vec<(String, Scenario)>,
    pub constraints: Vec<Term>,
    pub guards: Vec<Term>,
}

impl Contract {
    pub fn read(path: &Path, number: Option<u32>, snapshot: &Snapshot) -> Result<Self> {
        let root = &snapshot.worktree.root;
        let text = files::read_text(path).map_err(|error| Error::unreadable(path, &error))?;
        let (file, spec) = (
            files::display(path, root),
            evaluation::narrowed(snapshot.code.spec().cloned().unwrap_or_default()),
        );
        let tasks = contract::tasks(&file, &secrets::mask(&text), &spec);
        if number.is_some() && tasks.iter().all(|task| task.number != number) {
            let known: Vec<_> =
                tasks.iter().filter_map(|task| Some(task.number?.to_string())).collect();
            let next_step = if known.is_empty() {
                "leave --task away".to_owned()
            } else {
                format!("name one of {}", known.join(", "))
            };
            return Err(Error::usage(
                format!("{file} has no task {}", number.unwrap_or_default()),
                next_step,
            ));
        }
        let chosen = || {
            tasks
                .iter()
                .filter(|task| number.is_none() || task.number.is_none() || task.number == number)
        };
        let ids: Vec<_> = chosen().flat_map(|task| &task.criteria).collect();
        if ids.is_empty() {
            let message = format!("{file} has no acceptance criterion to evaluate");
            return Err(Error::usage(
                message,
                "write each as a list item with an id: `- [ ] AC-1.1: …`",
            ));
        }
        let serves =
            |scenario: &&Scenario| scenario.requirements.iter().any(|id| ids.contains(&id));
        let named = |scenario: &Scenario| {
            let source = files::read_text(&root.join(&*scenario.location.file)).unwrap_or_default();
            let heading = source
                .lines()
                .nth(scenario.location.line.saturating_sub(1) as usize)
                .unwrap_or_default();
            let number = regex!(r"(?i)scenario\s*(\d+(?:\.\d+)*)").captures(heading);
            (
                format!(
                    "scenario-{}",
                    number.as_ref().map_or(&*scenario.name, |number| &number[1])
                ),
                scenario.clone(),
            )
        };
        Ok(Self {
            criteria: ids.iter().filter_map(|id| spec.requirement(id)).cloned().collect(),
            scenarios: spec.scenarios.iter().filter(serves).map(named).collect(),
            constraints: chosen().flat_map(|task| task.constraints.clone()).collect(),
            guards: chosen().flat_map(|task| task.guards.clone()).collect(),
            file,
            spec,
            tasks,
        })
    }

    /// `AC-2.1: …`, or the name as it stands if it is no criterion's.
    pub fn wording(&self, name: &str) -> String {
        let criterion = self.criteria.iter().find(|criterion| criterion.id.as_str() == name);
        let scenario = self.scenarios.iter().find(|(known, _)| known == name);
        let text = criterion.map(|criterion| criterion.text.clone());
        let text = text.or_else(|| {
            scenario
                .map(|(_, scenario)| format!("{}: {}", scenario.name, scenario.steps.join("; ")))
        });
        text.map_or(name.to_owned(), |text| format!("{name}: {text}"))
    }
}
