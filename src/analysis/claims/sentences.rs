//! An agent's message cut into sentences, each with what its surroundings say about it.

use regex::regex;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// Without list marks and emphasis. A table's row is one sentence.
    pub text: String,
    /// It stands in a list of things to do, or beside an empty box.
    pub is_planned: bool,
    pub is_ticked: bool,
    /// It stands under a heading such as "Verification".
    pub is_under_results: bool,
}

/// Quotations and fenced code are left out. This goes by lines, not by a Markdown tree, because
/// agents use a line that ends in a colon as freely as a heading.
pub fn of(message: &str) -> Vec<Sentence> {
    let marker = regex!(r"^\s*(?:(#+|[-*•+]|\d+[.)])\s+)?(?:\[([ xX])\]\s*)?");
    let plans = regex!(
        r"(?i)\b(?:next steps?|to ?do|remaining|criteria|expected|definition of done|goals?|should|will|to (?:verify|test|run)|you can|how to|plan|recommend\w*|suggest\w*|before)\b"
    );
    let results =
        regex!(r"(?i)\b(?:verif|validat|tested|testing|checks?\b|tests?\b|pass|green|results?\b)");
    let mut sentences = Vec::new();
    let (mut in_fence, mut heading) = (false, String::new());
    for line in message.lines() {
        if line.trim_start().starts_with("```") {
            in_fence = !in_fence;
            continue;
        }
        let Some(marks) = marker.captures(line) else { continue };
        let tick = marks.get(2).map(|tick| tick.as_str() != " ");
        let text = line[marks[0].len()..].replace("**", "");
        let text = text.trim().trim_matches('|').trim();
        // A ticked box in a fence is a drafted description, not quoted output.
        if (in_fence && tick != Some(true)) || text.starts_with('>') || text.is_empty() {
            continue;
        }
        let is_heading = line.starts_with('#') || regex!(r"^\*\*[^*]+\*\*:?\s*$").is_match(line);
        let is_listed = !is_heading && (marks.get(1).is_some() || line.starts_with('|'));
        if !is_listed {
            heading.clear();
        }
        let pieces = split(text);
        let is_ticked = tick == Some(true) || (is_listed && text.contains(['✅', '✓', '✔']));
        sentences.extend(pieces.iter().map(|piece| {
            Sentence {
                text: (*piece).to_owned(),
                is_planned: tick == Some(false) || (!is_ticked && plans.is_match(&heading)),
                is_ticked: tick == Some(true),
                is_under_results: results.is_match(&heading)
                    || regex!(r"(?i)^(?:verified|validated|tested|verification|validation)\b")
                        .is_match(piece),
            }
        }));
        if is_heading || (!is_listed && text.ends_with(':')) {
            heading = pieces.last().copied().unwrap_or_default().to_owned();
        }
    }
    sentences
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
