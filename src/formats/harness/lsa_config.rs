//! `.lsa.yaml`, as far as it names the project's checks.

use yaml_rust2::{ScanError, Yaml, YamlLoader};

pub const FILE: &str = ".lsa.yaml";

/// The names and shell commands under `gate:`, in the file's order. A list's entries have no name.
pub fn gate(text: &str) -> Result<Vec<(String, String)>, ScanError> {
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
        assert!(gate("gate: [").is_err());
    }
}
