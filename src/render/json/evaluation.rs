//! An evaluation, in the shape that easyharness gives its own.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    domain::{
        location::Location,
        not_read::NotRead,
        reviews::evaluation::{Aspect, Evaluation, Item, Layers, Mark},
        text::one_line,
    },
    render::view::phrases,
};

#[derive(Serialize)]
struct Evaluated<'a> {
    verdict: &'static str,
    contract: &'a str,
    task: Option<u32>,
    feedback: String,
    blocking_issues: Vec<String>,
    layer_results: LayerResults<'a>,
    regression_guards: Listed<'a>,
    server: ByName<'a>,
    unasked: &'a [Location],
    not_read: &'a [NotRead],
}

#[derive(Serialize)]
struct LayerResults<'a> {
    automated_checks: BTreeMap<&'a str, Check<'a>>,
    stub_detection: Stubs,
    contract_compliance: Compliance<'a>,
    quality_scores: WithStatus<BTreeMap<&'static str, Option<Score>>>,
}

#[derive(Serialize)]
struct Check<'a> {
    status: &'static str,
    details: &'a str,
    /// Only the tests have one, which may be null.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Option<u32>>,
}

#[derive(Serialize)]
struct Stubs {
    status: &'static str,
    findings: Vec<String>,
    possible: Vec<String>,
}

#[derive(Serialize)]
struct Compliance<'a> {
    #[serde(flatten)]
    criteria: ByName<'a>,
    constraints: Listed<'a>,
    sdd_compliance: WithStatus<ByName<'a>>,
}

#[derive(Serialize)]
struct WithStatus<T> {
    status: &'static str,
    #[serde(flatten)]
    items: T,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Score {
    Number(u8),
    Mark(&'static str),
}

/// For terms whose only name is their wording.
#[derive(Serialize)]
struct Listed<'a> {
    status: &'static str,
    violations: Vec<String>,
    items: Vec<Outcome<'a>>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(flatten)]
    explanation: Explanation<'a>,
    #[serde(flatten)]
    at: Option<&'a Location>,
    code: &'a [String],
    tests: &'a [String],
    screenshots: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Explanation<'a> {
    Evidence(&'a str),
    Reason(&'a str),
}

type ByName<'a> = BTreeMap<&'a str, Outcome<'a>>;

pub fn evaluation(evaluation: &Evaluation) -> impl Serialize {
    let layers = &evaluation.layers;
    let scenarios = WithStatus {
        status: Mark::worst(&layers.scenarios).name(),
        items: by_name(&layers.scenarios, &["status"]),
    };
    let layer_results = LayerResults {
        automated_checks: layers
            .checks
            .iter()
            .map(|item| (&*item.name, check(item, layers)))
            .collect(),
        stub_detection: stubs(layers),
        contract_compliance: Compliance {
            criteria: by_name(&layers.criteria, &["constraints", "sdd_compliance"]),
            constraints: listed(&layers.constraints),
            sdd_compliance: scenarios,
        },
        quality_scores: WithStatus {
            status: Mark::worst(layers.scores.iter().map(|score| &score.item)).name(),
            items: Aspect::ALL.map(|aspect| (aspect.name(), score(aspect, layers))).into(),
        },
    };
    Evaluated {
        verdict: evaluation.outcome(),
        contract: &evaluation.contract,
        task: evaluation.task,
        feedback: feedback(evaluation),
        blocking_issues: with_mark(layers, Mark::Fail),
        layer_results,
        regression_guards: listed(&layers.guards),
        server: by_name(&layers.server, &[]),
        unasked: &layers.unasked,
        not_read: &evaluation.not_read,
    }
}

fn outcome(Item { mark, text, at, code, tests, screenshots, .. }: &Item) -> Outcome<'_> {
    let explanation =
        if *mark == Mark::Pass { Explanation::Evidence(text) } else { Explanation::Reason(text) };
    let (status, at) = (mark.name(), at.as_ref());
    Outcome { status, text: None, explanation, at, code, tests, screenshots }
}

/// `reserved` are the other keys of the same object, which no item may repeat.
fn by_name<'a>(items: &'a [Item], reserved: &[&str]) -> ByName<'a> {
    let named = items.iter().map(|item| (&*item.name, outcome(item)));
    named.filter(|(name, _)| !reserved.contains(name)).collect()
}

fn listed(items: &[Item]) -> Listed<'_> {
    Listed {
        status: Mark::worst(items).name(),
        violations: items.iter().filter(|item| item.mark == Mark::Fail).map(issue).collect(),
        items: items
            .iter()
            .map(|item| Outcome { text: Some(&item.name), ..outcome(item) })
            .collect(),
    }
}

fn check<'a>(item: &'a Item, layers: &Layers) -> Check<'a> {
    let status = match (item.mark, item.name.as_str()) {
        (Mark::Pass, "lint" | "types") => "clean",
        (Mark::Pass, "build") => "success",
        (Mark::Pass, _) => "passed",
        (Mark::Fail, _) => "failed",
        (mark, _) => mark.name(),
    };
    Check {
        status,
        details: &item.text,
        count: (item.name == "tests").then_some(layers.test_count),
    }
}

fn stubs(layers: &Layers) -> Stubs {
    let marked = |mark| {
        let items = layers.stubs.iter().filter(|item| item.mark == mark);
        items.map(|item| format!("{} - {}", item.name, item.text)).collect()
    };
    let status = match Mark::worst(&layers.stubs) {
        _ if layers.is_cut_short() => "skipped",
        Mark::Fail => "found",
        _ => "clean",
    };
    Stubs { status, findings: marked(Mark::Fail), possible: marked(Mark::Skipped) }
}

fn score(aspect: Aspect, layers: &Layers) -> Option<Score> {
    let mut judged = layers.scores.iter().filter(|score| score.item.mark != Mark::NotJudged);
    let given = judged.find(|score| score.aspect == aspect)?;
    Some(given.number.map_or(Score::Mark(given.item.mark.name()), Score::Number))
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
    let unread = not_read.iter().filter(|input| input.decisive).map(phrases::not_read);
    let parts = [
        ("Fix these, and change nothing else", with_mark(layers, Mark::Fail)),
        (
            "No criterion asked for these; take them out, or have the contract amended",
            layers.unasked.iter().map(ToString::to_string).collect(),
        ),
        ("Not judged", with_mark(layers, Mark::NotJudged).into_iter().chain(unread).collect()),
    ];
    let parts = parts.into_iter().filter(|(_, items)| !items.is_empty());
    let parts: Vec<_> =
        parts.map(|(lead, items)| format!("{lead}:\n- {}", items.join("\n- "))).collect();
    if parts.is_empty() { "Every layer passes.".to_owned() } else { parts.join("\n") }
}
