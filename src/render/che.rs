//! Our journal in the line format of che's decision log.

use serde_json::{Value, json};

use crate::domain::{
    journal::{Act, Entry},
    text::clipped,
};

const LONGEST_LINE: usize = 8 << 10;

/// Its keys come out sorted.
pub fn line(entry: &Entry) -> Value {
    let mut data = json!(entry);
    let mut take = |key| data.as_object_mut().and_then(|fields| fields.remove(key));
    let (event, worktree, _) = (take("event"), take("worktree"), take("time"));
    let mut spec = None;
    if let Act::PairReview(pass) = &entry.act {
        spec = pass.terms.specs.first().and_then(|place| place.rsplit('/').next());
        data = json!({
            "slice": pass.slice, "verdict": pass.verdict, "rounds": pass.round, "stop": pass.stop, "report": pass.report,
            "blocking_findings": pass.blocking.iter().map(ToString::to_string).collect::<Value>(),
            "who": entry.who, "via": entry.via, "branch": entry.branch,
        });
    }
    let ts = entry.time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let mut line = json!({ "_v": 1, "data": data, "event": event, "session_id": null, "spec_id": spec, "ts": ts, "worktree_root": worktree });
    let mut most = LONGEST_LINE;
    while line.to_string().len() >= LONGEST_LINE && most > 0 {
        most /= 2;
        shorten(&mut line["data"], most);
        line["data"]["truncated"] = true.into();
    }
    line.sort_all_objects();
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
