//! Guesses among encodings that all decode a record, when no known word distinguishes them.

use std::cmp::Reverse;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};

use super::decode::{Damage, Decoding, GuessedText, RawText, TextKind};
use super::label::Charset;
use super::utf8::Likelihood;
use crate::language::player::split_rank;

/// More text than this makes a guess slower, not better.
const MAX_GUESS_BYTES: usize = 4096;
/// The minimum share of common characters for chardetng's guess to be accepted. On a name or two,
/// it often picks an encoding that yields rare characters.
const MIN_COMMON_PERCENT: usize = 60;

/// The correct name is almost always the guess or one of this many alternatives.
const MAX_ALTERNATIVES: usize = 3;

struct CharsetCandidate<'a> {
    decoding: Decoding<'a>,
    encoding: &'static Encoding,
    /// The record's non-ASCII lines, undecoded, up to `MAX_GUESS_BYTES`.
    text: Vec<u8>,
    common_char_percent: usize,
}

/// Decodes `raw_texts` in the most likely of `charsets`. `utf8` is the likelihood that they are
/// UTF-8.
pub(super) fn guess<'a>(
    charsets: &[Charset],
    raw_texts: &[RawText<'a>],
    utf8: Likelihood,
) -> Decoding<'a> {
    let mut candidates: Vec<_> =
        charsets.iter().map(|&charset| CharsetCandidate::new(charset, raw_texts)).collect();
    candidates.sort_by_key(|candidate| Reverse(candidate.common_char_percent));
    let likely_utf8 = candidates
        .iter()
        .position(|candidate| candidate.encoding == UTF_8 && utf8 > Likelihood::Unlikely);
    let best = likely_utf8
        .or_else(|| candidates.iter().position(CharsetCandidate::is_plausible))
        .unwrap_or(0);
    let mut decoding = candidates.remove(best).decoding;
    candidates.retain(|candidate| candidate.decoding.damage() != Damage::InvalidBytes);
    decoding.guesses = indices_to_show(raw_texts)
        .into_iter()
        .map(|index| GuessedText::new(index, raw_texts, &decoding, &candidates))
        .collect();
    decoding
}

/// Returns the indices of the texts that let a user check a guess. Players recognize their own
/// names, so other text is shown only if the names are ASCII.
fn indices_to_show(raw_texts: &[RawText<'_>]) -> Vec<usize> {
    let non_ascii = (0..raw_texts.len()).filter(|&index| !raw_texts[index].is_ascii());
    let names: Vec<_> =
        non_ascii.clone().filter(|&index| raw_texts[index].kind == TextKind::Player).collect();
    if names.is_empty() { non_ascii.take(1).collect() } else { names }
}

impl GuessedText {
    fn new(
        index: usize,
        raw_texts: &[RawText<'_>],
        guessed: &Decoding<'_>,
        others: &[CharsetCandidate<'_>],
    ) -> Self {
        let text_in = |decoding: &Decoding<'_>| match raw_texts[index].kind {
            TextKind::Player => {
                let (name, _) = split_rank(&decoding.lines[index].text);
                name.to_owned()
            }
            _ => decoding.lines[index].text.to_string(),
        };
        let mut found =
            Self { line: raw_texts[index].line.number, text: text_in(guessed), others: Vec::new() };
        for CharsetCandidate { decoding, .. } in others {
            let text = text_in(decoding);
            let is_new = text != found.text && found.others.iter().all(|(_, other)| text != *other);
            if is_new && !text.is_empty() && !text.contains(is_private_use) {
                found.others.push((decoding.charset, text));
            }
        }
        found.others.truncate(MAX_ALTERNATIVES);
        found
    }
}

/// Legacy decoders map user-defined codes to these characters, which nobody can recognize.
fn is_private_use(c: char) -> bool {
    matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

impl<'a> CharsetCandidate<'a> {
    fn new(charset: Charset, raw_texts: &[RawText<'a>]) -> Self {
        let decoding = Decoding::new(charset, raw_texts);
        let mut text = Vec::new();
        for (raw_text, decoded) in raw_texts.iter().zip(&decoding.lines) {
            if raw_text.is_ascii() {
                continue;
            }
            let mut line = raw_text.line.bytes;
            // chardetng would rule out the encoding because of one truncated character.
            if decoded.damage == Damage::TruncatedName {
                line = &line[..line.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0)];
            }
            text.extend(line.iter().chain(b"\n").take(MAX_GUESS_BYTES - text.len()));
        }
        let encoding = charset.encoding();
        Self { decoding, encoding, common_char_percent: common_char_percent(encoding, &text), text }
    }

    fn is_plausible(&self) -> bool {
        self.common_char_percent >= MIN_COMMON_PERCENT && self.is_chardetng_guess()
    }

    fn is_chardetng_guess(&self) -> bool {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.text, false);
        detector.guess(None, Utf8Detection::Deny) == self.encoding
    }
}

/// Returns the percentage of the bytes of non-ASCII characters that belong to common ones.
fn common_char_percent(encoding: &'static Encoding, mut text: &[u8]) -> usize {
    let mut common = 0;
    let mut all = 0;
    let mut previous = b' ';
    while let [first, ref rest @ ..] = *text {
        let second = rest.first().copied().unwrap_or(b' ');
        let is_next_to_latin = previous.is_ascii_alphabetic() || second.is_ascii_alphabetic();
        // Each double-byte encoding has its common characters in one block.
        let (length, is_common) = match (encoding.name(), first) {
            (_, ..0x80) => (0, false),
            ("EUC-KR", _) => (2, is_common_hangul([first, second])),
            ("GBK", _) => (2, matches!(first, 0xb0..=0xd7) && second > 0xa0),
            ("Big5", _) => (2, matches!(first, 0xa4..=0xc6)),
            ("Shift_JIS", 0xa1..=0xdf) => (1, false),
            ("Shift_JIS", _) => (2, matches!(first, 0x82 | 0x83 | 0x88..=0x98)),
            ("windows-874", _) => (1, matches!(first, 0xa1..=0xec) && !is_next_to_latin),
            ("windows-1252", _) => (1, first >= 0xc0 && is_next_to_latin),
            _ => (1, false),
        };
        common += length * usize::from(is_common);
        all += length;
        previous = first;
        text = text.get(length.max(1)..).unwrap_or_default();
    }
    100 * common / all.max(1)
}

/// Returns `true` if `pair` is a KS X 1001 syllable whose initial consonant is not doubled, and
/// whose final consonant is common or absent.
fn is_common_hangul(pair: [u8; 2]) -> bool {
    let (text, _) = EUC_KR.decode_without_bom_handling(&pair);
    let Some(syllable @ '가'..='힣') = text.chars().next() else { return false };
    let index = u32::from(syllable) - u32::from('가');
    // Unicode orders syllables by initial consonant, then 21 vowels, then 28 finals.
    let initial = index / (21 * 28);
    let last = index % 28;
    pair.iter().all(|&byte| byte > 0xa0)
        && !matches!(initial, 1 | 4 | 8 | 10 | 13)
        && matches!(last, 0 | 1 | 4 | 8 | 16 | 17 | 21)
}
