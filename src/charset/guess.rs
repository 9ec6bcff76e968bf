//! Picks among encodings that all decode a record, when no known word tells them apart.

use std::cmp::Reverse;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};

use super::decode::{Damage, Decoding, GuessedText, RawText, TextKind};
use super::label::Charset;
use super::utf8::Likelihood;
use crate::language::player::split_rank;

/// More text than this makes a guess slower, not better.
const MAX_GUESS_BYTES: usize = 4096;
/// On a name or two, the general detector often falls for a reading of rare characters.
const MIN_COMMON_PERCENT: usize = 60;

/// The guess and this many others held the right name for 99.9% of real accounts.
const MAX_ALTERNATIVES: usize = 3;

struct CharsetCandidate<'a> {
    decoding: Decoding<'a>,
    encoding: &'static Encoding,
    text: Vec<u8>,
    common_char_percent: usize,
}

/// The reading in the likeliest of the encodings, where UTF-8 is as likely as `utf8` says.
pub(super) fn guess<'a>(
    charsets: &[Charset],
    raw_texts: &[RawText<'a>],
    utf8: Likelihood,
) -> Decoding<'a> {
    let mut candidates: Vec<_> =
        charsets.iter().map(|&it| CharsetCandidate::new(it, raw_texts)).collect();
    candidates.sort_by_key(|it| Reverse(it.common_char_percent));
    let likely_utf8 =
        candidates.iter().position(|it| it.encoding == UTF_8 && utf8 > Likelihood::Unlikely);
    let is_plausible = |it: &CharsetCandidate<'_>| {
        it.common_char_percent >= MIN_COMMON_PERCENT && it.is_chardetng_guess()
    };
    let best = likely_utf8.or_else(|| candidates.iter().position(is_plausible)).unwrap_or(0);
    let mut decoding = candidates.remove(best).decoding;
    candidates.retain(|it| it.decoding.damage() != Damage::InvalidBytes);
    let shown = indices_to_show(raw_texts).into_iter();
    decoding.guesses =
        shown.map(|at| GuessedText::new(at, raw_texts, &decoding, &candidates)).collect();
    decoding
}

/// The places of the raw texts by which a person can judge a guess. Players know their names on
/// sight, so other text is shown only if the names are ASCII.
fn indices_to_show(raw_texts: &[RawText<'_>]) -> Vec<usize> {
    let mut non_ascii = (0..raw_texts.len()).filter(|&at| !raw_texts[at].is_ascii());
    let names =
        Vec::from_iter(non_ascii.clone().filter(|&at| raw_texts[at].kind == TextKind::Player));
    if names.is_empty() { Vec::from_iter(non_ascii.next()) } else { names }
}

impl GuessedText {
    fn new(
        at: usize,
        raw_texts: &[RawText<'_>],
        guessed: &Decoding<'_>,
        others: &[CharsetCandidate<'_>],
    ) -> Self {
        let text_in = |decoding: &Decoding<'_>| match raw_texts[at].kind {
            TextKind::Player => split_rank(&decoding.lines[at].text).0.to_owned(),
            _ => decoding.lines[at].text.to_string(),
        };
        let mut found =
            Self { line: raw_texts[at].line.number, text: text_in(guessed), others: Vec::new() };
        for CharsetCandidate { decoding, .. } in others {
            let text = text_in(decoding);
            if text != found.text && found.others.iter().all(|(_, other)| text != *other) {
                found.others.push((decoding.charset, text));
            }
        }
        found.others.truncate(MAX_ALTERNATIVES);
        found
    }
}

impl<'a> CharsetCandidate<'a> {
    fn new(charset: Charset, raw_texts: &[RawText<'a>]) -> Self {
        let (decoding, mut text) = (Decoding::new(charset, raw_texts), Vec::new());
        for (raw_text, decoded) in
            raw_texts.iter().zip(&decoding.lines).filter(|(it, _)| !it.is_ascii())
        {
            let mut line = raw_text.line.bytes;
            // The general detector would rule the encoding out for one cut character.
            if decoded.damage == Damage::TruncatedName {
                line = &line[..line.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0)];
            }
            text.extend(line.iter().chain(b"\n").take(MAX_GUESS_BYTES - text.len()));
        }
        let encoding = charset.encoding();
        Self { decoding, encoding, common_char_percent: common_char_percent(encoding, &text), text }
    }

    fn is_chardetng_guess(&self) -> bool {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.text, false);
        detector.guess(None, Utf8Detection::Deny) == self.encoding
    }
}

/// The share of the bytes beyond ASCII that belong to common characters.
fn common_char_percent(encoding: &'static Encoding, mut text: &[u8]) -> usize {
    let (mut common, mut all, mut previous) = (0, 0, b' ');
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

/// A syllable of the standard set with no doubled first consonant and a common last one, if any.
fn is_common_hangul(pair: [u8; 2]) -> bool {
    let (text, _) = EUC_KR.decode_without_bom_handling(&pair);
    let Some(syllable @ '가'..='힣') = text.chars().next() else { return false };
    let index = u32::from(syllable) - u32::from('가');
    let (initial, last) = (index / (21 * 28), index % 28);
    pair.iter().all(|&byte| byte > 0xa0)
        && !matches!(initial, 1 | 4 | 8 | 10 | 13)
        && matches!(last, 0 | 1 | 4 | 8 | 16 | 17 | 21)
}
