//! Plain ASCII, for terminals and fonts that have nothing else. Every character keeps its width.

use unicode_width::UnicodeWidthChar;

const REPLACEMENTS: [(&str, char); 21] = [
    ("─╌━⎯–—−", '-'),
    ("│", '|'),
    ("╭╮╰╯┌┐└┘├┤┬┴┼✔✓", '+'),
    ("✖✗✘×", 'x'),
    ("▸▶›»→↩", '>'),
    ("«←", '<'),
    ("↑⇧", '^'),
    ("↓", 'v'),
    ("◆●◉•★", '*'),
    ("○∅", 'o'),
    ("·", '.'),
    ("…", '~'),
    ("“”", '"'),
    ("‘’", '\''),
    ("✎§", '#'),
    ("⚠", '!'),
    ("▁▂", '_'),
    ("▃▄", '='),
    ("▅▆▇█", '#'),
    ("␛␍␊", '^'),
    ("\u{a0}", ' '),
];

pub fn of(text: &str) -> String {
    let plain = |c: char| match REPLACEMENTS.iter().find(|(fancy, _)| fancy.contains(c)) {
        _ if c.is_ascii() => std::iter::repeat_n(c, 1),
        found => {
            std::iter::repeat_n(found.map_or('?', |(_, plain)| *plain), c.width().unwrap_or(0))
        }
    };
    text.chars().flat_map(plain).collect()
}
