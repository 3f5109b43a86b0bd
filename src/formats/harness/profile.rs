//! The project profile of verification-loop, as far as it names commands.

use regex::regex;

use crate::{domain::checks::report::Subject, formats::markdown};

/// The stronger first.
pub const FILES: [&str; 2] =
    [".claude/project-profile/stack.md", ".claude/project-profile/testing.md"];

/// At most one for each subject. One that is marked authoritative wins.
pub fn commands(text: &str) -> Vec<(Subject, String)> {
    let (mut heading, mut found) = (String::new(), Vec::new());
    for block in markdown::blocks(text) {
        if block.heading_level().is_some() {
            heading = block.text.trim().to_lowercase();
            continue;
        }
        for (label, rest) in block.text.lines().filter_map(|line| line.split_once(':')) {
            let label = label.trim().to_lowercase();
            let command =
                markdown::code_spans(rest).next().map(str::trim).filter(|line| is_filled(line));
            let rank = (!label.contains("authoritative"), !heading.contains("verify"));
            found.extend(
                subject(&heading, &label)
                    .zip(command)
                    .map(|(of, line)| (of, rank, line.to_owned())),
            );
        }
    }
    found.sort_by_key(|(subject, rank, _)| (*subject, *rank));
    found.dedup_by_key(|(subject, ..)| *subject);
    found.into_iter().map(|(subject, _, command)| (subject, command)).collect()
}

fn subject(heading: &str, label: &str) -> Option<Subject> {
    let name: String = label.split('(').next()?.chars().filter(|c| c.is_alphabetic()).collect();
    match name.as_str() {
        "all" if heading.starts_with("test command") => Some(Subject::Tests),
        _ if !heading.starts_with("build") => None,
        "build" => Some(Subject::Build),
        "typecheck" | "types" => Some(Subject::Types),
        "lint" => Some(Subject::Lint),
        "test" | "tests" => Some(Subject::Tests),
        _ => None,
    }
}

/// The template's blanks are in square brackets, and a model may write that there is none.
fn is_filled(command: &str) -> bool {
    !regex!(r"(?i)^(?:\[\S.*\]|n/?a|none|-|)$").is_match(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_authoritative_command_wins_and_a_blank_is_no_command() {
        let text = "# Stack\n\n## Build\n- Build: `pnpm build`\n- Test: `pnpm test`\n- Dev: `pnpm dev`\n\n\
            ## BUILD & VERIFY\n- **Type-check (authoritative)**: `tsc -b` (baseline: 12)\n\
            - Lint (authoritative): `[command]`\n- Test (authoritative): `vitest run`\n\n## Notes\n- Lint: `rm -r x`\n";
        let expected = [
            (Subject::Tests, "vitest run"),
            (Subject::Build, "pnpm build"),
            (Subject::Types, "tsc -b"),
        ];
        assert_eq!(commands(text), expected.map(|(subject, line)| (subject, line.to_owned())));
        let testing = "## Test Commands\n- Unit: `a`\n- All: `b`\n";
        assert_eq!(commands(testing), [(Subject::Tests, "b".to_owned())]);
    }
}
