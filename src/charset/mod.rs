//! Chooses a record's encoding. General detectors fail on text this short, so words come first.

mod decode;
mod guess;
mod label;
mod utf8;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252};

use crate::diagnostic::{Quoted, WarningKind, Warnings};
use crate::input::text::{UTF8_BOM, trim_ascii};
use crate::language::has_native_word;
use crate::language::player::split_rank;
use crate::language::result::{read_result, read_result_comment};
use decode::Damage;
pub use decode::{DecodedLine, GuessedText, Reading, Sample, Topic};
use guess::guess;
pub use label::{Charset, UnknownCharset};
use utf8::{Likelihood, weigh_utf8};

impl Charset {
    /// The encodings among which a record's is detected, in the order that settles a tie.
    pub const DETECTED: [Self; 7] = [
        Self::of(EUC_KR),
        Self::of(GBK),
        Self::of(SHIFT_JIS),
        Self::of(BIG5),
        Self::of(WINDOWS_874),
        Self::of(UTF_8),
        Self::of(WINDOWS_1252),
    ];
}

/// What is known of a record's encoding before its text is looked at.
#[derive(Clone, Copy, Debug, Default)]
pub struct CharsetHints {
    /// Obeyed, whatever the text shows.
    pub named: Option<Charset>,
    /// The code page of the country that the record names.
    pub regional: Option<Charset>,
    /// Taken where there could only be a guess.
    pub preferred: Option<Charset>,
}

impl CharsetHints {
    /// A byte order mark at the start of a record's text overrules the encoding that was named.
    pub fn for_record(self, text: &[u8], samples: &[Sample<'_>]) -> Self {
        let is_marked = trim_ascii(text).starts_with(UTF8_BOM)
            && !self.named.is_some_and(Charset::is_utf16)
            && samples.iter().all(|sample| str::from_utf8(sample.line.bytes).is_ok());
        if is_marked { Self { named: Some(Charset::of(UTF_8)), ..self } } else { self }
    }
}

enum Detected<'a> {
    /// Known words, or characters that are not there by chance, show the encoding.
    Confirmed(Reading<'a>),
    /// It reads as ordinary words, and a legacy name hardly ever does.
    Ordinary(Reading<'a>),
    /// Only a guess can choose among these encodings. The second part says how likely UTF-8 is.
    Open(Vec<Charset>, Likelihood),
}

/// Decodes the lines of a record, and warns of any doubt about their encoding.
pub fn decode_record<'a>(
    samples: &[Sample<'a>],
    hints: CharsetHints,
    warnings: &mut Warnings,
) -> Reading<'a> {
    if samples.iter().all(Sample::is_ascii) {
        return Reading::of(hints.named.unwrap_or(Charset::ASCII), samples).confirmed();
    }
    let reading = match hints.named {
        Some(named) => read_as_named(named, samples, warnings).confirmed(),
        None => match detect(samples) {
            Detected::Confirmed(reading) => reading.confirmed(),
            Detected::Ordinary(reading) => reading,
            Detected::Open(equals, utf8) => hinted(samples, hints, utf8).unwrap_or_else(|| {
                let reading = guess(&equals, samples, utf8);
                reading.warn_of_guess(warnings);
                reading
            }),
        },
    };
    reading.warn_of_damage(warnings);
    reading
}

fn read_as_named<'a>(
    named: Charset,
    samples: &[Sample<'a>],
    warnings: &mut Warnings,
) -> Reading<'a> {
    let reading = Reading::of(named, samples);
    if !named.is_utf16()
        && native_words(&reading, samples) == 0
        && let Detected::Confirmed(other) = detect(samples)
        && let Some((ours, theirs)) =
            reading.lines.iter().zip(&other.lines).find(|(a, b)| a.text != b.text)
    {
        let message = format!(
            "the text confirms the encoding {}, which gives {}; expected {named}, which gives {}",
            other.charset,
            Quoted(&theirs.text),
            Quoted(&ours.text)
        );
        warnings.add(ours.number, WarningKind::EncodingMismatch, message);
    }
    reading
}

/// The reading in the first hinted encoding that decodes the record. A hint does not outweigh
/// text that is probably UTF-8, unless it names the one legacy encoding that can look so.
fn hinted<'a>(
    samples: &[Sample<'a>],
    hints: CharsetHints,
    utf8: Likelihood,
) -> Option<Reading<'a>> {
    let is_possible = |it: &Charset| {
        !it.is_utf16()
            && (utf8 < Likelihood::Probable || [UTF_8, WINDOWS_874].contains(&it.encoding()))
    };
    let charsets = hints.regional.into_iter().chain(hints.preferred).filter(is_possible);
    charsets.map(|it| Reading::of(it, samples)).find(|it| it.damage() != Damage::InvalidBytes)
}

fn detect<'a>(samples: &[Sample<'a>]) -> Detected<'a> {
    const NO_BREAK_SPACE: u8 = 0xa0;
    let mut lines = samples.iter().filter(|it| !it.is_ascii()).map(|it| it.line.bytes);
    let utf8 = weigh_utf8(lines.clone());
    match utf8 {
        Likelihood::Certain => {
            return Detected::Confirmed(Reading::of(Charset::of(UTF_8), samples));
        }
        Likelihood::Ordinary => {
            return Detected::Ordinary(Reading::of(Charset::of(UTF_8), samples));
        }
        _ if lines
            .all(|line| line.iter().all(|&byte| byte.is_ascii() || byte == NO_BREAK_SPACE)) =>
        {
            return Detected::Ordinary(Reading::of(Charset::of(WINDOWS_1252), samples));
        }
        _ => {}
    }
    let mut trials = Vec::new();
    for charset in Charset::DETECTED {
        let reading = Reading::of(charset, samples);
        let (words, damage) = (native_words(&reading, samples), reading.damage());
        // The words have different bytes in each encoding, so no later one can do better.
        if words > 0 && damage == Damage::None {
            return Detected::Confirmed(reading);
        }
        trials.push(((words, damage != Damage::InvalidBytes), reading.charset));
    }
    let best = trials.iter().map(|(merit, _)| *merit).max().unwrap_or_default();
    let equals: Vec<_> = trials.into_iter().filter(|it| it.0 == best).map(|it| it.1).collect();
    match (best, &equals[..]) {
        ((1.., _), &[only]) => Detected::Confirmed(Reading::of(only, samples)),
        _ => Detected::Open(equals, utf8),
    }
}

/// Counts the rank and result words beyond ASCII, which only the right encoding shows.
fn native_words(reading: &Reading<'_>, samples: &[Sample<'_>]) -> usize {
    let lines = samples.iter().zip(&reading.lines).filter(|(sample, _)| !sample.is_ascii());
    lines
        .map(|(sample, line)| match sample.topic {
            Topic::Player => {
                let (name, rank) = split_rank(&line.text);
                usize::from(rank.is_some() && has_native_word(&line.text[name.len()..]))
            }
            Topic::Result => read_result(&line.text).map_or(0, |it| it.native_words),
            Topic::LastComment => read_result_comment(&line.text).map_or(0, |it| it.native_words),
            Topic::Other => 0,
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
        let native: Vec<_> = words.filter(|word| !word.is_ascii()).collect();
        let encodings = Charset::DETECTED.map(Charset::encoding);
        for (word, written_in) in native.iter().flat_map(|word| encodings.map(|it| (word, it))) {
            let (bytes, _, is_lossy) = written_in.encode(word);
            for read_as in encodings.into_iter().filter(|&it| it != written_in && !is_lossy) {
                let (misread, _) = read_as.decode_without_bom_handling(&bytes);
                assert!(!native.contains(&&*misread), "{word} {misread}");
            }
        }
    }
}
