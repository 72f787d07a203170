//! The engine's options: as typed settings, as UCI declares them, and the values that are only remembered.

use std::ops::RangeInclusive;
use std::time::Duration;

use rand::SeedableRng;
use tabiya_core::game::{ProbeRules, Random, Variant};
use tabiya_core::search::Params;
use tabiya_core::text::quote;

use crate::host::unseeded;
use crate::{Error, Level};

/// An option with its value. An empty path is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Hash(i32),
    Threads(i32),
    MoveOverhead(i32),
    MultiPv(i32),
    Ponder(bool),
    ClearHash,
    UsesNetwork(bool),
    EvalFile(String),
    Contempt(i32),
    LimitStrength(bool),
    Elo(i32),
    Skill(i32),
    PlaysLikePeople(bool),
    TakesTime(bool),
    MatchesOpponent(bool),
    Opponent(String),
    Seed(i32),
    LogFile(String),
    OwnBook(bool),
    BookFile(String),
    BookDepth(i32),
    SyzygyPath(String),
    SyzygyProbeDepth(i32),
    SyzygyProbeLimit(i32),
    Syzygy50MoveRule(bool),
    AnalysisFile(String),
    AnalyseMode(bool),
    Chess960(bool),
    ShowWdl(bool),
    Variant(Variant),
    /// Scores are reported as the search has them, where a pawn is about 100. UCI has no such option.
    UnscaledScores,
    /// A place in [`Params::TUNABLES`], and its value.
    Tunable(usize, i32),
}

/// What values an option takes, and the setting that each makes. Texts default to empty, and choices to their first.
pub enum Kind {
    Spin { default: i32, range: RangeInclusive<i32>, make: Box<dyn Fn(i32) -> Setting> },
    Check { default: bool, make: fn(bool) -> Setting },
    Choice(Vec<(&'static str, Setting)>),
    Text(fn(String) -> Setting),
    Button(Setting),
}

/// An option, as it is declared to clients.
pub struct Declaration {
    pub name: &'static str,
    pub kind: Kind,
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
    /// What those start from in each game, or zero for chance.
    pub seed: i32,
    /// As a person, it takes a person's time.
    pub takes_time: bool,
    /// The opponent's rating, where it is known, stands in for `rating`.
    pub matches_opponent: bool,
    pub opponent: Option<i32>,
    pub own_book: bool,
    /// The last move number that may come from the book.
    pub book_depth: u32,
    pub analysing: bool,
    pub probe_rules: ProbeRules,
    pub params: Params,
}

pub const DEFAULT_HASH: i32 = 16;
const DEFAULT_OVERHEAD: u64 = 10;
const DEFAULT_RATING: i32 = 1500;
const DEEPEST_BOOK_MOVE: u32 = 255;
pub const MOST_THREADS: i32 = 1024;
pub const MOST_LINES: i32 = 256;
pub const MOST_TABLEBASE_MEN: u8 = 7;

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
            seed: 0,
            takes_time: false,
            matches_opponent: false,
            opponent: None,
            own_book: false,
            book_depth: DEEPEST_BOOK_MOVE,
            analysing: false,
            probe_rules: ProbeRules { most_men: MOST_TABLEBASE_MEN, least_depth: 1, counts_moves: true },
            params: Params::DEFAULT,
        }
    }
}

impl Settings {
    pub fn rating(&self) -> i32 {
        let (lowest, highest) = Level::RATINGS.into_inner();
        self.opponent
            .filter(|_| self.matches_opponent)
            .map_or(self.rating, |rating| rating.clamp(lowest, highest))
    }

    pub fn reseed(&mut self) {
        if self.seed != 0 {
            self.seeds = Random::seed_from_u64(self.seed as u64);
        }
    }

    /// `None` at full strength. A rating takes precedence over a skill.
    pub fn level(&self) -> Option<Level> {
        (self.limits_strength || self.is_human)
            .then_some(Level(self.rating()))
            .or(Level::of_skill(self.skill))
    }
}

pub fn declarations() -> impl Iterator<Item = Declaration> {
    fn spin(make: impl Fn(i32) -> Setting + 'static, default: i32, range: RangeInclusive<i32>) -> Kind {
        Kind::Spin { default, range, make: Box::new(make) }
    }
    use Setting::*;
    let off = |make| Kind::Check { default: false, make };
    let (book_moves, men) = (DEEPEST_BOOK_MOVE as i32, MOST_TABLEBASE_MEN.into());
    let games = [
        ("chess", self::Variant::Chess),
        ("turfwars", self::Variant::TurfWars),
        ("trid", self::Variant::TriD),
    ];
    let standard = [
        ("Hash", spin(Hash, DEFAULT_HASH, 1..=1 << 20)),
        ("Threads", spin(Threads, 1, 1..=MOST_THREADS)),
        ("Move Overhead", spin(MoveOverhead, DEFAULT_OVERHEAD as i32, 0..=5000)),
        ("MultiPV", spin(MultiPv, 1, 1..=MOST_LINES)),
        ("Ponder", off(Ponder)),
        ("Clear Hash", Kind::Button(ClearHash)),
        ("Evaluation", Kind::Choice(vec![("network", UsesNetwork(true)), ("material", UsesNetwork(false))])),
        ("EvalFile", Kind::Text(EvalFile)),
        ("Contempt", spin(Contempt, 0, -1000..=1000)),
        ("Skill Level", spin(Skill, Level::FULL_SKILL, 0..=Level::FULL_SKILL)),
        ("UCI_LimitStrength", off(LimitStrength)),
        ("UCI_Elo", spin(Elo, DEFAULT_RATING, Level::RATINGS)),
        ("Style", Kind::Choice(vec![("engine", PlaysLikePeople(false)), ("human", PlaysLikePeople(true))])),
        ("HumanTime", off(TakesTime)),
        ("MatchOpponent", off(MatchesOpponent)),
        ("UCI_Opponent", Kind::Text(Opponent)),
        ("Seed", spin(Seed, 0, 0..=i32::MAX)),
        ("OwnBook", off(OwnBook)),
        ("BookFile", Kind::Text(BookFile)),
        ("BookDepth", spin(BookDepth, book_moves, 0..=book_moves)),
        ("SyzygyPath", Kind::Text(SyzygyPath)),
        ("SyzygyProbeDepth", spin(SyzygyProbeDepth, 1, 1..=100)),
        ("SyzygyProbeLimit", spin(SyzygyProbeLimit, men, 0..=men)),
        ("Syzygy50MoveRule", Kind::Check { default: true, make: Syzygy50MoveRule }),
        ("AnalysisFile", Kind::Text(AnalysisFile)),
        ("Debug Log File", Kind::Text(LogFile)),
        ("UCI_AnalyseMode", off(AnalyseMode)),
        ("UCI_Chess960", off(Chess960)),
        ("UCI_ShowWDL", off(ShowWdl)),
        ("UCI_Variant", Kind::Choice(games.map(|(name, game)| (name, Variant(game))).into())),
    ];
    let tunables =
        Params::TUNABLES.iter().enumerate().filter(|_| cfg!(feature = "tune")).map(|(place, tunable)| {
            (tunable.name, spin(move |value| Tunable(place, value), tunable.default(), tunable.range.clone()))
        });
    standard.into_iter().chain(tunables).map(|(name, kind)| Declaration { name, kind })
}

impl Setting {
    /// Refuses a number that its option does not take.
    pub(crate) fn check_range(&self) -> Result<(), Error> {
        use Setting::*;
        let (Hash(number)
        | Threads(number)
        | MoveOverhead(number)
        | MultiPv(number)
        | Contempt(number)
        | Elo(number)
        | Skill(number)
        | Seed(number)
        | BookDepth(number)
        | SyzygyProbeDepth(number)
        | SyzygyProbeLimit(number)
        | Tunable(_, number)) = *self
        else {
            return Ok(());
        };
        let own = declarations()
            .find(|option| matches!(&option.kind, Kind::Spin { make, .. } if make(number) == *self));
        own.ok_or(Error::new("this build has no such option"))?.read(&number.to_string()).map(drop)
    }
}

impl Declaration {
    pub fn find(name: &str) -> Result<Self, Error> {
        let found = declarations().find(|option| option.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::new(format!("there is no option {}", quote(name))))
    }

    pub fn read(self, text: &str) -> Result<Setting, Error> {
        let (setting, expected) = match self.kind {
            Kind::Spin { range, make, .. } => (
                text.parse().ok().filter(|number| range.contains(number)).map(make),
                format!("a whole number from {} to {}", range.start(), range.end()),
            ),
            Kind::Check { make, .. } => (text.to_lowercase().parse().ok().map(make), "true or false".into()),
            Kind::Choice(choices) => (
                choices
                    .iter()
                    .find(|(word, _)| word.eq_ignore_ascii_case(text))
                    .map(|(_, setting)| setting.clone()),
                choices.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(" or "),
            ),
            Kind::Text(make) => {
                return Ok(make(if text.eq_ignore_ascii_case("<empty>") { "" } else { text }.into()));
            }
            Kind::Button(setting) => return Ok(setting),
        };
        setting
            .ok_or_else(|| Error::new(format!("option {} takes {expected}, not {}", self.name, quote(text))))
    }
}
