//! Text encodings, and the parsing of their labels.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, X_USER_DEFINED};

use crate::diagnostic::Quoted;

/// A text encoding.
///
/// ```
/// use ngf2sgf::Charset;
///
/// assert_eq!("cp949".parse::<Charset>()?.name(), "EUC-KR");
/// assert!("klingon".parse::<Charset>().is_err());
/// # Ok::<(), ngf2sgf::UnknownCharset>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Charset(Option<&'static Encoding>);

/// The error returned for a label that is unknown, or names an unsupported encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "found {}; expected an encoding such as utf-8, euc-kr, sjis, gbk, big5, tis-620 or windows-1252",
    Quoted(.0)
)]
pub struct UnknownCharset(String);

impl Charset {
    /// The encoding of an all-ASCII record, for which nothing had to be detected.
    pub(crate) const ASCII: Self = Self(None);

    pub(crate) const fn new(encoding: &'static Encoding) -> Self {
        Self(Some(encoding))
    }

    /// Returns the name in the WHATWG Encoding Standard, or `ASCII` for a record that is all ASCII.
    pub fn name(self) -> &'static str {
        self.0.map_or("ASCII", Encoding::name)
    }

    /// Returns the corresponding `encoding_rs` encoding, which is UTF-8 for `ASCII`.
    pub fn encoding(self) -> &'static Encoding {
        self.0.unwrap_or(UTF_8)
    }

    pub(crate) fn is_utf16(self) -> bool {
        [UTF_16LE, UTF_16BE].contains(&self.encoding())
    }

    /// Decodes a line, replacing invalid bytes with U+FFFD. UTF-16 input is decoded as UTF-8, since
    /// it was transcoded before being split into lines.
    pub(crate) fn decode_lossy(self, line: &[u8]) -> Cow<'_, str> {
        let encoding = if self.is_utf16() { UTF_8 } else { self.encoding() };
        let (text, _) = encoding.decode_without_bom_handling(line);
        text
    }
}

impl fmt::Display for Charset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Parses a WHATWG label, or a Windows code page such as `cp949`.
impl FromStr for Charset {
    type Err = UnknownCharset;

    fn from_str(label: &str) -> Result<Self, UnknownCharset> {
        let bare = label.to_ascii_lowercase().replace(['-', '_', ' '], "");
        let number = ["cp", "windows", "ms"].iter().find_map(|prefix| bare.strip_prefix(prefix));
        let standard = match number.unwrap_or(&bare) {
            "949" | "uhc" | "euckr" => "euc-kr",
            "932" | "shiftjis" => "shift_jis",
            "936" | "euccn" => "gbk",
            "eucjp" => "euc-jp",
            "950" => "big5",
            "874" | "tis620" => "windows-874",
            "1252" => "windows-1252",
            "65001" | "utf8sig" => "utf-8",
            "utf16" | "utf16le" => "utf-16le",
            "utf16be" => "utf-16be",
            _ => label,
        };
        let known =
            [standard, &bare].iter().find_map(|label| Encoding::for_label(label.as_bytes()));
        let charset = known.filter(|&encoding| encoding != X_USER_DEFINED).map(Self::new);
        let is_usable =
            |charset: &Self| charset.encoding().is_ascii_compatible() || charset.is_utf16();
        charset.filter(is_usable).ok_or_else(|| UnknownCharset(label.into()))
    }
}
