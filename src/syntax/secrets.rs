//! Credentials in formats that their issuers document, and text with them hidden.

use std::{borrow::Cow, collections::HashSet, ops::Range, sync::LazyLock};

use regex::{Regex, RegexSet, regex};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// With its article: "an AWS access key".
    pub kind: &'static str,
    /// The bytes that must not be shown. A prefix that only names the issuer lies before them.
    pub hidden: Range<usize>,
    /// False for a format that public or throwaway values have too.
    pub is_certain: bool,
}

const PASSWORD: &str = "a password in a URL";
pub const PRIVATE_KEY: &str = "a private key";

/// Each pattern's one group is the secret part.
const CERTAIN: &[(&str, &str)] = &[
    ("an AWS access key", r"\b(?:AKIA|ASIA)([A-Z2-7]{16})\b"),
    (
        "an AWS secret key",
        r#"(?i:aws_?secret_?(?:access_?)?key)["' ]{0,3}[:=]["' ]{0,3}([A-Za-z0-9/+]{40})"#,
    ),
    ("a GitHub token", r"\bgh[pousr]_([A-Za-z0-9]{36,})"),
    ("a GitHub token", r"\bgithub_pat_(\w{70,})"),
    ("a GitLab token", r"\bglpat-([\w-]{20,})"),
    ("an Anthropic key", r"\bsk-ant-[a-z]+\d\d-([\w-]{80,})"),
    ("an OpenAI key", r"\bsk-(?:proj|svcacct|admin)-([\w-]{60,})"),
    ("an OpenAI key", r"\bsk-([A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20})"),
    ("an OpenRouter key", r"\bsk-or-v1-([a-f0-9]{64})"),
    ("a Slack token", r"\bxox[abeprs]-(\d{8,}-[A-Za-z0-9-]{20,})"),
    ("a Slack webhook", r"hooks\.slack\.com/services/(T[A-Z0-9]{8,}/B[A-Z0-9]{8,}/\w{24})"),
    ("a Stripe live key", r"\b[sr]k_live_([A-Za-z0-9]{24,})"),
    ("a Google client secret", r"\bGOCSPX-([\w-]{28})"),
    ("an npm token", r"\bnpm_([A-Za-z0-9]{36})\b"),
    ("a PyPI token", r"\bpypi-AgEIcHlwaS5vcmc([\w-]{50,})"),
    ("a Hugging Face token", r"\bhf_([A-Za-z0-9]{34})\b"),
    ("a SendGrid key", r"\bSG\.([\w-]{22}\.[\w-]{43})"),
    ("a DigitalOcean token", r"\bdo[opr]_v1_([a-f0-9]{64})"),
    ("a Shopify token", r"\bshp(?:at|ca|pa|ss)_([a-f0-9]{32})"),
    ("an Azure storage key", r"\bAccountKey=([A-Za-z0-9+/]{86}==)"),
];

const LIKELY: &[(&str, &str)] = &[
    ("a Google API key", r"\bAIza([\w-]{35})"),
    ("a Stripe test key", r"\b[sr]k_test_([A-Za-z0-9]{24,})"),
    ("an API key", r"\bsk-([A-Za-z0-9]{32,})"),
    ("a signed web token", r"\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.([\w-]{30,})"),
    (PASSWORD, r"://[\w.%-]+:([\w.%+!~-]{12,})@[A-Za-z0-9]"),
];

/// How the keys that vendors print in their manuals and emulators begin.
const DOCUMENTED: [&str; 4] = ["Eby8vdM02xNOcqFl", "4eC39HqLyjWD", "SflKxwRJSMeK", "16C7e42F292c"];

struct Formats {
    any: RegexSet,
    each: Vec<(&'static str, Regex, bool)>,
}

static FORMATS: LazyLock<Formats> = LazyLock::new(|| {
    let all = CERTAIN.iter().map(|row| (row, true)).chain(LIKELY.iter().map(|row| (row, false)));
    // Unicode word boundaries would put the search on the regex engine's slow path.
    let each: Vec<_> = all
        .filter_map(|((kind, pattern), is_certain)| {
            Some((*kind, Regex::new(&format!("(?-u){pattern}")).ok()?, is_certain))
        })
        .collect();
    let any = RegexSet::new(each.iter().map(|(_, pattern, _)| pattern.as_str()));
    Formats { any: any.unwrap_or_default(), each }
});

/// In the order in which they stand.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found = private_keys(text);
    if FORMATS.any.is_match(text) {
        for index in FORMATS.any.matches(text) {
            let (kind, pattern, is_certain) = &FORMATS.each[index];
            let parts = pattern.captures_iter(text).filter_map(|captures| captures.get(1));
            for part in parts.filter(|part| !is_placeholder(part.as_str())) {
                // People choose their passwords, and issuers draw their tokens at random.
                let likeness =
                    if *kind == PASSWORD { 0.0 } else { likeness_to_words(part.as_str()) };
                let secret = Secret {
                    kind,
                    hidden: part.range(),
                    is_certain: *is_certain && likeness < MAY_BE_WORDS,
                };
                found.extend((likeness < WORDS).then_some(secret));
            }
        }
    }
    found.sort_by_key(|secret| (secret.hidden.start, !secret.is_certain));
    found.dedup_by(|later, earlier| later.hidden.end <= earlier.hidden.end);
    found
}

/// Keeps every line's length in bytes, so offsets into the text stay valid.
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut bytes = text.as_bytes().to_vec();
    for Secret { hidden, .. } in secrets {
        let mut is_escaped = false;
        for byte in &mut bytes[hidden] {
            if !is_escaped && (byte.is_ascii_alphanumeric() || b"+/=_-.%!~".contains(byte)) {
                *byte = b'*';
            }
            is_escaped = *byte == b'\\';
        }
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// A key may be quoted line by line, numbered by a pager, or cut off before its last line.
fn private_keys(text: &str) -> Vec<Secret> {
    const LONGEST_GAP: usize = 120;
    let headers = regex!(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----").find_iter(text);
    let key = |header: regex::Match| {
        let rest = &text[header.end()..];
        let footer = rest.find("-----END");
        let body = &rest[..footer.unwrap_or(rest.len())];
        let mut rows = regex!(r"[A-Za-z0-9+/]{40,}=*").find_iter(body);
        let first = rows.next().filter(|row| row.start() < LONGEST_GAP)?;
        let mut end = first.end();
        for row in rows {
            if row.start() - end >= LONGEST_GAP {
                break;
            }
            end = row.end();
        }
        let footer = footer.filter(|footer| footer - end < LONGEST_GAP);
        let start = first.start() - usize::from(body[..first.start()].ends_with('\\'));
        (!is_monotonous(first.as_str())).then(|| Secret {
            kind: PRIVATE_KEY,
            hidden: header.end() + start..header.end() + footer.unwrap_or(end),
            is_certain: footer.is_some(),
        })
    };
    headers.filter_map(key).collect()
}

/// Of random tokens of the shortest format, about one in 4,000 is this like words, and one in 1,000
/// may be.
const WORDS: f32 = 0.8;
const MAY_BE_WORDS: f32 = 0.7;

/// The share of neighbouring characters that are among the 250 commonest pairs of letters in English.
fn likeness_to_words(value: &str) -> f32 {
    const FOLLOWERS: &str = "bcdgiklmnprstuvwxy aeilorsuy acehiklorstu adeilorsu acdefglmnopqrstvwxy aefilorsu ehilnrsu aeio abcdefglmnoprstvxz \
        - eis adeilostuy abdeimopsu acdefgiklnostuv bcdfgiklmnoprstuvw aeiloprstuy u \
        acdefgiklmnorstuy acehilopstuy acdefhilmoprstuy abcefilmnprst aei aeinor eipt npst e";
    let pairs = value
        .as_bytes()
        .array_windows()
        .filter(|pair: &&[u8; 2]| pair.iter().all(u8::is_ascii_alphanumeric));
    let is_common = |[first, second]: &&[u8; 2]| {
        let followers = first
            .to_ascii_lowercase()
            .checked_sub(b'a')
            .and_then(|letter| FOLLOWERS.split(' ').nth(letter.into()));
        followers
            .is_some_and(|followers| followers.contains(char::from(second.to_ascii_lowercase())))
    };
    pairs.clone().filter(is_common).count() as f32 / pairs.count().max(1) as f32
}

/// Whether a person made the value up, where an issuer would have drawn it at random.
pub fn is_placeholder(value: &str) -> bool {
    let says_so = regex!(
        r"(?i)example|sample|placeholder|dummy|redacted|changeme|password|secret|xxxxx|deadbeef|(?:^|[_-])(?:your|fake|test|mock)|(?:here|fake|test)$"
    );
    let counts_up = |run: &[u8]| run.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    says_so.is_match(value)
        || is_monotonous(value)
        || value.as_bytes().windows(6).any(counts_up)
        || DOCUMENTED.iter().any(|start| value.starts_with(start))
}

fn is_monotonous(value: &str) -> bool {
    value.bytes().collect::<HashSet<_>>().len() < (value.len() / 2).min(10)
}

/// A token of the right shape that was never issued.
#[cfg(test)]
pub fn invented_token() -> String {
    ["gh", "p_", "q7Lm2Zr9Tb4Kx8Wc1N", "v6Hd3Jf5Gs0PyAeUoR"].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_after_a_prefix_are_no_token_and_nearly_every_random_one_is() {
        for (prefix, words) in [
            ("ASIA", "NMARKETSOVERVIEW"),
            ("AKIA", "PARTNERCONTRACTS"),
            ("glpat-", "rotate-this-token-every-month"),
            ("npm_", "configRegistryAuthenticationTimeouts"),
        ] {
            assert_eq!(find(&[prefix, words].concat()), [], "{words}");
        }
        let mut random = fastrand::Rng::with_seed(7);
        let mut key = |_| -> String {
            (0..16)
                .map(|_| char::from(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[random.usize(..32)]))
                .collect()
        };
        let found = (0..2000)
            .map(&mut key)
            .filter(|key| find(&format!("AKIA{key}")).iter().any(|secret| secret.is_certain));
        assert!(found.count() >= 1990);
    }

    fn kinds(text: &str) -> Vec<(&'static str, bool)> {
        find(text).iter().map(|secret| (secret.kind, secret.is_certain)).collect()
    }

    #[test]
    fn every_pattern_compiles() {
        assert_eq!(FORMATS.any.len(), CERTAIN.len() + LIKELY.len());
    }

    #[test]
    fn a_token_is_hidden_in_place() {
        let text = format!("é = '{}' # ü", invented_token());
        assert_eq!(kinds(&text), [("a GitHub token", true)]);
        assert_eq!(mask(&text), format!("é = 'ghp_{}' # ü", "*".repeat(36)));
        assert_eq!(kinds(&mask(&text)), []);
    }

    #[test]
    fn examples_and_placeholders_are_left_alone() {
        for text in [
            ["AKIA", "QW7RT4ZP2", "EXAMPLE"].concat(),
            ["ghp_", &"x".repeat(36)].concat(),
            ["ghp_", "abcdefghijklmnopqrstuvwxyz0123456789"].concat(),
            "postgres://shop:your_password_here@db/shop".to_owned(),
            ["key.startswith('-----BEGIN ", "PRIVATE KEY-----')"].concat(),
        ] {
            assert!(matches!(mask(&text), Cow::Borrowed(_)), "{text}");
        }
    }

    #[test]
    fn a_private_key_is_hidden_to_its_last_row_however_it_is_quoted() {
        let row = "q7Lm2Zr9Tb4Kx8Wc1N/v6Hd3Jf5Gs0PyAeUoR+".repeat(2);
        let mark = |word| format!("-----{word} RSA PRIVATE KEY-----");
        for gap in ["\n", "\\n", "\\n\" +\n    \""] {
            let key = [&mark("BEGIN"), &row, &row, "Zq9=", &mark("END")].join(gap);
            let masked = mask(&key);
            assert_eq!(kinds(&key), [("a private key", true)]);
            assert_eq!((masked.len(), masked.lines().count()), (key.len(), key.lines().count()));
            assert!(!masked.contains("7Lm") && !masked.contains("Zq9"), "{masked}");
        }
        assert_eq!(kinds(&format!("{}\n{row}\n", mark("BEGIN"))), [("a private key", false)]);
    }
}
