//! The game-info properties that FF\[4\] defines for Go.

use std::str::FromStr;

use super::value::{Dates, GameResult, Real, SimpleText, Text};
use crate::diagnostic::Quoted;

macro_rules! game_info {
    ($($id:literal $name:ident($value:ident): $about:literal,)*) => {
        /// A game-info property and its value. `HA` is not one: it follows from the handicap
        /// stones.
        ///
        /// ```
        /// use ngf2sgf::sgf::{GameInfo, Real};
        ///
        /// assert_eq!("KM=6.5".parse().ok(), Real::new("6.5").map(GameInfo::Komi));
        /// assert!("KM=six".parse::<GameInfo>().is_err());
        /// ```
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum GameInfo {
            $(#[doc = concat!("`", $id, "`: ", $about, ".")] $name($value),)*
        }

        impl GameInfo {
            const IDS: &[&str] = &[$($id),*];

            pub(super) fn id_and_value(&self) -> (&'static str, &str) {
                match self {
                    $(Self::$name(value) => ($id, value.as_str()),)*
                }
            }

            fn from_id_and_value(id: &str, value: &str) -> Result<Self, String> {
                let invalid = |expected| format!("{id} is {}; expected {expected}", Quoted(value));
                match id {
                    $($id => $value::new(value).map(Self::$name).ok_or_else(|| invalid($value::EXPECTED)),)*
                    _ => Err(unknown_id_message(id)),
                }
            }
        }
    };
}

game_info! {
    "AN" Annotator(SimpleText): "who annotated the game",
    "BR" BlackRank(SimpleText): "Black's rank",
    "BT" BlackTeam(SimpleText): "Black's team",
    "CP" Copyright(SimpleText): "the copyright notice",
    "DT" Date(Dates): "when the game was played",
    "EV" Event(SimpleText): "the event",
    "GC" GameComment(Text): "background to the game",
    "GN" GameName(SimpleText): "a name for the game",
    "KM" Komi(Real): "the komi",
    "ON" Opening(SimpleText): "the opening",
    "OT" Overtime(SimpleText): "the overtime method",
    "PB" BlackPlayer(SimpleText): "Black's name",
    "PC" Place(SimpleText): "where the game was played",
    "PW" WhitePlayer(SimpleText): "White's name",
    "RE" Result(GameResult): "the result",
    "RO" Round(SimpleText): "the round",
    "RU" Rules(SimpleText): "the rule set",
    "SO" Source(SimpleText): "the source of the record",
    "TM" TimeLimit(Real): "the main time in seconds",
    "US" User(SimpleText): "who entered the game",
    "WR" WhiteRank(SimpleText): "White's rank",
    "WT" WhiteTeam(SimpleText): "White's team",
}

impl GameInfo {
    /// Returns the id of this property.
    pub fn id(&self) -> InfoId {
        let (id, _) = self.id_and_value();
        InfoId(id)
    }
}

/// The id of a game-info property, such as `RU`.
///
/// ```
/// use ngf2sgf::sgf::InfoId;
///
/// assert_eq!("RU".parse::<InfoId>().unwrap().as_str(), "RU");
/// assert!("SZ".parse::<InfoId>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InfoId(&'static str);

impl InfoId {
    /// Returns the two-letter id.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl FromStr for InfoId {
    type Err = InvalidProperty;

    fn from_str(id: &str) -> Result<Self, InvalidProperty> {
        let known = GameInfo::IDS.iter().find(|known| **known == id);
        known.map(|id| Self(id)).ok_or_else(|| InvalidProperty(unknown_id_message(id)))
    }
}

fn unknown_id_message(id: &str) -> String {
    match id {
        "HA" => "HA cannot be changed: it follows from the handicap stones".into(),
        _ => format!("found {}; expected one of {}", Quoted(id), GameInfo::IDS.join(" ")),
    }
}

/// The error returned when text is not a game-info property with a valid value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidProperty(String);

/// Parses `ID=VALUE`.
impl FromStr for GameInfo {
    type Err = InvalidProperty;

    fn from_str(text: &str) -> Result<Self, InvalidProperty> {
        let Some((id, value)) = text.split_once('=') else {
            let message = format!("found {}; expected ID=VALUE, such as RU=Korean", Quoted(text));
            return Err(InvalidProperty(message));
        };
        Self::from_id_and_value(id, value).map_err(InvalidProperty)
    }
}
