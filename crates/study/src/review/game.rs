//! A whole game, reviewed.

use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{ByColor, Color, Rules};
use tabiya_core::human::Evidence;
use tabiya_core::text::one_line;
use tabiya_record::{Opening, Record};

use super::judgement::accuracy;
use super::{Evaluation, Judged, Judgement, take_review};

/// A game with its moves judged.
pub struct Review {
    /// Its place in the file, from 1.
    pub number: usize,
    pub record: Record<Chess>,
    pub moves: Vec<Judged>,
    /// One for each position.
    pub evaluations: Vec<Evaluation>,
    pub opening: Option<Opening>,
    /// Of each side's rating. There is none until it is [beside people](Self::beside_people).
    pub evidence: ByColor<Evidence>,
}

impl Review {
    /// `evaluations` has one for each position of the game. An earlier review's notes are taken out of it.
    pub fn new(number: usize, mut record: Record<Chess>, evaluations: &[Evaluation]) -> Self {
        take_review(&mut record);
        let judge =
            |((position, played, _), [before, after]): ((Chess, Option<Move>, _), &[Evaluation; 2])| {
                match played {
                    Some(mv) => Judged::new(&position, mv, before, after),
                    None => Judged::unjudged(&position, before, after),
                }
            };
        let moves = record.tree.steps().zip(evaluations.array_windows()).map(judge).collect();
        Self {
            number,
            moves,
            evaluations: evaluations.into(),
            opening: Opening::of_game(&record.tree.history()),
            record,
            evidence: ByColor::default(),
        }
    }

    /// The ply, from 1, of the move that left the book for good.
    pub fn left_book(&self) -> Option<usize> {
        let in_book = self.moves.iter().rposition(|judged| judged.is_book)? + 1;
        (in_book < self.moves.len()).then_some(in_book + 1)
    }

    /// The opening's name, and who left the book with which move.
    pub fn opening_text(&self) -> Option<String> {
        let Opening { eco, name } = self.opening?;
        let departure = self.left_book().map(|ply| {
            let judged = &self.moves[ply - 1];
            format!(
                " {} left the book with {}",
                judged.position.turn().fold_wb("White", "Black"),
                judged.title()
            )
        });
        Some(format!("{eco} {name}.{}", departure.unwrap_or_default()))
    }

    /// The sides that `player` had. Names match in any case and spacing.
    pub fn sides_of(&self, player: &str) -> impl Iterator<Item = Color> {
        let plain = |name: &str| tabiya_core::text::expand_umlauts(&one_line(name)).replace('.', "");
        Color::ALL.into_iter().filter(move |&side| plain(self.player(side)) == plain(player))
    }

    pub fn player(&self, side: Color) -> &str {
        self.record.tags.get(side.fold_wb("White", "Black")).unwrap_or("?")
    }

    pub fn moves_of(&self, side: Color) -> impl Iterator<Item = &Judged> {
        self.moves.iter().filter(move |judged| judged.position.turn() == side && judged.played.is_some())
    }

    pub fn count(&self, side: Color, judgement: Judgement) -> usize {
        self.moves_of(side).filter(|judged| judged.judgement == Some(judgement)).count()
    }

    pub fn accuracy(&self, side: Color) -> Option<f64> {
        accuracy(self.moves_of(side).map(|judged| judged.loss))
    }

    /// A side's accuracy, its count of each judgement, and the rating that its moves look like.
    pub fn scorecard(&self, side: Color) -> String {
        let accuracy = self.accuracy(side).map_or("-".into(), |accuracy| format!("{accuracy:.0}%"));
        let [inaccuracies, mistakes, blunders] = Judgement::ALL.map(|judgement| self.count(side, judgement));
        let rating = self
            .looks_like(side)
            .map(|rating| format!("; plays like {rating} in Lichess rapid"))
            .unwrap_or_default();
        format!(
            "accuracy {accuracy}; inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}{rating}"
        )
    }
}
