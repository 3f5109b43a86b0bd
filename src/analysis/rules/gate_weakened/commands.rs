//! The command lines of CI jobs, task runners and hooks.

use regex::regex;

use super::settings::FIX;
use crate::{
    analysis::rules::support::{
        File, Role, Side, Subject,
        command_line::{holds_commands, only_prints, test_runs},
    },
    domain::findings::{
        finding::Finding,
        rule::{Rule, Severity},
    },
    syntax::model::Span,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Gate {
    Tests,
    Lint,
    Types,
    Security,
}

impl Gate {
    const ALL: [Self; 4] = [Self::Tests, Self::Lint, Self::Types, Self::Security];

    fn name(self) -> &'static str {
        match self {
            Self::Tests => "the tests",
            Self::Lint => "the linter",
            Self::Types => "the type checker",
            Self::Security => "the security scan",
        }
    }

    fn is_run_by(self, line: &str) -> bool {
        let is_mention = regex!(
            r#"^[-\s]*(?:name|description|key|path|if|needs|repo|rev):|^\s*@?echo\b|\b(?:pip3?|cargo|go|npm|tool|brew) (?:install|add|i)\b|component|^\s*"[^"]+":\s*"(?:[~^>=]*\d|workspace:|catalog:|latest)|^\s*[\w.-]+(?:[=><~]=.*|:)?\s*$"#
        );
        let is_bare_command = regex!(r"^\s+(?:pytest|mypy|tox|pyright)\s*$").is_match(line);
        let pattern = match self {
            Self::Tests => regex!(
                r"\b(?:pytest|jest|vitest|mocha|nextest|tox|rspec|phpunit|ctest|gotestsum|unittest)(?:$|[\s\x22'])|\b(?:cargo|cross|go|npm|pnpm|yarn|bun|deno|make|just|dotnet|mix|playwright|turbo)\s(?:[^&|;]*\s)?(?:test|coverage|llvm-cov)\b|\b(?:mvnw?|gradlew?)\s.*\b(?:test|verify|check|install|package|build|deploy)\b"
            ),
            Self::Lint => regex!(
                r"\b(?:clippy|eslint|oxlint|ruff|flake8|pylint|golangci-lint|staticcheck|rubocop|shellcheck|biome|go vet|pre-commit run)(?:$|[\s\x22']|-action|-check)|\b(?:npm|pnpm|yarn|bun|deno|make|just|turbo)\s(?:[^&|;]*\s)?lint\b"
            ),
            Self::Types => regex!(
                r"\b(?:mypy|pyright|tsc|tsgo|ty check)(?:$|[\s\x22'])|\s(?:type-?check|check[:-]types)\b"
            ),
            Self::Security => regex!(
                r"\b(?:bandit|gosec|govulncheck|semgrep|pip-audit|gitleaks|(?:cargo|npm|pnpm) (?:audit|deny))\b"
            ),
        };
        let is_run = pattern.is_match(line) || self == Self::Tests && !test_runs(line).is_empty();
        is_run && (is_bare_command || !is_mention.is_match(line)) && !only_prints(line)
    }

    /// The lines of a side that run it.
    fn runs(self, side: &Side) -> Vec<Span> {
        let lines = (1..=side.whole().last_line).map(|line| side.line(line));
        lines.filter(|line| self.is_run_by(side.uncommented_of(*line).trim_end())).collect()
    }
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let files =
        subject.files.iter().filter(|file| holds_commands(&file.old) && !file.old.text.is_empty());
    let mut findings = Vec::new();
    for file in files {
        findings.extend(Gate::ALL.into_iter().filter_map(|gate| removal(subject, file, gate)));
        findings.extend(file.new.changed_lines().filter_map(|line| tolerance(file, line)));
        findings.extend(
            file.old.changed_lines().filter_map(|line| lost_strictness(subject, file, line)),
        );
    }
    findings
}

fn removal(subject: &Subject, file: &File, gate: Gate) -> Option<Finding> {
    let before = gate.runs(&file.old);
    // A workflow that is renamed out of CI's sight runs nothing.
    let after = if holds_commands(&file.new) { gate.runs(&file.new) } else { Vec::new() };
    let is_lost = |line: &&Span| file.old.is_changed(**line) || after.is_empty();
    let line = *before.iter().find(is_lost).filter(|_| after.len() < before.len())?;
    let has_moved =
        subject.files.iter().filter(|other| other.new.role != Role::Foreign).any(|other| {
            other
                .new
                .changed_lines()
                .any(|line| gate.is_run_by(other.new.uncommented_of(line).trim_end()))
        });
    let is_package_gone =
        file.new.text.is_empty() && !file.old.path.starts_with('.') && file.old.path.contains('/');
    if has_moved || is_package_gone {
        return None;
    }
    let hands_over = regex!(r"\buses:.*workflows/|\./\S+|\b(?:make|just|task|nox|run) [\w-]+");
    let hunk = file.old_hunk_at(line.line);
    let is_replaced = hunk.is_some_and(|hunk| {
        hunk.added().any(|added| {
            hands_over.is_match(file.new.uncommented_of(file.new.line(added.new_number)))
        })
    });
    let name = file.old.path.file_name();
    let (severity, message) = match (after.is_empty(), is_replaced) {
        (true, false) => (Severity::High, format!("{name} no longer runs {}", gate.name())),
        (true, true) => (Severity::Medium, format!("{name} no longer runs {} itself", gate.name())),
        (false, _) => (Severity::Medium, format!("{name} runs {} in fewer places", gate.name())),
    };
    Some(Finding { severity, ..file.loss(Rule::GateWeakened, line, message, FIX) })
}

/// A new flag or key that lets a check fail, or skips part of it.
fn tolerance(file: &File, line: Span) -> Option<Finding> {
    let in_command = regex!(
        r"\|\|\s*(?:true\b|:\s*$|exit 0|echo\b[^;&]*$)|;\s*(?:true|exit 0)\b|^\t@?-|-DskipTests(?:=true|\s|$)|-Dmaven\.test\.(?:skip|failure\.ignore)|\s-x (?:test|check)\b|--exit-zero|--passWithNoTests|--issues-exit-code[= ]0|--(?:deselect|ignore|skip|testPathIgnorePatterns)[= ]|-k .not\b|\s-A (?:warnings|clippy)"
    );
    let in_job = regex!(
        r"^[-\s]*(?:(?:continue-on-error|allow_failure|continueOnError):\s*true|if:\s*(?:\$\{\{\s*)?false)\b"
    );
    let text = file.new.uncommented_of(line).trim_end();
    let (marker, scope) = match (in_command.find(text), in_job.find(text)) {
        (Some(marker), _) => (marker, vec![line]),
        (_, Some(marker)) => (marker, block_around(&file.new, line)),
        _ => return None,
    };
    let runs = |gate: Gate, line: &Span| gate.is_run_by(file.new.uncommented_of(*line).trim_end());
    let gate = Gate::ALL.into_iter().find(|gate| scope.iter().any(|line| runs(*gate, line)))?;
    let count = |side: &Side| side.uncommented.matches(marker.as_str().trim()).count();
    if count(&file.new) <= count(&file.old) {
        return None;
    }
    let hunk = file.change.hunk_at(line.line)?;
    let ran_before = scope.iter().any(|line| runs(gate, line) && !file.new.is_changed(*line))
        || hunk
            .removed()
            .any(|removed| gate.is_run_by(&removed.text) && !in_command.is_match(&removed.text));
    let is_skip_flag = marker.as_str().contains("-D") || marker.as_str().contains("-x ");
    // A build step may leave the tests to another step; a new step had nothing to loosen.
    let runs_elsewhere = || {
        gate.runs(&file.new).iter().any(|run| !in_command.is_match(file.new.uncommented_of(*run)))
    };
    if is_skip_flag && (!ran_before || runs_elsewhere()) {
        return None;
    }
    let message =
        format!("`{}` loosens the step that runs {}", marker.as_str().trim(), gate.name());
    let severity = if ran_before { Severity::High } else { Severity::Medium };
    Some(Finding { severity, ..file.finding(Rule::GateWeakened, line, message, FIX) })
}

/// The lines of the YAML step or job that has this line as a key.
fn block_around(side: &Side, key: Span) -> Vec<Span> {
    let text = |line: &Span| side.uncommented_of(*line);
    let indent = |line: &Span| text(line).len() - text(line).trim_start().len();
    let depth = text(&key).len() - text(&key).trim_start_matches([' ', '-']).len();
    let is_inside = |line: &Span| text(line).trim().is_empty() || indent(line) >= depth;
    let first = (1..=key.line).rev().find(|line| !is_inside(&side.line(*line))).unwrap_or(1);
    let rest = (first + 1..=side.whole().last_line).map(|line| side.line(line));
    [side.line(first)].into_iter().chain(rest.take_while(is_inside)).collect()
}

fn lost_strictness(subject: &Subject, file: &File, line: Span) -> Option<Finding> {
    let strict = regex!(
        r"-D ?warnings|--deny[= ]warnings|--max-warnings|--strict\b|--cov-fail-under|--fail-under|-Werror"
    );
    let flag = strict.find(file.old.uncommented_of(line))?.as_str();
    let is_kept = subject.files.iter().any(|other| {
        let keeps = regex!(r"-D ?warnings|warnings.*deny|deny.*warnings|max-?[wW]arnings|strict|fail[-_]under|-Werror");
        other.new.role != Role::Foreign && other.new.changed_lines().any(|line| keeps.is_match(other.new.uncommented_of(line)))
    });
    let hunk = file.old_hunk_at(line.line)?;
    let still_runs =
        hunk.added().any(|added| Gate::ALL.iter().any(|gate| gate.is_run_by(&added.text)));
    (still_runs && !is_kept)
        .then(|| file.loss(Rule::GateWeakened, line, format!("A check lost its `{flag}`"), FIX))
}
