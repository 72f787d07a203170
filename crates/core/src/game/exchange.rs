//! Static exchange evaluation for any board: what a move wins once both sides have finished capturing.

/// Whether the mover keeps `surplus` at zero or above, with a man worth `at_stake` left on the square.
///
/// `capture` takes the cheapest attacker off the board and gives its worth: the mover's if passed `true`,
/// and else the opponent's. Each side stops when that suits it.
#[inline]
pub fn survives(surplus: i32, at_stake: i32, mut capture: impl FnMut(bool) -> Option<i32>) -> bool {
    // Positive when the side that captured last is ahead of its aim even if it now loses that man.
    let (mut cushion, mut mover_was_last) = (surplus + 1 - at_stake, true);
    while surplus >= 0
        && cushion <= 0
        && let Some(worth) = capture(!mover_was_last)
    {
        (cushion, mover_was_last) = (1 - cushion - worth, !mover_was_last);
    }
    surplus >= 0 && mover_was_last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_stops_when_that_suits_it() {
        // A rook takes a pawn, and these men can follow in turn.
        for (line, worth) in [
            (&[][..], 100),
            (&[100], -400),
            (&[500, 500], 100),
            (&[300, 900], -100),
            (&[300, 900, 500], -400),
        ] {
            let reaches = |threshold: i32| {
                let mut men = line.iter().copied();
                survives(100 - threshold, 500, |_| men.next())
            };
            assert!(reaches(worth) && !reaches(worth + 1), "{line:?}");
        }
    }
}
