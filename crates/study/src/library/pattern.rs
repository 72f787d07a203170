//! What is looked for along a line of chess: a position, or a pattern of men, material and pawns.

use std::cell::Cell;
use std::ops::RangeInclusive;

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};
use tabiya_core::game::chess::Chess;
use tabiya_core::text::quote;

use super::filter::Filter;
use super::line::{START, Structures};
use super::replay::{Replay, Step};
use super::shelf::Card;
use super::{Error, Result};

const HOMES: [Bitboard; 2] = [Bitboard(0xff << 8), Bitboard(0xff << 48)];

const PREFIX_BITS: u32 = 13;

#[derive(Clone)]
pub struct Pattern {
    position: Option<Replay>,
    men: Vec<(Piece, Square)>,
    material: Vec<(Piece, RangeInclusive<usize>)>,
    /// White's, then Black's.
    pawns: Option<[Bitboard; 2]>,
    /// What follows from those, and rules out most games early. Pawns never return home, nor men to the board.
    structures: Structures,
    home_pawns: [Bitboard; 2],
    head_counts: RangeInclusive<u8>,
    /// What the first few bytes of some lines have been found to show. Most games share theirs with many others.
    prefixes: Vec<Cell<(u64, Sighting)>>,
}

/// How a search of some moves ended.
#[derive(Clone, Copy)]
pub enum Sighting {
    /// With the move that was played there.
    Found(Option<Step>),
    Never,
    NotYet,
}

impl Pattern {
    pub fn of_position(position: &Chess) -> Self {
        let replay = Replay::new(position.as_shakmaty());
        let head_counts = replay.head_count()..=replay.head_count();
        Self {
            position: Some(replay),
            head_counts,
            ..Self::new(Vec::new(), Vec::new(), Some(replay.pawns()))
        }
    }

    /// A game must meet one of them, if there are any.
    pub fn all_of(filter: &Filter) -> Result<Vec<Self>> {
        let [men, material, pawns] = [&filter.men, &filter.material, &filter.pawns]
            .map(|text| text.as_deref().map(str::trim).filter(|text| !text.is_empty()));
        if men.or(material).or(pawns).is_none() {
            return Ok(Vec::new());
        }
        let men = men.map_or(Ok(Vec::new()), parse_men)?;
        let material = material.map_or(Ok(Vec::new()), parse_material)?;
        let pawns = pawns.map(parse_pawns).transpose()?;
        let other = |piece: Piece| piece.role.of(!piece.color);
        let mirrored = (filter.either_color == Some(true)).then(|| {
            Self::new(
                men.iter().map(|&(piece, square)| (other(piece), square.flip_vertical())).collect(),
                material.iter().map(|(piece, counts)| (other(*piece), counts.clone())).collect(),
                pawns.map(|[white, black]| [black.flip_vertical(), white.flip_vertical()]),
            )
        });
        Ok([Self::new(men, material, pawns)].into_iter().chain(mirrored).collect())
    }

    fn new(
        men: Vec<(Piece, Square)>,
        material: Vec<(Piece, RangeInclusive<usize>)>,
        pawns: Option<[Bitboard; 2]>,
    ) -> Self {
        let home_pawns = std::array::from_fn(|side| {
            let placed = men.iter().filter(|(piece, _)| *piece == Color::ALL[side].pawn());
            placed.fold(pawns.unwrap_or_default()[side], |all, &(_, square)| all.with(square)) & HOMES[side]
        });
        let sum = |bound: fn(&RangeInclusive<usize>) -> &usize| {
            material.iter().map(|(_, counts)| bound(counts)).sum::<usize>().min(32) as u8
        };
        let head_counts =
            if material.is_empty() { 0..=32 } else { sum(RangeInclusive::start)..=sum(RangeInclusive::end) };
        let structures = pawns.map(Structures::of).unwrap_or_default();
        Self {
            position: None,
            men,
            material,
            pawns,
            structures,
            home_pawns,
            head_counts,
            prefixes: vec![Cell::new((0, Sighting::NotYet)); 1 << PREFIX_BITS],
        }
    }

    #[inline]
    pub fn may_be_in(&self, card: &Card) -> bool {
        card.structures.may_hold(self.structures) & (card.head_count <= *self.head_counts.end())
    }

    /// The same as [`Pattern::find`], from the usual start.
    #[inline(always)]
    pub fn find_in_head(&self, codes: &[u8], is_whole: bool) -> Sighting {
        match self.find_in_prefix::<2>(codes) {
            Sighting::NotYet => match self.find_in_prefix::<6>(codes) {
                Sighting::NotYet => self.find(&START, codes, is_whole),
                sighting => sighting,
            },
            sighting => sighting,
        }
    }

    #[inline(always)]
    fn find_in_prefix<const N: usize>(&self, codes: &[u8]) -> Sighting {
        let Some(prefix) = codes.first_chunk::<N>() else { return Sighting::NotYet };
        let mut key = [0, 0, 0, 0, 0, 0, 0, N as u8];
        key[..N].copy_from_slice(prefix);
        let key = u64::from_le_bytes(key);
        let known = &self.prefixes[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PREFIX_BITS)) as usize];
        if known.get().0 != key {
            known.set((key, self.find(&START, prefix, false)));
        }
        known.get().1
    }

    /// Looks for the first position that meets it. Unless the codes are a whole line, a sighting needs the next move.
    pub fn find(&self, start: &Replay, mut codes: &[u8], is_whole: bool) -> Sighting {
        let mut replay = *start;
        loop {
            let (is_met, step) = (self.is_met(&replay), replay.decode(&mut codes));
            match step {
                None if !is_whole && self.position.is_none_or(|sought| replay.may_become(&sought)) => {
                    return Sighting::NotYet;
                }
                None if !is_whole => return Sighting::Never,
                _ if is_met => return Sighting::Found(step),
                None => return Sighting::Never,
                Some(step) => replay.play(step),
            }
            let [white, black] = replay.pawns();
            if (self.home_pawns[0] & !white | self.home_pawns[1] & !black).any()
                || replay.head_count() < *self.head_counts.start()
            {
                return Sighting::Never;
            }
        }
    }

    #[inline]
    fn is_met(&self, replay: &Replay) -> bool {
        if let Some(position) = &self.position {
            return replay.is(position);
        }
        let pieces = |piece: &Piece| replay.pieces(piece.color, piece.role);
        replay.head_count() <= *self.head_counts.end()
            && self.pawns.is_none_or(|pawns| pawns == replay.pawns())
            && self.men.iter().all(|(piece, square)| pieces(piece).contains(*square))
            && self.material.iter().all(|(piece, counts)| counts.contains(&pieces(piece).count()))
    }
}

fn parse_men(text: &str) -> Result<Vec<(Piece, Square)>> {
    let man = |word: &str| {
        let mut letters = word.chars();
        let man = letters.next().and_then(Piece::from_char).zip(letters.as_str().to_lowercase().parse().ok());
        man.ok_or_else(|| {
            Error::Refused(format!(
                "{} is not a man on a square, such as Nd5 for White's knight or pd6 for Black's pawn",
                quote(word)
            ))
        })
    };
    text.split([' ', ',', ';']).filter(|word| !word.is_empty()).take(65).map(man).collect()
}

fn parse_material(text: &str) -> Result<Vec<(Piece, RangeInclusive<usize>)>> {
    let refusal = || {
        Error::Refused(format!("{} is not material, such as KRPvKR, or KRP*vKRP* for any pawns", quote(text)))
    };
    let letters = text.to_lowercase().replace([' ', '+', '.'], "").replace("vs", "v");
    let (white, black) = letters.split_once(['v', '-']).ok_or_else(refusal)?;
    let mut material = Vec::new();
    for (color, side) in Color::ALL.into_iter().zip([white, black]) {
        if side.starts_with('*') || side.contains(|letter| letter != '*' && Role::from_char(letter).is_none())
        {
            return Err(refusal());
        }
        material.extend(Role::ALL.map(|role| {
            let open = side.matches(&format!("{}*", role.char())).count();
            let least = if role == Role::King { 1 } else { side.matches(role.char()).count() - open };
            (role.of(color), least..=if open > 0 { 16 } else { least })
        }));
    }
    Ok(material)
}

fn parse_pawns(text: &str) -> Result<[Bitboard; 2]> {
    let board: Result<Board, _> = text.split(' ').next().unwrap_or(text).parse();
    let board = board
        .map_err(|_| Error::Refused(format!("{} is not a FEN, from which to take the pawns", quote(text))))?;
    Ok(Color::ALL.map(|color| board.by_piece(color.pawn())))
}
