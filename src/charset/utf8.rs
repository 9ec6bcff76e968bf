//! Distinguishes real UTF-8 from short legacy text that is valid UTF-8 by chance.
//!
//! Many Chinese and Korean characters are also valid two-byte UTF-8, so GBK `毛毛` decodes as `ëë`.
//! But both bytes of a common legacy character are above 0xA0, while most real UTF-8 soon has a
//! continuation byte that is not.

/// How likely it is that a text is UTF-8, in increasing order. Each level is named for its effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likelihood {
    Unlikely,
    /// The text decodes to a plausible name, such as `αGo`.
    WinsGuess,
    /// The text has a three-byte character, which legacy text other than Thai rarely forms by
    /// chance.
    OverridesHint,
    /// Likely enough to need no warning.
    NeedsNoWarning,
    /// Likely enough to warn if the user specified another encoding.
    Certain,
}

/// Characters below this are accented Latin, Greek and symbols, which may be mixed with ASCII.
const FIRST_CYRILLIC: char = '\u{400}';

/// Returns how likely it is that a record's non-ASCII lines are UTF-8.
pub(super) fn utf8_likelihood<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Likelihood {
    const MIN_CERTAIN_BYTES: usize = 16;
    /// Thai letters in windows-874 never form a UTF-8 character with a lead byte this high.
    const MIN_NON_THAI_LEAD_BYTE: u8 = 0xe5;

    let chunks = lines.clone().flat_map(<[u8]>::utf8_chunks);
    let bytes =
        chunks.clone().flat_map(|chunk| chunk.valid().bytes()).filter(|byte| !byte.is_ascii());
    let long_characters = bytes.clone().filter(|&byte| byte >= 0xe0).count();
    let invalid_sequences = chunks.filter(|chunk| !chunk.invalid().is_empty()).count();
    if invalid_sequences > 0 {
        // UTF-8 can be invalid only because a name was truncated in the middle of a character.
        return if long_characters > invalid_sequences {
            Likelihood::OverridesHint
        } else {
            Likelihood::Unlikely
        };
    }
    if bytes.clone().count() >= MIN_CERTAIN_BYTES {
        return Likelihood::Certain;
    }
    let is_unlike_legacy = bytes.clone().any(|byte| byte <= 0xa0 || byte >= MIN_NON_THAI_LEAD_BYTE);
    if is_unlike_legacy {
        return if long_characters > 0 { Likelihood::Certain } else { Likelihood::NeedsNoWarning };
    }
    let floor = if long_characters > 0 { Likelihood::OverridesHint } else { Likelihood::Unlikely };
    let least = lines.flat_map(str::from_utf8).map(line_likelihood).min();
    least.unwrap_or(floor).max(floor)
}

fn line_likelihood(line: &str) -> Likelihood {
    // An account is one word, with a rank after it. More words are a full name or a sentence.
    if line.split_whitespace().nth(2).is_some() && line.chars().all(|c| c < FIRST_CYRILLIC) {
        return Likelihood::NeedsNoWarning;
    }
    let words = line.split([' ', '(']).filter(|word| !word.is_ascii());
    words.map(word_likelihood).min().unwrap_or(Likelihood::NeedsNoWarning)
}

fn word_likelihood(word: &str) -> Likelihood {
    let is_ascii_letter = |c: char| c.is_ascii_alphabetic();
    let mut non_ascii = word.chars().filter(|c| !c.is_ascii());
    if !non_ascii.clone().all(char::is_alphabetic) {
        return Likelihood::Unlikely;
    }
    // An account name has its legacy characters before or after its ASCII, as in `king毛`. An
    // accented letter is between ASCII letters, as in `Müller`, or ends a capitalized name, as in
    // `José`.
    let has_inner_accent = !word.trim_matches(|c| !is_ascii_letter(c)).is_ascii();
    let has_capital = word.starts_with(|c: char| c.is_ascii_uppercase());
    if has_inner_accent || (has_capital && non_ascii.clone().all(|c| ('à'..='ÿ').contains(&c))) {
        return Likelihood::NeedsNoWarning;
    }
    let is_possible = if word.contains(is_ascii_letter) {
        non_ascii.all(|c| c < FIRST_CYRILLIC)
    } else {
        non_ascii.count() > 2
            || (word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase))
    };
    if is_possible { Likelihood::WinsGuess } else { Likelihood::Unlikely }
}
