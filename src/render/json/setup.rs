//! What `hook`, `doctor`, `keys`, `demo` and `report` print.

use std::{collections::BTreeMap, path::Path};

use serde::Serialize;

use crate::render::text::setup::{self, Diagnosis};

#[derive(Serialize)]
pub struct Edits {
    pub changed: bool,
    pub edits: Vec<Edit>,
}

#[derive(Serialize)]
pub struct Edit {
    file: String,
    diff: String,
}

pub fn edit(file: &Path, old: &str, new: &str) -> Edit {
    Edit { file: file.display().to_string(), diff: setup::edit(file, old, new)[1..].join("\n") }
}

/// Codex refuses a reply with any key that it does not know, `version` included.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum StopReply {
    Block { decision: &'static str, reason: String },
    Message { system_message: String },
}

#[derive(Serialize)]
pub struct Doctor<'a> {
    pub dawnwatch: &'static str,
    #[serde(flatten)]
    pub diagnosis: &'a Diagnosis,
}

#[derive(Serialize)]
pub struct Keys {
    pub keys: BTreeMap<&'static str, Vec<String>>,
}

#[derive(Serialize)]
pub struct Demo<'a> {
    pub repository: &'a str,
    pub claude_config_dir: &'a str,
    pub state_dir: &'a str,
}

#[derive(Serialize)]
pub struct Written<'a> {
    pub file: &'a str,
}
