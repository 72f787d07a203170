//! The routes of the repertoire and of an opponent. `docs/preparation.md` lists them.

use serde::{Deserialize, Serialize};
use tabiya_core::game::chess::{Chess, Move};
use tabiya_core::game::{Color, History, Rules, Variant};
use tabiya_study::library::{Filter, Library, Side};
use tabiya_study::opponent::{Dossier, Opponent, SparMove};
use tabiya_study::repertoire::{Added, DrillAnswer, Driller, Gaps, Repertoire, RepertoireSize, usual};

use super::played::{Played, Ply};
use super::{Answer, Asker, Question, Refusal, Route};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct Book {
    color: Side,
    /// For gaps: in place of the user's own.
    rating: Option<i32>,
    /// For a drill: when nothing is due or new, any line will do.
    early: Option<bool>,
}

/// A line, whose last move is the one that is meant.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookLine {
    color: Side,
    game: Played,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recall {
    #[serde(flatten)]
    line: BookLine,
    /// After the line. With none, the user has given up.
    tried: Option<String>,
}

/// What each repertoire has in a position.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BookMoves {
    white: Vec<Ply>,
    black: Vec<Ply>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sparring {
    player: String,
    game: Played,
}

pub fn routes(library: &Library) -> Vec<Route> {
    let (driller, [adding, writing, booking]) = (Driller::new(library), [library; 3].map(Library::clone));
    vec![
        Route::with("repertoire/size", library, size),
        Route::with("repertoire/moves", library, moves),
        Route::new("repertoire/add/{color}", move |question| add_file(&adding, question)).large(),
        Route::with("repertoire/add-line", library, add_line),
        Route::with("repertoire/add-games", library, |library, book| {
            Ok(open(library, &book)?.add_own_games(usual::OWN_MOVES)?)
        }),
        Route::with("repertoire/remove", library, remove),
        Route::download("repertoire/pgn", move |mut question, file| {
            Ok(file.write_all(open(&writing, &question.json()?)?.pgn().as_bytes())?)
        }),
        Route::download("repertoire/polyglot", move |mut question, file| {
            Ok(file.write_all(&open(&booking, &question.json()?)?.polyglot())?)
        }),
        Route::searching_with("repertoire/check", library, |library, book, asker| {
            Ok(open(library, &book)?.check(usual::NODES, &|_, _| asker.is_waiting())?)
        }),
        Route::searching_with("repertoire/gaps", library, gaps),
        Route::with("repertoire/deviations", library, |library, book| {
            Ok(open(library, &book)?.deviations(&Filter::default(), usual::DEVIATIONS)?)
        }),
        Route::searching_with("repertoire/drill", &driller, |driller, book: Book, _| {
            Ok(driller.next(book.color.into(), book.early == Some(true))?)
        }),
        Route::with("repertoire/answer", &driller, answer),
        Route::searching_with("opponent/prepare", library, prepare),
        Route::with("opponent/move", library, spar),
    ]
}

fn open(library: &Library, book: &Book) -> Answer<Repertoire> {
    Ok(Repertoire::open(library, book.color.into())?)
}

fn size(library: &Library, book: Book) -> Answer<RepertoireSize> {
    Ok(open(library, &book)?.size())
}

fn history(game: &Played) -> Answer<History<Chess>> {
    if game.variant != Variant::Chess {
        return Err(Refusal("that is only for ordinary chess".into()));
    }
    game.history()
}

fn moves(library: &Library, game: Played) -> Answer<BookMoves> {
    let position = history(&game)?.position().clone();
    let plies = |color| -> Answer<_> {
        Ok(Repertoire::look_up(library, color, &position)?
            .into_iter()
            .map(|mv| Ply::new(&position, Some(mv)))
            .collect())
    };
    Ok(BookMoves { white: plies(Color::White)?, black: plies(Color::Black)? })
}

/// The file may be a link to a study.
fn add_file(library: &Library, mut question: Question<'_>) -> Answer<Added> {
    let color =
        question.parameter("color").parse().map_err(|_| Refusal("the colour is white or black".into()))?;
    let (encoding, bytes) = (question.encoding()?, question.bytes()?);
    let mut repertoire = Repertoire::open(library, color)?;
    #[cfg(feature = "server")]
    if let Some(link) = str::from_utf8(&bytes).ok().filter(|text| tabiya_study::sync::is_link(text)) {
        let listener = |_| question.asker.flow();
        return Ok(
            repertoire.add_pgn(tabiya_study::sync::Fetcher::new(&listener).open_link(link)?, encoding)?
        );
    }
    Ok(repertoire.add_pgn(&bytes[..], encoding)?)
}

fn add_line(library: &Library, BookLine { color, game }: BookLine) -> Answer<Added> {
    let history = history(&game)?;
    let moves: Vec<Move> = history.moves().iter().map_while(|&mv| mv).collect();
    Ok(Repertoire::open(library, color.into())?.add_line(history.start(), &moves)?)
}

fn remove(library: &Library, BookLine { color, game }: BookLine) -> Answer<()> {
    let Some((position, Some(mv))) = history(&game)?.steps().last() else {
        return Err(Refusal("no move is given".into()));
    };
    Ok(Repertoire::open(library, color.into())?.remove(&position, mv)?)
}

fn gaps(library: &Library, book: Book, asker: &Asker) -> Answer<Gaps> {
    Ok(open(library, &book)?.gaps(book.rating, usual::GAPS, usual::NODES, &|_, _| asker.is_waiting())?)
}

fn answer(
    driller: &Driller,
    Recall { line: BookLine { color, game }, tried }: Recall,
) -> Answer<DrillAnswer> {
    let position = history(&game)?.position().clone();
    Ok(driller.answer(color.into(), &position, tried.and_then(|text| position.parse_move(&text)))?)
}

fn prepare(library: &Library, filter: Filter, asker: &Asker) -> Answer<Dossier> {
    Ok(Opponent::find(library, &filter)?
        .dossier(usual::OPPONENT_GAMES, usual::OPPONENT_NODES, &|_, _| asker.is_waiting())?)
}

/// There is none where their games run out, and the route `move` takes over.
fn spar(library: &Library, Sparring { player, game }: Sparring) -> Answer<Option<SparMove>> {
    Ok(Opponent::named(library, &player).own_move(history(&game)?.position())?)
}
