//! Edits, from the text of an `apply_patch` call or from the record of its result.

use std::collections::BTreeMap;

use regex::regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    domain::{agent::transcript::Edit, path},
    formats::transcript::json,
};

pub fn edits(patch: &str, cwd: &str) -> Vec<Edit> {
    let files = regex!(r"(?m)^\*\*\* (?:Add|Update|Delete) File: ").split(patch).skip(1);
    files
        .map(|file| {
            let (name, diff) = file.split_once('\n').unwrap_or((file, ""));
            of_diff(path::resolve(cwd, name.trim()), diff)
        })
        .collect()
}

pub fn changes(changes: &RawValue, cwd: &str) -> Vec<Edit> {
    #[derive(Deserialize)]
    struct Change {
        #[serde(rename = "type")]
        kind: Option<String>,
        content: Option<String>,
        unified_diff: Option<String>,
        move_path: Option<String>,
    }
    let edit = |(name, change): (String, Change)| {
        let (file, content) = (
            path::resolve(cwd, &change.move_path.unwrap_or(name)),
            change.content.unwrap_or_default(),
        );
        match (change.unified_diff, change.kind.as_deref()) {
            (Some(diff), _) => of_diff(file, &diff),
            (None, Some("delete")) => Edit::between(file, &content, ""),
            (None, _) => Edit::between(file, "", &content),
        }
    };
    json::parse::<BTreeMap<String, Change>>(changes).into_iter().flatten().map(edit).collect()
}

fn of_diff(path: String, diff: &str) -> Edit {
    let side =
        |sign| diff.lines().filter_map(|line| line.strip_prefix(sign)).map(str::to_owned).collect();
    Edit { path, removed: side('-'), added: side('+'), task: None }
}
