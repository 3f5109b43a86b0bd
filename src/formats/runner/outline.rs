//! Suites that a runner shows by indentation alone.

#[derive(Default)]
pub struct Outline<'a> {
    /// The open suites, outermost first, each with its indentation.
    suites: Vec<(usize, &'a str)>,
    last_result_indent: usize,
}

impl<'a> Outline<'a> {
    /// Opens the suite that `line` names.
    pub fn open(&mut self, line: &str, title: &'a str) {
        self.close_from(indent(line));
        self.suites.push((indent(line), title));
        self.last_result_indent = 0;
    }

    /// The full name of the test on `line`.
    pub fn name(&mut self, line: &str, title: &str, separator: &str) -> String {
        self.close_from(indent(line));
        let suites = self.suites.iter().map(|(_, suite)| *suite);
        suites.chain([title]).collect::<Vec<_>>().join(separator)
    }

    /// Takes each result in turn, for runners that give a suite one of its own after its tests'.
    pub fn ends_suite(&mut self, line: &str) -> bool {
        std::mem::replace(&mut self.last_result_indent, indent(line)) > indent(line)
    }

    fn close_from(&mut self, indent: usize) {
        self.suites.truncate(self.suites.partition_point(|(open, _)| *open < indent));
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
