//! `tsconfig.json`, as far as it says whether there is anything to check.

use serde_json::Value;

use crate::domain::path::{RepoPath, resolve};

const LONGEST_CHAIN: usize = 8;

/// Whether it names no file of its own, as one that only refers to other projects does. `tsc`
/// then succeeds at once, unless it is run with `--build`.
pub fn is_hollow(path: &str, read: &dyn Fn(&str) -> Option<String>) -> bool {
    let (mut path, mut files, mut include) = (path.to_owned(), None, None);
    for _ in 0..LONGEST_CHAIN {
        let parse = |text: String| {
            jsonc_parser::parse_to_serde_value::<Value>(&text, &Default::default()).ok()
        };
        let Some(config) = read(&path).and_then(parse) else { return false };
        let is_empty = |key| config[key].as_array().map(Vec::is_empty);
        (files, include) = (files.or(is_empty("files")), include.or(is_empty("include")));
        // A package's shared settings cannot name this project's files.
        let Some(parent) = config["extends"].as_str().filter(|name| name.starts_with('.')) else {
            break;
        };
        let ending = if parent.ends_with(".json") { "" } else { ".json" };
        path = resolve(RepoPath::from(&*path).folder(), parent) + ending;
    }
    matches!((files, include), (Some(true), None | Some(true)) | (None, Some(true)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_config_that_names_no_file_is_hollow() {
        let is = |text: &str| {
            is_hollow("tsconfig.json", &|path| {
                Some(if path == "base.json" { r#"{"include": ["src"]}"# } else { text }.to_owned())
            })
        };
        assert!(is(
            "{ // the solution\n \"files\": [], \"references\": [{\"path\": \"./app\"},], }"
        ));
        assert!(!is(r#"{"files": [], "include": ["src"]}"#));
        assert!(!is(r#"{"files": [], "extends": "./base"}"#));
        assert!(!is(r#"{"compilerOptions": {}}"#));
        assert!(!is("{"));
    }
}
