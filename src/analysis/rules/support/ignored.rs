//! The settings that keep a test file from its runner.

use crate::{
    domain::path::{FileKind, file_name},
    syntax::settings::Setting,
};

/// A folder or a wildcard is how projects keep one suite apart from another.
pub fn is_one_test_file(pattern: &str) -> bool {
    let path = pattern.split("::").next().unwrap_or(pattern).replace('\\', "");
    let path = path.trim_end_matches('$');
    FileKind::of(path) == FileKind::Test
        && !file_name(path).starts_with('.')
        && !file_name(path).contains('*')
}

pub fn ignored_test(setting: &Setting) -> Option<&str> {
    let is_ignore_list = matches!(
        (&*setting.parent, &*setting.key),
        (_, "testPathIgnorePatterns" | "testIgnore" | "collect_ignore" | "collect_ignore_glob")
            | ("test", "exclude")
    );
    (is_ignore_list && is_one_test_file(&setting.value)).then_some(&setting.value)
}
