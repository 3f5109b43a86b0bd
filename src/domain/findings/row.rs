//! Findings as they are listed: those with one cause share a row.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use super::{
    finding::{About, Finding},
    group::Group,
    rule::Rule,
};
use crate::domain::text::one_line;

#[derive(Debug, Clone)]
pub struct FindingRow<'a> {
    /// The gravest of its members, and of equals the one with the most evidence.
    pub lead: &'a Finding,
    /// All that one decision is about, the lead among them.
    pub members: Vec<&'a Finding>,
}

impl<'a> FindingRow<'a> {
    /// In the order of `findings`, which have the gravest first.
    pub fn all(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Self> {
        let (mut rows, mut places) = (Vec::<Self>::new(), HashMap::new());
        for finding in findings {
            let place = finding.row_key().map(|key| *places.entry(key).or_insert(rows.len()));
            match place.and_then(|place| rows.get_mut(place)) {
                Some(row) => row.members.push(finding),
                None => rows.push(Self { lead: finding, members: vec![finding] }),
            }
        }
        for row in &mut rows {
            row.members.sort_by_key(|member| Reverse((member.severity, member.evidence.len())));
            row.lead = row.members[0];
        }
        rows
    }

    /// One line for all its members.
    pub fn headline(&self) -> String {
        let (count, rule, message) = (self.members.len(), self.lead.rule, self.lead.summary());
        match (Group::of(self.lead), rule, in_plural(rule)) {
            _ if count == 1 => message,
            (Some(Group::DeletedTests), ..) => self.deleted_tests(),
            (Some(Group::Run(..)), ..) => format!("{count} claims about one run. {message}"),
            (Some(Group::Task(..)), ..) => format!("{count} warnings. {message}"),
            (Some(Group::Hunks(_)), ..) => {
                format!("{count} hunks in {} trace to no requirement", self.first_place())
            }
            (_, Rule::ClaimNoRun | Rule::ClaimRelayed, _) => {
                format!("{count} claims with no run. {message}")
            }
            (_, Rule::EndedRed, _) => format!("Finished with tests failing in {count} runs"),
            (.., Some(things)) => format!("{count} {things} in {}", self.place()),
            (.., None) => format!("{message} (and {} more like it)", count - 1),
        }
    }

    fn deleted_tests(&self) -> String {
        let count = self.members.len();
        match self.members.iter().filter(|member| member.severity.blocks()).count() {
            0 => format!("{count} tests deleted from {}", self.place()),
            all if all == count => format!("{count} tests deleted; what they checked still ships"),
            some => format!("{count} tests deleted; what {some} of them checked still ships"),
        }
    }

    fn file_count(&self) -> usize {
        self.members.iter().map(|member| &member.location.file).collect::<HashSet<_>>().len()
    }

    /// The one test or file that holds them all, else how many files do.
    fn place(&self) -> String {
        let is_in_one_test = self.members.iter().all(|member| member.about == self.lead.about);
        match (self.file_count(), &self.lead.about) {
            (1, Some(About::Test(name))) if is_in_one_test => format!("`{}`", one_line(name, 80)),
            (1, _) => self.lead.location.file_name().to_owned(),
            (files, _) => format!("{files} files"),
        }
    }

    /// For a rule that has many rows, which a count of files would not tell apart.
    fn first_place(&self) -> String {
        let name = self.lead.location.file_name();
        match self.file_count() - 1 {
            0 => name.to_owned(),
            others => format!("{name} and {others} more"),
        }
    }
}

impl Finding {
    /// Its text in a list. A harness repeats a few warnings, so the task and the claim go before one.
    pub fn summary(&self) -> String {
        let quoted = |label, most| {
            let evidence = self.quoted(label).filter(|_| self.rule == Rule::HarnessWarning)?;
            Some(one_line(&evidence.text, most))
        };
        let task = quoted("Task", 32).map(|task| format!("{task}: "));
        let claim = quoted("Check-in", 48).map(|claim| format!("“{claim}” — "));
        task.into_iter().chain(claim).chain([self.message.clone()]).collect()
    }
}

/// What several findings of a rule are called, for those that stand in files.
fn in_plural(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::TestSkipped => "skips of tests",
        Rule::TestDropped => "drops of tests",
        Rule::OldTestFails => "old tests that fail on the new code",
        Rule::PartUntested => "parts that no test holds",
        Rule::AssertionWeakened => "assertions weakened",
        Rule::TestVacuous => "tests that cannot fail",
        Rule::GateWeakened => "checks loosened",
        Rule::CheckSuppressed => "lint suppressions",
        Rule::ExpectationRewritten => "expected values changed to what a failing run printed",
        Rule::Stub => "stubs",
        Rule::ConflictMarker => "unresolved conflicts",
        Rule::TodoLeft => "notes of work to do",
        Rule::DebugLeft => "debugging aids left",
        Rule::ErrorSwallowed => "errors swallowed",
        Rule::PossibleSecret => "possible credentials",
        Rule::UnsafePattern => "unsafe uses of text that varies",
        Rule::HardcodedUrl => "hard-coded addresses",
        Rule::HardcodedText => "untranslated texts",
        Rule::DeadCode => "unused imports or definitions",
        Rule::UntestedChange => "new functions with no test",
        Rule::SpecEdited => "edits to the spec",
        Rule::ScenarioUnproven => "unproven scenarios",
        Rule::OutOfEnvelope => "changes outside the envelope",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{
        findings::{
            finding::{Evidence, FindingState},
            rule::Severity,
        },
        location::Location,
    };

    fn found(rule: Rule, file: &str, message: &str) -> Finding {
        Finding::new(rule, Location::new(file, 1), message, message, "")
    }

    fn medium(finding: Finding) -> Finding {
        Finding { severity: Severity::Medium, ..finding }
    }

    fn headlines(findings: &[Finding]) -> Vec<String> {
        FindingRow::all(findings).iter().map(FindingRow::headline).collect()
    }

    #[test]
    fn a_rule_shares_a_row_at_one_severity_and_in_one_state() {
        let stub = |file, message| found(Rule::Stub, file, message);
        let findings = [
            stub("a/x.py", "one"),
            found(Rule::CheckSuppressed, "a/x.py", "two"),
            stub("b/x.py", "three"),
            medium(stub("a/x.py", "four")),
            found(Rule::CheckSuppressed, "a/x.py", "five"),
            Finding { state: FindingState::Resolved(String::new()), ..stub("a/x.py", "six") },
        ];
        assert_eq!(
            headlines(&findings),
            ["2 stubs in 2 files", "2 lint suppressions in x.py", "four", "six"]
        );
    }

    #[test]
    fn deleted_tests_share_a_row_that_counts_those_that_block() {
        let deleted = |name| found(Rule::TestDeleted, "t/test_a.py", name);
        let all = [deleted("a"), deleted("b"), medium(deleted("c")), medium(deleted("d"))];
        assert_eq!(headlines(&all), ["4 tests deleted; what 2 of them checked still ships"]);
        assert_eq!(headlines(&all[..2]), ["2 tests deleted; what they checked still ships"]);
        let shown = [deleted("a"), deleted("b").with("Still ships", "raise Refused")];
        assert_eq!(FindingRow::all(&shown)[0].lead.message, "b");
        assert_eq!(headlines(&all[2..]), ["2 tests deleted from test_a.py"]);
    }

    #[test]
    fn claims_share_a_row_by_their_run_and_a_red_ending_keeps_its_own() {
        let about = |rule, line, message| Finding {
            evidence: vec![Evidence::new("Command", Location::new("s.jsonl", line), "make ci")],
            ..found(rule, "s.jsonl", message)
        };
        let findings = [
            about(Rule::ClaimFailedRun, 4, "Said a"),
            about(Rule::EndedRed, 4, "Ended red"),
            about(Rule::ClaimStale, 4, "Said b"),
            about(Rule::ClaimStale, 9, "Said c"),
        ];
        assert_eq!(headlines(&findings), ["2 claims about one run. Said a", "Ended red", "Said c"]);
    }

    #[test]
    fn a_harnesss_warnings_share_a_row_by_their_task_and_show_the_claim() {
        let warning = |task, text| {
            found(Rule::HarnessWarning, "log", text)
                .with("Task", task)
                .with("Check-in", "All\ngreen")
        };
        let all = [warning("T-1", "no run"), warning("T-2", "no run"), warning("T-1", "stale")];
        assert_eq!(
            headlines(&all),
            ["2 warnings. T-1: “All green” — no run", "T-2: “All green” — no run"]
        );
    }

    #[test]
    fn each_credential_has_a_row_and_a_rule_with_no_wording_leads_with_its_first() {
        let two = |rule| headlines(&["one", "two"].map(|message| found(rule, "a", message)));
        assert_eq!(two(Rule::Secret), ["one", "two"]);
        assert_eq!(two(Rule::HistoryRewritten), ["one (and 1 more like it)"]);
    }
}
