//! Telling a command's options from its operands. `with_value` lists the options that take the
//! next word, with spaces between them.

pub fn after_options<'w>(mut words: &'w [&'w str], with_value: &str) -> &'w [&'w str] {
    while let [option, rest @ ..] = words
        && option.starts_with('-')
    {
        let takes_value = with_value.split(' ').any(|known| known == *option);
        words = rest.get(usize::from(takes_value)..).unwrap_or_default();
    }
    words
}

pub fn operands<'w>(words: &'w [&'w str], with_value: &str) -> Vec<&'w str> {
    let next = |words| after_options(words, with_value).split_first();
    std::iter::successors(next(words), |(_, rest)| next(rest)).map(|(word, _)| *word).collect()
}

/// The word after the first of these options.
pub fn value_of<'w>(words: &[&'w str], options: &[&str]) -> Option<&'w str> {
    words.array_windows().find(|[option, _]| options.contains(option)).map(|[_, value]| *value)
}

/// Whether a word such as `-rn` holds this one-letter option.
pub fn has_letter(word: &str, letter: char) -> bool {
    word.strip_prefix('-').is_some_and(|letters| {
        letters.chars().take_while(char::is_ascii_alphanumeric).any(|one| one == letter)
    })
}

/// The folders that `find` starts in.
pub fn searched<'w>(arguments: &[&'w str]) -> Vec<&'w str> {
    arguments.iter().copied().take_while(|word| !word.starts_with(['-', '(', '!'])).collect()
}
