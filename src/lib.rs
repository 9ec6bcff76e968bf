//! Converts NGF, the Go game record of the WBaduk (CyberOro) server, to SGF FF\[4\].
//!
//! [`convert`] does it in one call:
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
//! For long streams, or to go on after a bad record, use the parts:
//!
//! ```text
//! bytes → ngf::Reader → record::GameRecord → mapper::to_sgf → sgf::Game → bytes
//! ```
//!
//! Turn off the default `cli` feature to leave out the command's dependencies.

mod charset;
mod diagnostic;
mod input;
mod language;
pub mod mapper;
pub mod ngf;
mod options;
mod parsed;
pub mod record;
pub mod replay;
mod setup;
pub mod sgf;
pub mod stored;

pub use diagnostic::{Error, ErrorKind, Printable, Warning, WarningKind};
pub use options::Options;

/// What [`convert`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// An SGF collection with one game for each record.
    pub sgf: String,
    /// The warnings of all records, in input order.
    pub warnings: Vec<Warning>,
}

/// Converts every record in `ngf`.
///
/// # Errors
///
/// The error of the first record that cannot be converted. [`ngf::Reader`] goes on past it.
pub fn convert(ngf: &[u8], options: &Options) -> Result<Conversion, Error> {
    let mut conversion = Conversion { sgf: String::new(), warnings: Vec::new() };
    for parsed in ngf::Splitter::with_options(ngf, options) {
        let parsed = parsed?.parse()?;
        conversion.sgf += &mapper::to_sgf_with(parsed.record, options).to_string();
        conversion.warnings.extend(parsed.warnings);
    }
    Ok(conversion)
}
