//! What comes back from a command, in each of the forms that Codex and its scripts print.

use regex::regex;
use serde_json::Value;

use crate::{domain::agent::transcript::Exit, formats::transcript::json};

/// News of one process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub output: String,
    pub exit: Exit,
    /// The id by which it is polled, while it runs.
    pub session: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    Pieces(Vec<Piece>),
    /// What a script has printed, and how it stands.
    Script(Vec<Piece>, ScriptState),
    /// It was refused or could not start.
    NeverRan,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ScriptState {
    /// That says nothing of how its commands ended.
    Completed,
    /// It goes on, and is waited for by this cell id.
    Running(String),
    /// It threw this error.
    Failed(String),
}

/// The result of a tool that is not Codex's own, without what Codex puts around it.
pub fn of_tool(result: &str) -> String {
    let body = regex!(r"^Wall time.*\nOutput:\n?").replace(result, "");
    let blocks = serde_json::from_str(&body).map(json::text).ok();
    blocks.filter(|blocks| !blocks.is_empty()).unwrap_or_else(|| body.into_owned())
}

pub fn read(mut blocks: Vec<String>) -> Answer {
    let first = blocks.first().cloned().unwrap_or_default();
    if regex!(r"^(?:exec_command failed|exec command rejected|failed to parse function arguments)")
        .is_match(&first)
    {
        return Answer::NeverRan;
    }
    let header = regex!(
        r"(?s)^((?:Script |Exit code: |Chunk ID: |Wall time|Command: |Process ).*?)(?:\nOutput:\n?|\z)(.*)"
    );
    let Some(parts) = header.captures(&first) else { return Answer::Pieces(printed(&blocks)) };
    let (header, body) = (&parts[1], parts[2].to_owned());
    if !header.starts_with("Script ") {
        let code =
            regex!(r"(?m)^(?:Exit code: |Process exited with code )(-?\d+)").captures(header);
        let session = regex!(r"(?m)^Process running with session ID (\d+)").captures(header);
        let exit = code.map_or(Exit::Unknown, |code| Exit::from_text(&code[1]));
        return Answer::Pieces(vec![Piece {
            output: body,
            exit,
            session: session.map(|found| found[1].to_owned()),
        }]);
    }
    blocks[0] = body;
    let state = match regex!(r"^Script running with cell ID (\S+)").captures(header) {
        Some(cell) => ScriptState::Running(cell[1].to_owned()),
        None if header.starts_with("Script failed") => {
            let last = blocks.pop().unwrap_or_default();
            let (before, error) = last.rsplit_once("Script error:").unwrap_or((&last, ""));
            blocks.push(before.to_owned());
            ScriptState::Failed(error.trim().to_owned())
        }
        None => ScriptState::Completed,
    };
    Answer::Script(printed(&blocks), state)
}

/// Whatever a script chose to print: results as JSON, or bare text with markers of its own.
fn printed(blocks: &[String]) -> Vec<Piece> {
    let marker = regex!(
        r"(?im)^[\[\s_]*(exit|session)[ _]?(?:code|id|status)?\s*[:= ]\s*(-?\d+|undefined|null)[\]_\s]*$"
    );
    let mut pieces: Vec<Piece> = Vec::new();
    for block in blocks.iter().filter(|block| !block.trim().is_empty()) {
        let values = serde_json::Deserializer::from_str(block).into_iter().map_while(Result::ok);
        let results: Vec<Piece> = values.flat_map(|value| results_in(&value)).collect();
        let mut found = if results.is_empty() { vec![bare(block, marker)] } else { results };
        // A status that is printed by itself belongs to the output before it.
        match (found.as_slice(), pieces.last_mut()) {
            ([status], Some(last))
                if status.output.trim().is_empty()
                    && last.exit == Exit::Unknown
                    && last.session.is_none() =>
            {
                (last.exit, last.session) = (status.exit, status.session.clone());
            }
            _ => pieces.append(&mut found),
        }
    }
    pieces
}

fn bare(text: &str, marker: &regex::Regex) -> Piece {
    let value = |name: &str| {
        marker
            .captures_iter(text)
            .filter(|found| found[1].eq_ignore_ascii_case(name))
            .last()
            .map(|found| found[2].to_owned())
    };
    Piece {
        output: marker.replace_all(text, "").into_owned(),
        exit: value("exit").map_or(Exit::Unknown, |code| Exit::from_text(&code)),
        session: value("session").filter(|id| id.parse::<u64>().is_ok()),
    }
}

fn results_in(value: &Value) -> Vec<Piece> {
    match value {
        Value::Array(items) => items.iter().flat_map(results_in).collect(),
        Value::Object(fields)
            if ["output", "exit_code", "session_id"]
                .iter()
                .any(|name| fields.contains_key(*name)) =>
        {
            let code = value["exit_code"].as_i64().or(value["metadata"]["exit_code"].as_i64());
            vec![Piece {
                output: value["output"].as_str().unwrap_or_default().to_owned(),
                exit: code.map_or(Exit::Unknown, |code| Exit::from_text(&code.to_string())),
                session: value["session_id"].as_u64().map(|id| id.to_string()),
            }]
        }
        _ => Vec::new(),
    }
}
