//! Turns a game record into SGF properties.

use chrono::{NaiveTime, Timelike};

use crate::options::Options;
use crate::record::{Byoyomi, GameRecord, Rules};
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
    let seconds = |minutes: u32| u64::from(minutes) * 60 + u64::from(record.extra_main_seconds);
    let properties = [
        simple(record.event).map(GameInfo::Event),
        simple(record.place).map(GameInfo::Place),
        record.date.and_then(Dates::day).map(GameInfo::Date),
        simple(record.black.name).map(GameInfo::BlackPlayer),
        simple(record.black.rank.map(|it| it.to_string())).map(GameInfo::BlackRank),
        simple(record.white.name).map(GameInfo::WhitePlayer),
        simple(record.white.rank.map(|it| it.to_string())).map(GameInfo::WhiteRank),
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
    // The rules come last, so that adding them moved nothing that release 0.1.0 wrote.
    if !overrides.iter().any(|property| matches!(property, GameInfo::Rules(_)))
        && let Some(rules) = record.rules.map(rules_name).and_then(SimpleText::new)
    {
        game.set(GameInfo::Rules(rules));
    }
    for (move_number, comment) in record.comments {
        if let Some(text) = Text::new(comment) {
            game.set_comment(move_number, text);
        }
    }
    game
}

/// The same, with the `overrides` of the options and without their `omitted` properties.
pub fn to_sgf_with(record: GameRecord, options: &Options) -> Game {
    let mut game = to_sgf(record, &options.overrides);
    options.omitted.iter().for_each(|&id| game.unset(id));
    game
}

/// KataGo, KaTrain and OGS all know these names.
fn rules_name(rules: Rules) -> &'static str {
    match rules {
        Rules::Korean => "Korean",
        Rules::Chinese => "Chinese",
    }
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
