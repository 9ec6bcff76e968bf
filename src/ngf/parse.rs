//! Turns the bytes of one record into a game.

use super::comments::Comments;
use super::header::Header;
use super::layout::{Dialect, Field, GI, HEADER_LINES, Layout};
use super::moves::{line_of_move, read_moves};
use super::split::NgfText;
use crate::builder::{Format, ParsedRecord, RecordBuilder};
use crate::charset::{Charset, CharsetHints, Sample, Topic, decode_record};
use crate::diagnostic::{Error, WarningKind, Warnings};
use crate::input::text::{Line, Lines, is_binary, trim_ascii, trim_leading_padding};
use crate::record::NoteLabel;

/// Fails if the size, the handicap or a move cannot be read. Any other fault is a warning.
pub(crate) fn parse_ngf(text: &NgfText, hints: CharsetHints) -> Result<ParsedRecord, Error> {
    let layout = &text.layout;
    let mut lines = Lines { next_number: text.first_line, rest: &text.bytes };
    let lines_above = layout.first_line().saturating_sub(text.first_line) as usize;
    let mut caption = lines.clone().take(lines_above).find(|line| !line.is_blank());
    let mut samples = take_header(layout, &mut lines);
    let title = &mut samples[0].line;
    let mut unclear_title = None;
    if is_binary(title.bytes) {
        // An archive of a kind that we do not know may put binary data before a record.
        caption = caption.or(Some(*title));
        title.bytes = &[];
    } else if let Some((number, bytes)) = &text.unclear_title {
        // That line may have text in another record's encoding, so it has no say in this one's.
        unclear_title = Some(Line { number: *number, bytes });
        title.bytes = &[];
    }
    let header_lines = samples.len();
    let comments = (layout.dialect == Dialect::Gi).then(|| {
        let is_double_spaced = layout.lines[..header_lines].windows(2).all(|it| it[1] - it[0] == 2);
        Comments::split_off(&mut lines, is_double_spaced)
    });
    samples.extend(comments.iter().flat_map(Comments::samples));

    let mut warnings = Warnings::default();
    let reading = decode_record(&samples, hints.for_record(&text.bytes, &samples), &mut warnings);
    let mut builder = RecordBuilder::new(Format::Ngf, text.header_line(), &reading, warnings);
    if let Some(line) = caption {
        builder.warn_of_caption(line);
    }
    if let Some(line) = unclear_title {
        keep_unclear_title(line, hints, &mut builder);
    }
    if layout.is_ambiguous {
        let message = "blank lines let the header be read in two ways, of which one starts on \
                       this line; expected twelve lines in a row";
        builder.warnings.add(layout.first_line(), WarningKind::AmbiguousHeader, message);
    }

    let (header, comment_texts) = reading.lines.split_at(header_lines);
    let header = Header::new(layout.dialect, header);
    let handicap = header.read_board(&mut builder.record)?;
    read_moves(lines.clone(), &mut builder)?;
    let commented_result = match &comments {
        Some(comments) => comments.add_to(&mut builder, comment_texts)?,
        None => None,
    };
    header.read_description(handicap, commented_result, &mut builder);
    Ok(builder.finish(|number| line_of_move(lines.clone(), number)))
}

fn keep_unclear_title(line: Line<'_>, hints: CharsetHints, builder: &mut RecordBuilder) {
    // If the rest of the record is ASCII, it does not show the line's encoding.
    let named = Some(builder.charset).filter(|&it| it != Charset::ASCII);
    let (sample, hints) = (Sample { line, topic: Topic::Other }, CharsetHints { named, ..hints });
    let reading = decode_record(&[sample], hints, &mut Warnings::default());
    let expected = "a line of its own, but the text above is cut short and may end in this line";
    builder.unreadable(NoteLabel::Title, &reading.lines[0], WarningKind::Title, expected);
}

/// One sample for each field of the dialect. Leaves the lines below the header.
fn take_header<'a>(layout: &Layout, lines: &mut Lines<'a>) -> Vec<Sample<'a>> {
    let mut samples = Vec::with_capacity(HEADER_LINES);
    for (&number, field) in layout.lines.iter().zip(layout.dialect.fields()) {
        let skipped = number.checked_sub(lines.next_number);
        let mut line =
            skipped.and_then(|it| lines.nth(it as usize)).unwrap_or(Line { number, bytes: &[] });
        if layout.dialect == Dialect::Gi {
            line.bytes =
                trim_ascii(trim_leading_padding(line.bytes).get(GI.len()..).unwrap_or_default());
        }
        let topic = match field {
            Field::White | Field::Black => Topic::Player,
            Field::Result => Topic::Result,
            _ => Topic::Other,
        };
        samples.push(Sample { line, topic });
    }
    samples
}
