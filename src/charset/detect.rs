//! Chooses a record's encoding. General detectors fail on text this short, so words come first.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252};

use super::decode::{Damage, Reading, Role, Sample};
use super::guess::guess;
use super::label::Charset;
use super::utf8::keeps_to_one_script_a_word;
use crate::diagnostic::{Quoted, WarningKind, Warnings};
use crate::language::player::split_rank;
use crate::language::result::{read_result, read_result_comment};

/// In the order that settles a tie. UTF-8 is the least likely once it has failed its own test.
static CANDIDATES: [&Encoding; 7] =
    [EUC_KR, GBK, SHIFT_JIS, BIG5, WINDOWS_874, UTF_8, WINDOWS_1252];

/// Decodes the lines of a record in the named encoding, or else in the one that they show.
pub fn decode_record<'a>(
    samples: &[Sample<'a>],
    named: Option<Charset>,
    warnings: &mut Warnings,
) -> Reading<'a> {
    let reading = match (named, samples.iter().position(|sample| !sample.is_ascii())) {
        (Some(charset), _) => Reading::of(charset, samples),
        (None, None) => Reading::of(Charset::ASCII, samples),
        (None, Some(first)) => detect(samples).unwrap_or_else(|mut equals| {
            let reading = equals.swap_remove(guess(&equals, samples));
            let message = format!(
                "guessed the encoding {}, which gives {}; no rank or result word confirms it",
                reading.charset,
                Quoted(&reading.lines[first].text)
            );
            warnings.add(samples[first].line.number, WarningKind::EncodingGuess, message);
            reading
        }),
    };
    reading.warn_of_damage(warnings);
    reading
}

/// The reading that the text confirms, or else those among which only a guess can choose.
fn detect<'a>(samples: &[Sample<'a>]) -> Result<Reading<'a>, Vec<Reading<'a>>> {
    let mut lines = samples.iter().filter(|it| !it.is_ascii()).map(|it| it.line.bytes);
    if lines.clone().all(|line| str::from_utf8(line).is_ok_and(keeps_to_one_script_a_word)) {
        return Ok(Reading::of(Charset::of(UTF_8), samples));
    }
    const NO_BREAK_SPACE: u8 = 0xa0;
    if lines.all(|line| line.iter().all(|&byte| byte.is_ascii() || byte == NO_BREAK_SPACE)) {
        return Ok(Reading::of(Charset::of(WINDOWS_1252), samples));
    }
    let mut trials = Vec::new();
    for encoding in CANDIDATES {
        let reading = Reading::of(Charset::of(encoding), samples);
        let (words, damage) = (native_words(&reading, samples), reading.damage());
        // The words have different bytes in each encoding, so no later one can do better.
        if words > 0 && damage == Damage::None {
            return Ok(reading);
        }
        trials.push(((words, damage != Damage::InvalidBytes), reading));
    }
    let best = trials.iter().map(|(merit, _)| *merit).max().unwrap_or_default();
    let mut equals: Vec<_> = trials.into_iter().filter(|it| it.0 == best).map(|it| it.1).collect();
    match (best, equals.len()) {
        ((1.., _), 1) => Ok(equals.remove(0)),
        _ => Err(equals),
    }
}

/// Counts the rank and result words beyond ASCII, which only the right encoding shows.
fn native_words(reading: &Reading<'_>, samples: &[Sample<'_>]) -> usize {
    let lines = samples.iter().zip(&reading.lines).filter(|(sample, _)| !sample.is_ascii());
    lines
        .map(|(sample, line)| match sample.role {
            Role::Player => {
                let (name, rank) = split_rank(&line.text);
                usize::from(rank.is_some() && !line.text[name.len()..].trim().is_ascii())
            }
            Role::Result => read_result(&line.text).map_or(0, |it| it.native_words),
            Role::LastComment => read_result_comment(&line.text).map_or(0, |it| it.native_words),
            Role::Other => 0,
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
        for (word, written_in) in native.iter().flat_map(|word| CANDIDATES.map(|it| (word, it))) {
            let (bytes, _, is_lossy) = written_in.encode(word);
            for read_as in CANDIDATES.into_iter().filter(|&it| it != written_in && !is_lossy) {
                let (misread, _) = read_as.decode_without_bom_handling(&bytes);
                assert!(!native.contains(&&*misread), "{word} {misread}");
            }
        }
    }
}
