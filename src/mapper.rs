//! Turns a game record into SGF properties.

use chrono::{NaiveTime, Timelike};

use crate::record::{Byoyomi, Certainty, GameRecord, Grade, Rank};
use crate::sgf::{Dates, Game, GameInfo, SimpleText, Text};

/// The SGF game for a record, with `overrides` added to its properties or replacing them.
///
/// ```
/// use ngf2sgf::record::{GameRecord, Score};
///
/// let mut record = GameRecord::default();
/// record.komi = Some(Score::from_thousandths(6500));
/// let game = ngf2sgf::mapper::to_sgf(record, &["RU=Korean".parse()?]);
/// assert!(game.to_string().contains("KM[6.5]RU[Korean]"));
/// # Ok::<(), ngf2sgf::sgf::InvalidProperty>(())
/// ```
pub fn to_sgf(record: GameRecord, overrides: &[GameInfo]) -> Game {
    let simple = |text: Option<String>| text.and_then(SimpleText::new);
    let seconds = |minutes: u32| u64::from(minutes) * 60;
    let properties = [
        simple(record.event).map(GameInfo::Event),
        simple(record.place).map(GameInfo::Place),
        record.date.and_then(Dates::day).map(GameInfo::Date),
        simple(record.black.name).map(GameInfo::BlackPlayer),
        simple(record.black.rank.map(rank_text)).map(GameInfo::BlackRank),
        simple(record.white.name).map(GameInfo::WhitePlayer),
        simple(record.white.rank.map(rank_text)).map(GameInfo::WhiteRank),
        record.komi.map(|komi| GameInfo::Komi(komi.into())),
        record.main_minutes.map(|minutes| GameInfo::TimeLimit(seconds(minutes).into())),
        simple(record.byoyomi.map(overtime_text)).map(GameInfo::Overtime),
        record.outcome.map(|outcome| GameInfo::Result(outcome.into())),
        game_comment(record.time, record.notes).map(GameInfo::GameComment),
    ];

    let mut game = Game::new(record.size, record.handicap_stones, record.moves);
    for property in properties.into_iter().flatten().chain(overrides.iter().cloned()) {
        game.set(property);
    }
    for (move_number, comment) in record.comments {
        if let Some(text) = Text::new(comment) {
            game.set_comment(move_number, text);
        }
    }
    game
}

/// Lower case, because OGS and Kombilo read no other.
fn rank_text(rank: Rank) -> String {
    let mut text = rank.level.to_string();
    text.push(match rank.grade {
        Grade::Kyu => 'k',
        Grade::Dan => 'd',
        Grade::Professional => 'p',
    });
    text.extend(rank.certainty.map(|it| if it == Certainty::Established { '*' } else { '?' }));
    text
}

fn overtime_text(Byoyomi { periods, seconds }: Byoyomi) -> String {
    format!("{periods}x{seconds} byo-yomi")
}

/// `DT` has no room for a time of day, so it joins the notes.
fn game_comment(time: Option<NaiveTime>, mut lines: Vec<String>) -> Option<Text> {
    if let Some(time) = time {
        let line = match time.second() {
            0 => format!("Time: {:02}:{:02}", time.hour(), time.minute()),
            _ => format!("Time: {time}"),
        };
        lines.insert(0, line);
    }
    Text::new(lines.join("\n"))
}
