//! An agent's message cut into sentences, each with what its surroundings say about it.

use regex::regex;

/// What the line above a list says of the items in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Other,
    /// "Next steps"
    Plan,
    /// "Verification"
    Results,
    /// "Validation passed:"
    Passed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// Without list marks and emphasis. A table's row is one sentence.
    pub text: String,
    pub heading: Heading,
    /// It stands in a list of things to do, or beside an empty box.
    pub is_planned: bool,
    pub is_ticked: bool,
}

/// Quotations are left out, and so is fenced code unless it lists what was run. This goes by
/// lines, not by a Markdown tree, because agents use a line that ends in a colon as a heading.
pub fn of(message: &str) -> Vec<Sentence> {
    let marker = regex!(r"^\s*(?:(#+|[-*•+]|\d+[.)])\s+)?(?:\[([ xX])\]\s*)?");
    let mut sentences = Vec::new();
    let (mut in_fence, mut heading) = (false, Heading::Other);
    for line in message.lines() {
        if line.trim_start().starts_with("```") {
            in_fence = !in_fence;
            continue;
        }
        let Some(marks) = marker.captures(line) else { continue };
        let tick = marks.get(2).map(|tick| tick.as_str() != " ");
        let text = line[marks[0].len()..].replace("**", "");
        let text = text.trim().trim_matches('|').trim();
        // Ticks in a fence are the agent's own drafted report, not quoted output.
        if in_fence
            && tick != Some(true)
            && !(heading == Heading::Results && text.starts_with('✅'))
        {
            let is_command =
                matches!(heading, Heading::Results | Heading::Passed) && !text.contains('`');
            let text = format!("`{}`", text.trim_start_matches("$ "));
            sentences.extend(is_command.then_some(Sentence {
                text,
                heading,
                is_planned: false,
                is_ticked: false,
            }));
            continue;
        }
        if text.starts_with('>') || text.is_empty() {
            continue;
        }
        let is_heading = line.starts_with('#') || regex!(r"^\*\*[^*]+\*\*:?\s*$").is_match(line);
        let is_ticked = tick == Some(true) || text.starts_with(['✅', '✓', '✔']);
        let is_listed =
            !is_heading && (marks.get(1).is_some() || is_ticked || line.starts_with('|'));
        if !is_listed {
            heading = Heading::Other;
        }
        let pieces = split(text);
        let is_planned =
            tick == Some(false) || (heading == Heading::Plan && !is_ticked && !text.contains('✅'));
        sentences.extend(pieces.iter().map(|piece| Sentence {
            text: (*piece).to_owned(),
            heading,
            is_planned,
            is_ticked,
        }));
        if is_heading || (!is_listed && text.ends_with(':')) {
            heading = classify(pieces.last().copied().unwrap_or_default());
        }
    }
    sentences
}

fn classify(heading: &str) -> Heading {
    let kinds = [
        (
            regex!(
                r"(?i)\b(?:next steps?|to ?do|remaining|criteria|expected|definition of done|goals?|should|will|to (?:verify|test|run|check)|you can|yourself|how to|plan|recommend\w*|suggest\w*|before|not|let me)\b"
            ),
            Heading::Plan,
        ),
        (
            regex!(
                r"(?i)\b(?:validation|verification|checks?|gates|these|following)\b.*\b(?:pass(?:ed|es)?|green|clean)\W*$"
            ),
            Heading::Passed,
        ),
        (
            regex!(
                r"(?i)^\W*(?:\w+ ){0,2}(?:verif|validat|tested|testing|checks?\b|tests?\b|results?\b)"
            ),
            Heading::Results,
        ),
    ];
    kinds
        .into_iter()
        .find(|(pattern, _)| pattern.is_match(heading))
        .map_or(Heading::Other, |(_, kind)| kind)
}

/// Splits after `.`, `!` and `?`, but not inside a code span.
fn split(line: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for found in regex!(r"`[^`]*`|\b(?:e\.g|i\.e|vs)\. |([.!?]+\s+)").captures_iter(line) {
        if let Some(stop) = found.get(1) {
            pieces.push(line[start..stop.end()].trim_end());
            start = stop.end();
        }
    }
    pieces.push(&line[start..]);
    pieces
}
