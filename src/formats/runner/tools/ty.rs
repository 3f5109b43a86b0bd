//! ty. When all is well it prints what Ruff prints.

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Types, ToolReport},
        path::Ecosystem::Python,
    },
    formats::runner::{
        place,
        scan::holes,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["ty check"],
    flags: &[
        (Project, "--project"),
        (Value, "--python --python-version --output-format --exclude --ignore"),
    ],
    reader: Some(read),
    ..Tool::new("ty", Types, Python)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1).unwrap_or(&"");
        if let Some(found) = place::ruled_heading(line, next, Python).or_else(|| concise(line)) {
            report.saw_diagnostic(found);
        }
    }
    report
}

fn concise(line: &str) -> Option<Diagnostic> {
    let [at, rule, message] = holes(line, "{}: error[{}] {}")?;
    let location = place::parse(at).filter(|at| at.file.contains(".py"))?;
    Some(Diagnostic::new(location, Some(rule), message, true))
}
