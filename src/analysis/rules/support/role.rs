//! What a file is for, which decides the rules that apply to it.

use regex::regex;

use crate::{analysis::generated::is_machine_written, domain::path::FileKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Code that ships.
    Product,
    /// Tests and their helpers.
    Test,
    /// Examples, benchmarks and build code.
    Aside,
    /// Config and data.
    Data,
    /// Prose, and text that nobody here wrote by hand or that only serves as input.
    Foreign,
}

impl Role {
    pub fn of(path: &str, text: &str) -> Self {
        let is_foreign = regex!(
            r"(?:^|/)(?:vendor|vendored|third[_-]party|node_modules|dist|_*generated_*|testdata|_*fixtures_*|_*snapshots_*)/|\.(?:min\.\w+|pb\.go|snap|map|svg)$|_pb2\.py$|[._]gen(?:erated)?\.\w+$"
        );
        let helps_tests = regex!(
            r"(?i)(?:^|/)(?:_*mocks?_*|[\w-]*[_-]tests?|test[_-]?(?:utils?|helpers?|support|ing))/|(?:^|[/._-])(?:mocks?|fakes?|stubs?|test[_-]?(?:utils?|helpers?))[._-][^/]*$|setup[._-]?tests?\.|(?:jest|vitest)\.setup|(?:^|/)(?-i:Mock|Fake|Stub)[^/]*$"
        );
        let is_aside = regex!(
            r"(?:^|/)(?:examples?|samples?|demos?|docs?|bench(?:es|marks?)?|xtask|fuzz|\.\w+)/|(?:^|/)(?:build\.rs|setup\.py|noxfile\.py)$|\.(?:config|stories|d)\.\w+$|\.pyi$"
        );
        match FileKind::of(path) {
            _ if is_foreign.is_match(path) || is_machine_written(text) => Self::Foreign,
            FileKind::Docs | FileKind::Lock => Self::Foreign,
            FileKind::Manifest | FileKind::Other => Self::Data,
            FileKind::Test => Self::Test,
            FileKind::Code if helps_tests.is_match(path) => Self::Test,
            FileKind::Code if is_aside.is_match(path) => Self::Aside,
            FileKind::Code => Self::Product,
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Product | Self::Test | Self::Aside)
    }
}
