//! A review as data: for the browser board, and for `--json`.

use serde::Serialize;
use serde_json::{Value, json};
use tabiya_core::game::{Color, Rules};
use tabiya_record::Opening;

use super::{Claim, Findable, Judged, Judgement, Praise, Review, gist};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct GameReview {
    pub opening: Option<Opening>,
    /// The ply, from 1, of the move that left the book.
    pub left_book: Option<usize>,
    /// White's, then Black's.
    pub accuracy: [Option<f64>; 2],
    /// The Lichess rapid ratings that their moves look like.
    pub looks_like: [Option<i32>; 2],
    pub scorecards: [String; 2],
    pub moves: Vec<MoveReview>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MoveReview {
    /// Such as `12... Nf6?`.
    pub title: String,
    pub judgement: Option<Judgement>,
    pub praise: Option<Praise>,
    pub book: bool,
    pub symbol: Option<&'static str>,
    /// White's after the move, such as `+0.31` or `#-2`. A checkmate has none.
    pub score: Option<String>,
    /// White's after the move, out of 100.
    pub chances: f64,
    /// Points of winning chances.
    pub loss: f64,
    pub remark: Option<String>,
    /// The reason, in one short sentence.
    pub gist: Option<String>,
    /// The line that shows it, from the position before the move, in UCI's notation.
    pub proof: Vec<String>,
    /// For a fault, the best line from the position before it, in UCI's notation.
    pub better: Vec<String>,
    /// For a fault, how many players would find the best move.
    pub findability: Option<String>,
    pub claim: Option<Claim>,
}

impl Judged {
    pub fn view(&self) -> MoveReview {
        let better = self.position.walk(self.judgement.map_or(&[], |_| self.better_moves()));
        MoveReview {
            title: self.title(),
            judgement: self.judgement,
            praise: self.praise.as_ref().map(|&(praise, _)| praise),
            book: self.is_book,
            symbol: self.symbol(),
            score: self.white_score().map(|score| score.to_string()),
            chances: self.white_chances(),
            loss: self.loss,
            remark: self.comment(),
            gist: self.grounds().map(|reason| gist(&reason.sentence)),
            proof: self.grounds().map(|reason| reason.claim.line.clone()).unwrap_or_default(),
            better: better.map(|(position, mv)| position.move_text(mv)).collect(),
            findability: self.findability(),
            claim: self.grounds().map(|reason| reason.claim.clone()),
        }
    }

    fn to_json(&self, ply: usize) -> Value {
        json!({
            "ply": ply,
            "san": self.san(),
            "score": self.white_score().map(|score| serde_json::json!(score)),
            "judgement": self.judgement,
            "best": self.best(),
            "line": self.judgement.map(|_| self.better_line()),
            "reason": self.reason.as_ref().map(|reason| &reason.sentence),
            "motif": self.reason.as_ref().map(|reason| reason.claim.pattern.motif.fault(reason.claim.stance)),
            "findable": self.findable.map(|Findable { rating, share }| json!({ "rating": rating, "share": share })),
            "book": self.is_book,
            "praise": self.praise.as_ref().map(|(_, reason)| &reason.sentence),
            "claims": self.grounds().map(|reason| reason.claims()).unwrap_or_default(),
        })
    }
}

impl Review {
    pub fn view(&self) -> GameReview {
        GameReview {
            opening: self.opening,
            left_book: self.left_book(),
            accuracy: Color::ALL.map(|side| self.accuracy(side)),
            looks_like: Color::ALL.map(|side| self.looks_like(side)),
            scorecards: Color::ALL.map(|side| self.scorecard(side)),
            moves: self.moves.iter().map(Judged::view).collect(),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "game": self.number,
            "white": self.player(Color::White),
            "black": self.player(Color::Black),
            "result": self.record.result(),
            "eco": self.opening.map(|opening| opening.eco),
            "opening": self.opening.map(|opening| opening.name),
            "leftBook": self.left_book(),
            "accuracy": { "white": self.accuracy(Color::White), "black": self.accuracy(Color::Black) },
            "looksLike": { "white": self.looks_like(Color::White), "black": self.looks_like(Color::Black) },
            "moves": self.moves.iter().zip(1..).map(|(judged, ply)| judged.to_json(ply)).collect::<Value>(),
        })
    }
}
