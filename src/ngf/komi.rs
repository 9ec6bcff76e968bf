//! The komi line, which leaves out the half point, and what line 7 and the result add to it.

use crate::language::number::{Form, leading_amount};
use crate::language::result::ResultReading;
use crate::record::{BoardSize, Color, Outcome, Score, Victory};
use crate::setup::is_possible_score;

/// What the rest of the record says about the komi.
pub(super) struct KomiContext<'a> {
    pub size: BoardSize,
    pub handicap: u8,
    /// Whether line 7 has the lone `1` that gives the komi to Black.
    pub is_flagged_reverse: bool,
    pub result: Option<&'a ResultReading>,
}

pub(super) struct Komi {
    pub score: Score,
    /// Whether only one of line 7 and the totals makes it negative.
    pub has_unconfirmed_sign: bool,
    /// The komi that the result's totals imply, when it is too far off to be believed.
    pub contradiction: Option<Score>,
}

pub(super) fn read_komi(line: &str, context: &KomiContext<'_>) -> Option<Komi> {
    let unsigned = line.strip_prefix(['-', '+']).unwrap_or(line);
    let (written, length) = leading_amount(unsigned)?;
    if length < unsigned.len() || written.form == Form::Fraction {
        return None;
    }
    let lead = context.result.and_then(|result| black_lead(result.outcome));
    let has_half = match (context.handicap > 0, written.thousandths != 0, lead) {
        _ if written.form == Form::Decimal => false,
        // The files and the server's viewer disagree in these two cases, so the margin decides.
        (false, false, Some(lead)) | (true, true, Some(lead)) => lead % Score::ONE != 0,
        (is_handicap_game, ..) => !is_handicap_game,
    };
    let sign = if line.starts_with('-') || context.is_flagged_reverse { -1 } else { 1 };
    let stated = sign * (written.thousandths + if has_half { Score::HALF } else { 0 });

    let lead_before_komi = context.result.and_then(|result| result.black_lead_before_komi);
    let implied = lead_before_komi.zip(lead).map(|(before, after)| before - after);
    let is_near = |implied: i64, komi: i64| {
        implied % Score::HALF == 0 && (implied - komi).abs() <= Score::HALF
    };
    let (score, has_unconfirmed_sign, contradiction) = match implied {
        Some(implied) if is_near(implied, stated) => (implied, false, None),
        Some(implied) if sign > 0 && is_near(implied, -stated) => (implied, true, None),
        _ => (stated, context.is_flagged_reverse, implied.map(Score::from_thousandths)),
    };
    is_possible_score(score, context.size).then_some(Komi {
        score: Score::from_thousandths(score),
        has_unconfirmed_sign,
        contradiction,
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
