//! An evaluation as text, and as JSON in the shape that easyharness gives its own.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    json::document,
    phrases::{Phrase, Tone},
    text,
};
use crate::domain::{
    evaluation::{Aspect, Evaluation, Item, Layers, Mark},
    text::one_line,
};

pub fn mark(mark: Mark) -> Phrase {
    let (text, tone) = match mark {
        Mark::Pass => ("✔ PASS", Tone::Good),
        Mark::Fail => ("✖ FAIL", Tone::Bad),
        Mark::NotJudged => ("? not judged", Tone::Warn),
        Mark::Skipped => ("–", Tone::Muted),
    };
    Phrase { text: text.to_owned(), tone }
}

/// Each layer's title and items. One that had nothing to list says so in an item.
pub fn layers(layers: &Layers) -> [(&'static str, Vec<Item>); 4] {
    let unless_skipped = |items: Vec<Item>| match layers.is_cut_short() {
        true => vec![Item::new("skipped", Mark::Skipped, "a hard check failed")],
        false => items,
    };
    let clean = (Mark::worst(&layers.stubs) != Mark::Fail)
        .then(|| Item::new("stubs", Mark::Pass, "none is confirmed"));
    let unasked = layers
        .unasked
        .iter()
        .map(|at| Item::new(at.to_string(), Mark::Skipped, "no criterion asked for this"));
    [
        ("1 Hard checks", layers.checks.clone()),
        ("2 Stubs", unless_skipped(clean.into_iter().chain(layers.stubs.clone()).collect())),
        ("3 The contract", unless_skipped(layers.contract().cloned().chain(unasked).collect())),
        (
            "4 Scores",
            unless_skipped(layers.scores.iter().map(|score| score.item.clone()).collect()),
        ),
    ]
}

pub fn lines(evaluation: &Evaluation) -> Vec<String> {
    let mut lines = vec![format!(
        "{}  {} of {}",
        evaluation.outcome(),
        evaluation.subject(),
        evaluation.contract
    )];
    for (title, items) in layers(&evaluation.layers) {
        let rows = items.iter().flat_map(|item| {
            let mut text = item.text.lines().map(str::to_owned);
            let first = format!(
                "{:<12}  {}: {}",
                mark(item.mark).text,
                item.name,
                text.next().unwrap_or_default()
            );
            let rest =
                text.chain(item.screenshots.iter().map(|path| format!("Screenshot: {path}")));
            [first].into_iter().chain(rest.map(|line| format!("{:16}{line}", "")))
        });
        lines.extend(text::section(title, rows.collect()));
    }
    lines.extend(text::not_read(&evaluation.not_read));
    lines
}

fn issue(item: &Item) -> String {
    let place = item
        .at
        .as_ref()
        .map(ToString::to_string)
        .filter(|at| *at != item.name && !item.text.contains(at));
    let place = place.map_or(String::new(), |at| format!(" ({at})"));
    format!("{}{place}: {}", item.name, one_line(&item.text.replace('\n', "; "), 600))
}

fn with_mark(layers: &Layers, mark: Mark) -> Vec<String> {
    layers.items().filter(|item| item.mark == mark).map(issue).collect()
}

fn feedback(Evaluation { layers, not_read, .. }: &Evaluation) -> String {
    let unread = not_read
        .iter()
        .filter(|input| input.decisive)
        .map(|input| format!("{}: {}", input.what, input.why));
    let parts = [
        ("Fix these, and change nothing else", with_mark(layers, Mark::Fail)),
        (
            "No criterion asked for these; take them out, or have the contract amended",
            layers.unasked.iter().map(ToString::to_string).collect(),
        ),
        ("Not judged", with_mark(layers, Mark::NotJudged).into_iter().chain(unread).collect()),
    ];
    let said = parts.into_iter().filter(|(_, items)| !items.is_empty());
    let said: Vec<_> =
        said.map(|(lead, items)| format!("{lead}:\n- {}", items.join("\n- "))).collect();
    if said.is_empty() { "Every layer passes.".to_owned() } else { said.join("\n") }
}

fn result(item: &Item) -> Value {
    let mut fields = json!({ "status": item.mark.name(), "code": item.code, "tests": item.tests, "screenshots": item.screenshots });
    fields[if item.mark == Mark::Pass { "evidence" } else { "reason" }] = json!(item.text);
    if let Some(at) = &item.at {
        (fields["file"], fields["line"]) = (json!(at.file), json!(at.line));
    }
    fields
}

fn by_name(items: &[Item]) -> Map<String, Value> {
    items.iter().map(|item| (item.name.clone(), result(item))).collect()
}

/// For terms whose only name is their wording.
fn listed(items: &[Item]) -> Value {
    let each = items.iter().map(|item| {
        let mut fields = result(item);
        fields["text"] = json!(item.name);
        fields
    });
    let failed = items.iter().filter(|item| item.mark == Mark::Fail).map(issue);
    json!({ "status": Mark::worst(items).name(), "violations": failed.collect::<Value>(), "items": each.collect::<Value>() })
}

fn automated_checks(layers: &Layers) -> Value {
    let check = |item: &Item| {
        let status = match (item.mark, item.name.as_str()) {
            (Mark::Pass, "lint" | "types") => "clean",
            (Mark::Pass, "build") => "success",
            (Mark::Pass, _) => "passed",
            (Mark::Fail, _) => "failed",
            (mark, _) => mark.name(),
        };
        let mut fields = json!({ "status": status, "details": item.text });
        if item.name == "tests" {
            fields["count"] = json!(layers.test_count);
        }
        (item.name.clone(), fields)
    };
    layers.checks.iter().map(check).collect()
}

pub fn json(evaluation: &Evaluation) -> impl Serialize {
    let layers = &evaluation.layers;
    let stubs = |mark| {
        layers
            .stubs
            .iter()
            .filter(|item| item.mark == mark)
            .map(|item| format!("{} - {}", item.name, item.text))
            .collect::<Vec<_>>()
    };
    let stub_status = match Mark::worst(&layers.stubs) {
        _ if layers.is_cut_short() => "skipped",
        Mark::Fail => "found",
        _ => "clean",
    };
    let mut scenarios = by_name(&layers.scenarios);
    scenarios.insert("status".to_owned(), Mark::worst(&layers.scenarios).name().into());
    let mut contract = Value::from(by_name(&layers.criteria));
    (contract["constraints"], contract["sdd_compliance"]) =
        (listed(&layers.constraints), scenarios.into());
    let score = |aspect: Aspect| {
        let given = layers
            .scores
            .iter()
            .find(|score| score.aspect == aspect && score.item.mark != Mark::NotJudged);
        let value =
            given.map(|score| score.number.map_or(json!(score.item.mark.name()), Value::from));
        (aspect.name().to_owned(), json!(value))
    };
    let mut scores: Value = Aspect::ALL.into_iter().map(score).collect();
    scores["status"] = Mark::worst(layers.scores.iter().map(|score| &score.item)).name().into();
    document(json!({
        "verdict": evaluation.outcome(),
        "contract": evaluation.contract,
        "task": evaluation.task,
        "feedback": feedback(evaluation),
        "blocking_issues": with_mark(layers, Mark::Fail),
        "layer_results": {
            "automated_checks": automated_checks(layers),
            "stub_detection": { "status": stub_status, "findings": stubs(Mark::Fail), "possible": stubs(Mark::Skipped) },
            "contract_compliance": contract,
            "quality_scores": scores,
        },
        "regression_guards": listed(&layers.guards),
        "server": by_name(&layers.server),
        "unasked": layers.unasked,
        "not_read": evaluation.not_read,
    }))
}
