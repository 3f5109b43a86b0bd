//! Definitions and imports, found line by line, so that it works for any language.

use regex::regex;

/// The function, type or constant that this line begins to define.
pub fn defined_name(line: &str) -> Option<&str> {
    let patterns = [
        regex!(r"^function \w[\w.]*[.:](\w+)\("),
        regex!(
            r"^\s*(?:(?:pub(?:\([^)]*\))?|export|default|async|unsafe|const|static|public|private|protected|abstract|final|local)\s+)*(?:fn|def|class|struct|enum|trait|interface|type|function\*?|func(?:\s*\([^)]*\))?)\s+([A-Za-z_]\w*)\s*(?:[(<:{=;\[]|$|extends|implements|struct|interface)"
        ),
        regex!(r"^(?:export\s+|pub\s+)?(?:const|static|let|var)\s+([A-Za-z_]\w*)\s*[:=]"),
        regex!(r"^\s*(?:public|private|protected)\s[^=(;]*?\b([a-z]\w*)\s*\("),
        regex!(r"^([A-Za-z_]\w*)\s*\(\)\s*\{"),
    ];
    patterns.iter().find_map(|pattern| Some(pattern.captures(line)?.get(1)?.as_str()))
}

/// The innermost definition that holds the line at `index`, going by indentation.
pub fn enclosing<'a>(lines: &[&'a str], index: usize) -> Option<&'a str> {
    let mut depth = usize::MAX;
    for line in lines.get(..=index)?.iter().rev().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        // A line such as `) -> T {` ends a signature that began at the same depth.
        if indent < depth && !line.trim_start().starts_with([')', '{']) {
            match defined_name(line) {
                None if indent > 0 => depth = indent,
                name => return name,
            }
        }
    }
    None
}

pub fn is_import(line: &str) -> bool {
    regex!(r#"^\s*(?:(?:pub )?(?:use|mod) [\w:{]|import[ (]|from \S+ import |#include|export .* from |(?:[^=(]*= *)?require\([^()]*\)[\w.]*[;,]?\s*$)"#)
        .is_match(line)
}

pub fn is_comment(line: &str) -> bool {
    regex!(r#"^\s*(?://|#(?:\s|$)|/\*|\*(?:\s|/|$)|--\s|<!--|""")"#).is_match(line)
}

/// The comment in a line of code, wherever it starts.
pub fn comment_in(line: &str) -> Option<&str> {
    let start = regex!(r#"(?:^|\s)(?://|#\s|/\*|--\s|<!--|""")"#).find(line);
    if is_comment(line) { Some(line) } else { start.map(|start| &line[start.start()..]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_definition_from_a_use() {
        for line in [
            "pub(crate) async fn total<T>(",
            "    def total(self):",
            "func (c *Cart) total() int {",
            "export const total = () => 1",
            "  public static int total(Cart c) {",
            "total() {",
            "function Cart:total()",
        ] {
            assert_eq!(defined_name(line), Some("total"), "{line}");
        }
        for line in ["    total(cart)", "type the total here", "    let total = 1;"] {
            assert_eq!(defined_name(line), None, "{line}");
        }
    }

    #[test]
    fn a_line_after_a_definition_is_not_inside_it() {
        let lines = ["def a(", "    x,", "):", "    if x:", "", "        go()", "run()"];
        assert_eq!(enclosing(&lines, 5), Some("a"));
        assert_eq!(enclosing(&lines, 6), None);
    }
}
