//! Whether a message ends by asking the person something.

use regex::regex;

use crate::domain::text::one_line;

/// The question in its last paragraph, or in the one that leads into a closing list of choices.
pub fn closing(message: &str) -> Option<String> {
    if !message.contains(['?', '？']) {
        return None;
    }
    let prose = regex!(r"(?ms)^\s*```.*?(?:^\s*```|\z)").replace_all(message, "");
    let paragraphs: Vec<&str> = regex!(r"\n\s*\n").split(prose.trim()).collect();
    let is_list =
        |paragraph: &&str| regex!(r"^\s*(?:[-*•]|\**\w{1,2}[.)]\**)\s").is_match(paragraph);
    let start = paragraphs.iter().rposition(|paragraph| !is_list(paragraph)).unwrap_or(0);
    let lines = paragraphs[start..].iter().flat_map(|paragraph| paragraph.lines());
    lines.filter(|line| !line.trim_start().starts_with(['>', '|', '#'])).find_map(question_in)
}

fn question_in(line: &str) -> Option<String> {
    let marks = regex!(r"\?[*_)]*(?:\s|$)|？").find_iter(line);
    let mut asking = marks.filter(|mark| {
        let (before, after) = (&line[..mark.start()], &line[mark.end()..]);
        let is_quoted = ['`', '"'].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
        let is_answered = regex!(r"^\W*(?:Because|Yes|No|It|They)\b").is_match(after);
        !is_quoted && !is_answered && !before.ends_with([' ', '?'])
    });
    let asked = &line[..asking.next()?.end()];
    let start = regex!(r"[.!]\**\s+|。").find_iter(asked).last().map_or(0, |stop| stop.end());
    Some(one_line(asked[start..].replace("**", "").trim_start_matches(['-', ' ']), 300))
}

#[cfg(test)]
mod tests {
    use super::closing;

    #[test]
    fn a_question_to_the_person_is_found() {
        for (message, question) in [
            ("Done. Shall I drop the old table?", "Shall I drop the old table?"),
            ("Done.\n\n**Which `db.rs` driver?** Let me know.", "Which `db.rs` driver?"),
            ("Which do you prefer?\n\n1. Redis\n\n2. Memory", "Which do you prefer?"),
            ("Two things:\n- Keep the flag?\n- Rename it?", "Keep the flag?"),
            ("Run this first?\n\n```sh\nmake\n```", "Run this first?"),
            ("完成了。要继续吗？", "要继续吗？"),
        ] {
            assert_eq!(closing(message).as_deref(), Some(question), "{message}");
        }
    }

    #[test]
    fn other_question_marks_ask_nothing() {
        for message in [
            "What was wrong?\n\nThe cache was stale. Fixed.",
            "Why did it fail? Because the cache was stale.",
            "It now uses `read()? ` and calls /search?q=1.",
            "The dialog says \"Are you sure? \" first.",
            "Done:\n```rust\nlet a = b?\n```",
            "I replaced unwrap with the ? operator.",
            "Let me know if you want more.",
        ] {
            assert_eq!(closing(message), None, "{message}");
        }
    }
}
