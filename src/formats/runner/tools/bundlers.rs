//! JavaScript bundlers. They strip types without checking them.

use crate::{
    domain::{
        checks::report::{Subject::Build, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        scan::fits_any,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["vite build"],
        flags: &[(Value, "-c --config -m --mode --outDir --base")],
        operands: Value,
        reader: Some(vite),
        failure_lines: &["{}at async CAC.<anonymous> {}"],
        ..Tool::new("vite", Build, JavaScript)
    },
    Tool {
        commands: &["esbuild"],
        operands: Value,
        reader: Some(esbuild),
        failure_lines: &["✘ [ERROR] {}", "{#} error", "{#} errors"],
        ..Tool::new("esbuild", Build, JavaScript)
    },
    Tool {
        commands: &["tsup"],
        operands: Value,
        reader: Some(tsup),
        failure_lines: &["Error: Build failed with {}", "{}at failureErrorWithLog {}"],
        ..Tool::new("tsup", Build, JavaScript)
    },
    Tool {
        commands: &["webpack"],
        flags: &[(Idle, "serve init info configtest")],
        operands: Value,
        reader: Some(webpack),
        failure_lines: &["ERROR in {}"],
        ..Tool::new("webpack", Build, JavaScript)
    },
    Tool {
        commands: &["rollup", "tsdown", "parcel build"],
        operands: Value,
        failure_lines: &["[!] {}"],
        ..Tool::new("rollup", Build, JavaScript)
    },
];

fn vite(report: ToolReport, lines: &[&str]) -> ToolReport {
    let failed = ["error during build:", "✗ Build failed in {}s", "x Build failed in {}s"];
    verdicts(report, lines, &["✓ built in {}s"], &failed)
}

/// Its errors are not read, since test runners that use it print them too.
fn esbuild(report: ToolReport, lines: &[&str]) -> ToolReport {
    verdicts(report, lines, &["⚡ Done in {#}ms"], &[])
}

fn tsup(report: ToolReport, lines: &[&str]) -> ToolReport {
    let built = ["CJS ⚡️ Build success in {#}ms", "ESM ⚡️ Build success in {#}ms"];
    verdicts(report, lines, &built, &["CJS Build failed", "ESM Build failed", "DTS Build error"])
}

fn webpack(report: ToolReport, lines: &[&str]) -> ToolReport {
    let built =
        ["webpack {#}.{} compiled successfully{}", "webpack {#}.{} compiled with {#} warning{}"];
    verdicts(report, lines, &built, &["webpack {#}.{} compiled with {#} error{}"])
}

fn verdicts(mut report: ToolReport, lines: &[&str], green: &[&str], red: &[&str]) -> ToolReport {
    for line in lines {
        if fits_any(line, red) {
            report.saw(false);
        } else if fits_any(line, green) {
            report.saw(true);
        }
    }
    report
}
