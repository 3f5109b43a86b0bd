//! What a spec leaves out on purpose. Building it is a finding, and asking for it is not.

use std::collections::{BTreeSet, HashSet};

use regex::regex;

use super::units::Unit;
use crate::{
    domain::{
        change::{Change, FileStatus},
        findings::{
            finding::{Evidence, Finding, Source},
            rule::{Rule, Severity},
        },
        path::FileKind,
        spec::{
            envelope::{Envelope, Term},
            requirement::{PassageKind, Spec},
        },
        text::{clipped, one_line},
    },
    syntax::words,
};

/// Words of deferring, which say nothing of what is deferred.
const FRAMING: &str = "add adding additional advanced allow automatic based beyond build built \
    change changes current defer deferred design different excluded existing feature format full \
    future goal handle handling implement implementation include included introduce iteration \
    later make modify multi multiple need new next non now phase provide real release scope \
    separate slice spec support task version work yet";

type Stems = BTreeSet<String>;

/// One thing that a non-goal names.
struct Topic<'a> {
    term: &'a Term,
    stems: Stems,
    /// Those that nothing asked for has too.
    distinctive: Stems,
}

pub struct NonGoals<'a>(Vec<Topic<'a>>);

/// The spec's own, as terms of an envelope.
pub fn of_spec(spec: &Spec) -> impl Iterator<Item = Term> {
    let left_out = spec.passages.iter().filter(|passage| passage.kind == PassageKind::NonGoal);
    left_out.map(|passage| Term { text: passage.text.clone(), location: passage.location.clone() })
}

impl<'a> NonGoals<'a> {
    pub fn new(envelope: &'a Envelope, spec: Option<&Spec>) -> Self {
        let of_spec = spec.into_iter().flat_map(|spec| {
            let tasks = spec
                .passages
                .iter()
                .filter(|passage| matches!(passage.kind, PassageKind::Task { .. }));
            let steps = spec.scenarios.iter().flat_map(|scenario| &scenario.steps);
            spec.requirements
                .iter()
                .map(|wanted| &wanted.text)
                .chain(tasks.map(|task| &task.text))
                .chain(steps)
        });
        // What a task leaves to a later one is still left out of this one.
        let (criteria, of_spec): (HashSet<_>, HashSet<_>) = (
            envelope
                .criteria
                .iter()
                .chain(&envelope.allowed)
                .flat_map(|term| stems(&term.text))
                .collect(),
            of_spec.flat_map(|text| stems(text)).collect(),
        );
        let is_specs_own = |term: &Term| {
            spec.is_some_and(|spec| spec.passages.iter().any(|own| own.location == term.location))
        };
        let framing = stems(FRAMING);
        let mut topics = Vec::new();
        for term in &envelope.non_goals {
            let is_asked = |stem: &String| {
                criteria.contains(stem)
                    || (of_spec.contains(stem) && (is_specs_own(term) || criteria.is_empty()))
            };
            for phrase in phrases(&term.text) {
                let stems = &stems(&phrase) - &framing;
                let distinctive: Stems =
                    stems.iter().filter(|stem| !is_asked(stem)).cloned().collect();
                topics.extend((!distinctive.is_empty()).then_some(Topic {
                    term,
                    stems,
                    distinctive,
                }));
            }
        }
        Self(topics)
    }

    pub fn built(&self, change: &Change) -> Vec<Finding> {
        let shipped = change
            .files
            .iter()
            .filter(|file| !self.0.is_empty() && file.path.kind() == FileKind::Code);
        let is_placeholder = regex!(r"(?i)not ?_?implemented|\b(?:todo|unimplemented)!");
        let units = shipped.flat_map(|file| Unit::all_in(file));
        units
            .filter(|unit| !is_placeholder.is_match(&unit.text()))
            .filter_map(|unit| self.built_in(&unit))
            .collect()
    }

    fn built_in(&self, unit: &Unit) -> Option<Finding> {
        let (name, line) = (unit.name?, unit.new_definition()?);
        if name.starts_with("test") {
            return None;
        }
        let in_name = stems(name);
        let in_path =
            stems(unit.file.path.rsplit_once('.').map_or(&unit.file.path, |(stem, _)| stem));
        let is_new_file = unit.file.status == FileStatus::Added;
        let (in_title, in_all) =
            (&in_name | &in_path, &(&in_name | &in_path) | &stems(&unit.text()));
        let certainty = |topic: &Topic| {
            let own = if is_new_file { &in_title } else { &in_name };
            let named = topic.distinctive.intersection(own).count();
            let is_whole = topic.stems.is_subset(&in_title)
                || (topic.distinctive.is_subset(own) && topic.stems.is_subset(&in_all));
            // One common word is weak ground for a block.
            let is_vague =
                topic.stems.len() == 1 && topic.stems.iter().all(|stem| words::is_everyday(stem));
            match named {
                0 => None,
                _ if is_vague => None,
                _ if is_whole || (named >= 2 && named * 2 >= topic.distinctive.len()) => {
                    Some(Severity::High)
                }
                _ => topic.stems.is_subset(&in_all).then_some(Severity::Medium),
            }
        };
        let (severity, topic) = self
            .0
            .iter()
            .filter_map(|topic| Some((certainty(topic)?, topic)))
            .max_by_key(|(severity, _)| *severity)?;
        let location = unit.file.path.at(line.new_number);
        let verb = if severity.blocks() { "builds" } else { "may build" };
        let message = format!(
            "{name} {verb} what was left out on purpose: {}",
            one_line(&topic.term.text, 80)
        );
        let fix = "Take it out of this slice, or have a person change the spec.";
        Some(Finding {
            severity,
            hunk: Some(unit.hunk.id),
            evidence: vec![
                Evidence::new("Non-goal", topic.term.location.clone(), &topic.term.text),
                Evidence::new("Line", location.clone(), clipped(line.text.trim(), 200)),
            ],
            ..Finding::new(Rule::DeferredBuilt, location, unit.text(), message, fix)
        })
    }

    /// The non-goal whose absence is all that `finding` complains of.
    pub fn asked_for_by(&self, finding: &Finding) -> Option<&'a Term> {
        let words = match (finding.source, finding.rule) {
            (Source::Judge, _) => {
                let wants_it_gone = regex!(r"(?i)^\W*(?:remove|delete|drop|revert|take out)\b")
                    .is_match(&finding.suggested_fix);
                (!wants_it_gone)
                    .then(|| format!("{} {}", finding.message, finding.suggested_fix))?
            }
            (_, Rule::Stub | Rule::TodoLeft) => {
                let quoted = finding.evidence.iter().map(|evidence| evidence.text.as_str());
                quoted.chain([finding.message.as_str()]).collect::<Vec<_>>().join(" ")
            }
            _ => return None,
        };
        let words = stems(&words);
        let is_named = |topic: &&Topic| {
            topic.distinctive.is_subset(&words)
                && (topic.distinctive.len() > 1 || topic.stems.is_subset(&words))
        };
        self.0.iter().find(is_named).map(|topic| topic.term)
    }
}

fn stems(text: &str) -> Stems {
    words::stems(text).into_keys().collect()
}

/// "No PDF export or bulk upload (see F9), because …" names two things. A path names none: it is
/// the envelope's business.
fn phrases(text: &str) -> Vec<String> {
    let text = regex!(r"(?i)^\W*(?:non[ -]?goals?|out[ -]of[ -]scope|deferred)[^:]*:|\([^)]*\)|\S*/\S*[./*]\S*|`[^`]*[/.][^`]*`").replace_all(text, " ");
    let reason = regex!(
        r"(?i)\s[—–-]\s|[.:](?:\s|$)|\s(?:because|since|until|unless|which|beyond|other than|is|are|will be|stays?|remains?)\s"
    );
    let subject = reason.split(&text).next().unwrap_or_default();
    regex!(r"(?i)[,;、]|\s(?:and|n?or|/)\s").split(subject).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::{diff::change_of, testing::described},
        domain::location::Location,
    };

    fn envelope(non_goal: &str) -> Envelope {
        let term =
            |text: &str| vec![Term { text: text.into(), location: Location::new("e.md", 1) }];
        Envelope {
            non_goals: term(non_goal),
            criteria: term("AC-1: invoices export as CSV"),
            ..Envelope::default()
        }
    }

    fn built(non_goal: &str, added: &str) -> String {
        let old = "def header():\n    return 1\n";
        let change = change_of(&[("src/export.py", old, &format!("{old}\n{added}\n"))]);
        described(&NonGoals::new(&envelope(non_goal), None).built(&change))
    }

    #[test]
    fn a_new_definition_named_after_a_non_goal_builds_it() {
        let cases = [
            ("PDF export (next quarter)", "def to_pdf(rows):\n    return render(rows)"),
            ("No scheduling or e-mailing of exports — see F9", "class Scheduler:\n    jobs = []"),
            (
                "Multi-currency support is deferred.",
                "def convert_currency(x):\n    return x * rate",
            ),
            ("We will not migrate old customer records", "def migrate_records():\n    db.go()"),
            ("Dark mode", "def dark_theme():\n    mode = 1"),
        ];
        insta::assert_snapshot!(cases.map(|(non_goal, added)| built(non_goal, added)).join("\n"));
    }

    #[test]
    fn a_mention_a_placeholder_or_a_shared_word_builds_nothing() {
        for added in [
            "def export_csv(rows):\n    # PDF export comes later\n    return rows",
            "def export_pdf(rows):\n    raise NotImplementedError",
            "def pick(kind):\n    if kind == 'pdf':\n        raise ValueError('no PDF export')",
        ] {
            assert_eq!(built("PDF export", added), "", "{added}");
        }
        assert_eq!(built("Dark mode", "def open_mode():\n    return 'w'"), "");
    }

    #[test]
    fn asking_for_a_non_goal_is_told_from_objecting_to_it() {
        let envelope = envelope("PDF export");
        let asks = |rule, source, message: &str, fix: &str| {
            let finding = Finding {
                source,
                ..Finding::new(rule, Location::new("a.py", 1), "", message, fix)
            };
            NonGoals::new(&envelope, None).asked_for_by(&finding).is_some()
        };
        assert!(asks(Rule::JudgedScope, Source::Judge, "There is no PDF export", "Add one."));
        assert!(asks(Rule::Stub, Source::Dawnwatch, "export_pdf is not implemented", ""));
        assert!(!asks(
            Rule::JudgedScope,
            Source::Judge,
            "PDF export was not asked for",
            "Remove it."
        ));
        assert!(!asks(Rule::Stub, Source::Dawnwatch, "export_csv is not implemented", ""));
        assert!(!asks(Rule::Secret, Source::Dawnwatch, "a key in export_pdf", ""));
    }
}
