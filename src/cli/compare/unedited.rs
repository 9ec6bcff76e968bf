//! Collects the differences between an unedited file and the new SGF, game by game.

use std::fs::File;
use std::io::{self, BufRead, Seek, SeekFrom};

use ngf2sgf::Options;

use super::decode::decode_from_start;
use super::difference::{Difference, DifferenceKind, Differences, Subject};
use super::hints::GameHints;
use super::matching::{Match, Matching, match_games};
use super::raw_game::{RawGame, RawGames};
use super::values::GamePair;

/// Old games that are reported together, as one difference.
#[derive(Default)]
struct GameGroup {
    count: usize,
    first_number: Option<usize>,
    /// The players and the date of the first.
    example: String,
}

/// Returns `None` if the old file turns out to be edited.
pub(super) fn compare(
    old: &File,
    mut new: impl BufRead + Seek,
    game_hints: &[GameHints],
    options: &Options,
) -> io::Result<Option<Differences>> {
    let Some(Matching { matches, has_added_games }) = match_games(old, &mut new, options)? else {
        return Ok(None);
    };
    let mut differences = Differences::default();
    differences.has_additions = has_added_games;
    let mut missing = GameGroup::default();
    let mut incomplete_copies = GameGroup::default();

    // There is no need to read past the last game that differs.
    let end =
        matches.iter().rposition(|&matched| matched != Match::Identical).map_or(0, |last| last + 1);
    let mut old_games = RawGames::new(decode_from_start(old, None)?);
    for (index, &matched) in matches[..end].iter().enumerate() {
        let number = (matches.len() > 1).then_some(index + 1);
        let old_game = old_games.expect_game()?;
        let offset = match matched {
            Match::Identical => continue,
            Match::Unmatched => {
                missing.push(number, &old_game)?;
                continue;
            }
            Match::Similar { offset } => offset,
            Match::IncompleteCopy { offset } => {
                incomplete_copies.push(number, &old_game)?;
                offset
            }
        };
        new.seek(SeekFrom::Start(offset))?;
        let new_game = RawGames::new(&mut new).expect_game()?.parse()?;
        let hints = match game_hints.binary_search_by_key(&offset, |hints| hints.offset) {
            Ok(found) => game_hints[found],
            Err(_) => GameHints::default(),
        };
        let pair = GamePair { number, old: &old_game.parse()?, new: &new_game, hints, options };
        pair.collect_differences(&mut differences);
    }

    if let GameGroup { count: count @ 1.., first_number: game, example } = missing {
        let subject = Subject::MissingGames { count, example };
        differences.push(Difference { kind: DifferenceKind::Loss, game, subject });
    }
    if let GameGroup { count: count @ 1.., first_number: game, example } = incomplete_copies {
        let subject = Subject::IncompleteCopies { count, example };
        differences.push(Difference { kind: DifferenceKind::ValueChanged, game, subject });
    }
    Ok(Some(differences))
}

impl GameGroup {
    fn push(&mut self, number: Option<usize>, game: &RawGame<'_>) -> io::Result<()> {
        if self.count == 0 {
            let game = game.parse()?;
            let values: Vec<_> =
                [*b"PB", *b"PW", *b"DT"].into_iter().filter_map(|id| game.property(id)).collect();
            self.example = values.join(", ");
            self.first_number = number;
        }
        self.count += 1;
        Ok(())
    }
}
