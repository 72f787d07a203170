//! Reviewing many games at once, in order, with only a few of them in memory.

use std::thread;

use crossbeam::channel::{self, Receiver, Sender};
use tabiya_core::game::Variant;
use tabiya_core::game::chess::Chess;
use tabiya_core::human::Mind;
use tabiya_engine::{Engine, Error, Limits};
use tabiya_record::{Flaw, RawGame, Record, check_size};

use super::{Earlier, Evaluation, Review, analyse};

/// Games that may be finished or under way, for each engine, while the earliest is still being searched.
const GAMES_AHEAD: usize = 4;

/// What became of one game.
pub enum Done {
    /// `fresh` has the evaluations, unless an earlier run found them.
    Reviewed {
        review: Box<Review>,
        fresh: Option<Vec<Evaluation>>,
    },
    /// Its number, and why it cannot be reviewed.
    Refused(usize, Flaw),
    Failed(Error),
}

/// A game's number, its record, any evaluations that an earlier run found, and where its result goes.
type Job = (usize, Record<Chess>, Option<Vec<Evaluation>>, Sender<Done>);

/// Only the main line is searched, so only its length is limited.
fn reviewable(game: RawGame) -> Result<Record<Chess>, Flaw> {
    let (line, record) = (game.line, game.resolve_as_tagged::<Chess>(Variant::Chess)?);
    let plies = record.tree.main_line().count();
    check_size(plies, plies).map_err(|cause| Flaw { line, cause }).map(|()| record)
}

/// Gives each engine a game at a time, and passes the results to `deliver` in the order of the games.
pub fn review_all<E>(
    games: impl Iterator<Item = Result<RawGame, Flaw>> + Send,
    mut earlier: Earlier,
    (engines, limits): (Vec<(Engine, Mind)>, &Limits),
    warn: &(dyn Fn(String) + Sync),
    deliver: impl FnMut(Done) -> Result<(), E>,
) -> Result<(), E> {
    let (jobs, to_do) = channel::bounded::<Job>(0);
    let (promises, in_order) = channel::bounded::<Receiver<Done>>(GAMES_AHEAD * engines.len());
    thread::scope(|scope| {
        for (mut engine, mut mind) in engines {
            let to_do = to_do.clone();
            scope.spawn(move || {
                to_do.iter().try_for_each(|(number, record, known, answer)| {
                    let (is_fresh, history) = (known.is_none(), record.tree.history());
                    let evaluations =
                        known.map_or_else(|| analyse(&mut engine, &history, limits, warn, &|| true), Ok);
                    let done = evaluations.map_or_else(Done::Failed, |evaluations| Done::Reviewed {
                        review: Box::new(Review::new(number, record, &evaluations).beside_people(&mut mind)),
                        fresh: is_fresh.then_some(evaluations),
                    });
                    answer.send(done).ok()
                })
            });
        }
        drop(to_do);
        scope.spawn(move || {
            games.zip(1..).try_for_each(|(game, number)| {
                let (answer, promise) = channel::bounded(1);
                promises.send(promise).ok()?;
                match game.and_then(reviewable) {
                    Ok(record) => {
                        let known = earlier.next(&record.tree.history());
                        jobs.send((number, record, known, answer)).ok()
                    }
                    Err(flaw) => answer.send(Done::Refused(number, flaw)).ok(),
                }
            })
        });
        in_order.into_iter().map_while(|promise| promise.recv().ok()).try_for_each(deliver)
    })
}
