//! Tells real UTF-8 from short legacy text that is valid UTF-8 by chance.
//!
//! About one Chinese or Korean character in six is also a two-byte UTF-8 character, so GBK `毛毛`
//! reads as `ëë`. But both bytes of an everyday legacy character are above A0, and most real UTF-8
//! soon has a byte that is not.

/// How likely it is that a text is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likelihood {
    Unlikely,
    /// It makes a word that someone could choose, such as `αGo`.
    Possible,
    /// It has a character of three bytes, which hardly any legacy text but Thai makes by chance.
    Probable,
    /// Likely enough to need no warning.
    VeryLikely,
    /// Likely enough to doubt an encoding that the user has named.
    Certain,
}

/// The characters before this one are accented Latin, Greek and signs, which may mix with ASCII.
const FIRST_CYRILLIC: char = '\u{400}';

/// Weighs the lines of a record that are not ASCII.
pub(super) fn utf8_likelihood<'a>(lines: impl Iterator<Item = &'a [u8]> + Clone) -> Likelihood {
    const MIN_CERTAIN_BYTES: usize = 16;
    /// Thai letters make no character whose first byte is this high.
    const MIN_NON_THAI_LEAD_BYTE: u8 = 0xe5;

    let chunks = lines.clone().flat_map(<[u8]>::utf8_chunks);
    let bytes = chunks.clone().flat_map(|it| it.valid().bytes()).filter(|byte| !byte.is_ascii());
    let long_characters = bytes.clone().filter(|&byte| byte >= 0xe0).count();
    let invalid_sequences = chunks.filter(|it| !it.invalid().is_empty()).count();
    if invalid_sequences > 0 {
        // A name that is cut within a character is invalid, but no less UTF-8.
        return if long_characters > invalid_sequences {
            Likelihood::Probable
        } else {
            Likelihood::Unlikely
        };
    }
    let is_unlike_legacy = bytes.clone().any(|byte| byte <= 0xa0 || byte >= MIN_NON_THAI_LEAD_BYTE);
    match (is_unlike_legacy, long_characters) {
        _ if bytes.count() >= MIN_CERTAIN_BYTES => Likelihood::Certain,
        (true, 1..) => Likelihood::Certain,
        (true, 0) => Likelihood::VeryLikely,
        (false, _) => {
            let least = lines.flat_map(str::from_utf8).map(line_likelihood).min();
            let floor =
                if long_characters > 0 { Likelihood::Probable } else { Likelihood::Unlikely };
            least.unwrap_or(floor).max(floor)
        }
    }
}

fn line_likelihood(line: &str) -> Likelihood {
    // An account is one word, with a rank after it. More words are a full name or a sentence.
    if line.split_whitespace().nth(2).is_some() && line.chars().all(|c| c < FIRST_CYRILLIC) {
        return Likelihood::VeryLikely;
    }
    let words = line.split([' ', '(']).filter(|word| !word.is_ascii());
    words.map(word_likelihood).min().unwrap_or(Likelihood::VeryLikely)
}

fn word_likelihood(word: &str) -> Likelihood {
    let is_plain = |c: char| c.is_ascii_alphabetic();
    let mut others = word.chars().filter(|c| !c.is_ascii());
    if !others.clone().all(char::is_alphabetic) {
        return Likelihood::Unlikely;
    }
    // An account has its legacy characters before or after its ASCII, as in `king毛`. An accent
    // stands among the letters, as in `Müller`, or ends a name with a capital, as in `José`.
    let has_inner_accent = !word.trim_matches(|c| !is_plain(c)).is_ascii();
    let has_capital = word.starts_with(|c: char| c.is_ascii_uppercase());
    if has_inner_accent || has_capital && others.clone().all(|c| ('à'..='ÿ').contains(&c)) {
        return Likelihood::VeryLikely;
    }
    let is_possible = match word.contains(is_plain) {
        true => others.all(|c| c < FIRST_CYRILLIC),
        false => {
            others.count() > 2
                || word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
        }
    };
    if is_possible { Likelihood::Possible } else { Likelihood::Unlikely }
}
