use tabiya_core::game::Color;

use super::*;

/// Forty moves as White with plenty of time, and a fault of each motif and loss in the middlegame.
fn game(date: &str, faults: &[(Motif, f64)]) -> GameSummary {
    let fault = |(&(motif, loss), ply): (&(Motif, f64), usize)| Fault {
        moment: Moment { ply, title: "1. a3".into(), loss, findable: 0.5 },
        judgement: if loss < 15.0 { Judgement::Mistake } else { Judgement::Blunder },
        motif: Some((motif, Stance::Allowed)),
        phase: 1,
        clock: Some(3),
    };
    GameSummary {
        evidence: Default::default(),
        color: Color::White,
        opponent: "Bob".into(),
        date: Some(date.into()),
        opening: Some("Italian Game".into()),
        half_points: Some(0),
        accuracy: 80.0,
        moves: [12, 20, 8],
        timed_moves: [0, 0, 0, 40],
        faults: faults.iter().zip(1..).map(fault).collect(),
        since_won: None,
    }
}

fn report(games: impl IntoIterator<Item = GameSummary>) -> Weaknesses {
    Weaknesses::new(&(1..).map(|number: u32| number.to_string()).zip(games).collect::<Vec<_>>())
}

fn titles(report: &Weaknesses) -> Vec<&str> {
    report.priorities.iter().map(|priority| &priority.title[..]).collect()
}

#[test]
fn points_are_summed_by_kind_and_the_three_costliest_lessons_come_with_their_worst_examples() {
    let report = report([
        game("2024", &[(Motif::Pin, 12.0), (Motif::Fork, 40.0), (Motif::Space, 10.0)]),
        game("2024", &[(Motif::HangingPiece, 20.0), (Motif::Skewer, 30.0)]),
    ]);
    assert_eq!(titles(&report), ["Pins and skewers", "Forks", "Leaving men to be taken"]);
    let Priority { motif, points, examples, .. } = &report.priorities[0];
    assert_eq!(
        (*motif, *points, &examples[0].game[..], examples[0].ply),
        (Some(Motif::Skewer), 42.0, "2", 2)
    );
    assert_eq!((report.points, report.faults, &report.by_motif[0].name[..]), (112.0, [0, 2, 3], "fork"));
    let rates: Vec<f64> = report.by_phase.iter().map(|group| group.per_100_moves).collect();
    assert_eq!(rates, [0.0, 280.0, 0.0]);
    assert_eq!(
        [&report.by_opening[0].name, &report.by_clock[0].name],
        ["Italian Game as White", "over 3 min"]
    );
}

#[test]
fn time_trouble_counts_only_for_what_it_adds_to_the_usual_rate() {
    let with_hurried_losses = |loss: f64| {
        let mut game = GameSummary {
            timed_moves: [20, 0, 0, 20],
            ..game("2024", &[(Motif::Fork, 20.0), (Motif::Pin, loss)])
        };
        game.faults[1].clock = Some(0);
        report(vec![game; 4])
    };
    assert_eq!(titles(&with_hurried_losses(50.0)), ["Pins and skewers", "Time trouble", "Forks"]);
    assert_eq!(titles(&with_hurried_losses(19.0)), ["Forks", "Pins and skewers"]);
}

#[test]
fn a_won_position_is_converted_only_by_a_win_and_an_unfinished_game_does_not_count() {
    let since_won = Some(Moment { ply: 7, title: "4. a3".into(), loss: 30.0, findable: 0.5 });
    let won = |half_points| GameSummary { half_points, since_won: since_won.clone(), ..game("2024", &[]) };
    let report = report([won(Some(2)), won(Some(1)), won(Some(0)), won(None), game("2024", &[])]);
    let Conversion { won, converted, examples } = &report.conversion;
    assert_eq!((*won, *converted, examples.len(), titles(&report)), (3, 1, 2, vec!["Winning won positions"]));
}

#[test]
fn the_trend_runs_by_date_whatever_the_order_of_the_games() {
    let games =
        (1..=10).rev().map(|day| game(&format!("2024-03-{day:02}"), &[(Motif::Fork, 10.0 * f64::from(day))]));
    let trend: Vec<_> =
        report(games).trend.into_iter().map(|period| (period.label, period.points_per_game)).collect();
    assert_eq!(trend, [("2024-03-01 to 2024-03-05".into(), 30.0), ("2024-03-06 to 2024-03-10".into(), 80.0)]);
}

#[test]
fn no_games_make_an_empty_report_and_a_summary_is_read_back_as_it_was_stored() {
    let empty = report([]);
    assert!(empty.trend.is_empty() && empty.priorities.is_empty() && empty.accuracy == 0.0);
    let summary = game("2024", &[(Motif::BackRankMate, 50.5)]);
    let stored = serde_json::to_string(&summary).unwrap();
    assert!(stored.contains(r#"["back-rank mate","allowed"]"#), "{stored}");
    assert_eq!(serde_json::from_str::<GameSummary>(&stored).unwrap(), summary);
}

#[test]
fn what_the_players_peers_would_find_comes_first() {
    let mut game = game("2024", &[(Motif::Pin, 40.0), (Motif::Fork, 30.0), (Motif::Fork, 12.0)]);
    for (fault, findable) in game.faults.iter_mut().zip([0.02, 0.05, 0.6]) {
        fault.moment.findable = findable;
    }
    let report = report([game]);
    assert_eq!(
        (titles(&report), report.priorities[0].examples[0].ply),
        (vec!["Forks", "Pins and skewers"], 3)
    );
}
