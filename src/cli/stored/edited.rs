//! Judges an edited file by how much of its input's play it has. Programs write the setup and the
//! values in many ways, so only the stones count.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs::Encoding;
use foldhash::HashSet;
use memchr::memmem;

use super::game::StoredGame;
use super::lines::{Lines, Share, TELLING_STONES, ways_of};
use super::read::SgfReader;
use crate::cli::text::{decoded, encoding_of};

/// What an edited file is to its input, from the furthest to the nearest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Review {
    /// It is not SGF, or it ends in the middle of a game.
    NotSgf,
    OtherGame,
    Behind(Gap),
    /// It has all of the input's stones.
    Whole,
}

/// What an edited file lacks of its input.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// It has only `shared` of a game's `moves`. That game has a number if the input has several.
    Moves {
        game: Option<usize>,
        shared: usize,
        moves: usize,
    },
    Games {
        stored: usize,
        fresh: usize,
    },
}

/// In Shift_JIS, GBK and Big5, a character can end in the byte of `\` or `]`. sgfmill escapes such
/// a byte, but a program that escapes characters does not. So a file that lacks stones when it is
/// read as bytes is read once more, in the encoding that it declares.
pub(super) fn compare(mut fresh: impl Read + Seek, mut stored: &File) -> io::Result<Review> {
    let as_bytes = compare_in(None, &mut fresh, stored)?;
    if as_bytes == Review::Whole {
        return Ok(as_bytes);
    }
    stored.rewind()?;
    Ok(match declared_encoding(BufReader::new(stored).fill_buf()?) {
        None => as_bytes,
        declared => as_bytes.max(compare_in(declared, fresh, stored)?),
    })
}

/// The encoding that `CA` names, unless a byte order mark outranks it. It is searched for, as the
/// values above it may not be readable yet.
fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let at = memmem::find(start, b"CA[").filter(|_| Encoding::for_bom(start).is_none())?;
    let label = start[at..].split(|byte| b"[]".contains(byte)).nth(1)?;
    encoding_of(str::from_utf8(label).ok()?.parse().ok()?)
}

fn compare_in(
    encoding: Option<&'static Encoding>,
    mut fresh: impl Read + Seek,
    stored: &File,
) -> io::Result<Review> {
    // Only the starts that decide are looked for, so that memory does not grow with the stones.
    let (mut telling, mut size, mut games, mut last) = (HashSet::default(), 0, 0, None);
    for_each_game(&mut fresh, |game| {
        for way in ways_of(&game) {
            telling.extend(way.get(TELLING_STONES).into_iter().chain(way.last()).copied());
        }
        (size, games, last) = (size.max(game.size), games + 1, Some(game));
    })?;
    let lines_with = |wanted: HashSet<u64>, mut stored: &File| {
        stored.rewind()?;
        Lines::read(decoded(stored, encoding), size, |start| wanted.contains(start))
    };
    let lines = lines_with(telling, stored)?;
    if lines.is_cut || lines.games == 0 {
        return Ok(Review::NotSgf);
    }

    let (mut number, mut known, mut first_in_part) = (0, 0, None);
    let mut look_for = |game| {
        let share = lines.share_of(&game);
        (number, known) = (number + 1, known + usize::from(share != Share::Little));
        if share == Share::Part {
            first_in_part.get_or_insert((number, game));
        }
    };
    match last {
        Some(only) if games == 1 => look_for(only),
        _ => for_each_game(&mut fresh, look_for)?,
    }
    // A game that is not found may be new in the input, if the file has no game in its place.
    Ok(if known < games.min(lines.games) {
        Review::OtherGame
    } else if let Some((number, game)) = first_in_part {
        let stones = lines_with(ways_of(&game).flatten().collect(), stored)?.stones_of(&game);
        let mut places = (0..game.moves.len()).filter(|&at| game.moves[at].point.is_some());
        let (shared, moves) = (places.nth(stones).unwrap_or_default(), game.moves.len());
        Review::Behind(Gap::Moves { game: (games > 1).then_some(number), shared, moves })
    } else if lines.games < games {
        Review::Behind(Gap::Games { stored: lines.games, fresh: games })
    } else {
        Review::Whole
    })
}

fn for_each_game(mut fresh: impl Read + Seek, mut take: impl FnMut(StoredGame)) -> io::Result<()> {
    fresh.rewind()?;
    let mut reader = SgfReader::with_points(fresh);
    while let Some(game) = StoredGame::next_of(&mut reader)? {
        take(game);
    }
    Ok(())
}
