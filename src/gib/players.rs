//! Parses the players' names and ranks, and maps their countries to code pages.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS};

use super::entries::{Entries, FieldKeys, has_replacement_char};
use super::header::decoded_field;
use super::syntax::parse_u32;
use crate::builder::RecordBuilder;
use crate::charset::{Charset, CharsetHints, DecodedLine, RawText, TextKind, decode_record};
use crate::diagnostic::{Quoted, Warning, WarningKind, Warnings};
use crate::language::player::{parse_rank, split_last_bracket};
use crate::language::text::{is_east_asian, is_hangul, normalize, parse_integer};
use crate::record::{Grade, NoteLabel, Player, Rank};

/// The header keys of one player's fields.
pub(super) struct PlayerKeys {
    /// The key of the display name, which has the rank in brackets.
    pub display_key: &'static str,
    account: FieldKeys,
    nickname: FieldKeys,
    level: FieldKeys,
    country: FieldKeys,
}

pub(super) const WHITE: PlayerKeys = PlayerKeys {
    display_key: "GAMEWHITENAME",
    account: FieldKeys { packed: ("WUSERINFO", "WID"), tag: Some(b'I'), display: "" },
    nickname: FieldKeys {
        packed: ("WUSERINFO", "WNICK"),
        tag: Some(b'A'),
        display: "GAMEWHITENICK",
    },
    // GAMEWHITELEVEL may hold the nickname by mistake, so neither it nor GAMEBLACKLEVEL is used.
    level: FieldKeys { packed: ("WUSERINFO", "WLV"), tag: Some(b'L'), display: "" },
    country: FieldKeys { packed: ("WUSERINFO", "WNCD"), tag: Some(b'J'), display: "" },
};

pub(super) const BLACK: PlayerKeys = PlayerKeys {
    display_key: "GAMEBLACKNAME",
    account: FieldKeys { packed: ("BUSERINFO", "BID"), tag: Some(b'M'), display: "" },
    nickname: FieldKeys {
        packed: ("BUSERINFO", "BNICK"),
        tag: Some(b'B'),
        display: "GAMEBLACKNICK",
    },
    level: FieldKeys { packed: ("BUSERINFO", "BLV"), tag: Some(b'N'), display: "" },
    country: FieldKeys { packed: ("BUSERINFO", "BNCD"), tag: Some(b'K'), display: "" },
};

/// Returns the usual encoding of the country in the `country` field, or `None` if it has none, as
/// for 3, the international service.
pub(super) fn code_page(entries: &Entries<'_>, country: FieldKeys) -> Option<Charset> {
    Some(Charset::new(match parse_u32(entries.scalar_field(country)?.bytes)? {
        0 => EUC_KR,
        1 => SHIFT_JIS,
        2 | 5 => GBK,
        4 => BIG5,
        _ => return None,
    }))
}

impl PlayerKeys {
    /// Parses this player's name and rank. `displayed` is the decoded display name, such as
    /// `wren (2K)`.
    pub fn parse_player(
        &self,
        entries: &Entries<'_>,
        displayed: &DecodedLine<'_>,
        hints: CharsetHints,
        builder: &mut RecordBuilder,
    ) -> Player {
        let line = entries.entry(self.display_key);
        let account = entries.text_field(self.account);
        // An account may end in a bracket of its own, as `heron(P)` does.
        let is_bare_account =
            line.zip(account).is_some_and(|(line, account)| line.bytes == account.bytes);
        // Clients put the rank in the last bracket, so that bracket is not part of the name even if
        // `parse_rank` cannot read it.
        let (display_name, display_rank) = match split_last_bracket(&displayed.text) {
            Some((name, rank)) if !is_bare_account => (name.trim_end(), parse_rank(rank)),
            _ => (&*displayed.text, None),
        };
        // One client garbled the packed names, so they are used only if the display name is missing
        // or contains U+FFFD.
        let packed = match line {
            None => self.packed_name([self.account, self.nickname], entries, hints, builder),
            Some(line) if has_replacement_char(&line) => {
                self.packed_name([self.nickname, self.account], entries, hints, builder)
            }
            Some(_) => None,
        };
        let name = packed.unwrap_or_else(|| display_name.into());
        if let Some(line) = line.or(account) {
            self.check_script(&name, line.number, entries, builder);
        }
        let rank = decoded_field(entries, self.level, builder)
            .and_then(|line| parse_level(&line, display_rank, builder));
        Player { name: (!name.is_empty()).then_some(name), rank: rank.or(display_rank) }
    }

    /// Returns whichever of `names` decodes with fewer warnings, preferring the first. An account
    /// is in the encoding of its player's country, and a nickname is in Latin letters.
    fn packed_name(
        &self,
        names: [FieldKeys; 2],
        entries: &Entries<'_>,
        hints: CharsetHints,
        builder: &mut RecordBuilder,
    ) -> Option<String> {
        let hints =
            CharsetHints { regional: code_page(entries, self.country).or(hints.regional), ..hints };
        let decodings = names.into_iter().filter_map(|keys| {
            let mut warnings = Warnings::default();
            let raw_text = RawText { line: entries.text_field(keys)?, kind: TextKind::Player };
            Some((decode_record(&[raw_text], hints, &mut warnings), warnings.into_sorted_vec()))
        });
        // An explicit encoding is always used, so a mismatch is no reason to prefer the other name.
        let counts = |warning: &&Warning| warning.kind != WarningKind::EncodingMismatch;
        let (decoding, warnings) =
            decodings.min_by_key(|(_, warnings)| warnings.iter().filter(counts).count())?;
        if builder.charset == Charset::ASCII {
            builder.charset = decoding.charset;
            builder.is_charset_confirmed = decoding.is_confirmed;
        }
        for warning in warnings {
            builder.warnings.add_once(warning.line, warning.kind, warning.message);
        }
        builder.guesses.extend(decoding.guesses);
        Some(decoding.lines.into_iter().map(|line| line.text).collect())
    }

    /// Warns if a name is not in the script of its player's country.
    ///
    /// Eweiqi serves accounts that went through the wrong code page, such as `꾈粗` for `苍鹭`.
    fn check_script(
        &self,
        name: &str,
        line: u64,
        entries: &Entries<'_>,
        builder: &mut RecordBuilder,
    ) {
        if !normalize(name).contains(|c: char| c.is_alphabetic() && !c.is_ascii()) {
            return;
        }
        let is_expected = match code_page(entries, self.country).map(Charset::encoding) {
            None => true,
            Some(country) if country == EUC_KR => name.contains(is_hangul),
            Some(_) => name.contains(is_east_asian) && !name.contains(is_hangul),
        };
        if !is_expected {
            let nickname =
                entries.text_field(self.nickname).map(|nickname| builder.quote(nickname));
            let message = format!(
                "the name {} may be garbled, because it is not in the script of the player's \
                 country{}",
                Quoted(name),
                nickname
                    .map(|nickname| format!("; the player's nickname is {nickname}"))
                    .unwrap_or_default()
            );
            builder.warnings.add_once(line, WarningKind::WrongScript, message);
        }
    }
}

/// Converts a level to a rank: 0 is 18 kyu, 18 is 1 dan, and 27 is 1 dan professional. Warns if it
/// differs from the rank `displayed` beside the name.
fn parse_level(
    line: &DecodedLine<'_>,
    displayed: Option<Rank>,
    builder: &mut RecordBuilder,
) -> Option<Rank> {
    let (level, grade) = match parse_integer::<u8>(&line.text) {
        Some(level @ 0..=17) => (18 - level, Grade::Kyu),
        Some(level @ 18..=26) => (level - 17, Grade::Dan),
        Some(level @ 27..=35) => (level - 26, Grade::Professional),
        _ => {
            if displayed.is_none() {
                builder.warn_unreadable(
                    NoteLabel::Level,
                    line,
                    WarningKind::Rank,
                    "a number from 0 to 35",
                );
            }
            return None;
        }
    };
    let rank = Rank { level, grade, certainty: None };
    // A client may show a professional's rank as a plain dan.
    if let Some(displayed) = displayed
        && (displayed.level != level || (displayed.grade == Grade::Kyu) != (grade == Grade::Kyu))
    {
        let message = format!(
            "the level {} means {rank}, but the rank next to the name is {displayed}",
            Quoted(&line.text)
        );
        builder.warnings.add_once(line.number, WarningKind::Rank, message);
    }
    Some(rank)
}
