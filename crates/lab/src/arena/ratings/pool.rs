//! The players and results in files of games.

use std::collections::HashMap;

use tabiya_core::game::Color;
use tabiya_core::text::one_line;
use tabiya_record::{Point, RawGame};

use super::Results;

#[derive(Default)]
pub struct Pool {
    /// By the players' numbers in `results`.
    pub names: Vec<String>,
    numbers: HashMap<String, usize>,
    pub results: Results,
    pub games: u64,
    /// The games that lack a result, or two different names.
    pub skipped: u64,
}

impl Pool {
    /// The moves are not read, so the game may be of any variant. A whole match of Turf Wars counts once.
    pub fn add(&mut self, game: &RawGame) {
        let outcome = match Point::of(&game.tags) {
            Some(Point { outcome: None, .. }) => return,
            point => point.map_or_else(|| game.outcome(), |point| point.outcome),
        };
        let name = |tag: &str| game.tags.known(tag).map(one_line);
        match (name("White"), name("Black"), outcome) {
            (Some(white), Some(black), Some(outcome)) if white != black => {
                let players = [white, black].map(|name| self.number(name));
                let half_points = outcome.half_points(Color::White);
                self.results.add(players, [0, 1, 2].map(|result| u64::from(result == half_points)));
                self.games += 1;
            }
            _ => self.skipped += 1,
        }
    }

    /// The player with this name, or else the only one whose name differs from it just in case.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = one_line(name);
        let mut alike =
            (0..self.names.len()).filter(|&one| self.names[one].to_lowercase() == name.to_lowercase());
        self.numbers.get(&name).copied().or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }

    fn number(&mut self, name: String) -> usize {
        *self.numbers.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() - 1
        })
    }
}
