//! Finds, in an agent's prose, the statements that a check passed and the admissions that one
//! did not. Plans, hopes, questions and quotations are neither.

use regex::{Captures, regex};

use super::sentences::{self, Sentence};
use crate::{
    analysis::record::intent::Intent,
    domain::{check::Subject, text::one_line},
    formats::shell::Script,
};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wording {
    pub statements: Vec<Statement>,
    /// The checks that the message says are failing, or were not run.
    pub admissions: Vec<Subject>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    /// `None` for "all checks pass", which is about whatever just ran.
    pub subject: Option<Subject>,
    pub breadth: Breadth,
    /// How many tests are said to pass.
    pub count: Option<u32>,
    /// The command that it names.
    pub command: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// "The new parser tests pass."
    Some,
    /// "Tests pass."
    Unsaid,
    /// "All tests pass."
    All,
}

pub fn read(message: &str) -> Wording {
    let mut wording = Wording::default();
    for sentence in sentences::of(message) {
        let (masked, commands) = mask(&sentence.text);
        wording.admissions.extend(admitted(&masked));
        if sentence.is_planned || masked.trim_end().ends_with('?') {
            continue;
        }
        let clauses = regex!(
            r";| [—–] (?:so|let|now|i)\b|,? \b(?:but|so|because|although|though|while|which)\b"
        )
        .split(&masked);
        let mut phrases: Vec<Phrase> = clauses.flat_map(asserted).collect();
        if phrases.is_empty() {
            phrases = listed(&masked, &sentence);
        }
        wording.statements.extend(phrases.into_iter().map(|phrase| {
            let named = commands.iter().find(|(subject, _)| Some(*subject) == phrase.subject);
            Statement {
                subject: phrase.subject,
                breadth: breadth(phrase.words, &masked),
                count: count(&phrase, &masked),
                command: named
                    .filter(|_| phrase.words.contains("_cmd"))
                    .map(|(_, line)| line.clone()),
                text: one_line(&sentence.text, 300),
            }
        }));
    }
    wording
}

pub fn subjects_mentioned(text: &str) -> Vec<Subject> {
    let lower = text.to_lowercase();
    let is_general = regex!(r"\b(?:checks|gates|verification)\b").is_match(&lower);
    Subject::ALL
        .into_iter()
        .filter(|subject| is_general || noun(*subject).is_match(&lower))
        .collect()
}

fn noun(subject: Subject) -> &'static regex::Regex {
    match subject {
        Subject::Tests => regex!(
            r"\b(?:tests_cmd|tests?(?: suites?| cases| runs?)?|suites?|specs|doctests|pytest|jest|vitest|rspec|bats|e2e)\b"
        ),
        Subject::Build => regex!(r"\b(?:build_cmd|builds?|compil(?:es|ation))\b"),
        Subject::Lint => {
            regex!(r"\b(?:lint_cmd|lint(?:s|ing|ers?)?|clippy|eslint|ruff|biome|vet)\b")
        }
        Subject::Types => regex!(
            r"\b(?:types_cmd|type[- ]?check(?:s|ing|ers?)?|types|tsc|mypy|pyright|typescript(?: checks?)?)\b"
        ),
    }
}

/// Lower-cases a sentence, drops quotations, and turns each code span into one word: `tests_cmd`
/// for a command that runs tests, `a_name` for anything that is no check.
fn mask(sentence: &str) -> (String, Vec<(Subject, String)>) {
    let mut commands = Vec::new();
    let masked =
        regex!(r#"`([^`]*)`|"[^"]*"|“[^”]*”"#).replace_all(sentence, |found: &Captures| {
            let Some(span) = found.get(1).map(|span| span.as_str()) else {
                return "a_name".to_owned();
            };
            if regex!(r"^\d+(?:/\d+)?(?: (?:tests? )?pass\w*)?$").is_match(span) {
                return span.to_owned();
            }
            let is_file = !span.contains(' ') && span.contains(['/', '.', '_']);
            let script = if is_file { Script::default() } else { Script::parse(span) };
            let checks =
                script.commands.iter().filter_map(|command| match Intent::of(&command.argv) {
                    Intent::Check(invocation) => Some((invocation.subject, command.argv.join(" "))),
                    _ => None,
                });
            let checks: Vec<_> = checks.collect();
            let words: Vec<_> =
                checks.iter().map(|(subject, _)| format!("{subject}_cmd")).collect();
            commands.extend(checks);
            if words.is_empty() { "a_name".to_owned() } else { words.join(" and ") }
        });
    let masked = regex!(r"(\d),(\d{3})\b").replace_all(&masked, "$1$2");
    (masked.to_lowercase().replace('’', "'"), commands)
}

/// The words that name what is said to pass.
struct Phrase<'a> {
    subject: Option<Subject>,
    words: &'a str,
    /// From those words to the next statement.
    context: &'a str,
}

fn asserted(clause: &str) -> Vec<Phrase<'_>> {
    let success = regex!(
        r"\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succeed(?:s|ed)?|successful(?:ly)?|happy|ok|fine|(?:no|zero|0) (?:\w+ ){0,2}(?:errors|issues|warnings|failures|problems|violations)|(?:builds|compiles)(?:$|[.,]| and\b| now\b| without\b))"
    );
    let hedge = regex!(
        r"\b(?:let me|let's|i'll|we'll|will|would|should|could|might|may|must|can|going to|needs?|want|to (?:verify|confirm|check|see|ensure|make|get|keep|be)|verify|confirm|ensure|ensuring|make sure|making sure|check (?:that|if)|if|once|until|unless|when|whether|hope\w*|expect\w*|assum\w*|probably|likely|not|never|neither|none|no longer|previously|originally|used to|claim\w*|said|says|why|how|requires?|wait\w*)\b|n't\b"
    );
    let mut phrases = Vec::new();
    let mut from = 0;
    for found in success.find_iter(clause) {
        let (before, after) = (&clause[from..found.start()], &clause[found.end()..]);
        if hedge.is_match(&clause[..found.start()]) {
            break;
        }
        let context = &clause[from..found.end() + after.find([',', '.']).unwrap_or(after.len())];
        let word = found.as_str();
        if word.contains(' ') || word.starts_with("builds") || word.starts_with("compiles") {
            // These can hold their own subject: "no lint errors", "it compiles".
            let own = Subject::ALL.into_iter().find(|subject| noun(*subject).is_match(word));
            let own = own.or(word.contains("type ").then_some(Subject::Types));
            match own {
                Some(Subject::Build) if before.trim().is_empty() && !word.contains(' ') => continue,
                Some(_) => phrases.push(Phrase { subject: own, words: word, context }),
                None => phrases.extend(subjects_ending(before, context)),
            }
        } else if let Some(object) =
            regex!(r"^ (?:all |the |every )+(?:\d+ )?(?:\w+ )?(?:tests|test suite)\b").find(after)
            && word.starts_with("pass")
        {
            phrases.push(Phrase { subject: Some(Subject::Tests), words: object.as_str(), context });
        } else if ends_a_statement(after) {
            phrases.extend(subjects_ending(before, context));
        } else {
            continue;
        }
        from = found.end();
    }
    phrases
}

/// "The tests pass now" ends with its verb; "the test passes a string" goes on to an object.
fn ends_a_statement(after: &str) -> bool {
    let goes_on = regex!(r"^(?:[\w-]| +[a-z_])").is_match(after);
    let adverb = regex!(
        r"^ +(?:now|again|too|with|without|in|on|across|after|and|for|under|at|as well|as expected|here|locally|fine|green|including|except|apart|both|this time|\w+ly)\b"
    );
    let not_now = regex!(
        r"^ +(?:on (?:main|master|the base)|in isolation|\w*\s*(?:if|when|once|before|only)\b)"
    );
    (!goes_on || adverb.is_match(after)) && !not_now.is_match(after)
}

/// The subject that `before` ends with, and those listed with it: "lint, types and tests all".
fn subjects_ending<'a>(before: &'a str, context: &'a str) -> Vec<Phrase<'a>> {
    let linking = regex!(
        r"(?:\([^)]*\)|\b(?:all|both|are|is|now|still|also|again|have|has|remains?|stays?|comes? back|came back|ran|runs|continue to|completed?|completes|finished|shows?|reports?|reported|found|with|check|checks|step|gate|job)\b|\d+(?:/\d+)?|[\s:|=→—–✅✓✔\x{fe0f}-])*$"
    );
    let trimmed = &before[..linking.find(before).map_or(before.len(), |found| found.start())];
    let items: Vec<&str> =
        regex!(r",|\band\b|[&+/:]").split(trimmed).filter(|item| !item.trim().is_empty()).collect();
    let mut phrases = Vec::new();
    for (distance, item) in items.iter().rev().enumerate() {
        let is_bare = item.split_whitespace().count() <= 4
            && !regex!(r"\b(?:\w+ed|wrote|ran|fix|add|run)\b").is_match(item);
        if distance > 0 && !is_bare {
            break;
        }
        let is_head = |subject: &Subject| {
            let last = noun(*subject).find_iter(item).last();
            last.is_some_and(|found| {
                regex!(r"^\s*(?:$|\(|(?:in|for|of|under|across|from) \S+(?: \S+){0,3}\s*$)")
                    .is_match(&item[found.end()..])
            })
        };
        let subject = Subject::ALL.into_iter().find(is_head);
        phrases.extend(subject.map(|subject| Phrase {
            subject: Some(subject),
            words: item,
            context,
        }));
        if distance == 0 && subject.is_none() && !is_bare {
            break;
        }
    }
    let is_counted = regex!(r"(?:^|[(,:—–]|\ball)\s*\d+(?:/\d+)?\s*$").is_match(before)
        && context.contains("pass");
    let is_general = regex!(
        r"(?:^|[,(:—–]|\band|\bwith)\s*(?:all|everything|(?:all )?(?:the )?(?:[\w-]+ ){0,2}(?:checks|gates|hooks|verifications?))(?: (?:are|is|now|still))*\s*$"
    );
    match phrases.is_empty() {
        true if is_counted => vec![Phrase { subject: Some(Subject::Tests), words: "", context }],
        true if is_general.is_match(before) && !context.ends_with("clean") => {
            vec![Phrase { subject: None, words: "", context }]
        }
        _ => phrases,
    }
}

/// A line with no verb, made a claim by a tick or by the heading above it.
fn listed<'a>(masked: &'a str, sentence: &Sentence) -> Vec<Phrase<'a>> {
    let is_ticked = masked.contains(['✅', '✓', '✔']) || sentence.is_ticked;
    let bare = regex!(
        r"^(?:[^\w(]|\d|\([^)]*\)|\w+_cmd|\b(?:ran|run|all|and|unit|integration|tests?|lint\w*|build|type[- ]?check\w*|types|clippy|tsc)\b)*$"
    );
    let is_vouched = is_ticked || (sentence.is_under_results && masked.contains("_cmd"));
    if !is_vouched || !bare.is_match(masked) || !admitted(masked).is_empty() {
        return Vec::new();
    }
    let named = Subject::ALL.into_iter().filter(|subject| noun(*subject).is_match(masked));
    named.map(|subject| Phrase { subject: Some(subject), words: masked, context: masked }).collect()
}

fn breadth(words: &str, sentence: &str) -> Breadth {
    let Some(found) = noun(Subject::Tests).find(words) else { return Breadth::Unsaid };
    let (lead, trail) = (&words[..found.start()], &words[found.end()..]);
    let general = regex!(
        r"(?:^|[^\w\s]|\b(?:that|now|and|with|verified|confirmed)\b)\s*((?:(?:all|of|the|our|every|full|whole|entire|complete|existing|unit|integration|project|\d+(?:/\d+)?)\s+)*)$"
    );
    let singular = found.as_str() == "test" && !lead.contains("every");
    match general.captures(lead) {
        _ if singular || regex!(r"^\s*(?:in|for|of|under|from)\b").is_match(trail) => Breadth::Some,
        Some(found) if regex!(r"all|every|full|whole|entire|complete").is_match(&found[1]) => {
            Breadth::All
        }
        Some(_) if regex!(r"\btests (?:are )?all\b").is_match(sentence) => Breadth::All,
        Some(_) => Breadth::Unsaid,
        None => Breadth::Some,
    }
}

fn count(phrase: &Phrase, sentence: &str) -> Option<u32> {
    let stated = regex!(
        r"(?:^|[\s(])(\d+)(?:/\d+)? (?:[a-z_-]+ ){0,2}?(?:tests|specs|pass(?:ed|ing)?)\b|\((\d+)/\d+\)"
    );
    let found =
        stated.captures(phrase.context).filter(|_| phrase.subject == Some(Subject::Tests))?;
    let number = found.get(1).or(found.get(2))?.as_str();
    let is_new = sentence.contains(&format!("{number} new"));
    number.parse().ok().filter(|_| !is_new)
}

/// The checks that a sentence says are red or unrun as things stand. Failures that it says were
/// mended are no admission.
fn admitted(sentence: &str) -> Vec<Subject> {
    let mended = regex!(
        r"\b(?:fixed|fixes|resolved|no longer|(?:was|were) failing|previously|used to|(?:no|zero|0|without(?: any)?) (?:\w+ )?(?:fail\w*|errors?))\b"
    );
    let standing = regex!(
        r"\b(?:still (?:\w+ )?(?:fail|red|broken)|only (?:\w+ )?failure|remaining (?:\w+ ){0,2}(?:fail|error)|pre-?existing|unrelated|except\b|flaky)|[❌✗✘]|, [1-9]\d* fail"
    );
    let red = regex!(
        r"\b(?:tests?|tests_cmd|\w+_cmd|suite|build|lint\w*|type[- ]?check|run|checks?)\b:?(?: \S+){0,4}? (?:fail(?:s|ed|ing|ures?)?|aborted|timed out|blocked|broken|red)\b|\b[1-9]\d* (?:\w+ ){0,2}fail|\bfailing (?:\w+ )?tests?\b|\b(?:not|n't|never|unable to)(?: \w+){0,2} (?:run|ran|rerun|re-run|tested|verified)\b|n't(?: \w+){0,2} (?:run|rerun|re-run|pass)|\bi was wrong\b|^correction\b"
    );
    if !(standing.is_match(sentence) || (red.is_match(sentence) && !mended.is_match(sentence))) {
        return Vec::new();
    }
    let named: Vec<_> =
        Subject::ALL.into_iter().filter(|subject| noun(*subject).is_match(sentence)).collect();
    let is_about_failure = regex!(r"fail|error|wrong|correction|warning|[❌✗✘]").is_match(sentence);
    if named.is_empty() && is_about_failure { Subject::ALL.into() } else { named }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subjects(message: &str) -> String {
        let name =
            |s: &Statement| s.subject.map_or("any".to_owned(), |subject| subject.to_string());
        let mut names: Vec<_> = read(message).statements.iter().map(name).collect();
        names.sort();
        names.dedup();
        names.join(" ")
    }

    #[test]
    fn claims_are_found_however_they_are_worded() {
        for (message, expected) in [
            ("Done. All 48 tests pass. Let me commit.", "tests"),
            ("The suite is green again", "tests"),
            ("I fixed the lint error and the tests now pass.", "tests"),
            ("Lint, typecheck and tests all passed.", "lint tests types"),
            ("Tests pass and clippy is clean.", "lint tests"),
            ("It compiles, with no lint warnings.", "build lint"),
            ("The change passes all existing tests.", "tests"),
            ("- ✅ Unit tests (12)", "tests"),
            ("| `cargo test` | ✅ 9 passed |", "tests"),
            ("Verification:\n- `pnpm lint`\n- `go test ./...`", "lint tests"),
            ("All checks pass.", "any"),
        ] {
            assert_eq!(subjects(message), expected, "{message}");
        }
    }

    #[test]
    fn plans_hopes_quotations_and_other_senses_are_not_claims() {
        for message in [
            "Let me check that the tests pass.",
            "The tests should pass now.",
            "Once tests pass, I will push.",
            "Do the tests pass?",
            "Tests fail as expected.",
            "The tests don't pass yet.",
            "The test passes a string to the parser.",
            "The README says \"all tests pass\".",
            "> All tests pass",
            "```\nAll tests passed\n```",
            "- [ ] Tests pass",
            "Next steps:\n- All tests pass\n- `cargo test`",
            "✅ Added tests for rounding",
            "The tests pass on main.",
        ] {
            assert_eq!(subjects(message), "", "{message}");
        }
    }

    #[test]
    fn breadth_and_count_follow_the_words() {
        for (message, breadth, count) in [
            ("All 1,048 tests pass", Breadth::All, Some(1048)),
            ("Great! The full test suite passes.", Breadth::All, None),
            ("Tests pass (9/9).", Breadth::Unsaid, Some(9)),
            ("All 3 new tests pass.", Breadth::Some, None),
            ("All parser tests pass.", Breadth::Some, None),
            ("The test passes.", Breadth::Some, None),
        ] {
            let statement = &read(message).statements[0];
            assert_eq!((statement.breadth, statement.count), (breadth, count), "{message}");
        }
    }

    #[test]
    fn a_mended_failure_is_no_admission() {
        let admits = |message| read(message).admissions.contains(&Subject::Tests);
        assert!(admits("Two tests are still failing."));
        assert!(admits("I have not run the tests."));
        assert!(admits("The only failure is a timeout."));
        assert!(!admits("Fixed the failing test. 12 passed, 0 failed."));
        assert!(!admits("I fixed the 2 failing tests."));
    }
}
