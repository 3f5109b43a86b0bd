//! Our journal in the line format of che's decision log.

use serde::Serialize;
use serde_json::{Value, to_string, to_value};

use crate::domain::{
    findings::verdict::Verdict,
    journal::entry::{Act, Entry, Via},
    reviews::pair::Stop,
    text::clipped,
};

const LONGEST_LINE: usize = 8 << 10;

/// The format wants its keys sorted.
#[derive(Serialize)]
struct Line<'a> {
    _v: u32,
    data: Value,
    event: Option<Value>,
    session_id: Option<&'a str>,
    spec_id: Option<&'a str>,
    ts: String,
    worktree_root: &'a str,
}

#[derive(Serialize)]
struct PairReview<'a> {
    slice: &'a str,
    verdict: Verdict,
    rounds: u8,
    stop: Option<Stop>,
    report: &'a str,
    blocking_findings: Vec<String>,
    who: &'a str,
    via: Via,
    branch: &'a str,
}

pub fn line(entry: &Entry) -> impl Serialize {
    let mut data = to_value(entry).unwrap_or_default();
    let mut take = |key| data.as_object_mut().and_then(|fields| fields.remove(key));
    let (event, ..) = (take("event"), take("worktree"), take("time"));
    let mut spec_id = None;
    if let Act::PairReview(pass) = &entry.act {
        spec_id = pass.terms.specs.first().and_then(|place| place.rsplit('/').next());
        let review = PairReview {
            slice: &pass.slice,
            verdict: pass.verdict,
            rounds: pass.round,
            stop: pass.stop,
            report: &pass.report,
            blocking_findings: pass.blocking.iter().map(ToString::to_string).collect(),
            who: &entry.who,
            via: entry.via,
            branch: &entry.branch,
        };
        data = to_value(review).unwrap_or_default();
    }
    let ts = entry.time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let worktree_root = &entry.worktree;
    let mut line = Line { _v: 1, data, event, session_id: None, spec_id, ts, worktree_root };
    let mut most = LONGEST_LINE;
    while to_string(&line).is_ok_and(|text| text.len() >= LONGEST_LINE) && most > 0 {
        most /= 2;
        shorten(&mut line.data, most);
        line.data["truncated"] = true.into();
    }
    line.data.sort_all_objects();
    line
}

fn shorten(value: &mut Value, most: usize) {
    match value {
        Value::String(text) => *text = clipped(text, most),
        Value::Array(items) => {
            items.truncate(most / 64);
            items.iter_mut().for_each(|item| shorten(item, most));
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| shorten(field, most)),
        _ => {}
    }
}
