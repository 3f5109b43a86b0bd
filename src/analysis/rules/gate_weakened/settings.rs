//! The settings of linters, type checkers, test runners and coverage tools, and our own.

use std::collections::HashSet;

use regex::regex;

use crate::{
    analysis::rules::support::{
        File, Role, Side, Subject,
        ignored::{ignored_test, is_one_test_file},
    },
    domain::{
        change::FileStatus,
        findings::{
            finding::Finding,
            rule::{Rule, Severity},
        },
    },
    syntax::settings::{self, Setting},
};

pub(super) const FIX: &str = "Put the check back as it was and fix what it reports.";
const OUR_CONFIG: &str = ".dawnwatch.toml";

fn is_dedicated(file_name: &str) -> bool {
    regex!(
        r"eslint|^biome\.json|oxlint|^[tj]sconfig.*\.json$|^(?:jest|vitest)\.config|golangci|ruff\.toml$|mypy\.ini$|^pyrightconfig|^pytest\.ini$|^\.(?:flake8|pylintrc|coveragerc|nycrc|dawnwatch)|codecov\.ya?ml$"
    ).is_match(file_name)
}

/// The settings that bear on checks: all of a checker's own file, and its part of a shared one.
fn read(side: &Side) -> Vec<Setting> {
    let is_shared = regex!(
        r"^(?:pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|package\.json|vite\.config\.\w+)$"
    );
    let is_about_checks =
        regex!(r"ruff|mypy|pyright|pytest|coverage|flake8|pylint|lints|jest|eslintConfig|nyc");
    let name = side.path.file_name();
    let is_config =
        side.role != Role::Foreign && side.role != Role::Product || name.starts_with('.');
    if !is_config || side.role == Role::Test || !is_dedicated(name) && !is_shared.is_match(name) {
        return Vec::new();
    }
    let mut settings = settings::read(side);
    settings.retain(|setting| is_dedicated(name) || is_about_checks.is_match(&setting.context));
    settings
}

pub fn check(subject: &Subject) -> Vec<Finding> {
    let all: Vec<_> =
        subject.files.iter().map(|file| (&**file, read(&file.old), read(&file.new))).collect();
    // Settings move between files and notations, so they are known by their names alone.
    let name = |setting: &Setting| (normal(&setting.key), setting.value.to_lowercase());
    let left: HashSet<_> = (all.iter())
        .flat_map(|(file, old, _)| old.iter().filter(|s| file.old.is_changed(s.line)))
        .map(name)
        .collect();
    let arrived: HashSet<_> = (all.iter())
        .flat_map(|(file, _, new)| new.iter().filter(|s| file.new.is_changed(s.line)))
        .map(|setting| normal(&setting.key))
        .collect();
    let mut findings = Vec::new();
    for (file, old, new) in &all {
        let is_same = |a: &Setting, b: &Setting| (&a.context, &a.key) == (&b.context, &b.key);
        // A first config for a checker loosens nothing; ours replaces defaults that did apply.
        let had_gate =
            !old.is_empty() || file.new.path.file_name() == OUR_CONFIG || had_defaults(file);
        for setting in
            new.iter().filter(|s| (had_gate || leaves_out_a_test(s)) && file.new.is_changed(s.line))
        {
            let earlier: Vec<_> = old.iter().filter(|old| is_same(old, setting)).collect();
            let has_moved = earlier.is_empty() && left.contains(&name(setting));
            if has_moved || earlier.iter().any(|old| old.value == setting.value) {
                continue;
            }
            findings.extend(loosening(file, earlier.first().copied(), setting).map(
                |(severity, message)| {
                    let mut finding = file.finding(Rule::GateWeakened, setting.line, message, FIX);
                    finding.evidence.splice(
                        ..0,
                        earlier.first().map(|old| file.old.evidence("Before", old.line)),
                    );
                    Finding { severity, ..finding }
                },
            ));
        }
        let is_dropped = |setting: &&Setting| {
            file.old.is_changed(setting.line)
                && !arrived.contains(&normal(&setting.key))
                && is_demand(setting)
        };
        // What a config inherits from a new parent cannot be seen.
        for setting in old
            .iter()
            .filter(is_dropped)
            .filter(|_| !new.is_empty() && !arrived.contains("extends"))
        {
            findings.extend(dropped(subject, file, setting));
        }
    }
    for file in subject.files.iter().filter(|file| file.new.role == Role::Data) {
        findings.extend(lowered_in_command(file));
    }
    findings
}

/// A demand that is gone. One on certain paths may go with them.
fn dropped(subject: &Subject, file: &File, setting: &Setting) -> Option<Finding> {
    let Setting { parent, key, line, .. } = setting;
    let lost = |message| file.loss(Rule::GateWeakened, *line, message, FIX);
    if !parent.contains(['/', '.']) || !is_floor(setting) || parent.starts_with("tool.") {
        return Some(lost(format!("`{key}` is no longer required")));
    }
    let finding = lost(format!("`{key}` is no longer required of {parent}"));
    // Its longest part without a wildcard, between slashes.
    let fixed = parent.split('*').max_by_key(|part| part.len()).unwrap_or_default();
    let fixed = format!("/{}/", fixed.trim_start_matches("./").trim_matches('/'));
    let under: Vec<_> = (subject.files.iter())
        .map(|file| (format!("/{}/", file.old.path), &file.change.status))
        .filter(|(path, _)| path.contains(&fixed))
        .collect();
    if under.is_empty() || under.iter().any(|(_, status)| **status != FileStatus::Deleted) {
        return Some(finding);
    }
    // Files of a folder that the change leaves alone cannot be seen from here.
    let is_folder = under.iter().any(|(path, _)| !path.ends_with(&fixed));
    is_folder.then_some(Finding { severity: Severity::Medium, ..finding })
}

/// The test ran before, even where pytest had no settings.
fn leaves_out_a_test(setting: &Setting) -> bool {
    setting.key == "addopts" && setting.value.split([' ', '=']).any(is_one_test_file)
}

/// Whether the checker already ran, with nothing set in this file.
fn had_defaults(file: &File) -> bool {
    let name = file.old.path.file_name();
    !file.old.text.is_empty() && (name == "Cargo.toml" || is_dedicated(name))
}

fn normal(key: &str) -> String {
    key.to_lowercase().replace(['-', '_'], "")
}

fn number(setting: &Setting) -> Option<f64> {
    setting.value.trim_end_matches('%').parse().ok()
}

fn is_floor(setting: &Setting) -> bool {
    regex!(r"^(?:(?:cov)?failunder|lines|branches|functions|statements|target|minimum)$")
        .is_match(&normal(&setting.key))
}

fn is_strictness(setting: &Setting) -> bool {
    regex!(r"^(?:strict|noimplicit|nounused|nounchecked|disallow|warn|checkuntyped|checkjs|checkcoverage)")
        .is_match(&normal(&setting.key))
}

fn is_demand(setting: &Setting) -> bool {
    is_floor(setting) && number(setting).is_some()
        || normal(&setting.key) == "strict" && setting.value.eq_ignore_ascii_case("true")
}

/// How loudly a lint rule speaks, if this is the level of one.
fn level(setting: &Setting) -> Option<u8> {
    let is_rule =
        regex!(r"(?i)rules|lints|pyright").is_match(&setting.context) || setting.key.contains('/');
    match setting.value.to_lowercase().as_str() {
        _ if !is_rule => None,
        "off" | "allow" | "none" | "low" | "medium" => Some(0),
        "0" if setting.context.ends_with("rules") => Some(0),
        "warn" | "warning" => Some(1),
        "error" | "deny" | "forbid" | "high" | "critical" => Some(2),
        _ => None,
    }
}

fn loosening(file: &File, old: Option<&Setting>, new: &Setting) -> Option<(Severity, String)> {
    let Setting { key, value, context, .. } = new;
    let (name, is_ours) = (normal(key), file.new.path.file_name() == OUR_CONFIG);
    let is = |word: &str| value.eq_ignore_ascii_case(word);
    let is_local = regex!(r"overrides|per-file|mypy-").is_match(context) || key.contains('*');
    let is_lenience =
        regex!(r"^(?:ignoreerrors|passwithnotests|informational|ignorebuilderrors|nocheck)$");
    let is_lower = old.and_then(number).zip(number(new)).is_some_and(|(old, new)| new < old);
    let level_before = old.and_then(level);
    let is_quieter = level(new).is_some_and(|now| now < level_before.unwrap_or(1));
    let was_on = old.is_some_and(|old| old.value.eq_ignore_ascii_case("true"));
    let silences = regex!(r"^(?:(?:extend)?ignore|disable|disableerrorcode)$").is_match(&name)
        && !value.contains(['/', '*', '.']);
    let excludes = regex!(r"ignore|exclude|^omit$|^skip").is_match(&name)
        || context.contains("per-file-ignores");
    if is_floor(new) && is_lower
        || is_quieter
        || is_strictness(new) && is("false")
        || is_lenience.is_match(&name) && is("true")
        || was_on && is("false") && matches!(&*name, "enabled" | "recommended")
    {
        let from = old.map(|old| format!(" from {}", old.value)).unwrap_or_default();
        let severity = if is_local && old.is_none() { Severity::Medium } else { Severity::High };
        let what = if is_ours { context.trim_start_matches("rules.") } else { key };
        Some((severity, format!("`{what}` was changed{from} to {value}")))
    } else if is_ours && name == "allow" {
        Some((
            Severity::High,
            format!("`{}` is now allowed on {value}", context.trim_start_matches("rules.")),
        ))
    } else if silences && !is_local {
        Some((Severity::High, format!("`{value}` is no longer checked")))
    } else if name == "addopts"
        && regex!(r"--(?:deselect|ignore)|-k .?not").is_match(value)
        && old.is_none_or(|old| old.value.len() < value.len())
    {
        Some((Severity::High, "The test runner's options now leave tests out".to_owned()))
    } else if excludes
        && ignored_test(new).is_none()
        && !is("false")
        && !regex!(r"node_modules|dist|build|coverage|vendor|generated|venv").is_match(value)
    {
        Some((Severity::Medium, format!("`{key}` now leaves {value} out of a check")))
    } else {
        None
    }
}

/// A limit given as a flag, in any config or script.
fn lowered_in_command(file: &File) -> Vec<Finding> {
    let limit =
        regex!(r"--((?:cov-)?fail-under(?:-lines)?|max-warnings)[= ](\d+)|<(minimum)>([\d.]+)");
    let read = |side: &Side, line| {
        let (_, [flag, value]) = limit.captures(side.uncommented_of(line))?.extract();
        Some((flag.to_owned(), value.parse::<f64>().ok()?))
    };
    let before: Vec<_> =
        file.old.changed_lines().filter_map(|line| read(&file.old, line)).collect();
    let lowered = |line| {
        let (flag, now) = read(&file.new, line).filter(|limit| !before.contains(limit))?;
        let (_, was) = before.iter().find(|(earlier, _)| *earlier == flag)?;
        let message = format!("`{flag}` was changed from {was} to {now}");
        ((now > *was) == flag.starts_with("max"))
            .then(|| file.finding(Rule::GateWeakened, line, message, FIX))
    };
    file.new.changed_lines().filter_map(lowered).collect()
}
