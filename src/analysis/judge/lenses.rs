//! What rules cannot see in a change, through each of the six lenses.

use std::{cmp::Reverse, collections::HashSet};

use regex::regex;
use serde::Deserialize;

use super::{
    Citation, Part,
    field::{self, Field, Kind, LONGEST_REMARK, label_in, remark},
    question::{Question, Section},
};
use crate::domain::{
    findings::{
        finding::{Evidence, Finding, Source, distinguish_repeats},
        rule::{Lens, Severity},
    },
    location::Location,
    spec::{
        envelope::{Envelope, Term},
        requirement::{PassageKind, Spec},
    },
    text::one_line,
};

pub struct Lenses<'a> {
    rules: Vec<(&'static str, Vec<Citable<'a>>)>,
    known: &'a [Finding],
}

/// A line of the spec or the envelope.
struct Citable<'a> {
    id: Option<&'a str>,
    location: &'a Location,
    text: &'a str,
}

impl<'a> Citable<'a> {
    fn term(Term { text, location }: &'a Term) -> Self {
        let id = regex!(r"^[A-Z]+-?[0-9]+(?:\.[0-9]+)*\b").find(text).map(|id| id.as_str());
        Self { id, location, text }
    }

    fn label(&self) -> String {
        self.id.map_or_else(|| self.location.to_string(), str::to_owned)
    }

    fn is_named(&self, label: &str) -> bool {
        self.id.is_some_and(|id| id.eq_ignore_ascii_case(label))
            || self.location.to_string() == label
    }
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    lens: String,
    message: String,
    severity: Severity,
    #[serde(default, deserialize_with = "field::text")]
    rule: String,
    #[serde(default, deserialize_with = "field::text")]
    fix: String,
}

impl<'a> Lenses<'a> {
    /// `known` are the findings that the judge need not repeat.
    pub fn new(spec: Option<&'a Spec>, envelope: &'a Envelope, known: &'a [Finding]) -> Self {
        let terms = |terms: &'a [Term]| terms.iter().map(Citable::term);
        let passages = |kind| {
            let all = spec.into_iter().flat_map(|spec| &spec.passages);
            let of_kind = all.filter(move |passage| passage.kind == kind);
            of_kind.map(|passage| Citable {
                id: None,
                location: &passage.location,
                text: &passage.text,
            })
        };
        let requirements = spec.into_iter().flat_map(|spec| &spec.requirements).map(|known| {
            Citable { id: Some(known.id.as_str()), location: &known.location, text: &known.text }
        });
        let mut seen = HashSet::new();
        let non_goals = terms(&envelope.non_goals).chain(passages(PassageKind::NonGoal));
        let rules = vec![
            ("CRITERIA", terms(&envelope.criteria).collect()),
            ("NON-GOALS", non_goals.filter(|goal| seen.insert(goal.location)).collect()),
            ("REQUIREMENTS", requirements.collect()),
            ("ALLOWED PATHS", terms(&envelope.allowed).collect()),
            ("FORBIDDEN PATHS", terms(&envelope.forbidden).collect()),
            ("DESIGN NOTES", passages(PassageKind::Design).collect()),
        ];
        Self { rules, known }
    }

    /// In the order of the lenses, with only the gravest of each lens on one line.
    pub fn settle(mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.sort_by_key(|found| {
            let Location { file, line } = found.location.clone();
            (found.rule.lens(), file, line, found.id, Reverse(found.severity))
        });
        findings
            .dedup_by(|later, first| (later.id, &later.location) == (first.id, &first.location));
        distinguish_repeats(&mut findings);
        findings
    }

    /// The rule in its own words. Prose is the judge's own taste, but a label must exist.
    fn cited(&self, written: &str, lens: Lens) -> Result<Option<String>, String> {
        let label = label_in(written);
        let general = lens.judged();
        if [general.id(), general.statement()].iter().any(|own| own.eq_ignore_ascii_case(label)) {
            return Ok(Some(general.statement().to_owned()));
        }
        let lead = label.split_once(": ").map_or(label, |(lead, _)| lead);
        let mut all = self.rules.iter().flat_map(|(_, rules)| rules);
        match all.find(|rule| rule.is_named(label) || rule.is_named(lead)) {
            Some(Citable { id, location, text }) => {
                let id = id.filter(|id| !text.starts_with(id)).map(|id| format!("{id}: "));
                let text = one_line(text, LONGEST_REMARK);
                Ok(Some(format!("{}{text} ({location})", id.unwrap_or_default())))
            }
            None if regex!(r"^(?:[A-Za-z]*-?[0-9]+(?:\.[0-9]+)*|\S+:[0-9]+)$").is_match(lead) => {
                Err(format!("it cites {}, which is not in the spec", one_line(lead, 80)))
            }
            None => Ok(None),
        }
    }
}

impl Question for Lenses<'_> {
    type Entry = Entry;
    type Answer = Finding;

    const TOPIC: &'static str = "the six lenses";
    const FIELDS: &'static [Field] = &[
        Field {
            name: "lens",
            kind: Kind::OneOf(&[
                "scope",
                "simplicity",
                "architecture",
                "security",
                "usability",
                "style",
            ]),
            meaning: "the lens",
        },
        Field { name: "message", kind: Kind::Text, meaning: "what is wrong, in one sentence" },
        Field {
            name: "rule",
            kind: Kind::Text,
            meaning: "the label in square brackets of the rule that is broken, or an empty string \
                      if it is a matter of taste",
        },
        Field {
            name: "severity",
            kind: Kind::OneOf(&["LOW", "MEDIUM", "HIGH"]),
            meaning: "HIGH only if the change must not be merged as it is",
        },
        Field { name: "fix", kind: Kind::Text, meaning: "what to change, in one sentence" },
    ];

    fn task(&self) -> String {
        let lens = |lens: Lens| {
            let rule = lens.judged();
            format!("- {}: [{rule}] {}\n", lens.name(), rule.statement())
        };
        format!(
            "Look at the diff through these six lenses, in this order. Each has a standing rule.\n\
             {}Give one answer for each fault that the diff itself shows, and none if it is sound. \
             Do not repeat a known finding. The non-goals were left out on purpose: asking for one \
             of them is no finding, but building one is.",
            Lens::ALL.map(lens).concat()
        )
    }

    fn background(&self) -> Vec<Section> {
        let rule = |rule: &Citable| format!("[{}] {}", rule.label(), rule.text);
        let known = self.known.iter().map(|found| format!("{} {}", found.location, found.message));
        (self.rules.iter().map(|(title, rules)| Section::new(title, rules.iter().map(rule))))
            .chain([Section::new("KNOWN FINDINGS", known)])
            .collect()
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<Finding, String> {
        let lens = (Lens::ALL.into_iter())
            .find(|lens| lens.name().eq_ignore_ascii_case(entry.lens.trim()))
            .ok_or_else(|| format!("“{}” is no lens", one_line(&entry.lens, 40)))?;
        let line = shown.check(&entry.citation)?;
        let judge_cites = self.cited(&entry.rule, lens)?;
        let gravest = if judge_cites.is_some() { Severity::High } else { Severity::Medium };
        let fix = remark(&entry.fix).unwrap_or_else(|_| "The judge suggested none.".to_owned());
        let message = remark(&entry.message)?;
        Ok(Finding {
            severity: entry.severity.min(gravest),
            source: Source::Judge,
            judge_cites,
            hunk: Some(line.hunk),
            evidence: vec![Evidence::new("Line", line.location.clone(), &line.text)],
            ..Finding::new(lens.judged(), line.location, line.text.trim(), message, fix)
        })
    }
}
