//! Users' text as a terminal may show it.

use std::fmt::{self, Write};

/// Users' text in a message: quoted, shortened, and unable to steer a terminal.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 60;
        let cut = self.0.char_indices().nth(LONGEST).map_or(self.0.len(), |(at, _)| at);
        let ellipsis = if cut < self.0.len() { "..." } else { "" };
        write!(f, "\"{}{ellipsis}\"", Printable(&self.0[..cut]))
    }
}

/// Displays text with its control, line-breaking and text-direction characters escaped.
///
/// ```
/// assert_eq!(ngf2sgf::Printable("a\x1b[2J\n").to_string(), r"a\u{1b}[2J\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                write!(f, "{}", c.escape_default())
            } else {
                f.write_char(c)
            }
        })
    }
}
