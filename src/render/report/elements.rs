//! The small pieces that the page is made of.

use maud::{Markup, html};

use super::content::safe;
use crate::render::view::{
    finding::FindingView,
    phrases::{Phrase, Tone},
};

pub fn toned(Phrase { text, tone }: &Phrase) -> Markup {
    let class = match tone {
        Tone::Plain => "tag",
        Tone::Muted => "tag muted",
        Tone::Good => "tag good",
        Tone::Warn => "tag warn",
        Tone::Bad => "tag bad",
    };
    html! { span class=(class) { (safe(text)) } }
}

/// Text in which backticks mark code, as in our own messages.
pub fn prose(text: &str) -> Markup {
    let text = safe(text);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } }
        } @else { (text) }
    }
}

pub fn nothing(text: &str) -> Markup {
    html! { p.muted { (text) } }
}

pub fn quoted(text: &str) -> Markup {
    html! { pre.quote { (safe(text)) } }
}

pub fn headline(finding: &FindingView) -> Markup {
    html! { (toned(&finding.label)) " " (prose(finding.message)) (finding.reporter_suffix()) }
}
