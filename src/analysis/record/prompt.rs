//! What the person asked, in their own words.

use std::sync::Arc;

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::{
    analysis::wording,
    domain::{path::file_name, text::clipped},
};

const LONGEST: usize = 4000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Prompt {
    /// Without what a tool wrapped around it.
    pub text: Arc<str>,
    pub request: Request,
    /// Whether it only says yes, picks from a menu, or hands over a plan.
    pub is_approval: bool,
}

/// What a prompt asks for, or approves.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub text: Arc<str>,
    pub line: u32,
    /// Whether it only approves what an earlier session was asked.
    pub is_handover: bool,
}

impl Prompt {
    /// `earlier` is the session's last request, and `offer` the agent's last message.
    pub fn read(raw: &str, line: u32, earlier: Option<&Request>, offer: &str) -> Self {
        let words = own_words(raw);
        let attached: Vec<_> = regex!(r"(?m)^(?:- |## [^\n]*: )((?:[A-Z]:)?[/\\][^\n]*\.\w+)$")
            .captures_iter(raw)
            .map(|found| file_name(found.extract::<1>().1[0]))
            .collect();
        let text: Arc<str> = match attached.first() {
            Some(file) if words.is_empty() => format!("(attached {file})").into(),
            _ => clipped(if words.is_empty() { raw.trim() } else { &words }, LONGEST).into(),
        };
        let hands_over_plan =
            words.is_empty() && attached.iter().any(|file| file.to_lowercase().contains("plan"));
        let is_approval = hands_over_plan || wording::is_approval(&words);
        let request = match (menu_item(&words, offer).or_else(|| plan_title(&words)), earlier) {
            (Some(item), _) => Request { text: item.into(), line, is_handover: false },
            (None, Some(earlier)) if is_approval => earlier.clone(),
            (None, _) => Request { text: text.clone(), line, is_handover: is_approval },
        };
        Self { text, request, is_approval }
    }
}

/// Tools put their own text in elements before or after the person's, or above a title for it.
fn own_words(prompt: &str) -> String {
    let titled = regex!(r"(?m)^## My request[^\n]*:$").splitn(prompt, 2).last();
    let (mut rest, mut words) = (titled.unwrap_or(prompt), String::new());
    // A tool's elements have names of several words, and the HTML that people paste has not.
    while let Some(found) =
        regex!(r"(?m)^\s*<([a-zA-Z]+(?:[-_][a-zA-Z]+)+)(?: [^<>]*)?>").captures(rest)
    {
        let tag = found.get_match();
        let (inside, after) = rest[tag.end()..]
            .split_once(&format!("</{}>", &found[1]))
            .unwrap_or((&rest[tag.end()..], ""));
        words += &rest[..tag.start()];
        words += if found[1].starts_with("user_") && !found[1].contains("instruction") {
            inside
        } else {
            ""
        };
        rest = after;
    }
    (words + rest).trim().to_owned()
}

/// The line of `offer` that a prompt such as "2" or "let's do 2" picks.
fn menu_item(words: &str, offer: &str) -> Option<String> {
    let mut numbers = regex!("[0-9]+").find_iter(words).filter(|_| wording::is_approval(words));
    let (number, None) = (numbers.next()?, numbers.next()) else { return None };
    let items =
        regex!(r"(?mi)^[\s#*|]*(?:option )?([0-9]+)\s*[.):|][\s*]*(.+)$").captures_iter(offer);
    let item = items.filter(|item| item[1] == *number.as_str()).last()?;
    Some(item[2].replace("**", "").trim_matches(['|', ' ']).to_owned())
}

/// An approved plan can come back as a prompt of its own, under one line that says to carry it out.
fn plan_title(words: &str) -> Option<String> {
    let found = regex!(r"(?i)^[^\n]{0,40}\bplan:\s*\n#+ (?:plan: )?([^\n]+)").captures(words)?;
    Some(found[1].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(prompt: &str, offer: &str) -> String {
        let earlier =
            Request { text: "Could carts get a discount?".into(), line: 1, is_handover: false };
        Prompt::read(prompt, 5, Some(&earlier), offer).request.text.to_string()
    }

    #[test]
    fn what_a_tool_wrapped_around_a_prompt_is_left_out() {
        for prompt in [
            "<editor_note>a.py is open</editor_note>\nAdd <b>tax</b>.",
            "<house-rules>\nBe brief.\n</house-rules>\n\n<user_query>Add <b>tax</b>.</user_query>",
            "Add <b>tax</b>.\n<system-reminder>\nIt is late.",
            "# Open tabs\n- a.py\n\n## My request for the agent:\nAdd <b>tax</b>.",
        ] {
            assert_eq!(request(prompt, ""), "Add <b>tax</b>.", "{prompt}");
        }
    }

    #[test]
    fn an_approval_stands_for_the_request_behind_it() {
        let attached = "<tool_note>\nAttached:\n- /tmp/files/plan.md\n</tool_note>";
        for prompt in
            ["yes", "OK, go ahead!", "continue", "Implement the plan", "sí", "继续", attached]
        {
            assert_eq!(request(prompt, "Shall I?"), "Could carts get a discount?", "{prompt}");
        }
        assert_eq!(request("yes, and update the docs", ""), "yes, and update the docs");
    }

    #[test]
    fn a_number_stands_for_its_item_and_a_plan_for_its_title() {
        let offer = "Two ways:\n1. Round down\n2. **Round half up**\nWhich?";
        assert_eq!(request("let's do 2", offer), "Round half up");
        assert_eq!(request("7", offer), "Could carts get a discount?");
        assert_eq!(
            request("Carry out this plan:\n\n# Round half up\n\nFirst", ""),
            "Round half up"
        );
    }
}
