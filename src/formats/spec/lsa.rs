//! lsa specs: `requirements.md`, `.feature` files, and file hints in tasks and conformance tables.

use regex::regex;

use super::{Dialect, SpecFile, feature};
use crate::{
    domain::{
        location::Location,
        not_read::NotRead,
        requirement::{Hint, HintKind, Requirement, RequirementId, Spec},
    },
    formats::markdown::{self, Block, BlockKind},
};

pub(super) const DIALECT: Dialect = Dialect { marker: "requirements.md", read };

fn read(files: &[SpecFile], spec: &mut Spec, not_read: &mut Vec<NotRead>) {
    let named = |name| files.iter().filter(move |file| file.is_named(name));
    let mut gherkin = Vec::new();
    for file in named(DIALECT.marker) {
        let blocks = markdown::blocks(&file.text);
        define_requirements(&file.path, &blocks, spec);
        let fenced = blocks.into_iter().filter(is_gherkin);
        gherkin
            .extend(fenced.map(|block| (Location::new(&*file.path, block.line + 1), block.text)));
    }
    let features = files.iter().filter(|file| file.path.to_lowercase().ends_with(".feature"));
    gherkin.extend(features.map(|file| (Location::new(&*file.path, 1), file.text.clone())));
    for (start, text) in gherkin {
        match feature::scenarios(&text, &start, spec) {
            Ok(scenarios) => spec.scenarios.extend(scenarios),
            Err(problem) => not_read.push(problem),
        }
    }

    let own = spec.requirements.iter().flat_map(|requirement| {
        let ids = std::slice::from_ref(&requirement.id);
        hints(&requirement.text, ids, HintKind::Plan, requirement.location.clone())
    });
    let tasks = named("tasks.md").flat_map(|file| task_hints(file, spec));
    let conformance = named("conformance.md").flat_map(|file| conformance_hints(file, spec));
    spec.hints = own.chain(tasks).chain(conformance).collect();
}

fn is_gherkin(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Code { .. })
        && regex!(r"(?im)^\s*scenario( outline)?:").is_match(&block.text)
}

fn define_requirements(path: &str, blocks: &[Block], spec: &mut Spec) {
    let mut in_flow_table = false;
    for (index, block) in blocks.iter().enumerate() {
        let (own_text, detail_count) = match &block.kind {
            BlockKind::Row { cells, is_header: true } => {
                in_flow_table = cells.first().is_some_and(|cell| regex!("(?i)flow").is_match(cell));
                continue;
            }
            // A label after the id in the first cell names a flow; it defines nothing.
            BlockKind::Row { cells, .. } if !in_flow_table => match cells.split_first() {
                Some((id, rest)) if definition(id).is_some_and(|(_, label)| label.is_empty()) => {
                    (format!("{id} {}", rest.first().map_or("", String::as_str)), 0)
                }
                _ => continue,
            },
            BlockKind::Item { .. } | BlockKind::Heading(_) => {
                let details = blocks[index + 1..].iter().take_while(|next| elaborates(next, block));
                (block.text.clone(), details.count())
            }
            _ => continue,
        };
        let Some((id, text)) = definition(&own_text) else { continue };
        let details = blocks[index + 1..][..detail_count].iter().map(|detail| detail.text.as_str());
        let words: Vec<_> =
            [text].into_iter().chain(details).flat_map(str::split_whitespace).collect();
        // A heading such as "F1 Kickoff", with F1.1 below it, only groups requirements.
        let is_group = matches!(block.kind, BlockKind::Heading(_)) && detail_count == 0;
        if !is_group && !words.is_empty() && spec.requirement(&id).is_none() {
            let (text, location) = (unlabelled(&words.join(" ")), Location::new(path, block.line));
            spec.requirements.push(Requirement { id, text, location });
        }
    }
}

/// "(Export). The system…" reads as "Export: The system…".
fn unlabelled(text: &str) -> String {
    regex!(r"^\(([^()\d]*)\)[.:]? ").replace(&text.replace("**", ""), "$1: ").into_owned()
}

/// Whether `block` is a nested item or a paragraph that goes on with what `owner` began.
fn elaborates(block: &Block, owner: &Block) -> bool {
    let is_below = match (&block.kind, &owner.kind) {
        (BlockKind::Item { depth }, BlockKind::Item { depth: outer }) => depth > outer,
        (BlockKind::Item { .. } | BlockKind::Paragraph, BlockKind::Heading(_)) => true,
        _ => false,
    };
    is_below && definition(&block.text).is_none()
}

/// Splits "F1 (Export). The system…" into its id and the rest.
fn definition(text: &str) -> Option<(RequirementId, &str)> {
    let opening = regex!(
        r"^[\s*]*((?i:NF|AC|[FRGN]))(\d+(?:\.\d+)*[a-z]?)(?:[.:)*]*(?:\s+|$)|[—–])[\s*—–:-]*"
    );
    let found = opening.captures(text)?;
    let id = format!("{}{}", found[1].to_uppercase(), &found[2]);
    Some((id.as_str().into(), text[found[0].len()..].trim()))
}

/// A section's files serve the ids on its `Covers:` line; an item's files, the ids that it names.
fn task_hints(file: &SpecFile, spec: &Spec) -> Vec<Hint> {
    let blocks = markdown::blocks(&file.text);
    let mut found = Vec::new();
    for section in blocks.chunk_by(|_, next| !matches!(next.kind, BlockKind::Heading(_))) {
        let lines = section.iter().flat_map(|block| block.text.lines());
        let covers: Vec<_> =
            lines.filter(|line| regex!(r"(?i)^\s*covers\b").is_match(line)).collect();
        let covered = spec.mentioned_in(&covers.join(" "));
        for block in section.iter().filter(|block| !matches!(block.kind, BlockKind::Code { .. })) {
            let named = spec.mentioned_in(&block.text);
            let ids = if named.is_empty() { &covered } else { &named };
            let location = Location::new(&*file.path, block.line);
            found.extend(hints(&block.text, ids, HintKind::Plan, location));
        }
    }
    found
}

fn conformance_hints(file: &SpecFile, spec: &Spec) -> Vec<Hint> {
    let rows = markdown::blocks(&file.text).into_iter().filter_map(|block| match block.kind {
        BlockKind::Row { cells, is_header: false } if cells.len() > 1 => Some((cells, block.line)),
        _ => None,
    });
    rows.flat_map(|(cells, line)| {
        let location = Location::new(&*file.path, line);
        hints(&cells[1], &spec.mentioned_in(&cells[0]), HintKind::Report, location)
    })
    .collect()
}

/// Paths, in code spans or bare, and code spans that look like the name of a symbol.
fn hints(text: &str, ids: &[RequirementId], kind: HintKind, location: Location) -> Vec<Hint> {
    let path = regex!(r"(?:[\w.@-]+/)+[\w.@-]*\w\.[A-Za-z]\w{0,7}\b");
    let name =
        regex!(r"^(?:[\w.-]+\.[A-Za-z]\w{0,7}|\w+_\w+|\w*[a-z][A-Z]\w*|\w+\(\))(?::[\d,-]+)?$");
    let in_spans = markdown::code_spans(text).filter(|span| name.is_match(span));
    let names = (path.find_iter(text).map(|found| found.as_str()))
        .chain(in_spans.filter_map(|span| span.split([':', '(']).next()));
    let hint = |names: &str, id: &RequirementId| Hint {
        requirement: id.clone(),
        names: names.trim_start_matches("./").to_owned(),
        kind,
        location: location.clone(),
    };
    names.flat_map(|name| ids.iter().map(move |id| hint(name, id))).collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        domain::requirement::{HintKind, Spec},
        formats::spec::{SpecFile, parse},
    };

    fn spec(files: &[(&str, &str)]) -> Spec {
        let file = |&(path, text): &(&str, &str)| SpecFile { path: path.into(), text: text.into() };
        parse("spec", &files.iter().map(file).collect::<Vec<_>>()).0
    }

    fn defined(text: &str) -> Vec<String> {
        let requirements = spec(&[("Requirements.md", text)]).requirements;
        requirements.iter().map(|found| format!("{} {}", found.id, found.text)).collect()
    }

    #[test]
    fn reads_every_spelling_of_a_definition() {
        let text = "- F1 (Export). Writes\n  a file\n  - with a header\n- **F1b** — Quotes\n\
                    - R1. Header.** Once\n- f1.2 When empty\n- [ ] **AC1.** Exits 0\n\n\
                    | Id | Text |\n|-|-|\n| NF1 | Is fast |\n\n### G2: Logs\nEach call.\n";
        let expected = [
            "F1 Export: Writes a file with a header",
            "F1b Quotes",
            "R1 Header. Once",
            "F1.2 When empty",
            "AC1 Exits 0",
            "NF1 Is fast",
            "G2 Logs Each call.",
        ];
        assert_eq!(defined(text), expected);
    }

    #[test]
    fn a_mention_is_not_a_definition() {
        let text = "| Flow | Result |\n|-|-|\n| F1 Kickoff | starts |\n\n\
                    - D1 Use F3\n- `F4` is a key\n- F5's text\n- OQ1 Why?\n\n> - F6 quoted\n\n\
                    ```\n- F7 fenced\n```\n";
        assert_eq!(defined(text), [""; 0]);
        assert_eq!(defined("### F2 Stop\n- F2.1 Ends\n"), ["F2.1 Ends"]);
    }

    #[test]
    fn hints_come_from_requirements_tasks_and_conformance() {
        let spec = spec(&[
            (
                "requirements.md",
                "- F1 `write_header` is in `src/csv.rs:12`, not `true`\n- F2 Logs\n",
            ),
            ("tasks.md", "## Logging\n**Covers:** F2\n\n- edit src/log.rs\n"),
            ("conformance.md", "| Req | Files |\n|-|-|\n| F2 (logs) | `main.rs` |\n"),
        ]);
        let hints: Vec<_> =
            spec.hints.iter().map(|h| (h.requirement.as_str(), &*h.names, h.kind)).collect();
        let expected = [
            ("F1", "src/csv.rs", HintKind::Plan),
            ("F1", "write_header", HintKind::Plan),
            ("F2", "src/log.rs", HintKind::Plan),
            ("F2", "main.rs", HintKind::Report),
        ];
        assert_eq!(hints, expected);
    }

    #[test]
    fn fenced_scenarios_keep_their_line() {
        let text = "- F1 Exports\n\n```gherkin\nScenario: Empty\n  Then ok  # F1\n```\n";
        let spec = spec(&[("requirements.md", text)]);
        let scenario = spec.scenarios_of(&"F1".into()).next().cloned().unwrap();
        assert_eq!((&*scenario.name, scenario.location.line), ("Empty", 4));
    }
}
