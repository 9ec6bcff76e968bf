//! A header line or a comment, decoded.

use std::borrow::Cow;

use super::charset::{Charset, Damage};
use super::text::{Line, tidy};
use crate::WarningKind;
use crate::diagnostic::{Quoted, Warnings};

#[derive(Default)]
pub(super) struct Entry<'a> {
    pub line: u64,
    pub text: Cow<'a, str>,
}

impl<'a> Entry<'a> {
    pub fn decode(
        line: Line<'a>,
        is_player: bool,
        charset: Charset,
        warnings: &mut Warnings,
    ) -> Self {
        let (text, damage) = charset.decode(line.bytes, is_player);
        // Lines come without ASCII padding.
        let text = if line.bytes.is_ascii() { text } else { tidy(text) };
        match damage {
            Damage::None => {}
            Damage::CutName => {
                let message = format!(
                    "the name in {} ends in part of a character, which was left out; \
                     expected whole {charset} characters",
                    Quoted(&text)
                );
                warnings.add(line.number, WarningKind::CutName, message);
            }
            Damage::InvalidBytes => {
                let message = format!(
                    "{} has bytes that are not text, which were replaced; \
                     expected {charset} (--encoding names another)",
                    Quoted(&text)
                );
                warnings.add(line.number, WarningKind::InvalidBytes, message);
            }
        }
        Self { line: line.number, text }
    }
}
