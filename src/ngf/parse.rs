//! Parses the text of one record into a game.

use super::comments::Comments;
use super::header::Header;
use super::layout::{Dialect, Field, GI, Layout, MAX_HEADER_LINES};
use super::moves::{line_of_move, parse_moves};
use super::split::NgfText;
use crate::builder::{Format, ParsedRecord, RecordBuilder};
use crate::charset::{Charset, CharsetHints, RawText, TextKind, decode_record};
use crate::diagnostic::{Error, Quoted, WarningKind, Warnings};
use crate::input::text::{Line, Lines, is_binary, trim_ascii_padding, trim_leading_padding};
use crate::record::NoteLabel;

/// Parses one record. Fails if the size, the handicap or a move is unreadable. Any other problem is
/// a warning.
pub(crate) fn parse_ngf(text: &NgfText, hints: CharsetHints) -> Result<ParsedRecord, Error> {
    let layout = &text.layout;
    let mut lines = Lines { next_number: text.text_start_line, rest: &text.bytes };
    let lines_above = layout.first_present_line().saturating_sub(text.text_start_line) as usize;
    let mut caption = lines.clone().take(lines_above).find(|line| !line.is_blank());
    let mut raw_texts = split_off_header(layout, &mut lines);
    let title = &mut raw_texts[0].line;
    let mut ambiguous_title = None;
    if is_binary(title.bytes) {
        // An archive in an unknown format may put binary data before a record.
        caption = caption.or(Some(*title));
        title.bytes = &[];
    } else if let Some(ambiguous) = &layout.ambiguous_title {
        // The line may have text in another record's encoding, so keep it out of the detection.
        ambiguous_title = Some(ambiguous.as_line());
        title.bytes = &[];
    }
    let header_lines = raw_texts.len();
    let comments = (layout.dialect == Dialect::Gi).then(|| {
        let is_double_spaced =
            layout.lines[..header_lines].windows(2).all(|pair| pair[1] - pair[0] == 2);
        Comments::split_off(&mut lines, is_double_spaced)
    });
    if let Some(comments) = &comments {
        raw_texts.extend(comments.raw_texts());
    }

    let mut warnings = Warnings::default();
    let decoding =
        decode_record(&raw_texts, hints.for_record(&text.bytes, &raw_texts), &mut warnings);
    let mut builder = RecordBuilder::new(Format::Ngf, text.header_line(), &decoding, warnings);
    if let Some(line) = caption {
        builder.warn_caption(line);
    }
    if let Some(line) = ambiguous_title {
        warn_ambiguous_title(line, hints, &mut builder);
    }
    if layout.has_ambiguous_spacing {
        let message =
            "blank lines make the header ambiguous, so it is read as starting on this line";
        builder.warnings.add_once(
            layout.first_present_line(),
            WarningKind::AmbiguousHeader,
            message,
        );
    }

    let (header, comment_texts) = decoding.lines.split_at(header_lines);
    let header = Header::new(layout.dialect, header);
    let handicap = header.parse_board(&mut builder.record)?;
    parse_moves(lines.clone(), &mut builder)?;
    let comment_result = match &comments {
        Some(comments) => comments.add_to(&mut builder, comment_texts)?,
        None => None,
    };
    header.parse_game_info(handicap, comment_result, &mut builder);
    Ok(builder.finish(|number| line_of_move(lines.clone(), number)))
}

/// Warns of an ambiguous title, and keeps its line as a note instead of as the event.
fn warn_ambiguous_title(line: Line<'_>, hints: CharsetHints, builder: &mut RecordBuilder) {
    // If the rest of the record is ASCII, it does not show the line's encoding.
    let explicit = Some(builder.charset).filter(|&charset| charset != Charset::ASCII);
    let hints = CharsetHints { explicit, ..hints };
    let raw_text = RawText { line, kind: TextKind::Other };
    let decoding = decode_record(&[raw_text], hints, &mut Warnings::default());
    let title = &decoding.lines[0];
    builder.add_note(NoteLabel::Title, title);
    let message = format!(
        "the title {} may start with the end of the truncated record above it",
        Quoted(&title.text)
    );
    builder.warnings.add_once(title.number, WarningKind::Title, message);
}

/// Returns the undecoded text of each header field, and advances `lines` past the header.
fn split_off_header<'a>(layout: &Layout, lines: &mut Lines<'a>) -> Vec<RawText<'a>> {
    let mut raw_texts = Vec::with_capacity(MAX_HEADER_LINES);
    for (&number, field) in layout.lines.iter().zip(layout.dialect.fields()) {
        let skipped = number.checked_sub(lines.next_number);
        let mut line = skipped
            .and_then(|count| lines.nth(count as usize))
            .unwrap_or(Line { number, bytes: &[] });
        if layout.dialect == Dialect::Gi {
            line.bytes = trim_ascii_padding(
                trim_leading_padding(line.bytes).get(GI.len()..).unwrap_or_default(),
            );
        }
        let kind = match field {
            Field::White | Field::Black => TextKind::Player,
            Field::Result => TextKind::Result,
            _ => TextKind::Other,
        };
        raw_texts.push(RawText { line, kind });
    }
    raw_texts
}
