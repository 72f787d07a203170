//! The search's tuned numbers, each declared once with its meaning, unit and range.

use std::ops::RangeInclusive;

/// One tunable, for a tuner to list and set.
pub struct Tunable {
    pub name: &'static str,
    pub range: RangeInclusive<i32>,
    pub field: fn(&mut Params) -> &mut i32,
}

impl Tunable {
    pub fn default(&self) -> i32 {
        *(self.field)(&mut { Params::DEFAULT })
    }
}

macro_rules! tunables {
    ($($(#[$doc:meta])+ $name:ident = $default:expr, $range:expr;)+) => {
        /// A value for every tunable.
        #[derive(Clone, Copy, Debug)]
        pub struct Params {
            $($(#[$doc])+ pub $name: i32,)+
        }

        impl Params {
            pub const DEFAULT: Self = Self { $($name: $default,)+ };
            pub const TUNABLES: &[Tunable] =
                &[$(Tunable { name: stringify!($name), range: $range, field: |params| &mut params.$name },)+];
        }
    };
}

tunables! {
    /// Centipawns on each side of the last score that an iteration first looks within.
    aspiration_window = 11, 3..=30;
    /// Sixteenths of a centipawn taken off that for each ply from depth 10 to 18, where scores are steadier.
    aspiration_narrowing = 11, 0..=24;
    /// The square of the last score is divided by this, and added to that.
    aspiration_score_divisor = 4110, 1500..=10000;
    /// Sixteenths of its width that a window grows by when the score falls outside.
    aspiration_growth = 7, 3..=16;
    /// 256ths of a lead that fade over a hundred plies without progress.
    fading = 129, 40..=180;

    /// The greatest depth at which the table's score is not believed if the opposite was expected.
    table_doubt_depth = 4, 0..=8;

    /// Centipawns of lead needed per remaining ply before a node is cut unsearched.
    reverse_futility_per_ply = 20, 8..=120;
    /// Sixteenths of a centipawn added to that margin per remaining ply squared.
    reverse_futility_per_ply_squared = 32, 0..=48;
    /// Centipawns taken off that margin when the mover's evaluation is improving.
    reverse_futility_improving = 17, 0..=120;
    /// Centipawns added to it when one of the mover's men is attacked by a cheaper one.
    reverse_futility_harassed = 51, 0..=100;
    /// Sixteenths of the correction to the evaluation that are added to that margin.
    reverse_futility_uncertainty = 11, 0..=24;
    /// The least that the margin comes to, in centipawns.
    reverse_futility_least = 17, 0..=60;
    /// The deepest node that is cut so.
    reverse_futility_depth = 16, 6..=24;
    /// Centipawns behind alpha, before the term for depth, at which only noisy moves are tried.
    razoring_base = 166, 50..=400;
    /// Centipawns added to that per remaining ply squared.
    razoring_per_ply_squared = 105, 30..=250;
    /// The deepest node that is razored.
    razoring_depth = 4, 2..=8;
    /// Centipawns of lead needed to try a null move with no depth left.
    null_move_margin = 48, 0..=250;
    /// Centipawns taken off that per remaining ply.
    null_move_margin_per_ply = 1, 0..=25;
    /// Sixteenths of a ply that the search after a null move is cut by, before the terms for depth and lead.
    null_move_reduction = 75, 40..=110;
    /// Sixteenths of a ply added to that per remaining ply.
    null_move_reduction_per_ply = 5, 2..=9;
    /// Sixteenths of a ply added when the mover's evaluation is improving.
    null_move_reduction_improving = 15, 0..=36;
    /// Centipawns of lead for each further ply that the search after a null move is cut by.
    null_move_lead_per_ply = 80, 40..=300;
    /// The most plies that a lead cuts it by.
    null_move_most_for_lead = 4, 1..=7;
    /// The least depth at which a null move is tried.
    null_move_depth = 3, 1..=5;
    /// The least depth at which its cutoff is verified.
    null_move_verification_depth = 14, 8..=20;
    /// Centipawns above beta that a capture must reach in a shallow search to cut the node.
    probcut_margin = 87, 40..=300;
    /// Centipawns taken off that when the mover's evaluation is improving.
    probcut_improving = 29, 0..=80;
    /// Plies that the shallow search is cut by. A node must be deeper than this.
    probcut_reduction = 4, 3..=6;

    /// Centipawns above beta at which the table's score from a somewhat shallower search cuts the node.
    table_probcut_margin = 242, 80..=500;
    /// Plies by which that search may be shallower.
    table_probcut_plies = 2, 1..=6;

    /// Sixteenths of a quiet move per remaining ply squared that an improving node tries.
    late_moves_per_ply_squared = 16, 6..=32;
    /// Sixteenths of a move that it tries besides.
    late_moves_base = 73, 24..=112;
    /// Centipawns below alpha that cost a node a sixteenth of that count. As many above it add one.
    late_moves_shortfall = 16, 6..=40;
    /// History that brings a quiet move forward by one place in that count.
    history_per_late_move = 5710, 4000..=40000;
    /// Centipawns that a quiet move is assumed to gain at most, before the term for depth.
    futility_base = 60, 20..=200;
    /// Centipawns added to that per ply of reduced depth.
    futility_per_ply = 45, 20..=150;
    /// Centipawns added when the mover's evaluation is improving.
    futility_improving = 37, 0..=100;
    /// Centipawns added when the table has no move.
    futility_no_table_move = 26, 0..=100;
    /// No move is futile from this reduced depth on.
    futility_depth = 12, 5..=16;
    /// Centipawns that a capture is assumed to gain at most beyond its victim, before the term for depth.
    noisy_futility_base = 143, 30..=300;
    /// Centipawns added to that per ply of reduced depth.
    noisy_futility_per_ply = 122, 30..=250;
    /// History that is worth a centipawn to a noisy move facing pruning.
    noisy_history_per_centipawn = 143, 40..=300;
    /// History below zero, per remaining ply, at which a quiet move is skipped.
    history_pruning_per_ply = 7300, 1000..=10000;
    /// History that is worth one ply of depth to a quiet move facing pruning.
    history_per_pruning_ply = 7000, 2000..=20000;
    /// 1024ths of a ply taken from the depth that a move is pruned by, where a principal variation once ran.
    pruning_was_pv = 512, -1024..=1536;
    /// Centipawns that a quiet move may lose in an exchange, per ply of reduced depth squared.
    quiet_exchange_per_ply_squared = 27, 5..=50;
    /// Centipawns that a noisy move may lose in an exchange, per remaining ply.
    noisy_exchange_per_ply = 120, 30..=160;
    /// Rank that a noisy move gets for each centipawn that it takes.
    noisy_rank_per_gain = 13, 6..=36;
    /// Sixteenths of the game's promise for a quiet move that count toward its rank.
    quiet_promise = 17, 4..=36;
    /// Rank that a noisy move needs for each centipawn that it may lose, and still be tried early.
    noisy_rank_per_centipawn = 69, 25..=150;
    /// Centipawns that a capture in quiescence is assumed to gain at most beyond its victim.
    quiescence_futility = 132, 30..=250;
    /// Centipawns that a capture in quiescence may lose in an exchange.
    quiescence_exchange = 27, 0..=150;
    /// Captures that quiescence tries before it looks only for threats.
    quiescence_moves = 2, 1..=5;

    /// Sixteenths of a centipawn per remaining ply by which the table's move must beat all others.
    singular_margin = 5, 2..=32;
    /// The least depth at which a search without the table's move is worth its cost, off the principal variation.
    singular_depth = 5, 4..=9;
    /// Plies by which the search that found that move may be shallower.
    singular_table_plies = 3, 1..=5;
    /// Centipawns beyond that margin which earn it a second ply.
    double_extension_margin = 0, -10..=40;
    /// Centipawns beyond that margin which earn a quiet move a third.
    triple_extension_margin = 12, 0..=150;
    /// Centipawns added to that for a noisy move.
    triple_extension_noisy = 8, 0..=60;
    /// Centipawns added to both on the principal variation.
    extension_margin_pv = 55, 20..=250;
    /// Sixteenths of the correction to the evaluation that are taken off both.
    extension_uncertainty = 3, 0..=12;
    /// Plies taken from the table's move when another does as well, and a cutoff is expected.
    negative_extension = 2, 0..=4;

    /// Centipawns below alpha at which a shallow node's refutation in the table earns a ply.
    shallow_singular_margin = 8, 0..=150;

    /// The least depth at which a node is reduced for lack of a table move.
    iterative_reduction_depth = 6, 2..=8;
    /// 1024ths of a ply that every late move is reduced by.
    reduction_base = 1026, 0..=2000;
    /// 1024ths of a ply per unit of log2(depth) times log2(moves tried).
    reduction_growth = 206, 100..=350;
    /// 1024ths of a ply given back to a noisy move.
    reduction_noisy = 1399, 0..=2500;
    /// 1024ths of a ply given back on the principal variation.
    reduction_pv = 780, 0..=2000;
    /// 1024ths of a ply given back at the root.
    reduction_root = 280, 0..=2000;
    /// 1024ths of a ply given back where a principal variation once ran.
    reduction_was_pv = 1230, 0..=2000;
    /// 1024ths of a ply given back besides, if the table's entry is as deep as the node.
    reduction_deep_entry = 700, 0..=2000;
    /// 1024ths of a ply given back to a move that puts the opponent in check.
    reduction_threat = 506, 0..=2000;
    /// 1024ths of a ply given back when a move leaves one of the opponent's men attacked by a cheaper one.
    reduction_harassing = 524, 0..=1600;
    /// 1024ths of a ply given back where all moves are expected to fail.
    reduction_expected_all = 200, 0..=1200;
    /// 1024ths of a ply added where a cutoff is expected.
    reduction_expected_cut = 1352, 0..=3000;
    /// 1024ths of a ply added to that when the table has no move.
    reduction_no_table_move = 1444, 0..=3000;
    /// 1024ths of a ply added when the mover's evaluation is not improving.
    reduction_not_improving = 500, 0..=2000;
    /// 1024ths of a ply added to a quiet move when the table's move is noisy.
    reduction_noisy_best = 1130, 0..=2000;
    /// 1024ths of a ply added in a search without the table's move.
    reduction_rival = 700, 0..=2000;
    /// 1024ths of a ply added once an earlier move has raised alpha.
    reduction_raised_alpha = 1502, 0..=2500;
    /// 1024ths of a ply added once several replies at the next ply have caused cutoffs.
    reduction_refuted = 830, 0..=2000;
    /// The number of cutoffs that it takes.
    refuted_cutoffs = 3, 1..=6;
    /// 1024ths of a ply added where a principal variation once ran, but the table's score is now below alpha.
    reduction_fallen = 1010, 0..=2000;
    /// 1024ths of a ply given back per centipawn that the evaluation had to be corrected by.
    reduction_uncertainty = 11, 0..=40;
    /// 1024ths of a ply that a helper thread adds or gives back at random, at most.
    reduction_jitter = 80, 0..=1500;
    /// History that is worth one ply of reduction.
    history_per_reduction_ply = 13190, 4000..=24000;
    /// Centipawns above the best score at which a reduced move is searched again one ply deeper.
    deeper_margin = 50, 5..=100;
    /// Centipawns above it below which that search is one ply shallower.
    shallower_margin = 11, 0..=15;
    /// Plies of reduction from which a move that helped its maker gets one back.
    hindsight_reduction = 3, 1..=5;
    /// Centipawns that a reduced move must cost its maker to lose another ply.
    hindsight_margin = 46, 10..=120;
    /// Centipawns that it must cost to lose a second.
    hindsight_blunder_margin = 130, 60..=260;
    /// Centipawns by which it must seem to miss alpha to lose one more.
    hindsight_shortfall = 60, 15..=150;

    /// History earned by a best move, per ply of depth.
    history_bonus_per_ply = 389, 80..=500;
    /// 256ths of that added for each move that was tried before it.
    history_per_failure = 16, 0..=40;
    /// History lost by a move that was tried before the best, per ply of depth.
    history_malus_per_ply = 343, 80..=600;
    /// 128ths of that loss that are left for the next such move.
    history_malus_kept = 111, 90..=128;
    /// Percent of that loss for a noisy move.
    history_noisy_malus = 150, 60..=260;
    /// Percent of that loss for a node's first move, if it is quiet and is refuted.
    history_refuted = 61, 0..=150;
    /// The same for one of its first three, if the table refutes it.
    history_table_refuted = 80, 0..=150;
    /// Sixteenths of a change that the history of continuations takes.
    history_continuation = 13, 6..=32;
    /// The most history that one node gives or takes.
    history_max_change = 2923, 1000..=4000;
    /// 128ths of the main history that one search leaves to the next.
    history_kept = 101, 32..=128;
    /// Percent of the usual bonus for a move that cuts from the table.
    history_table_cutoff = 54, 0..=150;
    /// Percent of the usual bonus for a quiet move to which every reply failed, for each way in which that was a surprise.
    history_per_surprise = 64, 15..=120;
    /// The same for a noisy move.
    history_noisy_per_surprise = 25, 0..=100;
    /// It is one if the move came after more than this many others.
    surprise_moves = 4, 2..=14;
    /// It is one if the replies fell this many centipawns short of the evaluation.
    surprise_margin = 44, 15..=120;
    /// It is one if the move is quiet, and its history lay this far below zero.
    surprise_history = 6410, 0..=16000;
    /// Percent of the usual change in history for a reduced move, by how its second search turns out.
    history_second_look = 54, 0..=150;
    /// History earned by a quiet move per centipawn that it raised the evaluation.
    history_per_centipawn = 17, 0..=50;
    /// Centipawns that an ordinary move seems to lose, since the evaluation favours whoever is to move.
    history_tempo = 15, 0..=40;
    /// The most centipawns that count for that.
    history_most_centipawns = 57, 20..=150;
    /// Centipawns that a correction table for a part of the position can shift an evaluation by.
    correction_weight = 22, 10..=90;
    /// The same for a table for two moves.
    correction_weight_moves = 32, 10..=90;
    /// 48ths of a node's error per ply of depth that the tables learn.
    correction_rate = 20, 6..=36;
    /// The same at a node where every move failed.
    correction_rate_fail_low = 30, 8..=52;

    /// Percent of the planned time to use when the best move has just changed.
    time_unstable = 128, 100..=260;
    /// Percent of it to use once the best move has stood for many iterations.
    time_stable = 72, 50..=110;
    /// Percent of it to use when the best move took none of the nodes.
    time_contested = 181, 100..=280;
    /// Percent of it to use when the best move took all of them.
    time_obvious = 23, 10..=70;
    /// Percent of the doubt that is left after each iteration with the same best move.
    time_settling = 74, 30..=92;
    /// Percent added to the time for each recent change of the best move.
    time_per_change = 40, 0..=90;
    /// Percent added for each recent score outside the aspiration window.
    time_per_failure = 20, 0..=60;
    /// Centipawns that the score must have swung by, over the last iterations, to add the planned time once more.
    time_swing = 30, 12..=100;
    /// Centipawns that the score must fall by, from the last move's, to add the planned time once more.
    time_drop = 25, 6..=200;
    /// Percent of the time to use when the score has not moved.
    time_level = 88, 60..=110;
    /// Percent of the time that a rising score cuts it to, at least.
    time_least_for_drop = 75, 60..=100;
    /// Percent that a falling one stretches it to, at most.
    time_most_for_drop = 150, 110..=220;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_in_its_range() {
        for tunable in Params::TUNABLES {
            assert!(tunable.range.contains(&tunable.default()), "{}", tunable.name);
        }
    }
}
