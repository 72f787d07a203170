//! A match's standings, for people and as JSON.

use serde_json::{Value, json};
use tabiya_lab::arena::{Decision, Finished, Match, Standings, Tally};

use super::rate::rating_cells;
use super::table::lay_out;

/// Everything is from the first engine's side.
pub struct MatchReport<'a> {
    pub contest: &'a Match,
    pub standings: &'a Standings,
}

fn results(Tally { games: [losses, draws, wins], .. }: Tally) -> String {
    format!("+{wins} ={draws} -{losses}")
}

impl MatchReport<'_> {
    pub fn game(&self, Finished { fixture, settlement, reason, .. }: &Finished) -> String {
        let (white, black) = (self.name(fixture.white), self.name(fixture.black));
        format!("game {}, {white} against {black}: {}, {reason}", fixture.number, settlement.outcome)
    }

    pub fn running_score(&self) -> String {
        let tally = self.standings.of(0);
        let elo =
            tally.estimate().map(|estimate| format!(", Elo {:+.0} +/- {:.0}", estimate.elo, estimate.error));
        let ratio =
            self.contest.sprt.map(|sprt| format!(", LLR {:.2}", sprt.log_likelihood_ratio(tally.pairs)));
        format!(", {}{}{}", results(tally), elo.unwrap_or_default(), ratio.unwrap_or_default())
    }

    pub fn text(&self) -> String {
        let forfeits = self.standings.forfeits.iter().enumerate().filter(|&(_, &count)| count > 0);
        let forfeits =
            forfeits.map(|(engine, count)| format!("Games forfeited by {}: {count}\n", self.name(engine)));
        let body = if self.standings.engines() == 2 { self.duel() } else { self.crosstable() };
        let scorers = self.standings.goals.iter().enumerate().filter(|_| self.contest.halves.is_some());
        let goals =
            scorers.map(|(engine, goals)| format!("Goals scored by {}: {goals}\n", self.name(engine)));
        [body].into_iter().chain(goals).chain(forfeits).collect()
    }

    pub fn json(&self) -> Value {
        let (ratings, mut object) = (self.standings.ratings(), tally_json(self.standings.of(0)));
        let engine = |engine: usize| {
            let mut entry = tally_json(self.standings.of(engine));
            entry["name"] = json!(self.name(engine));
            entry["rating"] = json!(ratings[engine].elo);
            entry["rating_error"] = json!(ratings[engine].error);
            entry["forfeits"] = json!(self.standings.forfeits[engine]);
            if self.contest.halves.is_some() {
                entry["goals"] = json!(self.standings.goals[engine]);
            }
            entry
        };
        let pairing = |&[first, second]: &[usize; 2]| {
            let mut entry = tally_json(self.standings.between(first, second));
            entry["engines"] = json!([self.name(first), self.name(second)]);
            entry
        };
        object["engines"] = (0..self.standings.engines()).map(engine).collect();
        object["pairings"] = self.contest.schedule.pairings.iter().map(pairing).collect();
        if let Some(sprt) = self.contest.sprt {
            let pairs = self.standings.of(0).pairs;
            object["llr"] = json!(sprt.log_likelihood_ratio(pairs));
            object["llr_bounds"] = json!(sprt.thresholds());
            object["accepted"] = json!(sprt.decide(pairs).map(hypothesis));
        }
        object
    }

    fn name(&self, engine: usize) -> &str {
        self.contest.contestants[engine].name()
    }

    fn duel(&self) -> String {
        let tally = self.standings.of(0);
        let mut text = format!(
            "{} against {}: {} in {} games\n",
            self.name(0),
            self.name(1),
            results(tally),
            tally.played()
        );
        if let Some(estimate) = tally.estimate() {
            let (elo, error, percent) = (estimate.elo, estimate.error, 100.0 * estimate.superiority);
            let [low, high] = estimate.interval;
            text += &format!("Elo {elo:+.1} +/- {error:.1} (95%: {low:+.1} to {high:+.1}), ");
            text += &format!("likelihood of superiority {percent:.1}%\n");
            text += &format!("Pairs that scored 0, 0.5, 1, 1.5 and 2: {:?}\n", tally.pairs);
        }
        if let Some(sprt) = self.contest.sprt {
            let verdict = sprt
                .decide(tally.pairs)
                .map_or("undecided".into(), |found| format!("{} accepted", hypothesis(found)));
            let (ratio, [lower, upper]) = (sprt.log_likelihood_ratio(tally.pairs), sprt.thresholds());
            text += &format!("SPRT {:?} in {} Elo: ", sprt.bounds, sprt.model.name());
            text += &format!("LLR {ratio:.2} ({lower:.2}, {upper:.2}), {verdict}\n");
        }
        text
    }

    fn crosstable(&self) -> String {
        let ratings = self.standings.ratings();
        let mut ranking: Vec<usize> = (0..ratings.len()).collect();
        ranking.sort_by(|&a, &b| ratings[b].elo.total_cmp(&ratings[a].elo));
        let points = |tally: Tally| {
            if tally.played() == 0 { "-".into() } else { format!("{}/{}", tally.points(), tally.played()) }
        };
        let row = |(&engine, rank): (&usize, usize)| {
            let tally = self.standings.of(engine);
            let [rating, error] = rating_cells(&ratings[engine]);
            let summary = [rank.to_string(), self.name(engine).into(), rating, error, points(tally)];
            summary
                .into_iter()
                .chain(ranking.iter().map(|&opponent| points(self.standings.between(engine, opponent))))
                .collect()
        };
        let headings = ["#", "Engine", "Rating", "+/-", "Points"].map(String::from);
        let headings = headings.into_iter().chain((1..=ranking.len()).map(|rank| rank.to_string())).collect();
        lay_out(&[headings].into_iter().chain(ranking.iter().zip(1..).map(row)).collect::<Vec<_>>(), 2)
    }
}

fn hypothesis(decision: Decision) -> &'static str {
    match decision {
        Decision::H0 => "H0",
        Decision::H1 => "H1",
    }
}

fn tally_json(tally: Tally) -> Value {
    let (estimate, [losses, draws, wins]) = (tally.estimate(), tally.games);
    json!({
        "games": tally.played(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "pentanomial": tally.pairs,
        "elo": estimate.map(|estimate| estimate.elo),
        "elo_error": estimate.map(|estimate| estimate.error),
        "elo_interval": estimate.map(|estimate| estimate.interval),
        "los": estimate.map(|estimate| estimate.superiority),
    })
}
