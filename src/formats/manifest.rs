//! The names of the packages that a manifest depends on.

use std::collections::BTreeSet;

use regex::{Regex, regex};

use crate::domain::path::file_name;

/// `None` for a file that is no manifest, or does not parse.
pub fn dependencies(path: &str, text: &str) -> Option<BTreeSet<String>> {
    let named =
        |pattern: &Regex| pattern.captures_iter(text).map(|found| found[1].to_owned()).collect();
    Some(match file_name(path) {
        _ if text.trim().is_empty() => BTreeSet::new(),
        "package.json" => listed(&serde_json::from_str(text).ok()?, false),
        "Cargo.toml" | "pyproject.toml" => listed(&toml::from_str(text).ok()?, false),
        "requirements.txt" => named(regex!(r"(?m)^([A-Za-z][\w.-]*)\s*(?:[<>=~!\[;@#]|\r?$)")),
        "go.mod" => named(regex!(r"(?m)^(?:require)?\s+(\S+\.\S+) v\S+\r?$")),
        "pom.xml" => named(regex!(r"(?s)<dependency>.*?<artifactId>\s*([^<\s]+)")),
        "build.gradle" | "build.gradle.kts" => {
            named(regex!(r#"(?m)^\s*\w*(?:[iI]mplementation|[aA]pi|Only)\W+([\w.-]+:[\w.-]+)"#))
        }
        "Gemfile" => named(regex!(r#"(?m)^\s*gem\W+([\w-]+)"#)),
        _ => return None,
    })
}

/// A table of dependencies has their names as keys, and a list begins each entry with one.
fn listed(value: &serde_json::Value, is_list: bool) -> BTreeSet<String> {
    let name = |entry: &serde_json::Value| {
        Some(regex!(r"^[\w.-]+").find(entry.as_str()?)?.as_str().to_owned())
    };
    let mut names: BTreeSet<String> =
        value.as_array().filter(|_| is_list).into_iter().flatten().filter_map(name).collect();
    for (key, inner) in value.as_object().into_iter().flatten() {
        if is_list && !inner.is_array() {
            names.insert(key.clone());
        } else {
            names.extend(listed(
                inner,
                is_list || regex!(r"(?i)dependencies$|^dependency-groups$").is_match(key),
            ));
        }
    }
    names.remove("python");
    names
}

/// Those that `new` has and `old` lacks.
pub fn added(path: &str, old: &str, new: &str) -> Vec<String> {
    let both = dependencies(path, old).zip(dependencies(path, new));
    both.map(|(old, new)| new.difference(&old).cloned().collect()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_dependencies_are_read() {
        let cases = [
            (
                "package.json",
                r#"{"name": "x", "files": ["a"], "devDependencies": {"@a/b": "1"}, "scripts": {"t": "v"}}"#,
                "@a/b",
            ),
            (
                "a/Cargo.toml",
                "[package]\nname = 'x'\n[dependencies]\na = '1'\n[target.'cfg(unix)'.dev-dependencies.b]\nfeatures = ['c']\n",
                "a b",
            ),
            (
                "pyproject.toml",
                "[project]\ndependencies = ['a>=1']\n[project.optional-dependencies]\ndev = ['b[x]']\n",
                "a b",
            ),
            ("requirements.txt", "# c\r\na==1\r\n-r more.txt\r\nb\r\n", "a b"),
            (
                "go.mod",
                "module x.y/z\nrequire (\n\ta.b/c v1.0.0\n\ta.b/d v1.0.0 // indirect\n)\n",
                "a.b/c",
            ),
            (
                "pom.xml",
                "<artifactId>own</artifactId><dependency>\n<artifactId>a</artifactId></dependency>",
                "a",
            ),
        ];
        for (path, text, expected) in cases {
            assert_eq!(added(path, "", text).join(" "), expected);
        }
        assert_eq!(added("package.json", "{", r#"{"dependencies": {"a": "1"}}"#), [""; 0]);
    }
}
