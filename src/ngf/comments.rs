//! Puts the comments of a `GI` record on their moves.

use super::charset::Charset;
use super::entry::Entry;
use super::moves::{is_move, warn_of_trailing_text};
use super::outcome::{ResultReading, read_result_comment};
use super::tail::Tail;
use super::text::trim_padding;
use crate::diagnostic::{Quoted, Warnings};
use crate::record::GameRecord;
use crate::{Error, ErrorKind, WarningKind};

/// Gives the result that a comment on the last move states, if any. Passes after it do not count.
pub(super) fn read_comments<'a>(
    tail: &'a Tail<'_>,
    charset: Charset,
    record: &mut GameRecord,
    warnings: &mut Warnings,
) -> Result<Option<(ResultReading, Entry<'a>)>, Error> {
    check_stray_lines(tail, charset, warnings)?;
    check_count(tail, warnings);
    let last_stone =
        record.moves.iter().rposition(|played| played.point.is_some()).map_or(0, |index| index + 1);
    let mut result = None;
    for comment in &tail.comments {
        let entry = Entry::decode(comment.text(), false, charset, warnings);
        let (number, moves) = (comment.move_number, record.moves.len());
        if !comment.is_closed {
            let text = Quoted(&entry.text);
            let message = format!("the comment {text} is not closed; expected [EndTxt]");
            warnings.add(entry.line, WarningKind::CutComment, message);
        }
        if number > moves {
            let message = format!("found a comment on move {number}; expected at most {moves}");
            warnings.add(entry.line, WarningKind::CommentMove, message);
            record.notes.push(format!("Comment on move {number}: {}", entry.text));
            continue;
        }
        let text = record.comments.entry(number).or_default();
        text.extend([if text.is_empty() { "" } else { "\n" }, &entry.text]);
        if number >= last_stone
            && let Some(reading) = read_result_comment(&entry.text)
        {
            result = Some((reading, entry));
        }
    }
    Ok(result)
}

fn check_stray_lines(
    tail: &Tail<'_>,
    charset: Charset,
    warnings: &mut Warnings,
) -> Result<(), Error> {
    if let Some(line) = tail.stray.iter().find(|line| is_move(trim_padding(line.bytes))) {
        let message = format!(
            "found the move {} among the comments; expected all moves before them",
            Quoted(&charset.decode_lossy(line.bytes))
        );
        return Err(Error::at(line.number, ErrorKind::Move, message));
    }
    if let Some(&line) = tail.stray.first() {
        warn_of_trailing_text(line, charset, warnings);
    }
    Ok(())
}

fn check_count(tail: &Tail<'_>, warnings: &mut Warnings) {
    let found = tail.comments.len();
    match tail.count {
        Some((stated, _)) if stated == found => {}
        Some((stated, line)) => {
            let message = format!("found {found} comments; expected {stated}, as this line says");
            warnings.add(line, WarningKind::CommentCount, message);
        }
        None => {
            let message =
                "the record may be cut short; expected GI and the number of comments next";
            warnings.add(tail.last_line, WarningKind::CommentCount, message);
        }
    }
}
