//! A spec while it is being read.

use std::collections::HashSet;

use regex::regex;

use super::{
    document::{Document, SpecFile, joined},
    feature, names,
};
use crate::{
    domain::{
        location::Location,
        not_read::NotRead,
        spec::requirement::{Hint, HintKind, Requirement, RequirementId, Scenario, Spec},
    },
    formats::markdown::Block,
};

pub(super) struct Reading {
    pub spec: Spec,
    /// The blocks that requirements and scenarios are made of. The rest become passages.
    taken: HashSet<Location>,
}

impl Reading {
    pub fn of(folder: &str) -> Self {
        let spec = Spec { folders: vec![folder.to_owned()], ..Spec::default() };
        Self { spec, taken: HashSet::new() }
    }

    /// The first definition of an id stands.
    pub fn define(
        &mut self,
        id: RequirementId,
        opening: &str,
        document: &Document,
        (block, details): (&Block, &[Block]),
    ) {
        let text = joined(opening, details);
        if !text.is_empty() && self.spec.requirement(&id).is_none() {
            self.take(document, block, details);
            self.spec.requirements.push(Requirement { id, text, location: document.at(block) });
        }
    }

    /// A scenario with one step to each of `steps`' items and paragraphs.
    pub fn add_scenario(
        &mut self,
        name: &str,
        requirements: Vec<RequirementId>,
        document: &Document,
        (block, steps): (&Block, &[Block]),
    ) {
        self.take(document, block, steps);
        let steps = steps.iter().map(|step| joined(&step.text, &[])).collect();
        self.add_steps(name, requirements, steps, (document, block));
    }

    pub fn add_steps(
        &mut self,
        name: &str,
        requirements: Vec<RequirementId>,
        steps: Vec<String>,
        (document, block): (&Document, &Block),
    ) {
        let name = joined(name, &[]);
        let location = document.at(block);
        let above: Vec<_> =
            document.source.lines().take(block.line.saturating_sub(1) as usize).collect();
        let tags = super::feature::tags_at_end(&above);
        self.spec.scenarios.push(Scenario { name, steps, tags, requirements, location });
    }

    pub fn take(&mut self, document: &Document, block: &Block, details: &[Block]) {
        self.taken.extend([block].into_iter().chain(details).map(|block| document.at(block)));
    }

    pub fn has_taken(&self, location: &Location) -> bool {
        self.taken.contains(location)
    }

    /// Records the files and symbols in `text` for each of `ids`.
    pub fn hint(&mut self, text: &str, ids: &[RequirementId], kind: HintKind, at: &Location) {
        if ids.is_empty() {
            return;
        }
        for names in names::in_prose(text) {
            self.spec.hints.extend(ids.iter().map(|id| Hint {
                requirement: id.clone(),
                names: names.clone(),
                kind,
                location: at.clone(),
            }));
        }
    }

    /// Adds what every dialect writes alike.
    pub fn finish(&mut self, documents: &[Document], features: &[&SpecFile]) -> Vec<NotRead> {
        let not_read = self.read_gherkin(documents, features);
        for Requirement { id, text, location } in self.spec.requirements.clone() {
            self.hint(&text, &[id], HintKind::Plan, &location);
        }
        not_read
    }

    fn read_gherkin(&mut self, documents: &[Document], features: &[&SpecFile]) -> Vec<NotRead> {
        let defines = |document: &&Document| {
            self.spec.requirements.iter().any(|found| *found.location.file == *document.path)
        };
        let mut sources = Vec::new();
        for document in documents.iter().filter(defines) {
            for block in document.blocks.iter().filter(|block| is_gherkin(block)) {
                self.taken.insert(document.at(block));
                sources.push((Location::new(document.path, block.line + 1), &block.text));
            }
        }
        sources.extend(features.iter().map(|file| (Location::new(&*file.path, 1), &file.text)));
        let mut not_read = Vec::new();
        for (start, text) in sources {
            match feature::scenarios(text, &start, &self.spec) {
                Ok(scenarios) => self.spec.scenarios.extend(scenarios),
                Err(problem) => not_read.push(problem),
            }
        }
        not_read
    }
}

fn is_gherkin(block: &Block) -> bool {
    block.is_code() && regex!(r"(?im)^\s*scenario( outline)?:").is_match(&block.text)
}
