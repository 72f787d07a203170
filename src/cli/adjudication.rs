//! The flags that end games early, for `match` and `tune`. They are spelt as in fastchess.

use std::num::NonZeroU16;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use tabiya_core::game::{ProbeRules, Variant};
use tabiya_core::text::quote;
use tabiya_engine::options::MOST_TABLEBASE_MEN;
use tabiya_lab::referee::{Adjudged, Adjudication, DrawRule, ResignRule, TablebaseRule};

use super::progress::warn;
use super::words::Words;

#[derive(clap::Args)]
#[group(skip)]
pub struct AdjudicationFlags {
    /// End a game that both engines score as won, or with twosided=false the loser alone: movecount=3 score=500
    #[arg(long, value_name = "WORD", num_args = 0..)]
    resign: Option<Vec<String>>,
    /// End a game that both engines score as dead: movenumber=40 movecount=8 score=10
    #[arg(long, value_name = "WORD", num_args = 0..)]
    draw: Option<Vec<String>>,
    /// Draw a game once each engine has made this many moves; 0 for no limit
    #[arg(long, value_name = "N")]
    maxmoves: Option<usize>,
    /// End a game whose result is in the Syzygy tablebases in these folders, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    tb: Option<String>,
    /// Only with at most this many men on the board; 0 for no limit
    #[arg(long, value_name = "N", requires = "tb", value_parser = value_parser!(u8).range(..=32))]
    tbpieces: Option<u8>,
    /// Count a win that the fifty-move rule would draw
    #[arg(long, requires = "tb")]
    tbignore50: bool,
    /// Which results end a game [default: BOTH]
    #[arg(long, value_name = "RESULTS", requires = "tb", ignore_case = true, value_parser = adjudged())]
    tbadjudicate: Option<Adjudged>,
}

fn adjudged() -> impl TypedValueParser<Value = Adjudged> {
    PossibleValuesParser::new(["WIN_LOSS", "DRAW", "BOTH"]).map(|name| match &name.to_uppercase()[..] {
        "WIN_LOSS" => Adjudged::WinLoss,
        "DRAW" => Adjudged::Draw,
        _ => Adjudged::Both,
    })
}

impl AdjudicationFlags {
    pub fn rules(&self, variant: Variant) -> anyhow::Result<Adjudication> {
        Ok(Adjudication {
            resign: self.resign.clone().map(resign).transpose()?,
            draw: self.draw.clone().map(draw).transpose()?,
            tablebase: self.tb.as_deref().map(|folders| self.tablebase(folders, variant)).transpose()?,
            most_moves: self.maxmoves.filter(|&moves| moves > 0),
        })
    }

    fn tablebase(&self, folders: &str, variant: Variant) -> anyhow::Result<TablebaseRule> {
        let most_men = self
            .tbpieces
            .filter(|&men| men > 0)
            .map_or(MOST_TABLEBASE_MEN, |men| men.min(MOST_TABLEBASE_MEN));
        let rules = ProbeRules { most_men, least_depth: 0, counts_moves: !self.tbignore50 };
        let (rule, mut flaws) =
            TablebaseRule::open(variant, folders, rules, self.tbadjudicate.unwrap_or(Adjudged::Both));
        // A result needs no table of distances.
        flaws.retain(|flaw| !flaw.to_string().contains(".rtbz'"));
        warn(&flaws);
        rule.with_context(|| format!("--tb: {} holds no tablebases for {variant}", quote(folders)))
    }
}

fn resign(given: Vec<String>) -> anyhow::Result<ResignRule> {
    let mut words = Words::new("--resign", given);
    let rule = ResignRule {
        moves: words.take("movecount", "N")?.map_or(3, NonZeroU16::get).into(),
        centipawns: words.take::<u16>("score", "N")?.unwrap_or(500).into(),
        two_sided: words.switch("twosided")?.unwrap_or(true),
    };
    words.finish().map(|()| rule)
}

fn draw(given: Vec<String>) -> anyhow::Result<DrawRule> {
    let mut words = Words::new("--draw", given);
    let rule = DrawRule {
        from_move: words.take::<u16>("movenumber", "N")?.unwrap_or(40).into(),
        moves: words.take("movecount", "N")?.map_or(8, NonZeroU16::get).into(),
        centipawns: words.take::<u16>("score", "N")?.unwrap_or(10).into(),
    };
    words.finish().map(|()| rule)
}
