//! Reads GIB, the record of the Tygem server. `docs/gib.md` describes the format.

mod body;
mod entries;
mod header;
mod players;
mod split;
mod syntax;

use crate::builder::setup::{read_handicap, read_size};
use crate::builder::{Format, ParsedRecord, RecordBuilder};
use crate::charset::{CharsetHints, DecodedLine, Sample, Topic, decode_record};
use crate::diagnostic::{Error, ErrorKind, Quoted, WarningKind, Warnings};
use crate::input::text::{Line, Lines, Position};
use crate::language::spelling::whole_number;
use crate::record::NoteLabel;
use body::{Body, read_body, stated_handicap};
use entries::Entries;
use header::figures;
use players::{BLACK, WHITE, code_page};
pub use split::{GibSplitter, GibText};
pub use syntax::{STONE, is_only_gib};

/// Fails if the header, the body, the size, the handicap or a stone cannot be read.
pub fn parse_gib(text: &GibText, hints: CharsetHints) -> Result<ParsedRecord, Error> {
    let lacks = |what| {
        Error::at(text.first_line, ErrorKind::NoHeader, format!("the GIB record has no {what}"))
    };
    let Position { line: body_line, offset: body_start } =
        text.body.ok_or_else(|| lacks("body; expected \\GS between its header and its moves"))?;
    let (above, body) = text.bytes.split_at(body_start);
    let entries = Entries::read(above, text.first_line);
    if entries.is_empty() {
        return Err(lacks(
            "header; expected \\HS and entries such as \\[GAMEINFOMAIN=...\\] first",
        ));
    }

    let samples = [
        (entries.get(WHITE.shown), Topic::Player),
        (entries.get(BLACK.shown), Topic::Player),
        (entries.get("GAMERESULT"), Topic::Result),
        (entries.text(header::EVENT), Topic::Other),
        (entries.text(header::PLACE), Topic::Other),
        (entries.text(header::REMARK), Topic::Other),
        (entries.value(header::DATE), Topic::Other),
        (header::komi_in_words(&entries), Topic::Other),
        (header::time_in_words(&entries), Topic::Other),
    ];
    let samples = samples.map(|(line, topic)| Sample { line: line.unwrap_or_default(), topic });
    let hints = CharsetHints { regional: code_page(&entries, header::SERVICE), ..hints }
        .for_record(above, &samples);
    let mut warnings = Warnings::default();
    let reading = decode_record(&samples, hints, &mut warnings);
    let [white, black, result, event, place, remark, date, komi_words, time_words] =
        std::array::from_fn(|at| &reading.lines[at]);
    let mut builder = RecordBuilder::new(Format::Gib, text.first_line, &reading, warnings);
    if let Some((number, bytes)) = &text.caption {
        builder.warn_of_caption(Line { number: *number, bytes });
    }

    let body = Lines { next_number: body_line, rest: body };
    read_board(&entries, stated_handicap(body.clone()), &mut builder)?;
    let body = read_body(body, text.is_unended, &mut builder)?;
    check_length(&entries, &body, &mut builder);
    if let Some(line) = text.commentary_line {
        builder.warnings.add(
            line,
            WarningKind::Commentary,
            "found commentary; expected only the game",
        );
    }

    // An event or a place with lost characters is left out. The decoder has warned of them.
    let legible = |line: &DecodedLine<'_>| {
        Some(line.text.to_string()).filter(|it| !it.is_empty() && !it.contains('\u{fffd}'))
    };
    (builder.record.event, builder.record.place) = (legible(event), legible(place));
    builder.record.white = WHITE.read(&entries, white, hints, &mut builder);
    builder.record.black = BLACK.read(&entries, black, hints, &mut builder);
    header::read_komi(&entries, komi_words, &mut builder);
    header::read_result(&entries, result, &mut builder);
    header::read_time_limits(&entries, time_words, &mut builder);
    if !date.text.is_empty() {
        header::read_start(date, &mut builder);
    }
    builder.note(NoteLabel::Remark, remark);
    Ok(builder.finish(|number| body.move_lines[number - 1]))
}

/// Sets the size and the handicap stones. `played` is the handicap that the body states. The header
/// only repeats it, so the header's is used only if the body has none.
fn read_board(
    entries: &Entries<'_>,
    played: Option<Line<'_>>,
    builder: &mut RecordBuilder,
) -> Result<(), Error> {
    if let Some(line) = figures(entries, header::SIZE, builder) {
        builder.record.size = read_size(&line.text, line.number)?;
    }
    let played = played.map(|line| DecodedLine::of(line, builder.charset));
    let repeated = figures(entries, header::HANDICAP, builder);
    let played = played.filter(|line| !line.text.is_empty() || repeated.is_none());
    let Some(line) = played.as_ref().or(repeated.as_ref()) else { return Ok(()) };
    let (handicap, stones) = read_handicap(&line.text, line.number, builder.record.size)?;
    builder.record.handicap_stones = stones;
    // A game without komi has 1 in the header and 0 in the body. Neither places a stone.
    let agrees = |stated: u8| stated.max(1) == handicap.max(1);
    if let Some(repeated) = repeated.filter(|it| !whole_number(&it.text).is_some_and(agrees)) {
        let message = format!(
            "the handicap is {}, and the body has an INI with {handicap}; expected the same in both",
            Quoted(&repeated.text)
        );
        builder.warnings.add(repeated.number, WarningKind::HandicapMismatch, message);
    }
    Ok(())
}

/// Warns if the body stops short, or if the header counts another number of stones.
///
/// That count leaves out passes, and is 0 in a game that was not finished. One client saves it with
/// its two bytes swapped, so that 212 becomes 54272.
fn check_length(entries: &Entries<'_>, body: &Body, builder: &mut RecordBuilder) {
    const LONGEST_GAME: usize = 1000;
    if let Some(line) = body.cut_at {
        builder.warnings.add(
            line,
            WarningKind::MoveCount,
            "the record may be cut short; expected \\GE next",
        );
    }
    let Some(line) = figures(entries, header::STONES, builder).filter(|_| body.is_countable) else {
        return;
    };
    let swapped = |count: usize| u16::try_from(count).map_or(count, |it| it.swap_bytes().into());
    match (whole_number(&line.text), builder.record.stones_played()) {
        (None, _) => builder.unreadable(
            NoteLabel::MoveCount,
            &line,
            WarningKind::MoveCount,
            "a whole number",
        ),
        (Some(stated), found) if ![0, found, swapped(found)].contains(&stated) => {
            let message =
                format!("found {found} stones; expected {stated}, as TCNT on this line says");
            builder.warnings.add(line.number, WarningKind::MoveCount, message);
            let is_swapped = stated > LONGEST_GAME && swapped(stated) <= LONGEST_GAME;
            builder.note_missing_moves(found, if is_swapped { swapped(stated) } else { stated });
        }
        _ => {}
    }
}
