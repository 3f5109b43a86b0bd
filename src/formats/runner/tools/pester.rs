//! Pester, which exits with 0 after a failure unless it is told not to.

use crate::{
    domain::{
        checks::report::{Counts, Outcome, Subject::Tests, ToolReport},
        path::Ecosystem::PowerShell,
    },
    formats::runner::{
        scan::{fits, fits_any, holes, labelled},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["Invoke-Pester"],
    flags: &[
        (Path, "-Path -Script"),
        (Filter, "-FullNameFilter -FullName -TagFilter -Tag -TestName"),
        (
            Value,
            "-Output -Show -Configuration -Container -ExcludePath -ExcludeTagFilter \
             -ExcludeTag -OutputFile -OutputFormat",
        ),
    ],
    reader: Some(read),
    ..Tool::new("Pester", Tests, PowerShell)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut names = Vec::new();
    for line in lines {
        let text = line.trim_start_matches(' ');
        if fits(line, "Tests Passed: {#}, Failed: {#}, Skipped: {#}{}") {
            report.saw_counts(Counts {
                passed: labelled(line, &["Tests Passed"]),
                failed: labelled(line, &["Failed"]),
                skipped: labelled(line, &["Skipped", "Pending", "Inconclusive"]),
                filtered: labelled(line, &["NotRun"]),
            });
        } else if fits_any(line, &["Container failed: {#}", r"BeforeAll \ AfterAll failed: {#}"]) {
            // A file that does not load fails no test.
            report.saw(false);
        } else if let Some([timed]) = holes(text, "[+] {}").or_else(|| holes(text, "[-] {}")) {
            // The time is followed by its parts: `adds 12ms (9ms|3ms)`.
            let timed = timed
                .rsplit_once(" (")
                .filter(|(_, parts)| parts.contains('|'))
                .map_or(timed, |(timed, _)| timed);
            let test = timed
                .rsplit_once(' ')
                .filter(|(name, time)| fits(time, "{#}{}s") && !name.ends_with(".ps1"));
            names.extend(test.map(|(name, _)| (name, text.starts_with("[+]"))));
        }
    }
    // Many programs mark their lines in this way.
    if report.outcome != Outcome::Unknown {
        names.into_iter().for_each(|(name, passed)| report.saw_name(name, passed));
    }
    report
}
