//! Untranslated text for users, in a file that translates its other text.

use regex::regex;

use super::support::{File, Hit, Side, Subject};
use crate::{
    domain::findings::{finding::Finding, rule::Rule},
    syntax::model::Span,
};

pub fn check(subject: &Subject) -> Vec<Finding> {
    let translates = |side: &Side| {
        let call = regex!(
            r"^(?:\$?t|t!|fl!|_|tr|n?gettext(?:_lazy)?|(?:\w+\.)*(?:i18n\.[tT]|formatMessage|translate))$"
        );
        let is_message = |first: &Span| side.code_of(*first).starts_with(['"', '{']);
        side.calls.iter().any(|found| {
            call.is_match(&found.callee) && found.arguments.first().is_some_and(is_message)
        })
    };
    // Markup is for users wherever it stands, so there one translated file speaks for the project.
    let has_translated_markup =
        subject.files.iter().any(|file| file.old.path.ends_with('x') && translates(&file.old));
    let hits = subject.introduced(Rule::HardcodedText, cue, spot).into_iter();
    hits.filter(|(file, _)| {
        translates(&file.old)
            || translates(&file.new)
            || has_translated_markup && file.new.path.ends_with('x')
    })
    .map(|(file, hit)| {
        hit.finding(file, Rule::HardcodedText, "Pass it through the translation function.")
    })
    .collect()
}

fn cue(file: &File) -> bool {
    file.new.path.ends_with('x')
        || file.may_mention(regex!(
            r"(?-u)\b(?:[tT_]|fl|tr|n?gettext\w*|formatMessage|translate)!?\s*[(<]"
        ))
}

fn spot(side: &Side) -> Vec<Hit> {
    let is_shown = regex!(
        r"(?i)\b(?:label|title|placeholder|alt|tooltip|help_text|verbose_name)\s*[=:]\s*$|\b(?:alert|confirm|flash|toast(?:\.\w+)?|set_?text|set_?title|ValidationError)\(\s*$"
    );
    let labels = side.strings.iter().filter(|string| {
        let lead = Span { end: string.start, ..side.line(string.line) };
        is_shown.is_match(side.code_of(lead))
            && regex!(r"^\W\p{Lu}\p{Ll}").is_match(side.text_of(**string))
    });
    let is_wrapped = |text: &Span| side.code_of(side.line(text.line)).contains("<Trans");
    let markup = side
        .markup_text
        .iter()
        .filter(|text| regex!(r"\p{L}{2}").is_match(side.text_of(**text)) && !is_wrapped(text));
    let hit = |text: &Span| {
        Hit::new(*text, side.text_of(*text), format!("{} is not translated", side.quote(*text)))
    };
    markup.chain(labels).filter(|text| side.ships(**text)).map(hit).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::support::testing::*, check};

    #[test]
    fn counts_only_where_other_text_is_translated() {
        let cases = [
            ("a.tsx", "const a = <p title={t('pay')}>Pay now</p>"),
            ("a.py", "flash(_('Paid'))\nflash('Card declined')\nlog('Card declined')\n"),
        ];
        assert_snapshot!(flagged(check, cases));
        let lookalikes = [
            ("a.tsx", "const a = <p title='Pay'>Pay now</p>"),
            ("a.tsx", "const a = <p className='Wide'>{t('pay')}: 3</p>"),
        ];
        assert_quiet(check, lookalikes);
    }
}
