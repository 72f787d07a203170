//! Elo's scale.

/// The score, from 0 to 1, that a player who leads by so many points can expect.
pub fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-lead / 400.0))
}

/// The lead that gives that expectation.
pub fn lead_for(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}
