//! Picks among encodings that all decode a record, when no known word tells them apart.

use std::cmp::Reverse;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, Encoding, UTF_8};

use super::decode::{Damage, GuessedText, Reading, Sample, Topic};
use super::label::Charset;
use super::utf8::Likelihood;
use crate::language::player::split_rank;

/// More text than this makes a guess slower, not better.
const MOST_BYTES: usize = 4096;
/// On a name or two, the general detector often falls for a reading of rare characters.
const PLAUSIBLE_PERCENT: usize = 60;

/// The guess and this many others held the right name for 99.9% of real accounts.
const MOST_OTHER_READINGS: usize = 3;

struct Contender<'a> {
    reading: Reading<'a>,
    encoding: &'static Encoding,
    text: Vec<u8>,
    everyday_percent: usize,
}

/// The reading in the likeliest of the encodings, where UTF-8 is as likely as `utf8` says.
pub(super) fn guess<'a>(
    charsets: &[Charset],
    samples: &[Sample<'a>],
    utf8: Likelihood,
) -> Reading<'a> {
    let mut contenders: Vec<_> = charsets.iter().map(|&it| Contender::of(it, samples)).collect();
    contenders.sort_by_key(|it| Reverse(it.everyday_percent));
    let likely_utf8 =
        contenders.iter().position(|it| it.encoding == UTF_8 && utf8 > Likelihood::Unlikely);
    let is_plausible =
        |it: &Contender<'_>| it.everyday_percent >= PLAUSIBLE_PERCENT && it.is_general_guess();
    let best = likely_utf8.or_else(|| contenders.iter().position(is_plausible)).unwrap_or(0);
    let mut reading = contenders.remove(best).reading;
    contenders.retain(|it| it.reading.damage() != Damage::InvalidBytes);
    let shown = telling_samples(samples).into_iter();
    reading.guesses = shown.map(|at| GuessedText::of(at, samples, &reading, &contenders)).collect();
    reading
}

/// The places of the samples by which a person can judge a guess. Players know their names on sight,
/// so other text is shown only if the names are ASCII.
fn telling_samples(samples: &[Sample<'_>]) -> Vec<usize> {
    let mut beyond_ascii = (0..samples.len()).filter(|&at| !samples[at].is_ascii());
    let names =
        Vec::from_iter(beyond_ascii.clone().filter(|&at| samples[at].topic == Topic::Player));
    if names.is_empty() { Vec::from_iter(beyond_ascii.next()) } else { names }
}

impl GuessedText {
    fn of(
        at: usize,
        samples: &[Sample<'_>],
        guessed: &Reading<'_>,
        others: &[Contender<'_>],
    ) -> Self {
        let text_in = |reading: &Reading<'_>| match samples[at].topic {
            Topic::Player => split_rank(&reading.lines[at].text).0.to_owned(),
            _ => reading.lines[at].text.to_string(),
        };
        let mut found =
            Self { line: samples[at].line.number, text: text_in(guessed), others: Vec::new() };
        for Contender { reading, .. } in others {
            let text = text_in(reading);
            if text != found.text && found.others.iter().all(|(_, other)| text != *other) {
                found.others.push((reading.charset, text));
            }
        }
        found.others.truncate(MOST_OTHER_READINGS);
        found
    }
}

impl<'a> Contender<'a> {
    fn of(charset: Charset, samples: &[Sample<'a>]) -> Self {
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
        Self { reading, encoding, everyday_percent: everyday_percent(encoding, &text), text }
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
