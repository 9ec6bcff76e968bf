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

/// Parses the komi line and sets the record's komi, or warns that it is unreadable.
///
/// `reverse_flag` is the byo-yomi line, if that has the lone `1` that awards the komi to Black.
pub(super) fn parse_komi(
    line: &DecodedLine<'_>,
    handicap: u8,
    reverse_flag: Option<&DecodedLine<'_>>,
    result: Option<StatedResult<'_>>,
    builder: &mut RecordBuilder,
) {
    const EXPECTED: &str = "a number such as 6 or 6.5";
    let text = normalize(&line.text);
    let Some(written) = parse_magnitude(&text) else {
        builder.warn_unreadable(NoteLabel::Komi, line, WarningKind::Komi, EXPECTED);
        return;
    };
    let lead = result.and_then(|result| black_lead(result.parsed.outcome));
    let has_half = omits_half_point(written, handicap > 0, lead);
    let is_negative = text.starts_with('-') || reverse_flag.is_some();
    let amount = written.thousandths + if has_half { Score::HALF } else { 0 };
    let stated = if is_negative { -amount } else { amount };

    // The totals in a result determine the komi exactly. They win if they are near the stated komi.
    let lead_before_komi = result.and_then(|result| result.parsed.black_lead_before_komi);
    let implied = lead_before_komi.zip(lead).map(|(before, after)| before - after);
    let implied_near = |komi: i64| {
        implied
            .filter(|implied| implied % Score::HALF == 0 && (implied - komi).abs() <= Score::HALF)
    };
    let confirmed = implied_near(stated);
    let reversed = if is_negative || confirmed.is_some() { None } else { implied_near(-stated) };
    let komi = confirmed.or(reversed).unwrap_or(stated);
    if !is_possible_score(komi, builder.record.size) {
        builder.warn_unreadable(NoteLabel::Komi, line, WarningKind::Komi, EXPECTED);
        return;
    }
    let komi = Score::from_thousandths(komi);
    builder.record.komi = Some(komi);
    if confirmed.is_some() {
        return;
    }

    let result_line = result.map_or(line.number, |result| result.line.number);
    if let Some(flag) = reverse_flag {
        let message = format!(
            "the 1 on this line is read as a reverse komi, {komi}, but the result does not \
             confirm that"
        );
        builder.warnings.add_once(flag.number, WarningKind::ReverseKomi, message);
    }
    if reversed.is_some() {
        let message = format!(
            "the totals in the result imply a reverse komi, {komi}, but the header does not \
             confirm that"
        );
        builder.warnings.add_once(result_line, WarningKind::ReverseKomi, message);
    } else if let Some(implied) = implied.map(Score::from_thousandths) {
        let message = format!(
            "the totals in the result imply a komi of {implied}, but line {} gives {komi}",
            line.number
        );
        builder.warnings.add_once(result_line, WarningKind::KomiMismatch, message);
    }
}

/// Returns whether the komi is half a point more than `written`. `lead` is Black's winning margin
/// in thousandths of a point, if the game was counted.
fn omits_half_point(written: Number, is_handicap_game: bool, lead: Option<i64>) -> bool {
    if written.notation == Notation::Decimal {
        return false;
    }
    let is_zero = written.thousandths == 0;
    match (is_handicap_game, is_zero, lead) {
        // The files and the server's viewer disagree in these two cases, so the margin decides.
        (false, true, Some(lead)) | (true, false, Some(lead)) => lead % Score::ONE != 0,
        _ => !is_handicap_game,
    }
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
