//! The quiz on the page. It has the questions and their options, and nothing that tells them apart.

use maud::{Markup, html};

use super::{
    code,
    content::{Report, safe},
    elements::{nothing, prose},
};
use crate::{
    domain::quiz::question::Form,
    render::view::listing::{self, Listed, Stretch},
};
use crate::{
    domain::quiz::question::{PASS_PERCENT, Question},
    review::results::quiz_status,
};

pub fn section(report: &Report) -> Markup {
    let Some(quiz) = &report.quiz else {
        let is_passed =
            quiz_status::pass(&report.snapshot.history, &report.snapshot.code).is_some();
        return nothing(if is_passed {
            "The quiz was passed on this very content."
        } else {
            "This change is too small for a fair quiz."
        });
    };
    html! {
        p {
            @if quiz.is_follow_up { "These are about what changed since the last pass. " }
            "It is open book, and " (PASS_PERCENT) "% passes. This page does not know the answers: it gives you a code, which dawnwatch grades once."
        }
        form #questions data-quiz=(quiz.id) {
            @for (index, question @ Question { kind, form, prompt, options, is_judged, .. }) in quiz.questions.iter().enumerate() {
                fieldset {
                    legend { (index + 1) ". " (prose(prompt)) " " span.muted { (kind.name()) @if *is_judged { ", written by a model" } } }
                    @if *form == Form::Point {
                        @for stretch in listing::stretches(question, &report.snapshot.code.change) { (lines(index, &stretch)) }
                    } @else {
                        @for (option, text) in options.iter().enumerate() {
                            label { (radio(index, option)) span { (safe(text)) } }
                        }
                    }
                }
            }
        }
        p #status role="status" { "Answer every question to get your code." }
        pre #command .quote tabindex="0" hidden {}
        noscript { p { "The code needs JavaScript. Without it, run " code { "dawnwatch quiz" } "." } }
    }
}

fn radio(question: usize, option: usize) -> Markup {
    html! { input type="radio" name={ "q" (question) } value=(char::from(b'A' + option as u8)); }
}

fn lines(question: usize, stretch: &Stretch) -> Markup {
    html! {
        p { code { (safe(&stretch.file.path)) } }
        pre.diff.pick tabindex="0" {
            @for Listed { line, option, .. } in &stretch.lines {
                @let text = code::line(line, &Default::default(), &[]);
                @if let Some(option) = option { label { (radio(question, *option)) (text) } } @else { (text) }
            }
        }
    }
}
