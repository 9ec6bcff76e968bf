//! Chooses a record's encoding. General detectors fail on text this short, so words come first.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252};

use super::charset::{Charset, Damage};
use super::outcome::{read_result, read_result_comment};
use super::player::split_rank;
use super::text::{is_space, tidy};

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

/// In the order that settles a tie.
static CANDIDATES: [&Encoding; 7] =
    [UTF_8, EUC_KR, GBK, SHIFT_JIS, BIG5, WINDOWS_874, WINDOWS_1252];

/// More text than this does not make a guess better, only slower.
const GUESS_BYTES: usize = 4096;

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
    // UTF-8 goes last here, being the least likely by now.
    for &encoding in CANDIDATES[1..].iter().chain(&CANDIDATES[..1]) {
        let trial = Trial::of(Charset::of(encoding), samples);
        if trial.words >= 2 && trial.damage == Damage::None {
            return Detected::Confirmed(trial.charset);
        }
        trials.push(trial);
    }
    let merit = |trial: &Trial| (trial.words, trial.damage != Damage::InvalidBytes);
    let best = trials.iter().map(merit).max();
    trials.retain(|trial| Some(merit(trial)) == best);
    match trials[..] {
        [only] if only.words > 0 => Detected::Confirmed(only.charset),
        _ => Detected::Guessed(guess(&trials, samples)),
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
                    read_result_comment(&tidy(text)).map_or(0, |result| result.native_words)
                }
                Role::Other => 0,
            };
        }
        // "José" is a Western name, not "Jos" and half a character.
        let damage = if has_native_text { damage } else { Damage::InvalidBytes };
        Self { charset, damage, words }
    }
}

fn guess(trials: &[Trial], samples: &[Sample<'_>]) -> Charset {
    let find = |encoding| trials.iter().find(|trial| trial.charset == Charset::of(encoding));
    // Legacy text is rarely valid UTF-8 with characters of three bytes by chance.
    let has_long_character = |sample: &Sample<'_>| {
        Charset::of(UTF_8).decode(sample.bytes, true).0.chars().any(|c| c.len_utf8() > 2)
    };
    if let Some(utf8) = find(UTF_8).filter(|_| samples.iter().any(has_long_character)) {
        return utf8.charset;
    }
    let mut text = joined(samples, false);
    let mut general = find(general_guess(&text));
    if general.is_none_or(|trial| trial.charset.encoding().is_single_byte())
        && trials.iter().any(|trial| trial.damage == Damage::CutName)
    {
        // The general detector rules out an encoding for one cut character.
        text = joined(samples, true);
        general = find(general_guess(&text)).or(general);
    }
    let by_share =
        || trials.iter().rev().max_by_key(|trial| everyday_share(trial.charset.encoding(), &text));
    general.or_else(by_share).map_or(Charset::of(WINDOWS_1252), |trial| trial.charset)
}

/// The samples as lines, optionally without the odd byte at the end of a name.
fn joined(samples: &[Sample<'_>], mend_names: bool) -> Vec<u8> {
    let mut text = Vec::new();
    for sample in samples {
        let is_cut =
            |encoding| Charset::of(encoding).decode(sample.bytes, true).1 == Damage::CutName;
        let mut line = sample.bytes[..sample.bytes.len().min(GUESS_BYTES)].to_vec();
        if mend_names && sample.role == Role::Player && [GBK, SHIFT_JIS].into_iter().any(is_cut) {
            line.truncate(line.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(0));
        }
        if text.len() + line.len() < GUESS_BYTES || text.is_empty() {
            text.extend(line);
            text.push(b'\n');
        }
    }
    text
}

fn general_guess(text: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(text, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// The percentage of bytes beyond ASCII that are in the encoding's block of common characters.
fn everyday_share(encoding: &'static Encoding, mut text: &[u8]) -> usize {
    let (mut common, mut all, mut previous) = (0, 0, b' ');
    while let [first, rest @ ..] = text {
        let second = rest.first().copied().unwrap_or(b' ');
        let (length, is_common) = match (encoding.name(), *first, second) {
            (_, ..0x80, _) => (0, false),
            ("EUC-KR", lead, trail) => (2, matches!((lead, trail), (0xb0..=0xc8, 0xa1..))),
            ("GBK", lead, trail) => (2, matches!((lead, trail), (0xb0..=0xd7, 0xa1..))),
            ("Big5", lead, _) => (2, matches!(lead, 0xa4..=0xc6)),
            ("Shift_JIS", 0xa1..=0xdf, _) => (1, false),
            ("Shift_JIS", lead, _) => (2, matches!(lead, 0x82 | 0x83 | 0x88..=0x98)),
            ("windows-874", letter, _) => (
                1,
                matches!(letter, 0xa1..=0xec)
                    && !previous.is_ascii_alphabetic()
                    && !second.is_ascii_alphabetic(),
            ),
            ("windows-1252", letter, _) => (
                1,
                letter >= 0xc0 && (previous.is_ascii_alphabetic() || second.is_ascii_alphabetic()),
            ),
            _ => (1, false),
        };
        common += length * usize::from(is_common);
        all += length;
        previous = *first;
        text = text.get(length.max(1)..).unwrap_or_default();
    }
    100 * common / all.max(1)
}

/// Short legacy names can be valid UTF-8, but then mix scripts: GBK `时越` would be `ʱԽ`.
fn keeps_to_one_script_a_word(text: &str) -> bool {
    text.split(|c: char| is_space(c) || c.is_ascii_punctuation()).all(|word| {
        let mut scripts = word.chars().filter_map(Script::of);
        let first = scripts.next();
        let has_latin = || word.contains(|c: char| c.is_ascii_alphabetic());
        let mixes_with_latin = matches!(first, Some(Script::Alphabet(_))) && has_latin();
        first != Some(Script::Rare)
            && !mixes_with_latin
            && scripts.all(|script| Some(script) == first)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    /// Han, kana and Hangul, which share words with each other and with ASCII letters.
    EastAsian,
    Thai,
    /// Another alphabet, known by the start of its block.
    Alphabet(u32),
    /// Characters that no name is made of.
    Rare,
}

impl Script {
    /// `None` for what any script uses: ASCII, accents, signs and emoji.
    fn of(c: char) -> Option<Self> {
        Some(match u32::from(c) {
            ..0x80
            | 0xb0
            | 0xb7
            | 0xd7
            | 0x300..0x310
            | 0x2000..0x2c00
            | 0x3000..0x3040
            | 0xfe00..0xff61
            | 0xfffd
            | 0x1f000..0x20000 => return None,
            0xa0..0x180 | 0x1a0..0x1b1 | 0x218..0x21c | 0x1e00..0x1f00 => Self::Latin,
            0x1100..0x1200
            | 0x2e80..0xa000
            | 0xac00..0xd7b0
            | 0xf900..0xfb00
            | 0xff61..0xffe0
            | 0x20000..0x32000 => Self::EastAsian,
            0xe00..0xe80 => Self::Thai,
            0x370..0x400 => Self::Alphabet(0x370),
            0x400..0x460 | 0x490..0x492 => Self::Alphabet(0x400),
            0x530..0x590 => Self::Alphabet(0x530),
            0x5d0..0x5eb => Self::Alphabet(0x5d0),
            0x600..0x700 => Self::Alphabet(0x600),
            code @ 0x900..0x1100 => Self::Alphabet(code & !0x7f),
            _ => Self::Rare,
        })
    }
}
