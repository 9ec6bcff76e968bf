//! The komi line, which leaves out the half point, and what line 7 and the result add to it.

use crate::builder::RecordBuilder;
use crate::builder::setup::is_possible_score;
use crate::charset::DecodedLine;
use crate::diagnostic::WarningKind;
use crate::language::number::{Notation, Number, parse_leading_number};
use crate::language::result::ParsedResult;
use crate::language::text::normalize;
use crate::record::{Color, NoteLabel, Outcome, Score, Victory};

/// A result that was understood, and the line that states it.
pub(super) type StatedResult<'a> = Option<(ParsedResult, &'a DecodedLine<'a>)>;

/// `reverse_flag` is line 7, if it has the lone `1` that gives the komi to Black.
pub(super) fn parse_komi(
    line: &DecodedLine<'_>,
    handicap: u8,
    reverse_flag: Option<&DecodedLine<'_>>,
    result: StatedResult<'_>,
    builder: &mut RecordBuilder,
) {
    const EXPECTED: &str = "a number such as 6 or 6.5";
    let text = normalize(&line.text);
    let Some(written) = parse_magnitude(&text) else {
        return builder.warn_unreadable(NoteLabel::Komi, line, WarningKind::Komi, EXPECTED);
    };
    let lead = result.and_then(|(parsed, _)| black_lead(parsed.outcome));
    let has_half = match (handicap > 0, written.thousandths != 0, lead) {
        _ if written.notation == Notation::Decimal => false,
        // The files and the server's viewer disagree in these two cases, so the margin decides.
        (false, false, Some(lead)) | (true, true, Some(lead)) => lead % Score::ONE != 0,
        (is_handicap_game, ..) => !is_handicap_game,
    };
    let is_negative = text.starts_with('-') || reverse_flag.is_some();
    let amount = written.thousandths + if has_half { Score::HALF } else { 0 };
    let stated = if is_negative { -amount } else { amount };

    // The totals in a result give the komi exactly. They count if they are near the stated one.
    let lead_before_komi = result.and_then(|(parsed, _)| parsed.black_lead_before_komi);
    let implied = lead_before_komi.zip(lead).map(|(before, after)| before - after);
    let near =
        |komi: i64| implied.filter(|it| it % Score::HALF == 0 && (it - komi).abs() <= Score::HALF);
    let confirmed = near(stated);
    let reversed = near(-stated).filter(|_| !is_negative && confirmed.is_none());
    let komi = confirmed.or(reversed).unwrap_or(stated);
    if !is_possible_score(komi, builder.record.size) {
        return builder.warn_unreadable(NoteLabel::Komi, line, WarningKind::Komi, EXPECTED);
    }
    let komi = Score::from_thousandths(komi);
    builder.record.komi = Some(komi);
    if confirmed.is_some() {
        return;
    }

    let result_line = result.map_or(line.number, |(_, it)| it.number);
    if let Some(flag) = reverse_flag {
        let message = format!(
            "the 1 on this line means a reverse komi, {komi}; expected totals in the result to \
             confirm it"
        );
        builder.warnings.add(flag.number, WarningKind::ReverseKomi, message);
    }
    if reversed.is_some() {
        let message = format!(
            "the totals in the result imply a reverse komi, {komi}; expected a 1 above the komi \
             line to confirm it"
        );
        builder.warnings.add(result_line, WarningKind::ReverseKomi, message);
    } else if let Some(implied) = implied.map(Score::from_thousandths) {
        let message = format!(
            "the totals in the result imply a komi of {implied}; expected {komi}, as on line {}",
            line.number
        );
        builder.warnings.add(result_line, WarningKind::KomiMismatch, message);
    }
}

/// The number that a text is, apart from its sign.
fn parse_magnitude(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (number, length) = parse_leading_number(unsigned)?;
    (length == unsigned.len() && number.notation != Notation::Fraction).then_some(number)
}

/// By how many thousandths Black won a counted game.
fn black_lead(outcome: Outcome) -> Option<i64> {
    match outcome {
        Outcome::Win(Color::Black, Victory::Points(margin)) => Some(margin.thousandths()),
        Outcome::Win(Color::White, Victory::Points(margin)) => Some(-margin.thousandths()),
        Outcome::Draw => Some(0),
        _ => None,
    }
}
