//! Builds by the Swift package manager and by `xcodebuild`.

use std::collections::HashSet;

use crate::{
    domain::{
        checks::report::{
            Subject::{Build, Types},
            ToolReport,
        },
        path::Ecosystem::Swift,
    },
    formats::runner::{
        place,
        scan::fits_any,
        tool::{Flags, Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["swift build"],
        implies: &[Types],
        flags: &[(Idle, "--show-bin-path"), (Package, "--target --product"), PACKAGE_PATH, VALUES],
        operands: Value,
        reader: Some(read),
        failure_lines: FAILURE_LINES,
        ..Tool::new("swift build", Build, Swift)
    },
    Tool {
        commands: &[
            "xcodebuild",
            "xcodebuild build",
            "xcodebuild build-for-testing",
            "xcodebuild archive",
        ],
        implies: &[Types],
        flags: &[(Idle, "clean"), XCODE_QUERIES, XCODE_VALUES],
        operands: Action,
        failure_lines: FAILURE_LINES,
        ..Tool::new("xcodebuild", Build, Swift)
    },
];

pub const PACKAGE_PATH: Flags = (Folder, "--package-path");
pub const VALUES: Flags = (
    Value,
    "-c --configuration -j --jobs --scratch-path --build-path --arch --triple -Xswiftc -Xcc -Xlinker",
);
pub const XCODE_QUERIES: Flags = (
    Idle,
    "-list -version -showsdks -showdestinations -showBuildSettings -showTestPlans -dry-run \
    -resolvePackageDependencies -exportArchive -downloadPlatform -runFirstLaunch -license",
);
pub const XCODE_VALUES: Flags = (
    Value,
    "-project -workspace -scheme -target -configuration -destination -sdk -arch \
    -derivedDataPath -resultBundlePath -archivePath",
);
pub const FAILURE_LINES: &[&str] = &[
    "error: fatalError",
    "error: Build failed",
    "error: {} command failed {}",
    "xcodebuild: error: {}",
    "({#} failure{})",
];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let built = [
        "Build complete! ({}s)",
        "Build complete!",
        "Build of {} complete! ({}s)",
        "** BUILD SUCCEEDED **{}",
        "** TEST BUILD SUCCEEDED **{}",
        "** ARCHIVE SUCCEEDED **{}",
    ];
    let failed = [
        "** BUILD FAILED **{}",
        "** TEST BUILD FAILED **{}",
        "** ARCHIVE FAILED **{}",
        "The following build commands failed:",
    ];
    // Each file that is compiled may repeat a diagnostic.
    let mut seen = HashSet::new();
    for line in lines {
        if fits_any(line, &built) {
            report.saw(true);
        } else if fits_any(line, &failed) {
            report.saw(false);
        } else if let Some(found) = place::compiler_line(line, Swift).filter(|_| seen.insert(line))
        {
            report.saw_diagnostic(found);
        }
    }
    report
}
