//! Puts single tests of the base back into the change's own test files.

use super::sides::{self, Variant};
use crate::analysis::{
    rules::test_edits::{OldTest, TestEdit},
    scenarios::cases_in,
};

/// `new` are the changed files as the worktree has them.
pub fn put_back<'a>(new: &Variant, tests: impl IntoIterator<Item = &'a OldTest>) -> Variant {
    let mut variant = new.clone();
    for old in tests {
        let path = old.at.file.to_string();
        let text = sides::text_in(&variant, &path).and_then(|text| with_old_form(&path, text, old));
        variant.extend(text.map(|text| (path, sides::content(&text))));
    }
    variant
}

fn with_old_form(path: &str, text: &str, OldTest { case, edit, .. }: &OldTest) -> Option<String> {
    if let TestEdit::Rewritten { new, .. } = edit {
        return Some(text.replacen(&new.text, &case.text, 1));
    }
    // One that is gone goes after another of its suite.
    let sibling = cases_in(path, text).into_iter().find(|other| other.suite == case.suite)?;
    let first = text.lines().nth(sibling.location?.line.checked_sub(1)? as usize)?;
    let indent = &first[..first.len() - first.trim_start().len()];
    let mut lines: Vec<_> = text.lines().collect();
    let restored = format!("{indent}{}", case.text);
    lines.insert(lines.len().min(sibling.last_line as usize), &restored);
    Some(lines.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{diff::change_of, rules::test_edits::TestEdits};

    #[test]
    fn a_deleted_test_comes_back_with_its_marker_inside_its_suite() {
        let test = |name: &str| {
            format!("    #[test]\n    fn {name}() {{\n        assert!({name}s());\n    }}\n")
        };
        let file = |tests: String| format!("#[cfg(test)]\nmod tests {{\n{tests}}}\n");
        let (old, new) = (file(test("add") + &test("count")), file(test("add")));
        let edits = TestEdits::of(&change_of(&[("src/a.rs", &old, &new)]));
        let variant = put_back(&[("src/a.rs".to_owned(), sides::content(&new))].into(), &edits.old);
        assert_eq!(sides::text_in(&variant, "src/a.rs"), Some(&*old));
    }
}
