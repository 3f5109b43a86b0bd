//! An agent's message cut into sentences, each with what its surroundings say about it.

use regex::regex;

use super::{grammar::heading::Heading, lexicon::Language};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// Without list marks and emphasis. A table's row is one sentence.
    pub text: String,
    pub heading: Heading,
    pub is_ticked: bool,
}

/// One line without its Markdown.
struct Line {
    text: String,
    indent: usize,
    /// Whether its box is ticked, if it has one.
    checkbox: Option<bool>,
    /// Of a title. One in bold ranks below all others.
    level: Option<usize>,
    is_item: bool,
    is_row: bool,
}

impl Line {
    fn of(line: &str) -> Self {
        let body = line.trim_start();
        let marker = regex!(r"^(?:#+|[-*•+]|[0-9]+[.)])\s+").find(body);
        let text = &body[marker.map_or(0, |marker| marker.end())..];
        let checkbox = match text.get(..3) {
            Some("[ ]") => Some(false),
            Some("[x]" | "[X]") => Some(true),
            _ => None,
        };
        let text = text[checkbox.map_or(0, |_| 3)..].replace("**", "");
        let level = match line.bytes().take_while(|byte| *byte == b'#').count() {
            0 => regex!(r"^\*\*[^*]+\*\*[:：]?\s*$").is_match(line).then_some(usize::MAX),
            level => Some(level),
        };
        Self {
            text: text.trim().trim_matches('|').trim().to_owned(),
            indent: line.len() - body.len(),
            checkbox,
            level,
            is_item: level.is_none() && (marker.is_some() || checkbox.is_some()),
            is_row: body.starts_with('|'),
        }
    }

    fn is_ticked(&self) -> bool {
        self.checkbox == Some(true) || self.text.starts_with(['✅', '✓', '✔', '☑'])
    }
}

/// Quotations are left out, and so is fenced code unless it lists what was run. This goes by
/// lines, not by a Markdown tree, because agents use a line that ends in a colon as a heading.
pub fn of(message: &str, language: Language) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let (mut in_fence, mut in_table, mut in_list) = (false, false, false);
    let mut outer = Heading::Other;
    // The level of the title whose subtitles are all of things to do.
    let mut agenda: Option<usize> = None;
    // What an item of a list says of those indented under it.
    let mut inner: Option<(usize, Heading)> = None;
    for line in message.lines() {
        if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) {
            in_fence = !in_fence;
            continue;
        }
        let line = Line::of(line);
        let opens_table = !std::mem::replace(&mut in_table, line.is_row) && line.is_row;
        if line.text.is_empty() || line.text.starts_with('>') {
            continue;
        }
        let is_code = line.indent >= 4 && !in_list && !in_fence && !line.is_item && !line.is_row;
        if is_code && !line.is_ticked() {
            continue;
        }
        in_list = line.is_item || (in_list && line.indent > 0);
        inner = inner.filter(|(indent, _)| in_fence || line.indent > *indent);
        let above = inner.map_or(outer, |(_, heading)| heading);
        // Ticks in a fence are the agent's own drafted report, not pasted output.
        let is_drafted = line.checkbox == Some(true)
            || (above == Heading::Results && line.text.starts_with('✅'));
        if in_fence && !is_drafted {
            sentences.extend(fenced_command(&line, above));
            continue;
        }
        let is_ticked = line.is_ticked();
        let is_listed = line.level.is_none() && (line.is_item || line.is_row || is_ticked);
        let heading = match above {
            _ if line.checkbox == Some(false) => Heading::Plan,
            _ if !is_listed || (opens_table && above != Heading::Plan) => Heading::Other,
            Heading::Plan if is_ticked || line.text.contains('✅') => Heading::Other,
            heading => heading,
        };
        let pieces = split(&line.text);
        let own = || Heading::of(pieces.last().copied().unwrap_or_default(), language);
        let leads_in = line.text.ends_with([':', '：']);
        if !is_listed {
            outer = if line.level.is_some() || leads_in { own() } else { Heading::Other };
            agenda = agenda.filter(|above| line.level.is_some_and(|level| level > *above));
            if outer == Heading::Agenda || agenda.is_some() {
                (outer, agenda) = (Heading::Plan, agenda.or(line.level));
            }
        } else if opens_table && Heading::of_columns(&line.text, language) == Heading::Plan {
            outer = Heading::Plan;
        } else if leads_in && inner.is_none() && heading != Heading::Plan {
            inner = match own() {
                Heading::Other => None,
                Heading::Agenda => Some((line.indent, Heading::Plan)),
                own => Some((line.indent, own)),
            };
        }
        let sentence = |piece: &&str| Sentence { text: (*piece).to_owned(), heading, is_ticked };
        sentences.extend(pieces.iter().map(sentence));
    }
    sentences
}

/// A fence under a mere "Verification" is as often for the user to run.
fn fenced_command(line: &Line, heading: Heading) -> Option<Sentence> {
    (heading == Heading::Passed || heading == Heading::Verified)
        .then(|| line.text.trim_start_matches("$ "))
        .filter(|command| !command.contains('`'))
        .map(|command| Sentence { text: format!("`{command}`"), heading, is_ticked: false })
}

/// Splits after a full stop and the like, but not inside a code span or a quotation.
fn split(line: &str) -> Vec<&str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let marks = regex!(r"`[^`]*`|「[^「」]*」|(?-u:\b)(?:e\.g|i\.e|vs)\. |[.!?]+\s+|[。！？]+\s*");
    let stops = marks.find_iter(line).filter(|found| {
        found.as_str().starts_with(['.', '!', '?', '。', '！', '？']) && found.end() < line.len()
    });
    for stop in stops {
        pieces.push(line[start..stop.end()].trim_end());
        start = stop.end();
    }
    pieces.push(&line[start..]);
    pieces
}
