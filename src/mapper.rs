//! Maps a game record to SGF properties.

use chrono::{NaiveTime, Timelike};

use crate::options::Options;
use crate::record::{Byoyomi, GameRecord, NoteLabel, Rank, Rules};
use crate::sgf::{Dates, Game, GameInfo, SimpleText, Text};

/// Converts a record to an SGF game, applying [`Options::overrides`] and then [`Options::omitted`].
///
/// ```
/// let mut record = ngf2sgf::record::GameRecord::default();
/// record.main_time = Some(std::time::Duration::from_secs(90));
/// let mut options = ngf2sgf::Options::default();
/// options.overrides.push("RU=Korean".parse()?);
/// assert!(ngf2sgf::mapper::to_sgf(record, &options).to_string().contains("TM[90]RU[Korean]"));
/// # Ok::<(), ngf2sgf::sgf::InvalidProperty>(())
/// ```
pub fn to_sgf(record: GameRecord, options: &Options) -> Game {
    let simple = |text: Option<String>| text.and_then(SimpleText::new);
    let rank = |rank: Rank| SimpleText::new(rank.text());
    let properties = [
        simple(record.event).map(GameInfo::Event),
        simple(record.place).map(GameInfo::Place),
        record.date.and_then(Dates::day).map(GameInfo::Date),
        simple(record.black.name).map(GameInfo::BlackPlayer),
        record.black.rank.and_then(rank).map(GameInfo::BlackRank),
        simple(record.white.name).map(GameInfo::WhitePlayer),
        record.white.rank.and_then(rank).map(GameInfo::WhiteRank),
        record.komi.map(|komi| GameInfo::Komi(komi.into())),
        record.main_time.map(|time| GameInfo::TimeLimit(time.as_secs().into())),
        simple(record.byoyomi.map(overtime_text)).map(GameInfo::Overtime),
        record.outcome.map(|outcome| GameInfo::Result(outcome.into())),
        game_comment(record.time, record.notes).map(GameInfo::GameComment),
        record.rules.map(Rules::name).and_then(SimpleText::new).map(GameInfo::Rules),
    ];

    let mut game = Game::new(record.size, record.handicap_stones, record.moves);
    game.info.reserve_exact(properties.len());
    game.info.extend(properties.into_iter().flatten());
    for property in &options.overrides {
        game.set(property.clone());
    }
    for &id in &options.omitted {
        game.unset(id);
    }
    for (move_number, comment) in record.comments {
        if let Some(text) = Text::new(comment) {
            game.set_comment(move_number, text);
        }
    }
    game
}

fn overtime_text(Byoyomi { periods, seconds }: Byoyomi) -> String {
    format!("{periods}x{seconds} byo-yomi")
}

/// Builds `GC` from the notes and the time of day, which `DT` cannot hold.
fn game_comment(time: Option<NaiveTime>, mut notes: Vec<String>) -> Option<Text> {
    if let Some(time) = time {
        let text = match (time.hour(), time.minute(), time.second()) {
            (hour, minute, 0) => format!("{hour:02}:{minute:02}"),
            (hour, minute, second) => format!("{hour:02}:{minute:02}:{second:02}"),
        };
        notes.insert(0, NoteLabel::Time.format_note(&text));
    }
    Text::new(notes.join("\n"))
}
