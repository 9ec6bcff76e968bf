//! Converts NGF, the Go game record format of the WBaduk (CyberOro) server, to SGF FF\[4\]. Tygem's
//! GIB format is also supported.
//!
//! [`convert`] converts an input in one call:
//!
//! ```
//! let ngf = "Rated game\n19\nheron 3D*\notter 2D\nwww.cyberoro.com\n0\n0\n6\n\
//!            20140705 [21:07]\n20\nWhite wins by resign!\n2\nPMABBREER\nPMACWEEEE\n";
//!
//! let conversion = ngf2sgf::convert(ngf.as_bytes(), &ngf2sgf::Options::default())?;
//! assert!(conversion.sgf.contains("PB[otter]BR[2d]"));
//! assert!(conversion.sgf.ends_with(";B[qd];W[dd])\n"));
//! assert!(conversion.warnings.is_empty());
//! # Ok::<(), ngf2sgf::Error>(())
//! ```
//!
//! To stream a large input, or to continue after a bad record, use the stages directly:
//!
//! ```text
//! bytes → Reader → record::GameRecord → mapper::to_sgf → sgf::Game → bytes
//! ```
//!
//! This example keeps the games since 2014 in which White is 3 dan or stronger, without duplicates:
//!
//! ```
//! use std::collections::HashSet;
//!
//! use ngf2sgf::chrono::Datelike;
//! use ngf2sgf::{Options, Reader, mapper};
//!
//! # let game = |rank, play| format!("\n19\nheron {rank}\notter\n\n0\n0\n6\n20140705\n\n\n1\nPMABB{play}\n");
//! # let games = game("3D?", "REER") + &game("3D?", "DQQD") + &game("2D*", "KKKK");
//! # let (input, mut output) = (games.as_bytes(), Vec::new());
//! // An uncertain rank sorts below the other ranks of the same strength.
//! let weakest = Some("3d?".parse()?);
//! let mut seen = HashSet::new();
//! let options = Options::default();
//! for parsed in Reader::new(input, &options) {
//!     let Ok(parsed) = parsed.inspect_err(|error| eprintln!("{error}")) else { continue };
//!     let game = parsed.record;
//!     let is_recent = game.date.is_some_and(|date| date.year() >= 2014);
//!     if is_recent && game.white.rank >= weakest && seen.insert(game.fingerprint()) {
//!         mapper::to_sgf(game, &options).write_to(&mut output)?;
//!     }
//! }
//! # assert_eq!(String::from_utf8(output)?.matches("(;FF[4]").count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Disable the default `cli` feature to avoid the command's dependencies.

mod builder;
mod charset;
mod diagnostic;
mod gib;
mod input;
mod language;
pub mod mapper;
mod ngf;
mod options;
mod reader;
pub mod record;
pub mod sgf;

pub use builder::{Format, ParsedRecord};
pub use charset::{Charset, GuessedText, UnknownCharset};
/// Re-exported because a record's date and time are `chrono` types.
pub use chrono;
pub use diagnostic::{Error, ErrorKind, OtherFormat, Printable, Warning, WarningKind};
pub use options::Options;
pub use reader::{RawRecord, Reader, Splitter};

/// Replays a game on a board to find its first illegal move.
///
/// Superko is not checked, and neither is which side moves first.
pub mod replay {
    pub use crate::record::replay::{Board, IllegalMove, Violation, replay};
}

/// The output of [`convert`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// An SGF collection with one game for each record.
    pub sgf: String,
    /// The warnings of all records, in input order.
    pub warnings: Vec<Warning>,
}

/// Converts every record in an NGF or GIB input.
///
/// # Errors
///
/// Returns the error of the first record that cannot be converted. Use [`Reader`] to continue past
/// it.
pub fn convert(input: &[u8], options: &Options) -> Result<Conversion, Error> {
    let mut conversion = Conversion { sgf: String::new(), warnings: Vec::new() };
    for parsed in Reader::new(input, options) {
        let parsed = parsed?;
        conversion.sgf += &mapper::to_sgf(parsed.record, options).to_string();
        conversion.warnings.extend(parsed.warnings);
    }
    Ok(conversion)
}
