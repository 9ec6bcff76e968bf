//! Detects a record's encoding. General-purpose detectors fail on text this short, so known rank
//! and result words are tried first.

mod decode;
mod guess;
mod label;
mod utf8;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252};

use crate::diagnostic::{Quoted, WarningKind, Warnings};
use crate::input::text::{UTF8_BOM, trim_ascii_padding};
use crate::language::has_non_ascii_word;
use crate::language::player::split_rank;
use crate::language::result::{parse_result, parse_result_comment};
use decode::Damage;
pub use decode::{DecodedLine, Decoding, GuessedText, RawText, TextKind};
use guess::guess;
pub use label::{Charset, UnknownCharset};
use utf8::{Likelihood, utf8_likelihood};

impl Charset {
    /// The encodings that detection considers, in tie-breaking order.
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

/// What is known about a record's encoding before its text is examined.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharsetHints {
    /// The encoding to use regardless of the text.
    pub explicit: Option<Charset>,
    /// The code page of the country that the record names.
    pub regional: Option<Charset>,
    /// The encoding to use when detection could only guess.
    pub preferred: Option<Charset>,
}

impl CharsetHints {
    /// Returns the hints for one record. A UTF-8 BOM at the start of `text` overrides the explicit
    /// encoding, provided that the record is valid UTF-8.
    pub fn for_record(self, text: &[u8], raw_texts: &[RawText<'_>]) -> Self {
        let has_bom = trim_ascii_padding(text).starts_with(UTF8_BOM)
            && !self.explicit.is_some_and(Charset::is_utf16)
            && raw_texts.iter().all(|raw_text| str::from_utf8(raw_text.line.bytes).is_ok());
        if has_bom { Self { explicit: Some(Charset::new(UTF_8)), ..self } } else { self }
    }
}

enum Detection<'a> {
    /// Known words, or byte sequences that cannot be coincidence, identify the encoding.
    Confirmed(Decoding<'a>),
    /// The text decodes to ordinary words, which a name in another encoding rarely does.
    Likely(Decoding<'a>),
    /// Only a guess can choose among the `tied` encodings.
    Ambiguous { tied: Vec<Charset>, utf8: Likelihood },
}

/// Decodes the lines of a record, and warns if the encoding is uncertain or the bytes are invalid.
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
            Detection::Ambiguous { tied, utf8 } => decode_hinted(raw_texts, hints, utf8)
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

/// Decodes in the `explicit` encoding, and warns if the record confirms a different one.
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
        Detection::Ambiguous { utf8, .. } => {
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
            "the record is in {}, which gives {}, but was read as {explicit}, which gives {}",
            other.charset,
            Quoted(&theirs.text),
            Quoted(&ours.text)
        );
        warnings.add_once(ours.number, WarningKind::EncodingMismatch, message);
    }
    decoding
}

/// Decodes in the first hinted encoding that yields no invalid bytes, or returns `None`.
///
/// If the text is probably UTF-8, a legacy hint is ignored, except for windows-874: Thai is the
/// only legacy text that can look that much like UTF-8.
fn decode_hinted<'a>(
    raw_texts: &[RawText<'a>],
    hints: CharsetHints,
    utf8: Likelihood,
) -> Option<Decoding<'a>> {
    let is_possible = |charset: &Charset| {
        !charset.is_utf16()
            && (utf8 < Likelihood::OverridesHint
                || [UTF_8, WINDOWS_874].contains(&charset.encoding()))
    };
    [hints.regional, hints.preferred]
        .into_iter()
        .flatten()
        .filter(is_possible)
        .map(|charset| Decoding::new(charset, raw_texts))
        .find(|decoding| decoding.damage() != Damage::InvalidBytes)
}

fn detect<'a>(raw_texts: &[RawText<'a>]) -> Detection<'a> {
    const NO_BREAK_SPACE: u8 = 0xa0;
    let lines = raw_texts
        .iter()
        .filter(|raw_text| !raw_text.is_ascii())
        .map(|raw_text| raw_text.line.bytes);
    let utf8 = utf8_likelihood(lines.clone());
    let decode = |encoding| Decoding::new(Charset::new(encoding), raw_texts);
    if utf8 == Likelihood::Certain {
        return Detection::Confirmed(decode(UTF_8));
    }
    if utf8 == Likelihood::NeedsNoWarning {
        return Detection::Likely(decode(UTF_8));
    }
    if lines.flatten().all(|&byte| byte.is_ascii() || byte == NO_BREAK_SPACE) {
        return Detection::Likely(decode(WINDOWS_1252));
    }
    detect_by_words(raw_texts, utf8)
}

/// How well an encoding fits a record. Greater is better, and known words count first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    known_words: usize,
    is_valid: bool,
}

/// Tries each encoding, and picks the one that yields the most rank and result words.
fn detect_by_words<'a>(raw_texts: &[RawText<'a>], utf8: Likelihood) -> Detection<'a> {
    let mut trials = Vec::new();
    for charset in Charset::DETECTED {
        let decoding = Decoding::new(charset, raw_texts);
        let known_words = count_non_ascii_words(&decoding, raw_texts);
        let damage = decoding.damage();
        // The words have different bytes in each encoding, so no later one can do better.
        if known_words > 0 && damage == Damage::None {
            return Detection::Confirmed(decoding);
        }
        trials.push((charset, Fit { known_words, is_valid: damage != Damage::InvalidBytes }));
    }
    let best = trials.iter().map(|&(_, fit)| fit).max().unwrap_or_default();
    let tied: Vec<_> =
        trials.into_iter().filter_map(|(charset, fit)| (fit == best).then_some(charset)).collect();
    match tied[..] {
        [only] if best.known_words > 0 => Detection::Confirmed(Decoding::new(only, raw_texts)),
        _ => Detection::Ambiguous { tied, utf8 },
    }
}

/// Counts the non-ASCII rank and result words, which appear only in the correct encoding.
fn count_non_ascii_words(decoding: &Decoding<'_>, raw_texts: &[RawText<'_>]) -> usize {
    let lines = raw_texts.iter().zip(&decoding.lines).filter(|(raw_text, _)| !raw_text.is_ascii());
    lines
        .map(|(raw_text, line)| match raw_text.kind {
            TextKind::Player => {
                let (name, rank) = split_rank(&line.text);
                usize::from(rank.is_some() && has_non_ascii_word(&line.text[name.len()..]))
            }
            TextKind::Result => parse_result(&line.text).map_or(0, |parsed| parsed.non_ascii_words),
            TextKind::LastComment => {
                parse_result_comment(&line.text).map_or(0, |parsed| parsed.non_ascii_words)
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
        for (word, written_in) in
            non_ascii.iter().flat_map(|word| encodings.map(|encoding| (word, encoding)))
        {
            let (bytes, _, is_lossy) = written_in.encode(word);
            for read_as in encodings.into_iter().filter(|&other| other != written_in && !is_lossy) {
                let (misread, _) = read_as.decode_without_bom_handling(&bytes);
                assert!(!non_ascii.contains(&&*misread), "{word} {misread}");
            }
        }
    }
}
