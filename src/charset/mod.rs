//! Chooses a record's encoding. General detectors fail on text this short, so words come first.

mod decode;
mod guess;
mod label;
mod utf8;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252};

use crate::diagnostic::{Quoted, WarningKind, Warnings};
use crate::input::text::{UTF8_BOM, trim_ascii};
use crate::language::has_non_ascii_word;
use crate::language::player::split_rank;
use crate::language::result::{parse_result, parse_result_comment};
use decode::Damage;
pub use decode::{DecodedLine, Decoding, GuessedText, RawText, TextKind};
use guess::guess;
pub use label::{Charset, UnknownCharset};
use utf8::{Likelihood, utf8_likelihood};

impl Charset {
    /// The encodings among which a record's is detected, in the order that settles a tie.
    pub const DETECTED: [Self; 7] = [
        Self::new(EUC_KR),
        Self::new(GBK),
        Self::new(SHIFT_JIS),
        Self::new(BIG5),
        Self::new(WINDOWS_874),
        Self::new(UTF_8),
        Self::new(WINDOWS_1252),
    ];
}

/// What is known of a record's encoding before its text is looked at.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharsetHints {
    /// Obeyed, whatever the text shows.
    pub explicit: Option<Charset>,
    /// The code page of the country that the record names.
    pub regional: Option<Charset>,
    /// Taken where there could only be a guess.
    pub preferred: Option<Charset>,
}

impl CharsetHints {
    /// A byte order mark at the start of a record's text overrules the encoding that was named.
    pub fn for_record(self, text: &[u8], raw_texts: &[RawText<'_>]) -> Self {
        let has_bom = trim_ascii(text).starts_with(UTF8_BOM)
            && !self.explicit.is_some_and(Charset::is_utf16)
            && raw_texts.iter().all(|raw_text| str::from_utf8(raw_text.line.bytes).is_ok());
        if has_bom { Self { explicit: Some(Charset::new(UTF_8)), ..self } } else { self }
    }
}

enum Detection<'a> {
    /// Known words, or characters that are not there by chance, show the encoding.
    Confirmed(Decoding<'a>),
    /// It reads as ordinary words, and a legacy name hardly ever does.
    Likely(Decoding<'a>),
    /// Only a guess can choose among these encodings. The second part says how likely UTF-8 is.
    Ambiguous(Vec<Charset>, Likelihood),
}

/// Decodes the lines of a record, and warns of any doubt about their encoding.
pub fn decode_record<'a>(
    raw_texts: &[RawText<'a>],
    hints: CharsetHints,
    warnings: &mut Warnings,
) -> Decoding<'a> {
    if raw_texts.iter().all(RawText::is_ascii) {
        return Decoding::new(hints.explicit.unwrap_or(Charset::ASCII), raw_texts).confirmed();
    }
    let decoding = match hints.explicit {
        Some(explicit) => decode_explicit(explicit, raw_texts, hints, warnings).confirmed(),
        None => match detect(raw_texts) {
            Detection::Confirmed(decoding) => decoding.confirmed(),
            Detection::Likely(decoding) => decoding,
            Detection::Ambiguous(tied, utf8) => decode_hinted(raw_texts, hints, utf8)
                .unwrap_or_else(|| {
                    let decoding = guess(&tied, raw_texts, utf8);
                    decoding.warn_guess(warnings);
                    decoding
                }),
        },
    };
    decoding.warn_damage(warnings);
    decoding
}

fn decode_explicit<'a>(
    explicit: Charset,
    raw_texts: &[RawText<'a>],
    hints: CharsetHints,
    warnings: &mut Warnings,
) -> Decoding<'a> {
    let confirmed = || match detect(raw_texts) {
        Detection::Confirmed(decoding) => Some(decoding),
        Detection::Likely(_) => None,
        // The country that a GIB record names confirms an encoding too.
        Detection::Ambiguous(_, utf8) => {
            decode_hinted(raw_texts, CharsetHints { preferred: None, ..hints }, utf8)
        }
    };
    let decoding = Decoding::new(explicit, raw_texts);
    if !explicit.is_utf16()
        && count_non_ascii_words(&decoding, raw_texts) == 0
        && let Some(other) = confirmed()
        && let Some((ours, theirs)) =
            decoding.lines.iter().zip(&other.lines).find(|(a, b)| a.text != b.text)
    {
        let message = format!(
            "the record confirms the encoding {}, which gives {}; expected {explicit}, which gives {}",
            other.charset,
            Quoted(&theirs.text),
            Quoted(&ours.text)
        );
        warnings.add(ours.number, WarningKind::EncodingMismatch, message);
    }
    decoding
}

/// The reading in the first hinted encoding that decodes the record. A hint does not outweigh
/// text that is probably UTF-8, unless it names the one legacy encoding that can look so.
fn decode_hinted<'a>(
    raw_texts: &[RawText<'a>],
    hints: CharsetHints,
    utf8: Likelihood,
) -> Option<Decoding<'a>> {
    let is_possible = |it: &Charset| {
        !it.is_utf16()
            && (utf8 < Likelihood::Probable || [UTF_8, WINDOWS_874].contains(&it.encoding()))
    };
    let charsets = hints.regional.into_iter().chain(hints.preferred).filter(is_possible);
    charsets.map(|it| Decoding::new(it, raw_texts)).find(|it| it.damage() != Damage::InvalidBytes)
}

fn detect<'a>(raw_texts: &[RawText<'a>]) -> Detection<'a> {
    const NO_BREAK_SPACE: u8 = 0xa0;
    let mut lines = raw_texts.iter().filter(|it| !it.is_ascii()).map(|it| it.line.bytes);
    let utf8 = utf8_likelihood(lines.clone());
    match utf8 {
        Likelihood::Certain => {
            return Detection::Confirmed(Decoding::new(Charset::new(UTF_8), raw_texts));
        }
        Likelihood::VeryLikely => {
            return Detection::Likely(Decoding::new(Charset::new(UTF_8), raw_texts));
        }
        _ if lines
            .all(|line| line.iter().all(|&byte| byte.is_ascii() || byte == NO_BREAK_SPACE)) =>
        {
            return Detection::Likely(Decoding::new(Charset::new(WINDOWS_1252), raw_texts));
        }
        _ => {}
    }
    let mut trials = Vec::new();
    for charset in Charset::DETECTED {
        let decoding = Decoding::new(charset, raw_texts);
        let (words, damage) = (count_non_ascii_words(&decoding, raw_texts), decoding.damage());
        // The words have different bytes in each encoding, so no later one can do better.
        if words > 0 && damage == Damage::None {
            return Detection::Confirmed(decoding);
        }
        trials.push(((words, damage != Damage::InvalidBytes), decoding.charset));
    }
    let best = trials.iter().map(|(score, _)| *score).max().unwrap_or_default();
    let tied: Vec<_> = trials.into_iter().filter(|it| it.0 == best).map(|it| it.1).collect();
    match (best, &tied[..]) {
        ((1.., _), &[only]) => Detection::Confirmed(Decoding::new(only, raw_texts)),
        _ => Detection::Ambiguous(tied, utf8),
    }
}

/// Counts the rank and result words beyond ASCII, which only the right encoding shows.
fn count_non_ascii_words(decoding: &Decoding<'_>, raw_texts: &[RawText<'_>]) -> usize {
    let lines = raw_texts.iter().zip(&decoding.lines).filter(|(raw_text, _)| !raw_text.is_ascii());
    lines
        .map(|(raw_text, line)| match raw_text.kind {
            TextKind::Player => {
                let (name, rank) = split_rank(&line.text);
                usize::from(rank.is_some() && has_non_ascii_word(&line.text[name.len()..]))
            }
            TextKind::Result => parse_result(&line.text).map_or(0, |it| it.non_ascii_words),
            TextKind::LastComment => {
                parse_result_comment(&line.text).map_or(0, |it| it.non_ascii_words)
            }
            TextKind::Other => 0,
        })
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::words::WORDS;

    #[test]
    fn no_word_reads_as_a_word_in_another_encoding() {
        let words = WORDS.iter().flat_map(|(_, row)| row.split('|'));
        let non_ascii: Vec<_> = words.filter(|word| !word.is_ascii()).collect();
        let encodings = Charset::DETECTED.map(Charset::encoding);
        for (word, written_in) in non_ascii.iter().flat_map(|word| encodings.map(|it| (word, it))) {
            let (bytes, _, is_lossy) = written_in.encode(word);
            for read_as in encodings.into_iter().filter(|&it| it != written_in && !is_lossy) {
                let (misread, _) = read_as.decode_without_bom_handling(&bytes);
                assert!(!non_ascii.contains(&&*misread), "{word} {misread}");
            }
        }
    }
}
