//! `tabiya library sync`, and links, against a server that answers as the two sites do.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Output;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{Folder, tags};

/// 2024-01-01, in milliseconds since 1970.
const NEW_YEAR: u64 = 1_704_067_200_000;
const DAY: u64 = 86_400_000;

enum Reply {
    Whole(String),
    /// The connection closes after this, in mid-answer.
    Cut(String),
    Status(u16),
}

struct Site {
    address: String,
    /// Each path, with when it was asked for.
    requests: Arc<Mutex<Vec<(String, Instant)>>>,
    folder: Folder,
}

impl Site {
    /// `answer` is given a path, and how many requests came before.
    fn new(answer: impl Fn(&str, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
            folder: Folder::new(),
        };
        let requests = site.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<String> = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                let (path, mut requests) = (head[0].split(' ').nth(1).unwrap(), requests.lock().unwrap());
                let has = |header: &str| head.iter().any(|line| line.to_lowercase().contains(header));
                let is_polite = has(if path.starts_with("/pub") {
                    "(username: "
                } else {
                    "accept: application/x-chess-pgn"
                });
                let (status, body, end) =
                    match if is_polite { answer(path, requests.len()) } else { Reply::Status(403) } {
                        Reply::Whole(body) => (200, body, "0\r\n\r\n"),
                        Reply::Cut(body) => (200, body, ""),
                        Reply::Status(status) => (status, "no".into(), "0\r\n\r\n"),
                    };
                requests.push((path.into(), Instant::now()));
                let chunk = if body.is_empty() { body } else { format!("{:x}\r\n{body}\r\n", body.len()) };
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n{chunk}{end}"
                );
            }
        });
        site
    }

    fn run(&self, line: &str) -> (bool, String) {
        let mut command = self.folder.command(&format!("{line} --library mine"));
        command.env_clear().envs([("TABIYA_LICHESS", &self.address), ("TABIYA_CHESS_COM", &self.address)]);
        let Output { status, stdout, stderr } = command.output().unwrap();
        (status.success(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }

    fn says(&self, line: &str, is_success: bool, words: &str) {
        let said = self.run(line);
        assert!(said.0 == is_success && said.1.contains(words), "{said:?}");
    }

    fn paths(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|(path, _)| path.clone()).collect()
    }
}

fn game(day: u64, variant: &str) -> String {
    let tags = format!(
        "[Event \"x\"]\n[White \"Ann\"]\n[Result \"1-0\"]\n[UTCDate \"2024.01.{day:02}\"]\n[UTCTime \"00:00:00\"]"
    );
    format!("{tags}\n[Variant \"{variant}\"]\n\n1. e4 {{ [%clk 0:03:00] }} 1... e5 2. Nf3 Nc6 1-0\n\n\n")
}

/// Ann's games on the first days of the year, as far as the path asks for them.
fn stream(path: &str, days: u64) -> String {
    let since = path.split("since=").nth(1).map_or(0, |time| time.parse().unwrap());
    let is_wanted = |day: &u64| NEW_YEAR + (day - 1) * DAY >= since && !path.contains("correspondence");
    (1..=days).filter(is_wanted).map(|day| game(day, if day == 2 { "Atomic" } else { "Standard" })).collect()
}

#[test]
fn lichess_gives_all_games_through_a_cut_stream_and_later_only_the_new_ones() {
    let site = Site::new(|path, count| {
        match (path.starts_with("/api/games/user/Ann?sort=dateAsc&clocks=true"), count) {
            (false, _) => Reply::Status(404),
            (_, 0) => Reply::Cut(stream(path, 6).trim_end().strip_suffix(" Nc6 1-0").unwrap().into()),
            (_, 1) => Reply::Whole(stream(path, 10)),
            _ => Reply::Whole(stream(path, 12)),
        }
    });
    site.says(
        "library sync lichess Ann",
        true,
        "added 9, updated 0, duplicates 1, unreadable 0, of other variants 1",
    );
    site.says("library sync", true, "added 2, updated 0, duplicates 3");
    assert!(site.paths()[2].ends_with(&format!("since={}", NEW_YEAR + 7 * DAY)));
    let pgn = site.run("library export --mine").1;
    assert_eq!(
        [tags(&pgn, "UTCDate").len(), pgn.matches("[%clk 0:03:00]} e5 2. Nf3 Nc6 1-0").count()],
        [11; 2]
    );

    site.says("library sync lichess Nobody", false, "Lichess has no player 'Nobody'");
    site.says("library sync lichess ../x", false, "is not a name on Lichess");
    assert_eq!((site.run("library names").1, site.paths().len()), ("Ann\n".into(), 5));
}

#[test]
fn a_stream_that_always_breaks_off_is_given_up_and_its_games_stay() {
    let site = Site::new(|path, _| Reply::Cut(stream(path, 4) + "[Event \"x\"]\n[Whi"));
    site.says("library sync lichess Ann", false, "keeps breaking off; 3 games were added");
    site.says("library list", true, "3 games");
}

#[test]
#[ignore = "it waits for a minute"]
fn after_status_429_the_next_request_waits_for_a_minute() {
    let site =
        Site::new(|path, count| if count == 0 { Reply::Status(429) } else { Reply::Whole(stream(path, 1)) });
    site.says("library sync lichess Ann", true, "added 1");
    let requests = site.requests.lock().unwrap();
    assert!(requests[1].1 - requests[0].1 >= Duration::from_secs(60));
}

#[test]
fn chess_com_is_fetched_by_months_and_only_the_last_two_again() {
    let site = Site::new(|path, _| match path.strip_prefix("/pub/player/ann/games/") {
        Some("archives") => {
            let months =
                (1..=4).map(|month| format!("https://api.chess.com/pub/player/ann/games/2024/0{month}"));
            Reply::Whole(json!({ "archives": months.collect::<Vec<_>>() }).to_string())
        }
        Some("2024/04") | None => Reply::Status(404),
        Some(month) => {
            let pgn = game(month[5..].parse().unwrap(), "Standard");
            let games = json!([{ "pgn": pgn, "rules": "chess" }, { "rules": "chess" }, { "pgn": "1. e4 *", "rules": "bughouse" }]);
            Reply::Whole(json!({ "games": games }).to_string())
        }
    });
    site.says(
        "library sync Chess.com Ann --collection Rivals",
        true,
        "added 3, updated 0, duplicates 0, unreadable 0",
    );
    site.says("library sync", true, "added 0, updated 0, duplicates 1");
    assert_eq!(site.paths().len(), 5 + 3);
    site.says("library list --collection Rivals", true, "3 games");
    site.says("library names", true, "No name");
    site.says("library sync chess.com Bob", false, "Chess.com has no player 'Bob'");
}

#[test]
fn a_link_to_a_game_or_a_study_imports() {
    let site = Site::new(|path, _| match path.split('?').next().unwrap() {
        "/game/export/abcdEFGH" => Reply::Whole(game(1, "Standard")),
        "/api/study/study123.pgn" | "/api/study/study123/chapter1.pgn" => {
            Reply::Whole("1. d4 d5 (1... f5 2. g3) 2. c4 *".into())
        }
        _ => Reply::Status(404),
    });
    site.says("library import https://lichess.org/abcdEFGH/black#12", true, "added 1");
    site.says("library import lichess.org/abcdEFGHijkl", true, "duplicates 1");
    site.says("library import https://lichess.org/study/study123/chapter1", true, "added 1");
    site.says("repertoire add https://lichess.org/study/study123 --color white", true, "added 5 moves");
    site.says("library import https://lichess.org/study/private1", false, "nothing public");
    site.says("library import https://www.chess.com/game/live/1", false, "sync one of its players");
    site.says(
        "library import https://example.org/abcdEFGH",
        false,
        "not a link to a game or a study on Lichess",
    );
    site.says("library list", true, "2 games");
    assert_eq!(site.paths().len(), 5);
}
