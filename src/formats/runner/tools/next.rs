//! `next build`, which checks types after it says that it has compiled.

use crate::{
    domain::{
        checks::report::{
            Subject::{Build, Types},
            ToolReport,
        },
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        scan::fits_any,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["next build"],
    implies: &[Types],
    operands: Value,
    reader: Some(read),
    failure_lines: &["Failed to compile.", "Type error: {}", "{}/next/dist/build/index.js:{}"],
    ..Tool::new("next build", Build, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut has_started = false;
    for line in lines.iter().map(|line| line.trim_start_matches(' ')) {
        match line {
            "Creating an optimized production build ..." => has_started = true,
            "Skipping validation of types" => report.implies = &[],
            "> Build error occurred" | "Failed to type check." => report.saw(false),
            // A development server prints it too.
            "Failed to compile." if has_started => report.saw(false),
            _ if fits_any(
                line,
                &[
                    "> Build failed because of {} errors",
                    "Next.js build worker exited with code: {}",
                ],
            ) =>
            {
                report.saw(false)
            }
            // The legend under the table of routes is the last thing that it prints.
            _ if fits_any(line, &["○  (Static) {}", "ƒ  (Dynamic) {}", "●  (SSG) {}"]) => {
                report.saw(true)
            }
            _ => {}
        }
    }
    report
}
