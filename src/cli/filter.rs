//! The flags that choose among the library's games.

use serde::de::DeserializeOwned;
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{History, Rules, Variant, with_rules};
use tabiya_record::{Speed, read_moves};
use tabiya_study::library::{Filter, Position, Side, Verdict};

#[derive(clap::Args)]
pub struct Selection {
    /// Only this player's games. Part of a name will do
    #[arg(long, value_name = "NAME", group = "person")]
    player: Option<String>,
    /// Only your own, under any of your names
    #[arg(long, group = "person")]
    mine: bool,
    /// Only those in which that player had this colour: white or black
    #[arg(long, alias = "colour", requires = "person", value_parser = word::<Side>)]
    color: Option<Side>,
    /// Words of the opening's name, or ECO codes such as B90 or B20-B99
    #[arg(long, value_name = "NAME")]
    opening: Option<String>,
    /// 1-0, 0-1, draw or unfinished; or from the player's side, won or lost
    #[arg(long, value_parser = word::<Verdict>)]
    result: Option<Verdict>,
    /// chess, chess960, turfwars or trid
    #[arg(long, value_name = "NAME")]
    variant: Option<Variant>,
    /// Only games that reach this position
    #[arg(long, alias = "position")]
    fen: Option<String>,
    /// The same, for the position after these moves, such as "1. e4 c5"
    #[arg(long)]
    moves: Option<String>,
    /// Only games that have these men on these squares at once, White's in capitals: "Nd5 Pe4 pd6"
    #[arg(long)]
    men: Option<String>,
    /// With this material, White's first: KRPvKR, or KRP*vKRP* for any pawns
    #[arg(long)]
    material: Option<String>,
    /// With the pawns of this position, and no others
    #[arg(long, value_name = "FEN")]
    pawns: Option<String>,
    /// Those three count with the colours changed, too
    #[arg(long, alias = "either-colour")]
    either_color: bool,
    /// The lowest mean of the players' ratings
    #[arg(long, value_name = "ELO")]
    min_rating: Option<u16>,
    /// The highest
    #[arg(long, value_name = "ELO")]
    max_rating: Option<u16>,
    #[command(flatten)]
    occasion: Occasion,
    /// The deleted games, in place of the others
    #[arg(long)]
    deleted: bool,
}

#[derive(clap::Args)]
pub struct Occasion {
    /// The first day, month or year: 2024-03-09, 2024-03 or 2024
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// The last
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// Words of the event's name
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// bullet, blitz, rapid, classical or correspondence
    #[arg(long, value_parser = word::<Speed>)]
    speed: Option<Speed>,
    /// Only the games of this collection
    #[arg(long, value_name = "NAME")]
    collection: Option<String>,
}

/// One of the names that the board's routes have.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|cause| cause.to_string())
}

/// Moves of chess from the usual start, as a person has typed them.
pub fn typed_line(moves: &str) -> anyhow::Result<History<Chess>> {
    play(&Chess::start(Variant::Chess), moves)
}

fn play<R: Rules>(start: &R, moves: &str) -> anyhow::Result<History<R>> {
    Ok(read_moves(start, moves).map_err(|flaw| anyhow::anyhow!(flaw.cause))?.tree.history())
}

impl Occasion {
    pub fn filter(self) -> Filter {
        let Self { since, until, event, speed, collection } = self;
        Filter { since, until, event, speed, collection, ..Filter::default() }
    }
}

impl Selection {
    /// If it `needs_position` and has none, that is the start.
    pub fn filter(self, needs_position: bool) -> anyhow::Result<Filter> {
        let (game, mut fen) = (self.variant.unwrap_or_default(), self.fen);
        if self.moves.is_some() || needs_position {
            fen = Some(with_rules!(game, R => {
                let parsed = fen.map(|fen| game.infer(|variant| R::parse(&fen, variant))).transpose()?;
                let start = parsed.map_or_else(|| R::start(game), |parsed| parsed.position);
                play(&start, self.moves.as_deref().unwrap_or_default())?.position().fen()
            }));
        }
        Ok(Filter {
            player: self.player,
            mine: Some(self.mine),
            color: self.color,
            opening: self.opening,
            result: self.result,
            variant: self.variant,
            position: fen.map(|fen| Position { variant: game, fen }),
            men: self.men,
            material: self.material,
            pawns: self.pawns,
            either_color: Some(self.either_color),
            min_rating: self.min_rating,
            max_rating: self.max_rating,
            deleted: Some(self.deleted),
            ..self.occasion.filter()
        })
    }
}
