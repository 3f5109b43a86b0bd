//! `.lsa.yaml`, as far as it names the project's checks.

use std::collections::HashMap;

use yaml_rust2::{Event, ScanError, Yaml, YamlLoader, parser::Parser};

pub const FILE: &str = ".lsa.yaml";
const DEEPEST: usize = 64;
/// In bytes of text, with one more for each value.
const LARGEST_EXPANDED: usize = 256 << 10;

/// The names and shell commands under `gate:`, in the file's order. A list's entries have no name.
pub fn gate(text: &str) -> Result<Vec<(String, String)>, ScanError> {
    check_limits(text)?;
    let documents = YamlLoader::load_from_str(text)?;
    let entries: Vec<(Option<&str>, &Yaml)> =
        match documents.first().map(|document| &document["gate"]) {
            Some(Yaml::Hash(named)) => {
                named.iter().map(|(name, command)| (name.as_str(), command)).collect()
            }
            Some(Yaml::Array(listed)) => listed.iter().map(|command| (None, command)).collect(),
            other => other.into_iter().map(|command| (None, command)).collect(),
        };
    let check = |(name, command): (Option<&str>, &Yaml)| {
        let command = command.as_str().map(str::trim).filter(|command| !command.is_empty())?;
        Some((name.unwrap_or_default().to_owned(), command.to_owned()))
    };
    Ok(entries.into_iter().filter_map(check).collect())
}

/// The loader recurses on nesting, and makes a copy for each anchor and alias.
fn check_limits(text: &str) -> Result<(), ScanError> {
    let mut parser = Parser::new_from_str(text);
    let (mut size, mut copied, mut open, mut anchors) = (0, 0, Vec::new(), HashMap::new());
    loop {
        let (event, at) = parser.next_token()?;
        let start = size;
        let closed = match event {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                size += 1;
                open.push((anchor, start));
                None
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop(),
            Event::Scalar(value, _, anchor, _) => {
                size += 1 + value.len();
                Some((anchor, start))
            }
            Event::Alias(anchor) => {
                size += anchors.get(&anchor).unwrap_or(&1);
                None
            }
            _ => None,
        };
        if let Some((anchor, start)) = closed.filter(|(anchor, _)| *anchor != 0) {
            anchors.insert(anchor, size - start);
            copied += size - start;
        }
        if open.len() > DEEPEST {
            return Err(ScanError::new(at, &format!("nested over {DEEPEST} levels deep")));
        }
        if size + copied > LARGEST_EXPANDED {
            let why = format!("over {} KiB with its aliases written out", LARGEST_EXPANDED >> 10);
            return Err(ScanError::new(at, &why));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_is_read_as_a_map_a_list_or_one_line() {
        let check = |name: &str, command: &str| (name.to_owned(), command.to_owned());
        let map = "gate:\n  unit: cargo test  # fast\n  style: 'ruff check .'\n  off:\n";
        assert_eq!(
            gate(map),
            Ok(vec![check("unit", "cargo test"), check("style", "ruff check .")])
        );
        assert_eq!(
            gate("gate:\n  # slow\n  e2e: >\n    sh\n    e2e.sh\n"),
            Ok(vec![check("e2e", "sh e2e.sh")])
        );
        assert_eq!(gate("gate: [make]"), Ok(vec![check("", "make")]));
        assert_eq!(gate("gate: make"), Ok(vec![check("", "make")]));
        assert_eq!(gate("specs_root: .lsa/"), Ok(Vec::new()));
        assert_eq!(gate("all: &all make\ngate: [*all]"), Ok(vec![check("", "make")]));
        assert!(gate("gate: [").is_err());
    }
}
