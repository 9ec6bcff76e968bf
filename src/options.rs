//! Conversion options.

use crate::charset::Charset;
use crate::sgf::{GameInfo, InfoId};

/// Options for [`crate::convert`].
///
/// ```
/// let mut options = ngf2sgf::Options::default();
/// options.charset = Some("cp949".parse()?);
/// options.overrides.push("RU=Korean".parse()?);
///
/// let sgf = ngf2sgf::convert(b"\n9\n\xbf\xd6\n\n\n0\n\n\n\n\n\n0\n", &options)?.sgf;
/// assert!(sgf.contains("PW[왜]RU[Korean]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The encoding of the input, or `None` to detect it for each record.
    pub charset: Option<Charset>,
    /// The encoding to use, without a warning, when detection could only guess.
    pub preferred_charset: Option<Charset>,
    /// Properties to add to every game, replacing the record's own.
    pub overrides: Vec<GameInfo>,
    /// Properties to omit from every game, even if they are in `overrides`.
    pub omitted: Vec<InfoId>,
}
