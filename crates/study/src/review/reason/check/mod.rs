//! Checks sentences and their claims with the rules alone.
//!
//! It sees only what `--json` prints, and shares no code with what made the claims.

mod lasting;
mod patterns;

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Color, Move, Position, Role, Square};

use super::{Claim, Motif, Stance};

type Verdict = Result<(), String>;

const NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

fn require(holds: bool, what: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("it is not so that {what}")) }
}

fn pawns(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

fn played(position: &Chess, mv: Move) -> Chess {
    position.clone().play(mv).unwrap()
}

/// What the side to move can win by a series of captures on one square.
fn profit(position: &Chess, square: Square) -> i32 {
    let gain = |mv: Move| {
        let promotion = mv.promotion().map_or(0, |role| pawns(role) - 1);
        Some(pawns(mv.capture()?) + promotion - profit(&played(position, mv), square))
    };
    position.legal_moves().into_iter().filter(|mv| mv.to() == square).filter_map(gain).fold(0, i32::max)
}

/// A line of a claim, played out.
struct Replay {
    positions: Vec<Chess>,
    moves: Vec<Move>,
}

impl Replay {
    fn new(fen: &str, line: &[String]) -> Result<Self, String> {
        let fen: Fen = fen.parse().map_err(|_| "bad FEN")?;
        let start: Chess = fen.into_position(CastlingMode::Chess960).map_err(|_| "illegal position")?;
        let mut replay = Self { positions: vec![start], moves: Vec::new() };
        for text in line {
            let mv = text.parse::<UciMove>().ok().and_then(|mv| mv.to_move(replay.end()).ok());
            replay.moves.push(mv.ok_or(format!("{text} is illegal"))?);
            replay.positions.push(played(replay.end(), mv.unwrap()));
        }
        Ok(replay)
    }

    fn end(&self) -> &Chess {
        self.positions.last().unwrap()
    }

    /// Where the man on a square after so many plies began.
    fn home(&self, ply: usize, square: Square) -> Square {
        let Some(before) = ply.checked_sub(1) else { return square };
        let [old, new] = [before, ply].map(|ply| self.positions[ply].board());
        let man = new.piece_at(square).unwrap();
        let left = (old.by_piece(man) & !new.by_piece(man)).first().or(self.moves[before].from());
        self.home(before, if old.piece_at(square) == Some(man) { square } else { left.unwrap() })
    }

    fn text(&self, from: usize) -> String {
        let word = |ply: usize| {
            let position = &self.positions[ply];
            let san = SanPlus::from_move(position.clone(), self.moves[ply]);
            match position.turn() {
                Color::White => format!("{}. {san}", position.fullmoves()),
                Color::Black if ply == from => format!("{}... {san}", position.fullmoves()),
                Color::Black => san.to_string(),
            }
        };
        (from..self.moves.len()).map(word).collect::<Vec<_>>().join(" ")
    }
}

pub fn check(sentence: &str, claims: &[Claim]) -> Verdict {
    require(!claims.is_empty(), "the sentence has a claim")?;
    for (name, square) in
        sentence.split([' ', ',', ':', '.']).collect::<Vec<_>>().windows(4).filter_map(|words| {
            (words[0] == "the" && NAMES.contains(&words[1]) && words[2] == "on")
                .then_some((words[1], words[3]))
        })
    {
        let mut men =
            claims.iter().flat_map(|claim| claim.others.iter().chain([&claim.pattern])).flat_map(|p| &p.men);
        let is_claimed = men.any(|man| {
            man.square == square
                && Role::from_char(man.piece).is_some_and(|role| NAMES[role as usize - 1] == name)
        });
        require(is_claimed, &format!("a claim has the {name} on {square}"))?;
    }
    // The name of the next best move is left out, since a pawn's would read as a square.
    let next_best = || {
        let (first, second) = sentence.split_once(" The next best, ")?;
        Some((first, second.split_once(", ")?.1))
    };
    let second = sentence.split_once(" It also ").or_else(next_best);
    let sentences = second.map_or(vec![sentence], |(first, second)| vec![first, second]);
    if let [one, other] = claims {
        let is_decisive = |claim: &Claim| claim.pattern.motif <= Motif::PerpetualCheck;
        let is_same =
            one.pattern.motif == other.pattern.motif || !one.won.is_empty() && !other.won.is_empty();
        require(!is_same || is_decisive(one), "the two sentences say two things")?;
    }
    sentences.into_iter().zip(claims).try_for_each(|(sentence, claim)| check_claim(sentence, claim))
}

fn check_claim(sentence: &str, claim: &Claim) -> Verdict {
    let (line, instead) = (Replay::new(&claim.fen, &claim.line)?, Replay::new(&claim.fen, &claim.instead)?);
    let mover = line.positions[0].turn();
    let side = if claim.stance == Stance::Allowed { !mover } else { mover };
    let quoted = format!(": {}.", line.text(claim.unquoted));
    let Some(words) = sentence.strip_suffix(&quoted) else {
        require(claim.pattern.motif == Motif::OnlyMove, "the sentence quotes the line")?;
        return require(instead.moves.len() == 1 && instead.moves != line.moves, "there is another move");
    };

    for pattern in [&claim.pattern].into_iter().chain(&claim.others) {
        let verdict = patterns::check(pattern, &line, side);
        verdict.map_err(|flaw| format!("{}: {flaw}", pattern.motif.name()))?;
    }
    if matches!(claim.pattern.motif, Motif::Fork | Motif::DoubleAttack) {
        require(!claim.won.is_empty(), "the fork wins something")?;
    }
    if words.contains("pinning") {
        let [front, back] =
            [1, 2].map(|man| line.home(claim.pattern.ply, claim.pattern.men[man].square.parse().unwrap()));
        let board = line.positions[0].board();
        let through = board.attacks_to(back, side, board.occupied().without(front));
        let is_old =
            through.into_iter().any(|slider| shakmaty::attacks::between(slider, back).contains(front));
        require(!is_old, "the pin is new")?;
    }
    lasting::check(claim, words, [&line, &instead], side)?;
    if words.contains("hanging") || words.contains("undefended") {
        let square = line.moves[claim.pattern.ply].to();
        let can_retake =
            line.positions[claim.pattern.ply + 1].legal_moves().iter().any(|mv| mv.to() == square);
        require(!can_retake, "nothing can take back")?;
    }
    if matches!(claim.pattern.motif, Motif::Mate | Motif::BackRankMate | Motif::SmotheredMate) {
        let moves = (line.moves.len() - claim.unquoted).div_ceil(2);
        require(words.contains(&format!("mate in {moves}")), "the mate is as long as its line")?;
        let first = &line.positions[claim.unquoted + 1];
        require(moves > 2 || cannot_stop_mate(first), "the mate is forced")?;
    }
    if claim.pattern.motif == Motif::Ending {
        let board = line.positions[0].board();
        let kind = Role::ALL[..5].iter().rposition(|&role| board.by_role(role).any()).unwrap_or(0);
        require(words.contains(&format!("{} ending", NAMES[kind])), "it is that kind of ending")?;
    }
    require(!words.ends_with("mates") || line.end().is_checkmate(), "it mates")?;
    let names_material =
        ["loses", "wins", "winning", "hanging", "promotes"].iter().any(|word| words.contains(word));
    if names_material || !claim.won.is_empty() { check_material(claim, words, &line, side) } else { Ok(()) }
}

/// Whether every move, if there is any, allows mate at once.
fn cannot_stop_mate(position: &Chess) -> bool {
    let mates = |next: Chess| next.legal_moves().iter().any(|&mv| played(&next, mv).is_checkmate());
    position.legal_moves().iter().all(|&mv| mates(played(position, mv)))
}

fn check_material(claim: &Claim, words: &str, line: &Replay, side: Color) -> Verdict {
    let lead = |position: &Chess, role: Role| {
        let count = |color: Color| i32::from(*position.board().material_side(color).get(role));
        count(side) - count(!side)
    };
    let (mut stated, mut real) = (0, 0);
    for (role, name) in Role::ALL.into_iter().zip(NAMES) {
        let count = |men: &[String]| men.iter().filter(|&man| man == name).count() as i32;
        let net = count(&claim.won) - count(&claim.given);
        let change = lead(line.end(), role) - lead(&line.positions[claim.unquoted], role);
        let takes_one =
            |(mv, at): (&Move, &Chess)| mv.capture() == Some(role) && (at.turn() == side) == (net > 0);
        // A bishop and a knight may stand for each other, if the one named is taken.
        let is_minor = pawns(role) == 3 && line.moves.iter().zip(&line.positions).any(takes_one);
        require(
            net == 0 || is_minor || net * change > 0 && net.abs() <= change.abs(),
            &format!("the {name}s change hands so"),
        )?;
        (stated, real) = (stated + net * pawns(role), real + change * pawns(role));
    }
    require(stated == real && real >= 0 && !claim.won.is_empty(), "the line wins what is stated")?;
    check_it_lasts(claim, side)?;
    let last = line.moves.last().filter(|mv| mv.is_capture() || mv.is_promotion());
    require(last.is_none_or(|mv| profit(line.end(), mv.to()) == 0), "the exchange is over")?;

    if words.contains("a pawn queen") || words.contains("queening") || words.contains("promotes") {
        let mut moves = line.moves.iter().zip(&line.positions);
        return require(moves.any(|(mv, at)| mv.is_promotion() && at.turn() == side), "a pawn promotes");
    }
    // The words from the last verb on name the men won, and after `for` those given.
    let verb =
        ["leaves", "loses", "wins", "winning", "taking"].iter().filter_map(|verb| words.find(verb)).min();
    let trade = &words[verb.ok_or("the sentence names no material")?..];
    let (won, given) = trade.split_once(" for ").unwrap_or((trade, ""));
    require(named(won) == claim.won && named(given) == claim.given, "the sentence names the men of the claim")
}

/// At the quiet end of the whole line the gain is still there. Of one in pieces alone, up to two pawns may be back.
fn check_it_lasts(claim: &Claim, side: Color) -> Verdict {
    let whole = Replay::new(&claim.fen, &[&claim.line[..], &claim.sequel].concat())?;
    let balance = |position: &Chess| -> i32 {
        position.board().iter().map(|(_, man)| pawns(man.role) * if man.color == side { 1 } else { -1 }).sum()
    };
    let last = whole.moves.last().filter(|mv| mv.is_capture() || mv.is_promotion());
    require(last.is_none_or(|mv| profit(whole.end(), mv.to()) == 0), "the line ends quietly")?;
    let returned = balance(&whole.positions[claim.line.len()]) - balance(whole.end());
    let is_left = balance(whole.end()) > balance(&whole.positions[claim.unquoted]);
    let names_pawn = claim.won.iter().any(|man| man == "pawn");
    require(returned <= 0 || returned <= 2 && is_left && !names_pawn, "the gain lasts")
}

/// The men in words such as `the rook and two pawns`.
fn named(words: &str) -> Vec<String> {
    const NUMBERS: [&str; 5] = ["two", "three", "four", "five", "six"];
    let words: Vec<&str> = words.split([' ', ',']).collect();
    let men =
        words.windows(2).filter(|pair| NAMES.contains(&pair[1].trim_end_matches('s'))).flat_map(|pair| {
            let count = NUMBERS.iter().position(|&number| number == pair[0]).map_or(1, |place| place + 2);
            vec![pair[1].trim_end_matches('s').to_owned(); count]
        });
    men.collect()
}
