//! Whether two lines end as differently as claimed.

use shakmaty::{Chess, Color, Position, Role, Square};

use super::{Replay, Verdict, require};
use crate::review::reason::{Claim, Motif};

pub fn compares(motif: Motif) -> bool {
    is_kind(motif, &Chess::new()).is_some() || View(&Chess::new(), Color::White).measure(motif).is_some()
}

/// `side` is the one that the difference favours.
pub fn check(claim: &Claim, words: &str, [line, instead]: [&Replay; 2], side: Color) -> Verdict {
    let motif = claim.pattern.motif;
    let [start, end, other] = [&line.positions[0], line.end(), instead.end()];
    if motif == Motif::UnequalTrade {
        let reach = |place: usize, owner| {
            View(&line.positions[claim.pattern.ply], owner)
                .reach(claim.pattern.men[place].square.parse().unwrap())
        };
        let (active, passive) = (reach(0, !side), reach(1, side));
        let is_told =
            words.contains(&format!("({active} square")) && words.ends_with(&format!("({passive})"));
        return require(active > passive && is_told, "the counts are right");
    }
    if !compares(motif) {
        return Ok(());
    }
    require(instead.moves.first().is_some_and(|mv| *mv != line.moves[0]), "the other line starts otherwise")?;
    if let Some(holds) = is_kind(motif, end) {
        let is_named = |position: &Chess| match motif {
            Motif::DrawnEnding => {
                is_kind(motif, position) == Some(true)
                    && words.contains("mate") == position.is_insufficient_material()
            }
            _ => is_kind(motif, position) == Some(true),
        };
        return require(
            holds && is_named(end) && !is_named(start) && !is_named(other),
            "only this line leads there",
        );
    }

    let mover = start.turn();
    if motif == Motif::Development {
        let at_home = |position| View(position, mover).measure(motif);
        return require(
            at_home(end) > at_home(start) && at_home(end) > at_home(other),
            "only this move develops",
        );
    }
    if motif == Motif::PassivePiece {
        let (mv, better) = (line.moves[0], instead.moves[0]);
        let elsewhere = if better.from() == mv.from() { better.to() } else { mv.from().unwrap() };
        let (now, otherwise) = (View(end, mover).reach(mv.to()), View(other, mover).reach(elsewhere));
        let is_told = words.contains(&format!("on {} ({now} square", mv.to()))
            && words.contains(&format!("against {otherwise} on {elsewhere})"));
        return require((now > otherwise) == (side == mover) && is_told, "the counts are right");
    }

    let owner = Color::from_white(claim.owner.as_deref().ok_or("it has no owner")? == "White");
    let sign = if owner == side { 1 } else { -1 };
    let [now, otherwise] = [end, other].map(|position| View(position, owner).measure(motif).unwrap());
    require(sign * now > sign * otherwise, "the other line ends better for the mover")?;
    require(!words.contains(owner.fold_wb("Black", "White")), "the sentence names the owner")?;
    let view = View(end, owner);
    let men: Vec<Square> = claim.pattern.men.iter().map(|man| man.square.parse().unwrap()).collect();
    require(men.iter().all(|&man| view.fits(motif, man)), "each man named is one")?;
    check_it_is_new(claim, words, line, owner, sign)?;
    let mut squares = words.split([' ', ',']).filter_map(|word| word.parse::<Square>().ok());
    match motif {
        Motif::Activity => require(
            words.contains(&format!("({now} square")) && words.contains(&format!("against {otherwise} ")),
            "the counts are right",
        ),
        Motif::KingCover => {
            let files: Vec<char> = words
                .split(' ')
                .filter(|word| word.contains('-'))
                .filter_map(|word| word.chars().next())
                .collect();
            require(files == view.bare_files(), "those files are bare")
        }
        Motif::Castling if words.contains("unable") => {
            require(!end.castles().has_color(owner), "it cannot castle")
        }
        _ => require(squares.all(|square| men.contains(&square)), "the squares named are the claim's"),
    }
}

/// What the sentence says comes about was not so before the move.
fn check_it_is_new(claim: &Claim, words: &str, line: &Replay, owner: Color, sign: i32) -> Verdict {
    let (motif, before) = (claim.pattern.motif, View(&line.positions[0], owner));
    let named: Vec<Square> = words.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    let home = |square: Square| line.home(line.moves.len(), square);
    let has_newcomer = || named.iter().any(|&man| !before.fits(motif, home(man)));
    let is_new = match motif {
        Motif::PassedPawn if words.contains("a passed pawn") => has_newcomer(),
        Motif::PassedPawn => !has_newcomer() && home(named[0]) != named[0],
        Motif::Space => has_newcomer() && home(named[0]).file() == named[0].file(),
        Motif::DoubledPawns
        | Motif::IsolatedPawn
        | Motif::Centre
        | Motif::Outpost
        | Motif::SeventhRank
        | Motif::OpenFile => has_newcomer(),
        Motif::KingCover => {
            before.king(owner) != View(line.end(), owner).king(owner)
                || before.bare_files() != View(line.end(), owner).bare_files()
        }
        _ => {
            View(line.end(), owner).measure(motif).map(|now| sign * now)
                > before.measure(motif).map(|then| sign * then)
        }
    };
    require(is_new, "it was otherwise before the move")
}

/// For the motifs that name a kind of position.
fn is_kind(motif: Motif, position: &Chess) -> Option<bool> {
    let pieces: Vec<_> =
        position.board().iter().filter(|(_, man)| !matches!(man.role, Role::King | Role::Pawn)).collect();
    let are_opposite = match pieces[..] {
        [(one, first), (other, second)] => {
            first == (!second.color).bishop()
                && second.role == Role::Bishop
                && one.is_dark() != other.is_dark()
        }
        _ => false,
    };
    match motif {
        Motif::QueenTrade => Some(pieces.iter().all(|(_, man)| man.role != Role::Queen)),
        Motif::PawnEnding => Some(pieces.is_empty()),
        Motif::DrawnEnding => Some(are_opposite || position.is_insufficient_material()),
        _ => None,
    }
}

/// A position as one side sees it, with its first rank as 0.
struct View<'a>(&'a Chess, Color);

impl View<'_> {
    fn place(&self, square: Square) -> (i32, i32) {
        (square.file() as i32, self.1.fold_wb(square.rank() as i32, 7 - square.rank() as i32))
    }

    fn has_pawn(&self, color: Color, fits: impl Fn(i32, i32) -> bool) -> bool {
        self.0
            .board()
            .by_piece(color.pawn())
            .into_iter()
            .map(|pawn| self.place(pawn))
            .any(|(x, y)| fits(x, y))
    }

    fn king(&self, color: Color) -> Square {
        self.0.board().king_of(color).unwrap()
    }

    fn bare_files(&self) -> Vec<char> {
        let (file, rank) = self.place(self.king(self.1));
        let is_bare =
            |&near: &i32| !self.has_pawn(self.1, |x, y| x == near && (y == rank + 1 || y == rank + 2));
        ((file - 1).max(0)..=(file + 1).min(7))
            .filter(is_bare)
            .map(|file| (b'a' + file as u8) as char)
            .collect()
    }

    /// Whether the man on a square is one of those that a motif is about.
    fn fits(&self, motif: Motif, square: Square) -> bool {
        let (board, us, (file, rank)) = (self.0.board(), self.1, self.place(square));
        let Some(man) = board.piece_at(square).filter(|man| man.color == us) else { return false };
        match (motif, man.role) {
            (Motif::KingCover | Motif::Castling | Motif::ActiveKing, role) => role == Role::King,
            (Motif::PassedPawn, Role::Pawn) => !self.has_pawn(!us, |x, y| (x - file).abs() <= 1 && y > rank),
            (Motif::DoubledPawns, Role::Pawn) => self.has_pawn(us, |x, y| x == file && y != rank),
            (Motif::IsolatedPawn, Role::Pawn) => !self.has_pawn(us, |x, _| (x - file).abs() == 1),
            (Motif::Centre, Role::Pawn) => (3..=4).contains(&file) && (3..=4).contains(&rank),
            (Motif::Space, Role::Pawn) => (2..=5).contains(&file) && rank >= 4,
            (_, Role::Pawn | Role::King) => false,
            (Motif::KingAttack, _) => {
                board.attacks_from(square).into_iter().any(|to| to.distance(self.king(!us)) == 1)
            }
            (Motif::Outpost, Role::Knight) => {
                (3..=5).contains(&rank)
                    && self.has_pawn(us, |x, y| (x - file).abs() == 1 && y == rank - 1)
                    && !self.has_pawn(!us, |x, y| (x - file).abs() == 1 && y > rank)
            }
            (Motif::SeventhRank, Role::Rook) => rank == 6,
            (Motif::OpenFile, Role::Rook) => {
                Color::ALL.iter().all(|&color| !self.has_pawn(color, |x, _| x == file))
            }
            (Motif::Development, Role::Knight | Role::Bishop) => rank == 0,
            (Motif::BishopPair, Role::Bishop) | (Motif::Activity, _) => true,
            _ => false,
        }
    }

    fn reach(&self, square: Square) -> i32 {
        let is_free = |&to: &Square| {
            let (file, rank) = self.place(to);
            self.0.board().color_at(to) != Some(self.1)
                && !self.has_pawn(!self.1, |x, y| (x - file).abs() == 1 && y == rank + 1)
        };
        self.0.board().attacks_from(square).into_iter().filter(is_free).count() as i32
    }

    /// The more, the better for this side.
    fn measure(&self, motif: Motif) -> Option<i32> {
        let men: Vec<Square> = Square::ALL.into_iter().filter(|&square| self.fits(motif, square)).collect();
        let (count, (file, rank)) = (men.len() as i32, self.place(self.king(self.1)));
        Some(match motif {
            Motif::KingCover => -(self.bare_files().len() as i32),
            Motif::Castling if self.0.castles().has_color(self.1) => 1,
            Motif::Castling => 2 * i32::from(rank == 0 && !(3..=5).contains(&file)),
            Motif::ActiveKing => -(2 * file - 7).abs().max((2 * rank - 7).abs()),
            Motif::PassedPawn => men.iter().map(|&pawn| self.place(pawn).1).fold(0, i32::max),
            Motif::BishopPair => {
                i32::from(men.iter().any(|man| man.is_dark()) && men.iter().any(|man| man.is_light()))
            }
            Motif::DoubledPawns | Motif::IsolatedPawn | Motif::Development => -count,
            Motif::KingAttack
            | Motif::Outpost
            | Motif::SeventhRank
            | Motif::OpenFile
            | Motif::Centre
            | Motif::Space => count,
            Motif::Activity | Motif::PassivePiece => men.iter().map(|&man| self.reach(man)).sum(),
            _ => return None,
        })
    }
}
