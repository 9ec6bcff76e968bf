//! Parses GIB, the record format of the Tygem server. `docs/gib.md` describes the format.

mod body;
mod entries;
mod header;
mod players;
mod split;
mod syntax;

use crate::builder::setup::{parse_handicap, parse_size};
use crate::builder::{Format, ParsedRecord, RecordBuilder};
use crate::charset::{CharsetHints, DecodedLine, RawText, TextKind, decode_record};
use crate::diagnostic::{Error, ErrorKind, Quoted, WarningKind, Warnings};
use crate::input::text::{Line, Lines, Position};
use crate::language::text::parse_integer;
use crate::record::NoteLabel;
use body::{Body, parse_body, stated_handicap};
use entries::Entries;
use header::decoded_field;
use players::{BLACK, WHITE, code_page};
pub use split::{GibSplitter, GibText};
pub use syntax::{STONE_PREFIX, is_gib_signature};

/// Parses one record. Fails if the header or the body is missing, or if the board size, the
/// handicap or a move cannot be parsed.
pub fn parse_gib(text: &GibText, hints: CharsetHints) -> Result<ParsedRecord, Error> {
    let missing_part_error = |what| {
        Error::at(text.first_line, ErrorKind::NoHeader, format!("the GIB record has no {what}"))
    };
    let Position { line: body_line, offset: body_start } = text.body.ok_or_else(|| {
        missing_part_error("body; expected \\GS between its header and its moves")
    })?;
    let (above, body) = text.bytes.split_at(body_start);
    let entries = Entries::parse(above, text.first_line);
    if entries.is_empty() {
        return Err(missing_part_error(
            "header; expected \\HS and entries such as \\[GAMEINFOMAIN=...\\] first",
        ));
    }

    // All the texts are decoded together, so that they get one encoding.
    let mut raw_texts = Vec::new();
    let mut add_text = |line: Option<_>, kind| {
        raw_texts.push(RawText { line: line.unwrap_or_default(), kind });
        raw_texts.len() - 1
    };
    let white_index = add_text(entries.entry(WHITE.display_key), TextKind::Player);
    let black_index = add_text(entries.entry(BLACK.display_key), TextKind::Player);
    let result_index = add_text(entries.entry("GAMERESULT"), TextKind::Result);
    let event_index = add_text(entries.text_field(header::EVENT), TextKind::Other);
    let place_index = add_text(entries.text_field(header::PLACE), TextKind::Other);
    let remark_index = add_text(entries.text_field(header::REMARK), TextKind::Other);
    let date_index = add_text(entries.scalar_field(header::DATE), TextKind::Other);
    let komi_index = add_text(header::komi_sentence(&entries), TextKind::Other);
    let time_index = add_text(header::time_sentence(&entries), TextKind::Other);
    let hints = CharsetHints { regional: code_page(&entries, header::SERVER_COUNTRY), ..hints }
        .for_record(above, &raw_texts);
    let mut warnings = Warnings::default();
    let decoding = decode_record(&raw_texts, hints, &mut warnings);
    let texts = &decoding.lines;
    let mut builder = RecordBuilder::new(Format::Gib, text.first_line, &decoding, warnings);
    if let Some((number, bytes)) = &text.caption {
        builder.warn_caption(Line { number: *number, bytes });
    }

    let body = Lines { next_number: body_line, rest: body };
    parse_board(&entries, stated_handicap(body.clone()), &mut builder)?;
    let body = parse_body(body, text.lacks_final_newline, &mut builder)?;
    check_move_count(&entries, &body, &mut builder);
    if let Some(line) = text.commentary_line {
        builder.warnings.add_once(
            line,
            WarningKind::Commentary,
            "the record has commentary after the game",
        );
    }

    // Omit an event or place that contains U+FFFD. The decoder has already warned about it.
    let legible = |line: &DecodedLine<'_>| {
        Some(line.text.to_string()).filter(|text| !text.is_empty() && !text.contains('\u{fffd}'))
    };
    builder.record.event = legible(&texts[event_index]);
    builder.record.place = legible(&texts[place_index]);
    builder.record.white = WHITE.parse_player(&entries, &texts[white_index], hints, &mut builder);
    builder.record.black = BLACK.parse_player(&entries, &texts[black_index], hints, &mut builder);
    header::parse_komi(&entries, &texts[komi_index], text.first_line, &mut builder);
    header::parse_outcome(&entries, &texts[result_index], &mut builder);
    header::parse_time_limits(&entries, &texts[time_index], &mut builder);
    let date = &texts[date_index];
    if !date.text.is_empty() {
        header::parse_start_time(date, &mut builder);
    }
    builder.add_note(NoteLabel::Remark, &texts[remark_index]);
    Ok(builder.finish(|number| body.move_lines[number - 1]))
}

/// Sets the board size and the handicap stones. The header's handicap only repeats `body_handicap`,
/// the one in `INI`, so it is used only if the body has none.
fn parse_board(
    entries: &Entries<'_>,
    body_handicap: Option<Line<'_>>,
    builder: &mut RecordBuilder,
) -> Result<(), Error> {
    if let Some(line) = decoded_field(entries, header::SIZE, builder) {
        builder.record.size = parse_size(&line.text, line.number)?;
    }
    let header_handicap = decoded_field(entries, header::HANDICAP, builder);
    let mut body_handicap = body_handicap.map(|line| DecodedLine::decode(line, builder.charset));
    if header_handicap.is_some() {
        body_handicap = body_handicap.filter(|line| !line.text.is_empty());
    }
    let Some(line) = body_handicap.as_ref().or(header_handicap.as_ref()) else { return Ok(()) };
    let (handicap, stones) = parse_handicap(&line.text, line.number, builder.record.size)?;
    builder.record.handicap_stones = stones;
    // A game without komi has 1 in the header and 0 in the body. Neither places a stone.
    let agrees = |stated: u8| stated.max(1) == handicap.max(1);
    if let Some(header_handicap) = header_handicap
        && !parse_integer(&header_handicap.text).is_some_and(agrees)
    {
        let message = format!(
            "the header has a handicap of {}, but the INI command has {handicap}",
            Quoted(&header_handicap.text)
        );
        builder.warnings.add_once(header_handicap.number, WarningKind::HandicapMismatch, message);
    }
    Ok(())
}

/// Warns if the body is truncated, or if the number of stones differs from the header's `TCNT`.
///
/// `TCNT` excludes passes, and is 0 in an unfinished game. One client saves it with its two bytes
/// swapped, so that 212 becomes 54272.
fn check_move_count(entries: &Entries<'_>, body: &Body, builder: &mut RecordBuilder) {
    const MAX_PLAUSIBLE_MOVES: usize = 1000;
    if let Some(line) = body.truncated_at {
        builder.warnings.add_once(
            line,
            WarningKind::MoveCount,
            "the record may be truncated, because it does not end with \\GE",
        );
    }
    if !body.is_countable {
        return;
    }
    let Some(line) = decoded_field(entries, header::STONE_COUNT, builder) else { return };
    let Some(stated) = parse_integer(&line.text) else {
        builder.warn_unreadable(
            NoteLabel::MoveCount,
            &line,
            WarningKind::MoveCount,
            "a whole number",
        );
        return;
    };
    let swapped =
        |count: usize| u16::try_from(count).map_or(count, |count| count.swap_bytes().into());
    let found = builder.record.non_pass_move_count();
    if [0, found, swapped(found)].contains(&stated) {
        return;
    }
    // If the body is truncated, that warning has the same kind and takes the place of this one.
    let message =
        format!("the header says {stated} stones were played, but the record has {found}");
    builder.warnings.add_once(line.number, WarningKind::MoveCount, message);
    let is_swapped = stated > MAX_PLAUSIBLE_MOVES && swapped(stated) <= MAX_PLAUSIBLE_MOVES;
    builder.add_missing_moves_note(found, if is_swapped { swapped(stated) } else { stated });
}
