//! The shape of the code: imports go one way, and little knows the platform.

mod imports;

use regex::regex;

use self::imports::{Sources, imports, in_circles, sources};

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

#[test]
fn each_layer_uses_only_those_above_it() {
    let rank =
        |module: &str| LAYERS.iter().position(|layer| module.split('/').next() == Some(layer));
    let mut wrong = Vec::new();
    for (module, used) in imports(&sources()).iter().filter(|(module, _)| rank(module).is_some()) {
        let below = used.iter().filter(|other| rank(other) > rank(module));
        wrong.extend(below.map(|other| format!("{module} uses {other}")));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    assert_eq!(in_circles(&imports(&sources())), [""; 0]);
}

/// `regex!` compiles a pattern when it is first used, which may be on a user's machine.
#[test]
fn every_pattern_compiles() {
    let literal = regex!(r##"(?s)regex!\(\s*(?:r#"(.*?)"#|r"(.*?)"|"([^"\\]*)")"##);
    let sources = sources();
    let of_text = sources.values().filter(|code| !code.contains("bytes::regex"));
    let found = of_text.flat_map(|code| literal.captures_iter(code));
    let patterns: Vec<_> =
        found.filter_map(|found| found.iter().skip(1).flatten().next()).collect();
    assert!(patterns.len() > 100);
    let broken = patterns.iter().filter_map(|pattern| regex::Regex::new(pattern.as_str()).err());
    assert_eq!(broken.collect::<Vec<_>>(), []);
}

#[test]
fn a_circle_is_seen_however_its_imports_are_written() {
    let made_up = |last: &str| -> Sources {
        let files = [
            ("top", "mod a; mod b; mod c;\npub use self::c::C;"),
            ("top/a", "use super::{b::{self, B}, other};\nfn a() {}"),
            ("top/b", "fn b() { crate::top::C::new() }"),
            ("top/c", last),
        ];
        files.map(|(module, code)| (module.to_owned(), code.to_owned())).into()
    };
    assert_eq!(in_circles(&imports(&made_up("use std::a;"))), [""; 0]);
    assert_eq!(
        in_circles(&imports(&made_up("use crate::{top::a::A};"))),
        ["top/a", "top/b", "top/c"]
    );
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
        ["system/platform"]
    );
}
