//! The paths, file names and symbols that a spec's text holds.

use std::collections::HashSet;

use regex::regex;

use crate::{
    domain::path::{Ecosystem, extension},
    formats::markdown::{self, Block},
};

/// Besides source code. A dotted word with another ending is a field, a host or an abbreviation.
const EXTENSIONS: &[&str] = &[
    "md",
    "mdx",
    "rst",
    "txt",
    "json",
    "jsonc",
    "jsonl",
    "yaml",
    "yml",
    "toml",
    "xml",
    "ini",
    "cfg",
    "conf",
    "lock",
    "mod",
    "sum",
    "html",
    "css",
    "scss",
    "svg",
    "csv",
    "proto",
    "graphql",
    "gradle",
    "kts",
    "properties",
    "feature",
    "tf",
    "pest",
    "prisma",
    "snap",
];

pub(super) fn in_block(block: &Block) -> Vec<String> {
    if !block.is_code() {
        return in_prose(&block.text);
    }
    let files = if regex!(r"[├└]─|[|`+]-- ").is_match(&block.text) {
        in_tree(&block.text)
    } else {
        files(&block.text).collect()
    };
    distinct(files.into_iter().chain(compound_symbols(&block.text)))
}

pub(super) fn in_prose(text: &str) -> Vec<String> {
    let in_spans = markdown::code_spans(text).flat_map(in_span);
    distinct(files(text).chain(compound_symbols(text)).chain(in_spans))
}

pub(super) fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.into_iter().filter(|name| seen.insert(name.clone())).collect()
}

/// Word characters are ASCII here, because Japanese prose puts no space around a name.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let word = regex!(r"[a-z]+://[!-~]+|(?:[A-Za-z0-9_.@*/-]|\[[A-Za-z.]+\][/.]|/\([a-z-]+\))+");
    let found = word.find_iter(text).map(|found| found.as_str());
    found
        .filter(|word| !word.contains("://"))
        .map(|word| word.trim_end_matches(['.', '-']).trim_start_matches("./"))
}

fn is_file(word: &str) -> bool {
    let ending = extension(word);
    if word.contains('/') {
        let is_folder = word.ends_with(['/', '*']) && word.contains(char::is_alphabetic);
        return is_folder || regex!(r"^[a-z][a-z0-9]{0,9}$").is_match(ending);
    }
    let is_known = EXTENSIONS.contains(&ending) || Ecosystem::of(word).is_some();
    let is_product = regex!(r"^[A-Z][a-z]+\.js$").is_match(word);
    (is_known && !is_product && word.len() > ending.len() + 1)
        || matches!(word, "Makefile" | "Dockerfile" | "Gemfile" | "justfile" | ".gitignore")
}

fn files(text: &str) -> impl Iterator<Item = String> {
    words(text).filter(|word| is_file(word)).map(str::to_owned)
}

/// `write_header` and `CsvWriter` are symbols wherever they stand.
fn compound_symbols(text: &str) -> impl Iterator<Item = String> {
    let compound = regex!(r"^_*[A-Za-z]\w*(?:_[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z][A-Z][a-z]{2})");
    let parts =
        words(text).filter(|word| !is_file(word)).flat_map(|w| w.split(['.', '/', '-', '*', '@']));
    parts.filter(|part| compound.is_match(part)).map(str::to_owned)
}

/// In a code span, so are `Writer`, `flush()` and `csv::flush`, and `src/export` is a path.
fn in_span(span: &str) -> Vec<String> {
    if regex!(r"^(?:[\w.@-]+/)+[\w.@-]+$|^\.[a-z][\w.-]{3,}$").is_match(span) {
        return vec![span.trim_start_matches("./").to_owned()];
    }
    let symbol = regex!(r"^([A-Z][a-z]\w+)(?:$|::|[<(])|([A-Za-z_]\w+)\(|::([A-Za-z_]\w+)$");
    let found =
        symbol.captures_iter(span).filter_map(|found| found.iter().skip(1).flatten().next());
    found.map(|name| name.as_str().to_owned()).collect()
}

/// The files of a drawn directory tree, each with the folders above it.
fn in_tree(tree: &str) -> Vec<String> {
    let mut folders: Vec<(usize, &str)> = Vec::new();
    let mut found = Vec::new();
    for line in tree.lines() {
        let entry = line.trim_start_matches(|c: char| c.is_whitespace() || "│├└─|`+-".contains(c));
        let Some(name) = entry.split_whitespace().next().filter(|name| *name != "#") else {
            continue;
        };
        let indent = line[..line.len() - entry.len()].chars().count();
        folders.retain(|&(outer, _)| outer < indent);
        if !name.ends_with('/') && is_file(name) {
            let above = folders.iter().map(|&(_, folder)| folder).filter(|folder| *folder != ".");
            found.push(above.chain([name]).collect::<Vec<_>>().join("/"));
        } else if words(name).next().is_some_and(|word| word.len() == name.len()) {
            folders.push((indent, name.trim_end_matches('/')));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_files_and_symbols_but_not_ordinary_words() {
        let text = "Put `Writer::flush()` and CsvRow in ./src/a.rs:12, `src/ui` or mod.rs. Use \
                    Node.js and/or `true`, e.g. v1.2 at https://example.com/a.html";
        assert_eq!(in_prose(text), ["src/a.rs", "mod.rs", "CsvRow", "Writer", "flush", "src/ui"]);
    }

    #[test]
    fn a_tree_gives_whole_paths() {
        let tree = "src/\n├── export/\n│   └── csv.rs  # new\n└── main.rs\n\nREADME.md\n";
        assert_eq!(in_tree(tree), ["src/export/csv.rs", "src/main.rs", "README.md"]);
    }
}
