//! Works out the komi. Its line omits the half point and sometimes the sign, so the handicap,
//! the byo-yomi line and the result are needed too.

use crate::builder::RecordBuilder;
use crate::builder::setup::is_possible_score;
use crate::charset::DecodedLine;
use crate::diagnostic::WarningKind;
use crate::language::number::{Notation, Number, parse_leading_number};
use crate::language::result::ParsedResult;
use crate::language::text::normalize;
use crate::record::{Color, NoteLabel, Outcome, Score, Victory};

/// A result that was understood, and the line that states it.
#[derive(Clone, Copy)]
pub(super) struct StatedResult<'a> {
    pub parsed: ParsedResult,
    pub line: &'a DecodedLine<'a>,
}

/// How the komi that the totals in a result imply compares with the stated komi. Each value is the
/// implied komi, in thousandths of a point.
#[derive(Clone, Copy)]
enum TotalsCheck {
    NoTotals,
    /// The implied komi is within half a point of the stated komi.
    Confirmed(i64),
    /// The header has no sign, but the implied komi is within half a point of minus the stated one.
    Reversed(i64),
    Mismatch(i64),
}

/// Parses the komi line. Warns and returns `None` if it is unreadable.
///
/// `reverse_flag` is the byo-yomi line, if that has the lone `1` that awards the komi to Black.
pub(super) fn parse_komi(
    line: &DecodedLine<'_>,
    handicap: u8,
    reverse_flag: Option<&DecodedLine<'_>>,
    result: Option<StatedResult<'_>>,
    builder: &mut RecordBuilder,
) -> Option<Score> {
    const EXPECTED: &str = "a number such as 6 or 6.5";
    let text = normalize(&line.text);
    let Some(written) = parse_magnitude(&text) else {
        builder.warn_unreadable(NoteLabel::Komi, line, WarningKind::Komi, EXPECTED);
        return None;
    };
    let lead = result.and_then(|result| black_lead(result.parsed.outcome));
    let has_half = omits_half_point(written, handicap > 0, lead);
    let is_negative = text.starts_with('-') || reverse_flag.is_some();
    let magnitude = written.thousandths + if has_half { Score::HALF } else { 0 };
    let stated = if is_negative { -magnitude } else { magnitude };

    // The totals in a result determine the komi exactly. They win if they are near the stated komi.
    let lead_before_komi = result.and_then(|result| result.parsed.black_lead_before_komi);
    let check = match lead_before_komi.zip(lead) {
        Some((before, after)) => check_totals(before - after, stated, is_negative),
        None => TotalsCheck::NoTotals,
    };
    let komi = match check {
        TotalsCheck::Confirmed(implied) | TotalsCheck::Reversed(implied) => implied,
        TotalsCheck::NoTotals | TotalsCheck::Mismatch(_) => stated,
    };
    if !is_possible_score(komi, builder.record.size) {
        builder.warn_unreadable(NoteLabel::Komi, line, WarningKind::Komi, EXPECTED);
        return None;
    }
    let komi = Score::from_thousandths(komi);

    if let Some(flag) = reverse_flag
        && !matches!(check, TotalsCheck::Confirmed(_))
    {
        let message = format!(
            "the 1 on this line is read as a reverse komi, {komi}, but the result does not \
             confirm that"
        );
        builder.warnings.add_once(flag.number, WarningKind::ReverseKomi, message);
    }
    let result_line = result.map_or(line.number, |result| result.line.number);
    match check {
        TotalsCheck::NoTotals | TotalsCheck::Confirmed(_) => {}
        TotalsCheck::Reversed(_) => {
            let message = format!(
                "the totals in the result imply a reverse komi, {komi}, but the header does not \
                 confirm that"
            );
            builder.warnings.add_once(result_line, WarningKind::ReverseKomi, message);
        }
        TotalsCheck::Mismatch(implied) => {
            let message = format!(
                "the totals in the result imply a komi of {}, but line {} gives {komi}",
                Score::from_thousandths(implied),
                line.number
            );
            builder.warnings.add_once(result_line, WarningKind::KomiMismatch, message);
        }
    }
    Some(komi)
}

/// Compares the `implied` komi with the `stated` one. `is_negative` says that the header has a
/// minus sign or the reverse flag.
fn check_totals(implied: i64, stated: i64, is_negative: bool) -> TotalsCheck {
    let is_near = |komi: i64| implied % Score::HALF == 0 && (implied - komi).abs() <= Score::HALF;
    if is_near(stated) {
        TotalsCheck::Confirmed(implied)
    } else if !is_negative && is_near(-stated) {
        TotalsCheck::Reversed(implied)
    } else {
        TotalsCheck::Mismatch(implied)
    }
}

/// Returns whether the komi is half a point more than `written`. `lead` is Black's winning margin
/// in thousandths of a point, if the game was counted.
fn omits_half_point(written: Number, is_handicap_game: bool, lead: Option<i64>) -> bool {
    if written.notation == Notation::Decimal {
        return false;
    }
    // An even game omits the half point, and a handicap game has none. The server's viewer shows
    // the opposite for an even game with 0, and for a handicap game with any other number. In those
    // two cases the komi has a half point if the margin has one.
    let is_zero = written.thousandths == 0;
    let viewer_disagrees = if is_handicap_game { !is_zero } else { is_zero };
    if viewer_disagrees && let Some(lead) = lead {
        return lead % Score::ONE != 0;
    }
    !is_handicap_game
}

/// Parses all of `text` as an integer or a decimal, ignoring its sign.
fn parse_magnitude(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (number, length) = parse_leading_number(unsigned)?;
    (length == unsigned.len() && number.notation != Notation::Fraction).then_some(number)
}

/// Returns Black's winning margin in thousandths of a point, or `None` if the game was not counted.
fn black_lead(outcome: Outcome) -> Option<i64> {
    match outcome {
        Outcome::Win(Color::Black, Victory::Points(margin)) => Some(margin.thousandths()),
        Outcome::Win(Color::White, Victory::Points(margin)) => Some(-margin.thousandths()),
        Outcome::Draw => Some(0),
        _ => None,
    }
}
