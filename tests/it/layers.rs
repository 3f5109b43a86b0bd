//! The shape of the code: imports go one way, and little knows the platform.

use std::{fs, path::Path};

use dawnwatch::system::files;
use regex::regex;

/// Each may use those before it.
const LAYERS: [&str; 10] = [
    "domain",
    "formats",
    "syntax",
    "analysis",
    "system",
    "review",
    "render",
    "workflows",
    "tui",
    "cli",
];

/// Each file's path under `src`, with its code less its comments and unit tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let all = files::list(&root, 9, &|_| false).files;
    let code = all
        .iter()
        .filter(|path| files::has_extension(path, "rs") && !path.ends_with("tests.rs"))
        .map(|path| {
            let text = fs::read_to_string(path).unwrap();
            let shipped = regex!(r"(?m)^#\[cfg\(test\)\]\n(?:#.*\n)*mod tests \{")
                .split(&text)
                .next()
                .unwrap();
            (
                files::display(path, &root),
                regex!(r"(?m)^\s*//.*").replace_all(shipped, "").into_owned(),
            )
        });
    code.collect()
}

/// The modules that paths from `crate` begin with.
fn used(code: &str) -> Vec<&str> {
    let mut names: Vec<&str> = regex!(r"crate::(\w+)")
        .captures_iter(code)
        .map(|found| found.extract::<1>().1[0])
        .collect();
    for group in regex!(r"crate::\{([^;]*);").captures_iter(code) {
        let mut depth = 0;
        for token in regex!(r"(?:::)?\w+|[{}]")
            .find_iter(group.extract::<1>().1[0])
            .map(|token| token.as_str())
        {
            depth += i32::from(token == "{") - i32::from(token == "}");
            names.extend((depth == 0 && LAYERS.contains(&token)).then_some(token));
        }
    }
    names
}

#[test]
fn each_layer_uses_only_those_above_it() {
    assert_eq!(
        used("use crate::{domain::{a, cli}, tui::b};\ncrate::render::c()"),
        ["render", "domain", "tui"]
    );
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut wrong = Vec::new();
    for (path, code) in sources() {
        let Some(own) = path.split('/').next().and_then(rank) else { continue };
        wrong.extend(
            used(&code)
                .into_iter()
                .filter(|name| rank(name) > Some(own))
                .map(|name| format!("{path} uses {name}")),
        );
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_pure_layers_touch_nothing_and_one_file_knows_the_platform() {
    let having = |pattern: &regex::Regex, layers: &[&str]| -> Vec<String> {
        let inside = sources()
            .into_iter()
            .filter(|(path, _)| layers.iter().any(|layer| path.starts_with(layer)));
        inside.filter(|(_, code)| pattern.is_match(code)).map(|(path, _)| path).collect()
    };
    assert_eq!(
        having(
            regex!(r"\b(?:std::(?:fs|process|env|net)\b|fs::read|git2::|Timestamp::now\()"),
            &LAYERS[..4]
        ),
        [""; 0]
    );
    assert_eq!(
        having(regex!(r"cfg!?\((?:not\()?(?:unix|windows|target_os)|os::unix"), &LAYERS),
        ["system/platform.rs"]
    );
}
