use std::ops::ControlFlow;

use serde_json::{Value, json};
use tabiya_core::game::tri_d::TriD;
use tabiya_core::game::turf_wars::TurfWars;
use tabiya_core::game::{Rules, Variant};
use tabiya_record::{NodeId, Record, Tree};
use tempfile::TempDir;

use super::*;

const GAMES: &str = r#"
[White "Réti, Richard"] [Black "Ann"] [Date "1923.04.01"] [WhiteElo "2600"] [TimeControl "40/7200"]
1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 1-0

[White "Ann"] [Black "Hannah"] [Date "2024.03.09"] [UTCTime "09:00:00"]
1. c4 e6 2. Nc3 Bb4 3. d4 Nf6 4. e3 1/2-1/2

[White "Hannah"] [Black "ANN"] [Date "2024.03.09"] [UTCTime "18:30:00"]
1. e4 c5 (1... e5) 2. Nf3 Nf6 3. Ng1 Ng8 4. Nc3 0-1

[White "Hannah"] [Black "Bob"]
1. e4 e5 2. f4 *
"#;

impl Library {
    /// It lasts as long as its folder.
    pub(crate) fn with_games(pgn: &str) -> (Self, TempDir) {
        let folder = TempDir::new().unwrap();
        let library = Self::open(&folder.path().join("new/library.sqlite")).unwrap();
        assert_eq!(import(&library, pgn).errors, []);
        (library, folder)
    }
}

fn import(library: &Library, pgn: &str) -> Imported {
    library.import(pgn.as_bytes(), Default::default(), |_| ControlFlow::Continue(())).unwrap()
}

fn filter(fields: Value) -> Filter {
    serde_json::from_value(fields).unwrap()
}

fn rows(library: &Library, fields: Value) -> Vec<Row> {
    library.list(&filter(fields), 0, 100).unwrap().rows
}

fn exported(library: &Library) -> String {
    let mut pgn = Vec::new();
    library.export(&Filter::default(), &mut pgn).unwrap();
    String::from_utf8(pgn).unwrap()
}

fn after(moves: &str) -> Value {
    let start = tabiya_core::game::chess::Chess::start(Variant::Chess);
    let fen = tabiya_record::read_moves(&start, moves).unwrap().tree.history().position().fen();
    json!({ "variant": "chess", "fen": fen })
}

fn explored(library: &Library, fields: Value) -> Vec<String> {
    let moves = library.explore(&filter(fields)).unwrap().into_iter();
    moves
        .map(|it| format!("{} {} {} +{}={}-{}", it.uci, it.san, it.games, it.white, it.draws, it.black))
        .collect()
}

fn entry(revision: u32, pgn: &str) -> Entry {
    Entry { id: "mine".into(), revision, pgn: pgn.into(), state: Some("{}".into()) }
}

#[test]
fn a_save_never_overwrites_a_later_one_or_revives_a_deleted_game() {
    let ((library, _folder), ids) = (Library::with_games(""), ["mine".to_owned()]);
    let save = |revision, pgn| library.save(&entry(revision, pgn)).unwrap();
    assert_eq!(library.get("mine").unwrap(), Found::Unknown);
    assert_eq!(save(0, "1. e4"), Saved::Saved { revision: 1 });
    assert_eq!([save(1, "1. d4 d5"), save(1, "1. d4 d5")], [Saved::Saved { revision: 2 }; 2]);
    assert_eq!([save(1, "1. e4 c5"), save(0, "1. c4")], [Saved::Stale; 2]);
    assert_eq!(explored(&library, json!({ "position": after("") })), ["d2d4 d4 1 +0=0-0"]);
    assert!(library.save(&entry(2, "1. d4 d4")).unwrap_err().to_string().contains("not a legal move"));

    assert_eq!([library.delete(&ids).unwrap(), library.delete(&ids).unwrap()], [1, 0]);
    assert_eq!([save(2, "1. d4 d5 2. c4"), save(0, "1. d4 d5")], [Saved::Deleted; 2]);
    assert_eq!(library.get("mine").unwrap(), Found::Deleted { entry: entry(2, "1. d4 d5") });
    assert_eq!([json!({}), json!({ "deleted": true })].map(|fields| rows(&library, fields).len()), [0, 1]);
    assert!(explored(&library, json!({ "position": after("") })).is_empty());
    assert_eq!(library.restore(&ids).unwrap(), 1);
    assert_eq!(library.get("mine").unwrap(), Found::Present { entry: entry(2, "1. d4 d5") });
}

#[test]
fn of_those_who_create_a_library_and_save_one_revision_at_once_one_wins() {
    let folder = TempDir::new().unwrap();
    let save = |pgn| {
        let library = Library::open(&folder.path().join("library")).unwrap();
        (library.secret().to_owned(), library.save(&entry(0, pgn)).unwrap())
    };
    let saves = std::thread::scope(|scope| {
        ["1. e4", "1. d4", "1. c4", "1. f4"]
            .map(|pgn| scope.spawn(move || save(pgn)))
            .map(|it| it.join().unwrap())
    });
    assert!(saves.iter().all(|(secret, _)| secret.len() == 32 && *secret == saves[0].0));
    assert_eq!(saves.iter().filter(|(_, saved)| *saved != Saved::Stale).count(), 1);
}

#[test]
fn the_secret_lasts_and_is_its_owners_alone() {
    let (library, _folder) = Library::with_games("");
    #[cfg(unix)]
    for file in std::fs::read_dir(library.path().parent().unwrap()).unwrap() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.unwrap().metadata().unwrap()) & 0o777, 0o600);
    }
    assert_eq!(Library::open(library.path()).unwrap().secret(), library.secret());
    assert_ne!(Library::with_games("").0.secret(), library.secret());
}

#[test]
fn a_foreign_file_and_a_later_version_are_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let [games, byte, foreign, later] =
        ["games", "byte", "foreign", "later"].map(|name| folder.path().join(name));
    std::fs::write(&games, GAMES).and(std::fs::write(&byte, "*")).unwrap();
    Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE theirs (a)").unwrap();
    drop(Library::open(&later).unwrap());
    Connection::open(&later).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
    let not_ours = "not a library";
    for (path, cause) in [(games, not_ours), (byte, not_ours), (foreign, not_ours), (later, "version 99")] {
        let before = std::fs::read(&path).unwrap();
        let message = Library::open(&path).err().unwrap().to_string();
        assert!(message.contains(cause) && std::fs::read(&path).unwrap() == before, "{message}");
    }
}

#[test]
fn a_list_tells_games_apart_and_has_the_newest_first() {
    let (library, _folder) = Library::with_games(GAMES);
    let page = library.list(&Filter::default(), 2, 1).unwrap();
    let expected = json!({
        "id": page.rows[0].id, "white": "Réti, Richard", "black": "Ann", "whiteElo": 2600, "blackElo": null,
        "event": null, "date": "1923-04-01", "time": null, "timeControl": "40/7200", "variant": "chess",
        "eco": "E20", "opening": "Nimzo-Indian Defense", "moves": 3, "result": "1-0", "score": null,
    });
    assert_eq!(json!(page), json!({ "total": 4, "rows": [expected] }));
    let players: Vec<_> = library.players().unwrap().into_iter().map(|it| (it.name, it.games)).collect();
    assert_eq!(json!(players), json!([["Ann", 3], ["Hannah", 3], ["Bob", 1], ["Réti, Richard", 1]]));
}

#[test]
fn each_filter_finds_its_games() {
    let (library, _folder) = Library::with_games(GAMES);
    let id = &rows(&library, json!({}))[1].id;
    for (fields, results) in [
        (json!({ "player": " ", "opening": "" }), "0-1 1/2-1/2 1-0 *"),
        (json!({ "player": "ann" }), "0-1 1/2-1/2 1-0"),
        (json!({ "player": "anna" }), "0-1 1/2-1/2 *"),
        (json!({ "player": "richard reti" }), "1-0"),
        (json!({ "player": "%" }), ""),
        (json!({ "player": "Ann", "color": "black" }), "0-1 1-0"),
        (json!({ "player": "Ann", "result": "won" }), "0-1"),
        (json!({ "player": "Ann", "result": "lost" }), "1-0"),
        (json!({ "result": "1/2-1/2" }), "1/2-1/2"),
        (json!({ "opening": "nimzo indian defence" }), "1/2-1/2 1-0"),
        (json!({ "opening": "kings gambit" }), "*"),
        (json!({ "opening": "e20" }), "1-0"),
        (json!({ "opening": "B20 – C3" }), "0-1 *"),
        (json!({ "variant": "chess960" }), ""),
        (json!({ "ids": [id, "other"] }), "1/2-1/2"),
        (json!({ "position": after("d4 e6 c4 Nf6 Nc3 Bb4") }), "1/2-1/2 1-0"),
        (json!({ "position": after("e4 e5") }), "*"),
    ] {
        let found: Vec<_> =
            rows(&library, fields.clone()).into_iter().map(|row| row.heading.result).collect();
        assert_eq!(found.join(" "), results, "{fields}");
    }
}

#[test]
fn a_game_counts_once_in_each_position_that_it_reaches() {
    let (library, _folder) = Library::with_games(GAMES);
    let first_moves = ["e2e4 e4 2 +0=0-1", "c2c4 c4 1 +0=1-0", "d2d4 d4 1 +1=0-0"];
    assert_eq!(explored(&library, json!({ "position": after("") })), first_moves);
    assert_eq!(explored(&library, json!({ "position": after("e4 c5") })), ["g1f3 Nf3 1 +0=0-1"]);
    assert_eq!(explored(&library, json!({ "position": after("e4"), "player": "Bob" })), ["e7e5 e5 1 +0=0-0"]);
}

#[test]
fn a_copy_is_dropped_only_for_one_that_says_all_that_it_says() {
    const TAGS: &str = r#"[White "Ann"] [Black "Bob"] [Date "2024.03.09"]"#;
    let (library, _folder) = Library::with_games(&format!("{TAGS} 1. e4 {{[%clk 0:03:00]}} e5 1-0"));
    for (pgn, added_updated_duplicates) in [
        (format!("[Event \"?\"] {TAGS}\r\n1.e2-e4 {{ [%clk 0:03:00] }} e7-e5 1–0"), [0, 0, 1]),
        (format!("{TAGS} 1. e4 e5 *"), [0, 0, 1]),
        (format!("{TAGS} [Site \"Rome\"] 1. e4! {{Best [%clk 0:03:00]}} e5 (1... c5) 1-0"), [0, 1, 0]),
        (format!("{TAGS} 1. e4 {{[%clk 0:03:00]}} e5 (1... c5) 1-0"), [0, 0, 1]),
        (format!("{TAGS} 1. e4 e5 {{Best}} 1-0"), [1, 0, 0]),
        (format!("{TAGS} 1. e4 e5 0-1"), [1, 0, 0]),
        (format!("{TAGS} 1. e4 c5 1-0"), [1, 0, 0]),
        (format!("{TAGS} [Round \"2\"] 1. e4 e5 1-0"), [1, 0, 0]),
        (format!("{} 1. e4 e5 1-0", TAGS.replace("Bob", "Cy")), [1, 0, 0]),
        (format!("{} 1. e4 e5 1-0", TAGS.replace("09", "10")), [1, 0, 0]),
    ] {
        let Imported { added, updated, duplicates, .. } = import(&library, &pgn);
        assert_eq!([added, updated, duplicates], added_updated_duplicates, "{pgn}");
        assert_eq!(import(&library, &pgn).duplicates, 1, "{pgn}");
    }
    assert!(exported(&library).contains("1. e4 $1 {Best [%clk 0:03:00]} e5 ( 1... c5 ) 1-0"));
}

#[test]
fn importing_a_deleted_game_brings_it_back() {
    let (library, _folder) = Library::with_games(GAMES);
    let id = rows(&library, json!({})).remove(0).id;
    library.delete(std::slice::from_ref(&id)).unwrap();
    let again = import(&library, GAMES);
    assert_eq!((again.added, again.duplicates, &again.ids[2]), (1, 3, &id));
    assert_eq!(rows(&library, json!({}))[0].id, id);
}

fn first_move<R: Rules>(variant: Variant, tags: &[(&str, &str)]) -> String {
    let mut record = Record::new(Tree::new(R::start(variant)));
    record.tree.add(NodeId::ROOT, Some(R::start(variant).legal_moves()[0]));
    tags.iter().for_each(|(name, value)| record.tags.add(name, value));
    record.to_string()
}

#[test]
fn the_points_of_a_match_are_one_entry_and_all_variants_come_back_as_they_went_in() {
    let point = |round, half, white, black, result| {
        let tags = [
            ("Round", round),
            ("Half", half),
            ("WhiteGoals", white),
            ("BlackGoals", black),
            ("MatchResult", result),
        ];
        first_move::<TurfWars>(Variant::TurfWars, &tags)
    };
    let whole = [
        point("1.1", "1", "1", "0", "*"),
        point("1.2", "2", "1", "1", "*"),
        point("1.3", "2", "2", "1", "1-0"),
    ];
    let pgn = whole.concat() + &point("1.1", "1", "0", "1", "*") + &first_move::<TriD>(Variant::TriD, &[]);
    let (library, _folder) = Library::with_games(&pgn);
    let headings = rows(&library, json!({})).into_iter().map(|row| row.heading);
    let headings: Vec<_> = headings.map(|it| (it.variant, it.moves, it.result, it.score)).collect();
    let expected =
        json!([["trid", 1, "*", null], ["turfwars", 1, "*", "0-1"], ["turfwars", 3, "0-1", "1-2"]]);
    assert_eq!(json!(headings), expected);
    assert_eq!((exported(&library), import(&library, &pgn).duplicates), (pgn, 3));
    let position = json!({ "variant": "turfwars", "fen": TurfWars::start(Variant::TurfWars).fen() });
    assert_eq!(library.explore(&filter(json!({ "position": position }))).unwrap()[0].games, 4);
}

#[test]
fn an_import_names_bad_lines_lets_saves_through_and_can_be_stopped() {
    let game = |round| format!("[Round \"{round}\"] 1. e4 {} *\n", if round == 3 { "e4" } else { "e5" });
    let (pgn, (library, _folder)) = ((1..=600).map(game).collect::<String>(), Library::with_games(""));
    let stop = |_: &Imported| {
        assert_eq!(library.save(&entry(0, "1. d4")).unwrap(), Saved::Saved { revision: 1 });
        ControlFlow::Break(())
    };
    let part = library.import(pgn.as_bytes(), Default::default(), stop).unwrap();
    assert_eq!((part.added, part.bad, part.errors[0].line), (199, 1, 3));
    let rest = import(&library, &pgn);
    assert_eq!((rest.added, rest.duplicates, rest.bytes), (400, 199, pgn.len() as u64));
    assert_eq!(explored(&library, json!({ "position": after("e4") })), ["e7e5 e5 599 +0=0-0"]);
}

#[test]
fn a_game_in_which_the_file_breaks_off_is_not_stored() {
    struct Broken;
    impl io::Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("cut off"))
        }
    }
    let (library, _folder) = Library::with_games("");
    let text = format!("1. e4 {{{}}} e5 1-0\n\n1. d4 d5\n2. c4", "long ".repeat(1000));
    let file = io::Read::chain(text.as_bytes(), Broken);
    let imported = library.import(file, Default::default(), |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(
        (imported.added, imported.errors),
        (1, vec![Problem { file: None, line: 4, cause: "cut off".into() }])
    );
}

#[test]
fn several_shelves_count_as_one_and_the_index_in_memory_follows_another_writer() {
    let game = |round: u32| {
        format!(
            "[Round \"{round}\"] [Date \"{}\"] 1. e4 {} 1-0\n",
            1000 + round * 7 % 2500,
            ["e5", "c5"][round as usize % 2]
        )
    };
    let (library, _folder) = Library::with_games(&(0..2500).map(game).collect::<String>());
    library.keep_index_in_memory();
    let page = library.list(&Filter::default(), 1, 3).unwrap();
    let dates: Vec<_> = page.rows.iter().map(|row| row.heading.date.clone().unwrap()).collect();
    assert_eq!((page.total, dates.join(" ")), (2500, "3498 3497 3496".into()));
    assert_eq!(
        explored(&library, json!({ "position": after("e4") })),
        ["c7c5 c5 1250 +1250=0-0", "e7e5 e5 1250 +1250=0-0"]
    );
    Library::open(library.path()).unwrap().delete(&[page.rows[1].id.clone()]).unwrap();
    assert_eq!(explored(&library, json!({ "position": after("e4") }))[1], "c7c5 c5 1249 +1249=0-0");
}
