//! What is kept of one side of one reviewed game.

use serde::{Deserialize, Serialize};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Color, ColorName, Rules};
use tabiya_core::human::Evidence;
use tabiya_record::{Command, Notes, sortable_date};

use crate::review::{Judged, Judgement, Motif, Review, Stance};

/// The last move of the opening, and the most material in an endgame: a queen and six pawns each.
const OPENING_MOVES: u32 = 12;
const ENDGAME_MATERIAL: u32 = 30;
/// The winning chances from which a position counts as won: nearly four pawns.
const WON: f64 = 80.0;

pub const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
pub const CLOCKS: [&str; 4] = ["under 15 s", "15 s to 1 min", "1 to 3 min", "over 3 min"];
/// The seconds at which each of those ends, but the last.
const CLOCK_LIMITS: [u64; 3] = [15, 60, 180];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GameSummary {
    #[serde(with = "ColorName")]
    pub color: Color,
    pub opponent: String,
    /// As much of `2024-03-09` as is known.
    pub date: Option<String>,
    /// Its family, such as `Sicilian Defense`.
    pub opening: Option<String>,
    /// 2 for a win, 1 for a draw and 0 for a loss.
    pub half_points: Option<u8>,
    pub accuracy: f64,
    pub evidence: Evidence,
    /// The moves made in each of [`PHASES`], and with each of [`CLOCKS`] left.
    pub moves: [u32; 3],
    pub timed_moves: [u32; 4],
    pub faults: Vec<Fault>,
    /// If the player had a won position: their costliest move after that, or else the last one.
    pub since_won: Option<Moment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// From 1.
    pub ply: usize,
    /// Such as `12... Nf6?`.
    pub title: String,
    /// Points of winning chances.
    pub loss: f64,
    /// The share of the player's peers who would have found the best move.
    pub findable: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    #[serde(flatten)]
    pub moment: Moment,
    pub judgement: Judgement,
    pub motif: Option<(Motif, Stance)>,
    /// Places in [`PHASES`] and [`CLOCKS`].
    pub phase: usize,
    pub clock: Option<usize>,
}

impl Moment {
    /// The points that a player of that rating could be expected to save. A move that nobody finds teaches little.
    pub fn within_reach(&self) -> f64 {
        self.loss * self.findable
    }
}

impl GameSummary {
    /// Nothing if that side made no move.
    pub fn new(review: &Review, color: Color) -> Option<Self> {
        let (tags, tree) = (&review.record.tags, &review.record.tree);
        let mut summary = Self {
            color,
            opponent: review.player(!color).into(),
            date: ["Date", "UTCDate"].iter().find_map(|name| sortable_date(tags.get(name)?)),
            opening: review.opening.map(|opening| opening.family().into()),
            half_points: review.record.outcome.map(|outcome| outcome.half_points(color)),
            accuracy: review.accuracy(color)?,
            evidence: *review.evidence.get(color),
            moves: [0; 3],
            timed_moves: [0; 4],
            faults: Vec::new(),
            since_won: None,
        };
        for ((judged, node), ply) in review.moves.iter().zip(tree.main_line()).zip(1..) {
            let is_own = judged.position.turn() == color && judged.played.is_some();
            if is_own {
                summary.add(judged, ply, clock(tree.notes(node)));
            }
            if summary.since_won.is_none()
                && color.fold_wb(judged.white_chances(), 100.0 - judged.white_chances()) >= WON
            {
                let title = format!("{}{}", if is_own { "" } else { "after " }, judged.title());
                summary.since_won = Some(Moment { ply, title, loss: 0.0, findable: 0.0 });
            }
        }
        Some(summary)
    }

    fn add(&mut self, judged: &Judged, ply: usize, clock: Option<usize>) {
        let phase = phase(&judged.position);
        self.moves[phase] += 1;
        if let Some(clock) = clock {
            self.timed_moves[clock] += 1;
        }
        let loss = judged.judgement.map_or(0.0, |_| (judged.loss * 10.0).floor() / 10.0);
        let findable = judged.findable.map_or(0.0, |findable| findable.share);
        let moment = || Moment { ply, title: judged.title(), loss, findable };
        if let Some(judgement) = judged.judgement {
            let motif =
                judged.reason.as_ref().map(|reason| (reason.claim.pattern.motif, reason.claim.stance));
            self.faults.push(Fault { moment: moment(), judgement, motif, phase, clock });
        }
        if self.since_won.as_ref().is_some_and(|costliest| loss >= costliest.loss) {
            self.since_won = Some(moment());
        }
    }

    pub fn points(&self) -> f64 {
        self.faults.iter().fold(0.0, |sum, fault| sum + fault.moment.loss)
    }
}

fn phase(position: &Chess) -> usize {
    match position.material() {
        ..=ENDGAME_MATERIAL => 2,
        _ => usize::from(position.move_number() > OPENING_MOVES),
    }
}

fn clock(notes: &Notes) -> Option<usize> {
    notes.commands().find_map(|command| match command {
        Command::Clock(left) => Some(CLOCK_LIMITS.partition_point(|&limit| limit <= left.as_secs())),
        _ => None,
    })
}
