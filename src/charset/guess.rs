//! Picks among encodings that all decode a record, when no known word tells them apart.

use std::cmp::Reverse;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};

use super::decode::{Damage, Reading, Sample};
use super::label::Charset;
use super::utf8::Likelihood;

/// More text than this makes a guess slower, not better.
const MOST_BYTES: usize = 4096;
/// On a name or two, the general detector often falls for a reading of rare characters.
const PLAUSIBLE_PERCENT: usize = 60;

struct Contender {
    encoding: &'static Encoding,
    text: Vec<u8>,
    everyday_percent: usize,
}

/// The likeliest of the encodings, where UTF-8 is as likely as `utf8` says.
pub(super) fn guess(charsets: &[Charset], samples: &[Sample<'_>], utf8: Likelihood) -> Charset {
    let mut contenders: Vec<_> = charsets.iter().map(|&it| Contender::of(it, samples)).collect();
    contenders.sort_by_key(|it| Reverse(it.everyday_percent));
    let likely_utf8 =
        contenders.iter().find(|it| it.encoding == UTF_8 && utf8 > Likelihood::Unlikely);
    let mut plausible = contenders.iter().filter(|it| it.everyday_percent >= PLAUSIBLE_PERCENT);
    let best = likely_utf8.or_else(|| plausible.find(|it| it.is_general_guess()));
    best.or(contenders.first()).map_or(Charset::ASCII, |it| Charset::of(it.encoding))
}

impl Contender {
    fn of(charset: Charset, samples: &[Sample<'_>]) -> Self {
        let (reading, mut text) = (Reading::of(charset, samples), Vec::new());
        for (sample, decoded) in samples.iter().zip(&reading.lines).filter(|(it, _)| !it.is_ascii())
        {
            let mut line = sample.line.bytes;
            // The general detector would rule the encoding out for one cut character.
            if decoded.damage == Damage::CutName {
                line = &line[..line.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0)];
            }
            text.extend(line.iter().chain(b"\n").take(MOST_BYTES - text.len()));
        }
        let encoding = charset.encoding();
        Self { encoding, everyday_percent: everyday_percent(encoding, &text), text }
    }

    fn is_general_guess(&self) -> bool {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.text, false);
        detector.guess(None, Utf8Detection::Deny) == self.encoding
    }
}

/// The share of the bytes beyond ASCII that belong to common characters.
fn everyday_percent(encoding: &'static Encoding, mut text: &[u8]) -> usize {
    let (mut common, mut all, mut previous) = (0, 0, b' ');
    while let [first, ref rest @ ..] = *text {
        let second = rest.first().copied().unwrap_or(b' ');
        let is_by_latin = previous.is_ascii_alphabetic() || second.is_ascii_alphabetic();
        // Each double-byte encoding has its common characters in one block.
        let (length, is_common) = match (encoding.name(), first) {
            (_, ..0x80) => (0, false),
            ("EUC-KR", _) => (2, is_everyday_hangul([first, second])),
            ("GBK", _) => (2, matches!(first, 0xb0..=0xd7) && second > 0xa0),
            ("Big5", _) => (2, matches!(first, 0xa4..=0xc6)),
            ("Shift_JIS", 0xa1..=0xdf) => (1, false),
            ("Shift_JIS", _) => (2, matches!(first, 0x82 | 0x83 | 0x88..=0x98)),
            ("windows-874", _) => (1, matches!(first, 0xa1..=0xec) && !is_by_latin),
            ("windows-1252", _) => (1, first >= 0xc0 && is_by_latin),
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
fn is_everyday_hangul(pair: [u8; 2]) -> bool {
    let (text, _) = EUC_KR.decode_without_bom_handling(&pair);
    let Some(syllable @ '가'..='힣') = text.chars().next() else { return false };
    let index = u32::from(syllable) - u32::from('가');
    let (initial, last) = (index / (21 * 28), index % 28);
    pair.iter().all(|&byte| byte > 0xa0)
        && !matches!(initial, 1 | 4 | 8 | 10 | 13)
        && matches!(last, 0 | 1 | 4 | 8 | 16 | 17 | 21)
}
