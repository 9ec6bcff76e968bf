//! Chooses a record's encoding. General detectors fail on text this short, so words come first.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252};

use super::charset::{Charset, Damage};
use super::guess::guess;
use super::outcome::{read_result, read_result_comment};
use super::player::split_rank;
use super::script::keeps_to_one_script_a_word;

/// A line or comment that has bytes beyond ASCII.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub bytes: &'a [u8],
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Player,
    Result,
    LastComment,
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Detected {
    Confirmed(Charset),
    Guessed(Charset),
}

/// In the order that settles a tie. UTF-8 is the least likely once it has failed its own test.
static CANDIDATES: [&Encoding; 7] =
    [EUC_KR, GBK, SHIFT_JIS, BIG5, WINDOWS_874, UTF_8, WINDOWS_1252];

pub(super) fn detect(samples: &[Sample<'_>]) -> Detected {
    let all_bytes = || samples.iter().flat_map(|sample| sample.bytes.iter().copied());
    if samples.is_empty() {
        return Detected::Confirmed(Charset::ASCII);
    }
    if samples
        .iter()
        .all(|sample| str::from_utf8(sample.bytes).is_ok_and(keeps_to_one_script_a_word))
    {
        return Detected::Confirmed(Charset::of(UTF_8));
    }
    if all_bytes().all(|byte| byte.is_ascii() || byte == 0xa0) {
        // Nothing but no-break spaces.
        return Detected::Confirmed(Charset::of(WINDOWS_1252));
    }
    let mut trials = Vec::new();
    for encoding in CANDIDATES {
        let trial = Trial::of(Charset::of(encoding), samples);
        // The words have different bytes in each encoding, so no later one can do better.
        if trial.words > 0 && trial.damage == Damage::None {
            return Detected::Confirmed(trial.charset);
        }
        trials.push(trial);
    }
    let merit = |trial: &Trial| (trial.words, trial.damage != Damage::InvalidBytes);
    let best = trials.iter().map(merit).max();
    trials.retain(|trial| Some(merit(trial)) == best);
    match trials[..] {
        [only] if only.words > 0 => Detected::Confirmed(only.charset),
        _ => Detected::Guessed(guess(trials.iter().map(|trial| trial.charset), samples)),
    }
}

#[derive(Clone, Copy)]
struct Trial {
    charset: Charset,
    damage: Damage,
    /// The rank and result words beyond ASCII that this encoding shows.
    words: usize,
}

impl Trial {
    fn of(charset: Charset, samples: &[Sample<'_>]) -> Self {
        let (mut damage, mut words, mut has_native_text) = (Damage::None, 0, false);
        for sample in samples {
            let (text, cost) = charset.decode(sample.bytes, sample.role == Role::Player);
            damage = damage.max(cost);
            has_native_text |= !text.is_ascii();
            words += match sample.role {
                Role::Player => {
                    let (name, rank) = split_rank(text.trim_end());
                    usize::from(rank.is_some() && !text[name.len()..].trim().is_ascii())
                }
                Role::Result => read_result(&text).map_or(0, |result| result.native_words),
                Role::LastComment => {
                    read_result_comment(&text).map_or(0, |result| result.native_words)
                }
                Role::Other => 0,
            };
        }
        // "José" is a Western name, not "Jos" and half a character.
        let damage = if has_native_text { damage } else { Damage::InvalidBytes };
        Self { charset, damage, words }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ngf::words::WORDS;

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
