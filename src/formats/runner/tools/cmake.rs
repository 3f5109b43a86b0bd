//! Builds of C and C++, with the diagnostics of GCC and Clang.

use crate::{
    domain::{
        checks::report::{
            Subject::{Build, Types},
            ToolReport,
        },
        path::Ecosystem::C,
    },
    formats::runner::{
        place,
        scan::{fits, fits_any},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["cmake --build", "ninja", "meson compile"],
    implies: &[Types],
    flags: &[
        (Idle, "-n -t=clean --target=clean -t=targets -t=compdb clean"),
        (Value, "-t --target --config --preset -j --parallel -C"),
    ],
    operands: Value,
    reader: Some(read),
    failure_lines: &["make: *** {}", "gmake: *** {}", "FAILED: {}"],
    ..Tool::new("cmake", Build, C)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for line in lines {
        if fits(line, "[100%] Built target {}") {
            report.saw(true);
        } else if fits_any(
            line,
            &[
                "ninja: build stopped: subcommand failed.",
                "make[{#}]: *** [CMakeFiles/{}",
                "gmake[{#}]: *** [CMakeFiles/{}",
            ],
        ) {
            report.saw(false);
        } else if let Some(found) = place::compiler_line(line, C) {
            report.saw_diagnostic(found);
        }
    }
    report
}
