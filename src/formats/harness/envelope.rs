//! A task's envelope, and the same limits as a che SPEC states them. The lists stand as often in
//! a code block as in Markdown, so both are read line by line.

use regex::regex;

use crate::{
    domain::{
        location::Location,
        spec::envelope::{Envelope, Term},
    },
    formats::markdown::{self, BlockKind, code_spans},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum List {
    Allowed,
    Forbidden,
    NonGoals,
}

/// The list that is being read, and the line that opened it.
struct Open {
    list: List,
    /// Set if that line is an item, whose list is then the items nested in it.
    indent: Option<usize>,
    /// Set if that line is a heading, whose list runs to the next of its rank.
    level: Option<usize>,
}

pub fn parse(file: &str, text: &str) -> Envelope {
    let (mut envelope, mut open, mut in_code) = (Envelope::default(), None::<Open>, false);
    for (raw, number) in text.lines().zip(1..).filter(|(raw, _)| !raw.trim().is_empty()) {
        let term =
            |text: &str| Term { text: text.to_owned(), location: Location::new(file, number) };
        if regex!(r"^\s*(?:```|~~~)").is_match(raw) {
            in_code = !in_code;
            open = open.filter(|open| in_code || open.level.is_some());
            continue;
        }
        let indent = raw.len() - raw.trim_start().len();
        let bullet = regex!(r"^\s*(?:[-*+•]|\d+[.)])\s+(?:\[.\]\s+)?").find(raw);
        let line = raw[bullet.map_or(0, |bullet| bullet.end())..].trim();
        let level = regex!(r"^#+\s").find(line).filter(|_| !in_code).map(|hashes| hashes.len());
        if regex!(r"(?i)^\W*AC-?\d[\d.]*\W").is_match(line) {
            envelope.criteria.push(term(&line.replace("**", "")));
            continue;
        }
        let content = if let Some((list, rest)) = label(line) {
            open = Some(Open { list, indent: bullet.map(|_| indent), level });
            rest
        } else {
            let is_other_label =
                bullet.is_none() && regex!(r"^\*\*[^*`/]+\*\*:?$|^[\pL ]{1,24}:$").is_match(line);
            open = open.filter(|open| match (level, open.level) {
                (Some(level), own) => own.is_some_and(|own| level > own),
                (None, None) => !is_other_label && open.indent.is_none_or(|own| indent > own),
                (None, Some(_)) => true,
            });
            if level.is_some()
                || is_other_label
                || line.starts_with(['>', '<'])
                || (in_code && line.starts_with('#'))
            {
                ""
            } else {
                line
            }
        };
        match open.as_ref().map(|open| open.list) {
            Some(List::Allowed) => envelope.allowed.extend(paths(content).map(term)),
            Some(List::Forbidden) => envelope.forbidden.extend(paths(content).map(term)),
            Some(List::NonGoals) if content.contains(char::is_alphanumeric) => {
                envelope.non_goals.push(term(&content.replace("**", "")))
            }
            Some(List::NonGoals) | None => {}
        }
    }
    envelope
}

/// The files that a SPEC's table gives to one slice. `None` if it has no such slice.
pub fn files_of_slice(file: &str, text: &str, slice: &str) -> Option<Vec<Term>> {
    let mut column = None;
    markdown::blocks(text).iter().find_map(|block| {
        let BlockKind::Row { cells, is_header } = &block.kind else { return None };
        if *is_header {
            column = cells.iter().position(|title| title.to_lowercase().contains("file"));
        }
        let cell = cells.get(column?).filter(|_| cells[0].trim().eq_ignore_ascii_case(slice))?;
        let term =
            |path: &str| Term { text: path.to_owned(), location: Location::new(file, block.line) };
        Some(paths(cell).map(term).collect())
    })
}

/// The list that a line opens, and what follows the label on that line.
fn label(line: &str) -> Option<(List, &str)> {
    let found = regex!(
        r"(?ix)^[^\pL`/]*
        (?: (?<allowed> allowed | can\ (?:touch|create|modify) | may\ (?:touch|change) )
          | (?<forbidden> forbidden | not\ allowed | (?:cannot|can't|do\ not|must\ not)\ (?:touch|modify) )
          | (?:explicit(?:ly)?\ )? (?: out[\ -]of[\ -]scope | non[\ -]?goals? ) )
        (?:\ (?:paths?|files?|items|to\ \w+))? [\s*]* (?:\([^)]*\))? [\s*]*
        (?: $ | [:：] (?:\*\*(?:\s|$))? (?<rest>.*) | [—–-]\s.* )"
    )
    .captures(line)?;
    let list = match (found.name("allowed"), found.name("forbidden")) {
        (Some(_), _) => List::Allowed,
        (_, Some(_)) => List::Forbidden,
        _ => List::NonGoals,
    };
    Some((list, found.name("rest").map_or("", |rest| rest.as_str().trim())))
}

/// The paths and globs that a line begins with, less the remark after each.
fn paths(line: &str) -> impl Iterator<Item = &str> {
    let remark =
        regex!(r"\s(?:[—–#-]|->|→)\s").find(line).map_or(line.len(), |found| found.start());
    let entries = regex!(r"(?:`[^`]*`|\{[^}]*\}|\([^)]*\)|[^,;·])+").find_iter(&line[..remark]);
    entries.filter_map(|entry| {
        let entry = entry.as_str().trim_start_matches(|c: char| {
            c.is_whitespace() || c == '|' || (!c.is_ascii() && !c.is_alphanumeric())
        });
        let before_remark = entry.split(" (").next()?.trim();
        if before_remark.contains('`') {
            return code_spans(before_remark).next().filter(|span| !span.starts_with('<'));
        }
        let word = before_remark
            .split_whitespace()
            .next()?
            .trim_matches(['"', '\''])
            .trim_end_matches(':');
        let is_alone = !before_remark.contains(' ')
            && !regex!(r"(?i)^(?:none|n/a|nothing)\.?$").is_match(word);
        let is_path = regex!(r"[/*\\]|\.\w").is_match(word)
            && !regex!(r"(?i)^(?:n/a|e\.g|i\.e)").is_match(word);
        let is_placeholder = word.starts_with(['<', '('])
            || !word.contains(|c: char| c.is_alphanumeric() || c == '*');
        ((is_alone || is_path) && !is_placeholder).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> [Vec<String>; 4] {
        let Envelope { allowed, forbidden, non_goals, criteria } = parse("envelope.md", text);
        [allowed, forbidden, non_goals, criteria]
            .map(|terms| terms.into_iter().map(|term| term.text).collect())
    }

    #[test]
    fn an_envelope_lists_its_paths_in_a_code_block() {
        let text = "# Task\n\n## 2. Out of scope\n- PDF export\n\n## Criteria\n- [ ] **AC-1:** a header row\n\n\
            ## Blast Radius\n```\nALLOWED:\n  - src/export/** (NEW, all of it)\n  - Makefile\n  - app/(shop)/[id]/page.tsx (EDIT)\n  - <more>\n\n\
            FORBIDDEN (hands off):\n  src/{auth,billing}/ (theirs)\n  - everything else\n```\nSee notes.md\n## Form\n- src/other.py\n";
        let [allowed, forbidden, non_goals, criteria] = read(text);
        assert_eq!(allowed, ["src/export/**", "Makefile", "app/(shop)/[id]/page.tsx"]);
        assert_eq!(forbidden, ["src/{auth,billing}/"]);
        assert_eq!(non_goals, ["PDF export"]);
        assert_eq!(criteria, ["AC-1: a header row"]);
    }

    #[test]
    fn a_spec_lists_them_under_headings_or_bullets() {
        let text = "## §1 Why\n- **Non-goals (deferred by design):** sharing\n  - tags\n- **Goal:** notes\n\n## §2 Where\n\
            ### ✅ CAN TOUCH\n- `ui/new.tsx` — the form in `ui/`\n### 🆕 Can create\n- `api/a.ts`, `api/b.ts`\n\
            **❌ CANNOT TOUCH:** **/*.sql\n\n**Notes**\n- `docs/x.md`\n";
        let [allowed, forbidden, non_goals, _] = read(text);
        assert_eq!(allowed, ["ui/new.tsx", "api/a.ts", "api/b.ts"]);
        assert_eq!(forbidden, ["**/*.sql"]);
        assert_eq!(non_goals, ["sharing", "tags"]);
    }

    #[test]
    fn prose_that_begins_like_a_label_opens_no_list() {
        assert_eq!(read("Allowed users may export.\n- src/a.py\n"), <[Vec<String>; 4]>::default());
    }

    #[test]
    fn a_slice_has_the_files_of_its_row() {
        let text =
            "| Id | Files |\n|---|---|\n| **F0** | `a.ts` (UI) · `b.ts` (API) |\n| F1 | `c.ts` |\n";
        let files = |id| {
            files_of_slice("spec.md", text, id)
                .map(|terms| terms.into_iter().map(|term| term.text).collect::<Vec<_>>())
        };
        assert_eq!(files("f0").unwrap(), ["a.ts", "b.ts"]);
        assert_eq!(files("F2"), None);
    }
}
