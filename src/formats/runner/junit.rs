//! JUnit XML, which most runners can write to a file.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use crate::domain::{
    checks::report::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

#[derive(Debug, thiserror::Error)]
pub enum JunitError {
    #[error("the JUnit report is not well-formed XML at byte {offset}: {cause}")]
    Malformed { offset: u64, cause: quick_xml::Error },
    #[error("the JUnit report ends part-way; the run that wrote it may not have finished")]
    Truncated,
    #[error("this is not a JUnit report: it does not start with <testsuites> or <testsuite>")]
    NotJunit,
}

/// A `<testcase>` that is still open.
struct Case {
    name: String,
    result: Counts,
}

/// Counts the cases themselves, since writers disagree on what a suite's totals include.
/// A test is named `classname::name`.
pub fn parse(xml: &str) -> Result<ToolReport, JunitError> {
    let mut report = ToolReport::new("JUnit XML", Subject::Tests, Ecosystem::Other);
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut counts, mut case) = (Counts::default(), None::<Case>);
    let (mut depth, mut has_root) = (0_usize, false);
    loop {
        let offset = reader.buffer_position();
        let malformed = |cause| JunitError::Malformed { offset, cause };
        match reader.read_event().map_err(malformed)? {
            Event::Start(element) => {
                match (element.local_name().as_ref(), &mut case) {
                    ("testsuites" | "testsuite", _) => has_root = true,
                    _ if depth == 0 => return Err(JunitError::NotJunit),
                    ("testcase", _) => {
                        let name = full_name(&element).map_err(malformed)?;
                        case = Some(Case { name, result: Counts::one(true) });
                    }
                    ("failure" | "error", Some(case)) => case.result = Counts::one(false),
                    // The suite itself failed, in its set-up for one.
                    ("failure" | "error", None) => report.saw(false),
                    ("skipped", Some(case)) if case.result.failed == 0 => {
                        case.result = Counts::one_skipped()
                    }
                    _ => {}
                }
                depth += 1;
            }
            Event::End(element) => {
                depth = depth.saturating_sub(1);
                if let Some(Case { name, result }) =
                    case.take_if(|_| element.local_name().as_ref() == "testcase")
                {
                    counts = counts + result;
                    if result.skipped == 0 {
                        report.saw_name(&name, result.failed == 0);
                    }
                }
            }
            Event::Eof if !has_root => return Err(JunitError::NotJunit),
            Event::Eof if depth > 0 => return Err(JunitError::Truncated),
            Event::Eof => break,
            _ => {}
        }
    }
    report.saw_counts(counts);
    Ok(report)
}

fn full_name(case: &BytesStart) -> quick_xml::Result<String> {
    let mut parts = Vec::new();
    for key in ["classname", "name"] {
        if let Some(attribute) = case.try_get_attribute(key)? {
            parts.push(attribute.normalized_value(XmlVersion::Implicit1_0)?);
        }
    }
    parts.retain(|part| !part.is_empty());
    // jest-junit gives the full name as both.
    parts.dedup();
    Ok(parts.join("::"))
}
