//! The one place where a variant becomes a type.

/// Evaluates `$body` with `$game` standing for the [`Game`](super::Game) that plays `$variant`.
#[macro_export]
macro_rules! with_game {
    ($variant:expr, $game:ident => $body:expr) => {
        match $variant {
            $crate::game::Variant::Chess | $crate::game::Variant::Chess960 => {
                type $game = $crate::game::chess::ChessGame;
                $body
            }
            $crate::game::Variant::TurfWars => {
                type $game = $crate::game::turf_wars::TurfWarsGame;
                $body
            }
            $crate::game::Variant::TriD => {
                type $game = $crate::game::tri_d::TriDGame;
                $body
            }
        }
    };
}

/// Evaluates `$body` with `$rules` standing for the [`Rules`](super::Rules) of `$variant`.
#[macro_export]
macro_rules! with_rules {
    ($variant:expr, $rules:ident => $body:expr) => {
        $crate::with_game!($variant, G => {
            type $rules = <G as $crate::game::Game>::Rules;
            $body
        })
    };
}
