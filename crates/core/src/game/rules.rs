//! The referee's view of a game.

use std::fmt::Debug;

use super::{Color, Ending, Outcome, Parsed, PositionError, Random, Variant};

/// A position, with the rules that lead on from it.
pub trait Rules: Clone + Debug + Send + Sync + 'static {
    type Move: Copy + Eq + Debug + Send + Sync + 'static;

    /// The game's name in files. Variants that differ only in their set-up share it.
    const NAME: &'static str;
    /// How many fields of a position's text stand before the operations in an EPD line.
    const EPD_FIELDS: usize;
    /// Whether the game's own rules draw a third repetition. Between engines, one is drawn in any case.
    const REPETITION_DRAWS: bool = true;
    /// The plies after which a game between engines is drawn, if no rule bounds its length.
    const LONGEST_GAME: usize = usize::MAX;
    /// The random plies that vary a match's games, and leave most of them open.
    const OPENING_PLIES: usize = 8;

    /// The position that `startpos` means.
    fn start(variant: Variant) -> Self;
    /// Any of the variant's starting positions.
    fn random_start(variant: Variant, random: &mut Random) -> Self;
    /// The start that a coin chooses, in a game that begins with a toss.
    fn after_toss(_heads: bool) -> Option<Self> {
        None
    }
    fn parse(text: &str, variant: Variant) -> Result<Parsed<Self>, PositionError>;
    /// The same, but accepting any position that has moves, even if no game could reach it.
    fn parse_composed(text: &str, variant: Variant) -> Result<Parsed<Self>, PositionError> {
        Self::parse(text, variant)
    }
    /// The text that [`Rules::parse`] reads.
    fn fen(&self) -> String;
    /// The board drawn in characters, a string a row.
    fn diagram(&self) -> Vec<String>;

    /// What UCI's `d` shows.
    fn picture(&self) -> Vec<String> {
        [self.diagram(), vec![format!("Fen: {}", self.fen())]].concat()
    }
    /// The same position with the colours changed, in a game where that is legal.
    fn mirrored(&self) -> Option<Self> {
        None
    }
    fn is_check(&self) -> bool {
        false
    }
    fn variant(&self) -> Variant;
    fn turn(&self) -> Color;
    fn move_number(&self) -> u32;
    /// Equal for positions that count as repetitions of each other.
    fn key(&self) -> u64;
    /// The key that an opening book files the position under.
    fn book_key(&self) -> u64 {
        self.key()
    }
    /// Plies since the last move that can never be undone.
    fn reversible_plies(&self) -> u32;
    /// The same position with its count toward a draw at zero, if it has one.
    fn with_fresh_clock(&self) -> Self {
        self.clone()
    }
    /// The listed values of both sides' men together, in pawns.
    fn material(&self) -> u32;

    /// Whether `side` has only its king left, in a game that is won by mating it.
    fn is_bare(&self, _side: Color) -> bool {
        false
    }

    fn legal_moves(&self) -> Vec<Self::Move>;
    /// Plays a move, which must be legal.
    fn play(&mut self, mv: Self::Move);
    /// The position with the turn handed over, unless that would be illegal.
    fn passed(&self) -> Option<Self>;
    /// The end that this position shows. Repetition is left to [`History`](super::History).
    fn ending(&self) -> Option<Ending>;
    /// Whether any series of legal moves could still let `side` win.
    fn can_win(&self, side: Color) -> bool;

    /// Reads a legal move in UCI's notation.
    fn parse_move(&self, text: &str) -> Option<Self::Move>;
    /// A legal move in UCI's notation.
    fn move_text(&self, mv: Self::Move) -> String;
    /// The legal moves that a move as people write it could mean.
    fn moves_named(&self, text: &str) -> Vec<Self::Move>;
    /// A legal move as people write it.
    fn san(&self, mv: Self::Move) -> String;

    /// A fallen flag loses, unless the opponent could never have won.
    fn outcome_on_time(&self, late: Color) -> Outcome {
        if self.can_win(!late) { Outcome::Win(!late) } else { Outcome::Draw }
    }

    /// Reads a legal move as people write it, if it has one meaning.
    fn parse_san(&self, text: &str) -> Option<Self::Move> {
        if let [mv] = self.moves_named(text)[..] { Some(mv) } else { None }
    }

    /// Plays a legal move, or with `None` passes if that is legal.
    fn play_or_pass(&mut self, mv: Option<Self::Move>) -> Option<()> {
        match mv {
            Some(mv) => self.play(mv),
            None => *self = self.passed()?,
        }
        Some(())
    }

    /// The position after a legal move.
    fn after(&self, mv: Self::Move) -> Self {
        let mut position = self.clone();
        position.play(mv);
        position
    }

    /// Each move of a legal line, with the position that it is played in.
    fn walk(&self, line: &[Self::Move]) -> impl Iterator<Item = (Self, Self::Move)> {
        line.iter()
            .scan(self.clone(), |position, &mv| Some((std::mem::replace(position, position.after(mv)), mv)))
    }

    /// The legal start of a line in UCI's notation.
    fn read_line(&self, texts: &[String]) -> Vec<Self::Move> {
        let mut position = self.clone();
        texts.iter().map_while(|text| position.parse_move(text).inspect(|&mv| position.play(mv))).collect()
    }

    /// The number that stands before a move here: `12.` or `12...`.
    fn move_label(&self) -> String {
        format!("{}{}", self.move_number(), self.turn().fold_wb(".", "..."))
    }

    /// A legal line as people write it, with move numbers.
    fn line_text(&self, line: &[Self::Move]) -> String {
        let words = self.walk(line).enumerate().flat_map(|(ply, (position, mv))| {
            let label = (ply == 0 || position.turn().is_white()).then(|| position.move_label());
            label.into_iter().chain([position.san(mv)])
        });
        words.collect::<Vec<_>>().join(" ")
    }
}
