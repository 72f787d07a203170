//! The engine's options: their names, kinds and ranges, and reading a value for one.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{Error, Level};
use crate::game::{ProbeRules, Random, Variant, unseeded};
use crate::search::Params;
use crate::text::quote;

/// Which option, apart from how it is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Id {
    Hash,
    Threads,
    MoveOverhead,
    MultiPv,
    Ponder,
    ClearHash,
    Evaluation,
    EvalFile,
    Contempt,
    LimitStrength,
    Elo,
    Skill,
    Style,
    OwnBook,
    BookFile,
    BookDepth,
    SyzygyPath,
    SyzygyProbeDepth,
    SyzygyProbeLimit,
    Syzygy50MoveRule,
    AnalysisFile,
    AnalyseMode,
    Chess960,
    ShowWdl,
    Variant,
    /// A place in [`Params::TUNABLES`].
    Tunable(usize),
}

/// What values an option takes. Texts default to empty, and choices to their first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Spin { default: i32, range: RangeInclusive<i32> },
    Check { default: bool },
    Choice(&'static [&'static str]),
    Text,
    Button,
}

/// An option, as it is declared to clients.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub id: Id,
    pub name: &'static str,
    pub kind: Kind,
}

/// A value that its option accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Number(i32),
    Flag(bool),
    /// A text, or a choice as it is declared.
    Text(&'a str),
    Press,
}

/// The options that are only remembered, and need no work when they change.
#[derive(Clone, Debug)]
pub struct Settings {
    pub move_overhead: Duration,
    pub lines: usize,
    pub chess960: bool,
    /// Never [`Variant::Chess960`], which has an option of its own.
    pub game: Variant,
    pub show_chances: bool,
    /// Scores stay as the search has them, where a pawn is about 100.
    pub unscaled: bool,
    pub contempt: i32,
    pub limits_strength: bool,
    pub rating: i32,
    pub skill: i32,
    /// It plays as a person of the rating would, whether or not it `limits_strength`.
    pub is_human: bool,
    /// For book moves and the levels' mistakes.
    pub seeds: Random,
    pub own_book: bool,
    /// The last move number that may come from the book.
    pub book_depth: u32,
    pub analysing: bool,
    pub probe_rules: ProbeRules,
    pub params: Params,
}

pub const DEFAULT_HASH: usize = 16;
const DEFAULT_OVERHEAD: u64 = 10;
const DEFAULT_RATING: i32 = 1500;
const DEEPEST_BOOK_MOVE: u32 = 255;
const MOST_TABLEBASE_MEN: u8 = 7;

impl Default for Settings {
    fn default() -> Self {
        let move_overhead = Duration::from_millis(DEFAULT_OVERHEAD);
        Self {
            move_overhead,
            lines: 1,
            chess960: false,
            game: Variant::Chess,
            show_chances: false,
            unscaled: false,
            contempt: 0,
            limits_strength: false,
            rating: DEFAULT_RATING,
            skill: Level::FULL_SKILL,
            is_human: false,
            seeds: unseeded(),
            own_book: false,
            book_depth: DEEPEST_BOOK_MOVE,
            analysing: false,
            probe_rules: ProbeRules { most_men: MOST_TABLEBASE_MEN, least_depth: 1, counts_moves: true },
            params: Params::DEFAULT,
        }
    }
}

impl Settings {
    /// `None` at full strength. A rating takes precedence over a skill.
    pub fn level(&self) -> Option<Level> {
        (self.limits_strength || self.is_human).then_some(Level(self.rating)).or(Level::of_skill(self.skill))
    }
}

pub fn declarations() -> impl Iterator<Item = Declaration> {
    let spin = |default: i32, range: RangeInclusive<i32>| Kind::Spin { default, range };
    let off = Kind::Check { default: false };
    let standard = [
        (Id::Hash, "Hash", spin(DEFAULT_HASH as i32, 1..=1 << 20)),
        (Id::Threads, "Threads", spin(1, 1..=1024)),
        (Id::MoveOverhead, "Move Overhead", spin(DEFAULT_OVERHEAD as i32, 0..=5000)),
        (Id::MultiPv, "MultiPV", spin(1, 1..=256)),
        (Id::Ponder, "Ponder", off.clone()),
        (Id::ClearHash, "Clear Hash", Kind::Button),
        (Id::Evaluation, "Evaluation", Kind::Choice(&["network", "material"])),
        (Id::EvalFile, "EvalFile", Kind::Text),
        (Id::Contempt, "Contempt", spin(0, -1000..=1000)),
        (Id::Skill, "Skill Level", spin(Level::FULL_SKILL, 0..=Level::FULL_SKILL)),
        (Id::LimitStrength, "UCI_LimitStrength", off.clone()),
        (Id::Elo, "UCI_Elo", spin(DEFAULT_RATING, Level::RATINGS)),
        (Id::Style, "Style", Kind::Choice(&["engine", "human"])),
        (Id::OwnBook, "OwnBook", off.clone()),
        (Id::BookFile, "BookFile", Kind::Text),
        (Id::BookDepth, "BookDepth", spin(DEEPEST_BOOK_MOVE as i32, 0..=DEEPEST_BOOK_MOVE as i32)),
        (Id::SyzygyPath, "SyzygyPath", Kind::Text),
        (Id::SyzygyProbeDepth, "SyzygyProbeDepth", spin(1, 1..=100)),
        (
            Id::SyzygyProbeLimit,
            "SyzygyProbeLimit",
            spin(MOST_TABLEBASE_MEN.into(), 0..=MOST_TABLEBASE_MEN.into()),
        ),
        (Id::Syzygy50MoveRule, "Syzygy50MoveRule", Kind::Check { default: true }),
        (Id::AnalysisFile, "AnalysisFile", Kind::Text),
        (Id::AnalyseMode, "UCI_AnalyseMode", off.clone()),
        (Id::Chess960, "UCI_Chess960", off.clone()),
        (Id::ShowWdl, "UCI_ShowWDL", off.clone()),
        (Id::Variant, "UCI_Variant", Kind::Choice(&["chess", "turfwars", "trid"])),
    ];
    let tunables = Params::TUNABLES.iter().enumerate().filter(|_| cfg!(feature = "tune")).map(
        move |(place, tunable)| {
            (Id::Tunable(place), tunable.name, spin(tunable.default(), tunable.range.clone()))
        },
    );
    standard.into_iter().chain(tunables).map(|(id, name, kind)| Declaration { id, name, kind })
}

impl Declaration {
    pub fn find(name: &str) -> Result<Self, Error> {
        let found = declarations().find(|option| option.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::new(format!("there is no option {}", quote(name))))
    }

    pub fn read<'a>(&self, text: &'a str) -> Result<Value<'a>, Error> {
        let among =
            |words: &[&'static str]| words.iter().copied().find(|word| word.eq_ignore_ascii_case(text));
        let (value, expected) = match &self.kind {
            Kind::Spin { range, .. } => (
                text.parse().ok().filter(|number| range.contains(number)).map(Value::Number),
                format!("a whole number from {} to {}", range.start(), range.end()),
            ),
            Kind::Check { .. } => {
                (among(&["true", "false"]).map(|word| Value::Flag(word == "true")), "true or false".into())
            }
            Kind::Choice(words) => (among(words).map(Value::Text), words.join(" or ")),
            Kind::Text => {
                return Ok(Value::Text(if text.eq_ignore_ascii_case("<empty>") { "" } else { text }));
            }
            Kind::Button => return Ok(Value::Press),
        };
        value.ok_or_else(|| Error::new(format!("option {} takes {expected}, not {}", self.name, quote(text))))
    }
}
