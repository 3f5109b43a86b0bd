//! Outside text inside Markdown, where it must stay text.

/// On one line, with nothing in it read as Markdown or HTML.
pub fn plain(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    // An underscore inside a word is no emphasis, and names read better unescaped.
    let special = regex::regex!(r"[\\`*\[\]<>|~&]|\b_+|_+\b|^[#+=-]");
    let escaped =
        |found: &regex::Captures| found[0].chars().flat_map(|c| ['\\', c]).collect::<String>();
    special.replace_all(&line, escaped).into_owned()
}

pub fn code_span(text: &str) -> String {
    let (ticks, line) = (backticks(text, 1), text.replace(['\n', '\r'], " "));
    let pad = if line.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{line}{pad}{ticks}")
}

pub fn fenced(text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}\n{text}\n{fence}")
}

/// More than any run inside `text`, so that the text cannot close them.
fn backticks(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// The items are Markdown already.
pub fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;

    #[test]
    fn markup_in_outside_text_comes_back_as_text() {
        let text = "# <img src=x> [a](b) **c** __init__ snake_case ``` `d` &amp; ~~e~~ | \\";
        for written in [plain(text), code_span(text), fenced(text)] {
            let read: String = Parser::new_ext(&written, Options::all())
                .filter_map(|event| match event {
                    Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                    _ => None,
                })
                .collect();
            assert_eq!(read.trim_end(), text, "{written}");
        }
    }
}
