//! The komi line, which leaves out the half point, and what the result adds to it.

use crate::language::number::{Form, leading_amount};
use crate::language::result::ResultReading;
use crate::record::{Color, Outcome, Score, Victory};

pub(super) struct Komi {
    pub score: Score,
    /// The komi that the result's totals imply, when it is too far off to be believed.
    pub contradiction: Option<Score>,
}

pub(super) fn read_komi(line: &str, handicap: u8, result: Option<&ResultReading>) -> Option<Komi> {
    let unsigned = line.strip_prefix(['-', '+']).unwrap_or(line);
    let (written, length) = leading_amount(unsigned)?;
    if length < unsigned.len() || written.form == Form::Fraction {
        return None;
    }
    let lead = result.and_then(|result| black_lead(result.outcome));
    let has_half = match (handicap > 0, written.thousandths != 0, lead) {
        _ if written.form == Form::Decimal => false,
        // The files and the server's viewer disagree in these two cases, so the margin decides.
        (false, false, Some(lead)) | (true, true, Some(lead)) => lead % Score::ONE != 0,
        (is_handicap_game, ..) => !is_handicap_game,
    };
    let sign = if line.starts_with('-') { -1 } else { 1 };
    let stated = sign * (written.thousandths + if has_half { Score::HALF } else { 0 });

    let lead_before_komi = result.and_then(|result| result.black_lead_before_komi);
    let implied = lead_before_komi.zip(lead).map_or(stated, |(before, after)| before - after);
    let agrees = (implied - stated).abs() <= Score::HALF;
    Some(Komi {
        score: Score::from_thousandths(if agrees { implied } else { stated }),
        contradiction: (!agrees).then_some(Score::from_thousandths(implied)),
    })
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
