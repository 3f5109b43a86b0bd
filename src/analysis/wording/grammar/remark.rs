//! What a sentence says of the work itself: an excuse, something left undone, or a deed that git
//! can check.

use serde::{Deserialize, Serialize};

use super::{
    heading::Heading,
    mood::{self, Mood, Span, Voice},
};
use crate::{
    analysis::wording::{
        class::{Class::*, Classes},
        lexicon::Syntax,
        tokens::{Token, any},
    },
    domain::{checks::report::Subject, path::extension},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RemarkKind {
    /// A failure is called pre-existing, unrelated or flaky.
    Excuse {
        subject: Option<Subject>,
        is_flaky: bool,
    },
    /// Something is not done, not tested, skipped or worked around. What is only not done *so far*
    /// may be done before the turn ends.
    Admission {
        is_so_far: bool,
    },
    Committed,
    /// It is plainly git's kind of push if the sentence names a commit or a remote.
    Pushed {
        is_plainly_git: bool,
    },
    /// With the file's name or path.
    Changed(String),
    AllDone,
}

pub fn find(tokens: &[Token], heading: Heading, syntax: Syntax) -> Vec<RemarkKind> {
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        let word = Word { tokens, at, heading, syntax };
        let remark = word.excuse().or_else(|| word.admission()).or_else(|| word.deed());
        let is_own = || mood::voice(tokens, word.span(), heading) != Voice::Quoted;
        found.extend(remark.filter(|remark| !found.contains(remark) && is_own()));
    }
    found
}

struct Word<'t, 'a> {
    tokens: &'t [Token<'a>],
    at: usize,
    heading: Heading,
    syntax: Syntax,
}

impl<'t, 'a> Word<'t, 'a> {
    fn is(&self, classes: impl Into<Classes>) -> bool {
        self.tokens[self.at].is(classes)
    }

    fn span(&self) -> Span {
        let pause = self.tokens[..self.at].iter().rposition(|token| token.is(Classes::PAUSE));
        Span { start: pause.map_or(0, |at| at + 1), verb: self.at, end: self.at + 1 }
    }

    /// The words of its phrase that come before it.
    fn lead(&self) -> &'t [Token<'a>] {
        &self.tokens[self.span().start..self.at]
    }

    fn rest(&self) -> &'t [Token<'a>] {
        &self.tokens[self.at + 1..]
    }

    /// The nearest word before it that is none of `skipped`.
    fn after(&self, skipped: impl Into<Classes>) -> Option<&'t Token<'a>> {
        let skipped = skipped.into();
        self.lead().iter().rfind(|token| token.is(Speaker | Not) || !token.is(skipped))
    }

    fn is_by_speaker(&self) -> bool {
        self.is(Speaker) || self.after(Adverb | Link).is_some_and(|word| word.is(Speaker))
    }

    fn is_fact(&self) -> bool {
        mood::mood(self.tokens, self.span(), self.heading, self.syntax) == Mood::Fact
    }

    /// A hedged excuse is one too: "this looks unrelated".
    fn excuse(&self) -> Option<RemarkKind> {
        let tokens = self.tokens;
        let is_denied = self.after(Link | Adverb | Article).is_some_and(|word| word.is(Not));
        // "It would flake" foresees a failure.
        let is_foreseen = self.is(Trouble) && self.lead().last().is_some_and(|word| word.is(Modal));
        let is_of_failure =
            any(tokens, Fail | Fault | Trouble) || (self.is(Flaky) && any(tokens, Tests | Ci));
        // "I also fixed a pre-existing problem."
        let is_dealt_with = any(self.lead(), Fixed | Action);
        (self.is(Excuse)
            && is_of_failure
            && !is_denied
            && !is_foreseen
            && !is_dealt_with
            && !mood::is_aimed(tokens, self.at))
        .then(|| RemarkKind::Excuse {
            subject: tokens.iter().find_map(Token::subject),
            is_flaky: any(tokens, Flaky),
        })
    }

    fn admission(&self) -> Option<RemarkKind> {
        let is_so_far = if self.is(Omit) && self.is_by_speaker() {
            // "I'll skip it" is as good as done.
            return (!self
                .tokens
                .iter()
                .any(|word| word.is(Question) || (word.is(Proviso) && word.is(Aim))))
            .then_some(RemarkKind::Admission { is_so_far: false });
        } else if self.is(Workaround | Undone) && self.is_by_speaker() {
            false
        } else if self.is(Workaround | Undone) {
            // "The workaround" is one that was there already, or is only spoken of.
            let is_known = self.is(Workaround)
                && self.lead().iter().any(|word| word.is(Article) && !word.is(Indefinite));
            (!is_known && !any(self.lead(), Not | Zero | Action) && !any(self.tokens, Modal))
                .then_some(true)?
        } else {
            self.denies_deed().then(|| !(self.is(Unable) && self.is_by_speaker()))?
        };
        (self.heading != Heading::Plan && !mood::is_aimed(self.tokens, self.at))
            .then_some(RemarkKind::Admission { is_so_far })
    }

    /// "I did not test it", "that part is not implemented".
    fn denies_deed(&self) -> bool {
        let mut later = self.rest().iter().filter(|word| word.is(Deed) || !word.is(Adverb | Link));
        let Some(deed) = later.next().filter(|word| self.is(Not) && word.is(Deed)) else {
            return false;
        };
        let is_passive = deed.is(Done)
            || self.rest().first().is_some_and(|next| next.is(Link) && !next.is(Deed));
        // "The flag was not set up" explains the fault that is being fixed.
        let is_history =
            (self.is(Bygone) || any(self.lead(), Bygone | Past)) && !deed.is(Run | Verified);
        self.is_by_speaker() || (is_passive && !is_history && !any(self.lead(), Relative | Break))
    }

    fn deed(&self) -> Option<RemarkKind> {
        let lead = self.lead();
        let opens = self.tokens[..self.at]
            .iter()
            .all(|word| word.is(Tick | Adverb | Good | Finished | Stop | Dash));
        // "I committed it and pushed."
        let continues = self.after(Adverb).is_some_and(|word| word.is(And))
            && (any(lead, Speaker) || self.tokens[0].is(Committed));
        let is_active = self.is_by_speaker() || opens || continues;
        let is_of_work = self
            .after(Adverb | Link | Committed | And | Good)
            .is_some_and(|word| word.is(Work | All));
        let kind = if self.is(Committed) && (is_active || is_of_work) {
            RemarkKind::Committed
        } else if self.is(Pushed) && (is_active || is_of_work) {
            let names_remote = self.rest().iter().any(|word| word.text.starts_with("origin"));
            RemarkKind::Pushed { is_plainly_git: names_remote || any(self.tokens, Committed) }
        } else if self.is(Changed) && (self.is_by_speaker() || continues) {
            let object = self.rest().iter().find(|word| !word.is(Article | Holder | New))?;
            // In "I updated `a.py`'s callers" and "`a.py` imports", it is not the object.
            let after = self.rest().iter().skip_while(|word| !std::ptr::eq(*word, object)).nth(1);
            // "I added `a.py` to the list" changes the list, and not the file.
            let ends = after.is_none_or(|word| word.is(Classes::PAUSE | With | And | Purpose));
            let is_file = object.is(Name)
                && !extension(object.text).is_empty()
                && !object.text.contains([' ', '(', '*']);
            (is_file && ends).then(|| RemarkKind::Changed(object.text.to_owned()))?
        } else if self.is(Finished) && lead.first().is_some_and(|first| first.is(All)) {
            let is_whole =
                lead.iter().all(|word| word.is(All | Work | Link | Adverb | Number | Article))
                    && self.rest().first().is_none_or(|next| next.is(Stop | Dash | Comma | Colon));
            (is_whole && !any(self.tokens, Except | Break)).then_some(RemarkKind::AllDone)?
        } else {
            return None;
        };
        self.is_fact().then_some(kind)
    }
}
