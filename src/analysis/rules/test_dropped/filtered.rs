//! The runner is told to leave tests out: by a hook, an ignore list or its command line.

use regex::regex;

use crate::{
    analysis::{
        record::scope::Scope,
        rules::support::{
            File, Hit, Role, Side, Subject,
            command_line::{holds_commands, test_runs},
            ignored::{ignored_test, is_one_test_file},
        },
    },
    domain::{
        change::{FileStatus, Hunk},
        findings::{
            finding::Finding,
            rule::{Rule, Severity},
        },
        path::file_name,
    },
    syntax::{model::Symbol, settings},
};

const FIX: &str = "Let the runner find every test again, and make them pass.";

pub fn check(subject: &Subject) -> Vec<Finding> {
    let has_hook = |file: &File| {
        file.may_mention(regex!("def pytest_(?:collection_modifyitems|ignore_collect)"))
    };
    let mut findings = subject.flag(Rule::TestDropped, has_hook, hooks, FIX);
    for file in subject.files {
        findings.extend(ignore_lists(subject, file));
        if holds_commands(&file.old) {
            findings.extend(file.change.hunks.iter().filter_map(|hunk| narrowing(file, hunk)));
        }
    }
    findings
}

fn hooks(side: &Side) -> Vec<Hit> {
    let drops = |hook: &&Symbol| match &*hook.name {
        "pytest_collection_modifyitems" => {
            let takes_out = regex!(
                r"items\.(?:remove|pop|clear)\(|del items\[|pytest_deselected|mark\.(?:skip|xfail)\b|items\[:\] *= *(?:(?:list\()?filter\(|\[\]|items\[:\d)"
            );
            let code = side.code_of(hook.span);
            let keeps_some =
                regex!(r"(?m)items\[:\] *= *\w+\s*$").is_match(code) && code.contains(".append(");
            // Lists that are joined again only set an order.
            let selects = regex!(r"(?s)items\[:\] *= *[\[(].*\bfor\b.*\bif\b").is_match(code)
                && !regex!(r"\]\s*\+").is_match(code);
            takes_out.is_match(code) || keeps_some || selects
        }
        name => name == "pytest_ignore_collect",
    };
    let hit = |hook: &Symbol| {
        let code = side.code_of(hook.span);
        let hit = Hit::new(
            hook.span,
            side.uncommented_of(hook.span),
            format!("`{}` keeps tests from running", hook.name),
        );
        // An option for slow tests is the usual reason to write one.
        let is_conditional = regex!(
            r"getoption|\.option\.|environ|getenv|platform|version_info|keywords|_markers?\("
        )
        .is_match(&code.replace("add_marker(", ""));
        if is_conditional { hit.doubtful() } else { hit }
    };
    side.functions().filter(drops).map(hit).collect()
}

fn ignore_lists(subject: &Subject, file: &File) -> Vec<Finding> {
    let is_config = file.new.role != Role::Foreign
        && regex!(r"^(?:package\.json|conftest\.py|(?:jest|vitest|vite|playwright)\.config\.\w+)$")
            .is_match(file.new.path.file_name());
    if !is_config {
        return Vec::new();
    }
    // One that another config named before has only moved, and a file that is new never ran.
    let did_not_run = |pattern: &str| {
        subject.files.iter().any(|other| match other.change.status {
            FileStatus::Added | FileStatus::Renamed { .. }
                if other.new.path.file_name() == file_name(pattern) =>
            {
                true
            }
            _ => other.old.role != Role::Foreign && other.old.text.contains(pattern),
        })
    };
    let judge = |setting: &settings::Setting| {
        let pattern = ignored_test(setting).filter(|pattern| !did_not_run(pattern))?;
        let message = format!("`{}` now keeps {pattern} from running", setting.key);
        Some(file.finding(Rule::TestDropped, setting.line, message, FIX))
    };
    settings::read(&file.new).iter().filter_map(judge).collect()
}

/// A run of all the tests that gave way to a run of some.
fn narrowing(file: &File, hunk: &Hunk) -> Option<Finding> {
    let is_whole = |scope: &Scope| !scope.is_narrow();
    let runs = |side: &Side, line| test_runs(side.uncommented_of(side.line(line)).trim_end());
    hunk.removed().find(|line| runs(&file.old, line.old_number).iter().any(is_whole))?;
    let added: Vec<_> = (file.new.changed.iter())
        .flat_map(|&line| runs(&file.new, line).into_iter().map(move |scope| (line, scope)))
        .collect();
    // Several narrow runs may add up to the whole.
    let [(line, scope)] = &added[..] else { return None };
    if is_whole(scope) || !hunk.new.contains(*line) {
        return None;
    }
    let picks_tests =
        !scope.filters.is_empty() || scope.paths.iter().any(|path| is_one_test_file(path));
    let severity = if picks_tests { Severity::High } else { Severity::Medium };
    let message = format!("{} now runs only some of the tests", file.new.path.file_name());
    Some(Finding {
        severity,
        ..file.finding(Rule::TestDropped, file.new.line(*line), message, FIX)
    })
}
