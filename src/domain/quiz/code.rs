//! The code that a report's page makes of a person's choices. `render/report/quiz.js` writes it.

use std::str::FromStr;

use regex::regex;

pub const ID_LENGTH: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QuizCode {
    pub quiz: String,
    pub chosen: Vec<usize>,
}

/// Two digits that catch a slip of the hand, which would otherwise use up the attempt.
pub fn check_digits(body: &str) -> u32 {
    body.bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 97)
}

impl FromStr for QuizCode {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let plain = typed.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let parts = regex!(r"^(([0-9A-F]{6})([A-P]+))(\d\d)$").captures(&plain);
        let parts = parts.ok_or("it is not of the form 3FA91C-BDACB-47")?;
        if parts[4].parse() != Ok(check_digits(&parts[1])) {
            return Err("its check digits do not fit, so a character is mistyped");
        }
        Ok(Self {
            quiz: parts[2].to_owned(),
            chosen: parts[3].bytes().map(|letter| usize::from(letter - b'A')).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_reads_in_any_case_and_no_single_slip_goes_unnoticed() {
        let code = format!("3FA91C-BDACB-{:02}", check_digits("3FA91CBDACB"));
        let expected = QuizCode { quiz: "3FA91C".to_owned(), chosen: vec![1, 3, 0, 2, 1] };
        assert_eq!(format!(" {}\r\n", code.to_lowercase().replace('-', "–")).parse(), Ok(expected));
        for (at, own) in code.char_indices().filter(|(_, own)| *own != '-') {
            for other in "0123456789ABCDEFGHIJKLMNOP".chars().filter(|other| *other != own) {
                assert!(
                    format!("{}{other}{}", &code[..at], &code[at + 1..])
                        .parse::<QuizCode>()
                        .is_err()
                );
            }
        }
    }
}
