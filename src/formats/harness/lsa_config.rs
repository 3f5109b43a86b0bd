//! `.lsa.yaml`, as far as it names the project's checks.

use yaml_rust2::{ScanError, Yaml, YamlLoader};

pub const FILE: &str = ".lsa.yaml";

/// The shell commands under `gate:`, in the file's order.
pub fn gate(text: &str) -> Result<Vec<String>, ScanError> {
    let documents = YamlLoader::load_from_str(text)?;
    let entries: Vec<&Yaml> = match documents.first().map(|document| &document["gate"]) {
        Some(Yaml::Hash(named)) => named.values().collect(),
        Some(Yaml::Array(listed)) => listed.iter().collect(),
        other => other.into_iter().collect(),
    };
    let commands = entries.into_iter().filter_map(Yaml::as_str).map(str::trim);
    Ok(commands.filter(|command| !command.is_empty()).map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_is_read_past_comments_and_may_be_absent() {
        let text = "specs_root: .lsa/\ngate:\n  # fast\n  unit: cargo test # all\n  e2e: >\n    sh\n    e2e.sh\n";
        assert_eq!(gate(text).unwrap(), ["cargo test", "sh e2e.sh"]);
        assert!(gate("specs_root: /specs/\n").unwrap().is_empty());
        assert!(gate("gate: [").is_err());
    }
}
