//! What was left out or overridden, and will ship as it is.

use super::{changed::Changed, draft::Draft};
use crate::domain::{
    findings::{
        finding::{Finding, FindingState},
        rule::Rule,
        ruling::Ruling,
    },
    quiz::question::QuestionKind,
    text::one_line,
};

/// What the line does, for the rules that plainly stand on one line.
fn doing(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::Stub => "stands in for work that was not done",
        Rule::TodoLeft => "says that work is left",
        Rule::ErrorSwallowed => "lets a failure pass unnoticed",
        Rule::CheckSuppressed => "silences a checker",
        Rule::TestSkipped => "keeps a check of the behaviour from running",
        Rule::AssertionWeakened => "checks less than it did",
        Rule::TestSpecialCased => "treats a check's own input specially",
        Rule::UnsafePattern => "lets outside text become code or markup",
        Rule::HardcodedUrl => "ties the code to one server",
        _ => return None,
    })
}

pub fn findings(file: &Changed) -> Vec<Draft> {
    let own = || {
        file.material.findings.iter().filter(|finding| *finding.location.file == *file.change.path)
    };
    let draft = |finding: &Finding| {
        let (line, doing) = (finding.location.line, doing(finding.rule));
        let (prompt, why, more) = match &finding.state {
            FindingState::Open
                if finding.rule == Rule::CheckSuppressed
                    && !file.ships(file.source().line(line)) =>
            {
                return None;
            }
            FindingState::Open => (
                format!("Which of these lines {}?", doing?),
                String::new(),
                if finding.rule == Rule::CheckSuppressed { -2 } else { 5 },
            ),
            FindingState::Decided(decision) if decision.ruling == Ruling::Override => {
                let rule = || {
                    Some(format!(
                        "is against the rule “{}”",
                        finding.statement()?.trim_end_matches('.')
                    ))
                };
                let what = doing.map(str::to_owned).or_else(rule)?;
                let why = format!(
                    " {} accepted it: “{}”",
                    decision.who,
                    one_line(decision.reason.as_str(), 200)
                );
                (format!("A person accepted that one of these lines {what}. Which?"), why, 10)
            }
            _ => return None,
        };
        // A finding may be about all of a function or a hunk.
        let home = |line: u32| file.function_at(file.source().line(line));
        let is_clear = |other: &u32| {
            own().filter(|found| found.rule == finding.rule).all(|found| {
                let at = found.location.line;
                let is_wide = doing.is_none() || finding.rule == Rule::Stub;
                at.abs_diff(*other) > 1
                    && !(is_wide
                        && (home(at) == home(*other)
                            || file.change.hunk_at(at) == file.change.hunk_at(*other)
                                && doing.is_none()))
            })
        };
        let topic = file.subject(file.source().line(line), more).topic(
            QuestionKind::Risk,
            finding.rule.id(),
            format!("{}.{why}", finding.message),
        );
        topic.point(
            [prompt],
            file.line(line)?,
            file.around(file.source().line(line), |other| is_clear(&other)),
        )
    };
    own().filter_map(draft).take(8).collect()
}
