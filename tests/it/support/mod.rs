//! Scratch repositories, transcripts and terminals. Nothing here touches the user's own files.

pub mod agents;
#[allow(dead_code, reason = "the benchmarks use the rest")]
pub mod pty;
pub mod rollout;
pub mod session;
pub mod world;

use serde_json::Value;

/// One field of each object in a list, as text.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}
