//! Reading and writing whole games.

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tabiya_core::game::chess::Chess;
use tabiya_core::game::{Game, Random, with_game};

use super::*;
use crate::{NodeId, Note, Tree};

fn read(text: &str) -> Vec<Result<Record<Chess>, Flaw>> {
    pgn_games(file_lines(text.as_bytes())).map(|game| game?.resolve_as_tagged(Variant::Chess)).collect()
}

fn only(text: &str) -> Record<Chess> {
    let [game] = read(text).try_into().unwrap_or_else(|games| panic!("{text}: {games:?}"));
    game.unwrap_or_else(|flaw| panic!("{text}: {flaw:?}"))
}

/// A game as it is written again, on one line and without its tags.
fn movetext(record: &Record<Chess>) -> String {
    record.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

/// Each game's [`movetext`], or the line of its flaw.
fn games(text: &str) -> Vec<String> {
    let shown = |game: Result<_, Flaw>| {
        game.map_or_else(|flaw| format!("line {}", flaw.line), |game| movetext(&game))
    };
    read(text).into_iter().map(shown).collect()
}

fn check(cases: &[(&str, &[&str])]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|(text, right)| (text, games(text), right))
        .filter(|case| case.1 != *case.2)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn cause(text: &str) -> String {
    read(text).remove(0).expect_err(text).cause
}

#[test]
fn every_way_of_writing_a_game_gives_the_same_moves() {
    let wrong: Vec<_> = [
        "[Event \"x\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O *\n",
        "\u{feff}My games, 2. round\r\n\r\n[Event \"x\"]\r\n\r\n\r\n[Site \"y\"]\r\n1.e4 e5 2.Nf3\r\n\r\nNc6 3.Bb5 a6 4.Bxc6 dxc6 5.0-0",
        "{Hi}\n1. e4! $1 {a (b\n[c] } 1... e5$2 (1... c5 {)} (1... d5 1-0)) 2. Nf3 += ; why\n% x\nNc6?! 3. Bb5 a6 4. Bxc6 dxc6 5. o-o",
        "e2e4 e7e5 Ng1-f3 b8c6 f1b5 a7a6 Bb5c6 d7c6 e1g1 1/2-1/2\n\nThe end",
        "1.e2–e4 e7–e5 2.Ng1–f3 Nb8–c6 3.Bf1–b5 a7–a6 4.Bb5×c6 d7:c6 5.0–0 ½–½",
        "1. e2 - e4 e7 - e5 2. Ng1 - f3 Nc6 3. Bb5 a6 4. B x c6 d x c6 5. 0 - 0 1 - 0",
        "1. e4 - e5 2. Nf3 - Nc6 3. Bb5-a6 4. Bxc6 – dxc6 5. O-O",
        "1. e4 e5 2. ♘f3 ♞c6 3. ♗\u{fe0f}b5 a6 4. ♗ xc6 dxc6 5. O‑O",
        "1\u{a0}e4 e5 2\u{a0}Nf3 Nc6 3 Bb5 a6 4 Bc6: dc 5 00",
        "1) e4, e5, 2) Nf3, Nc6 3) Bb5 a6 4) Bxc6 dc6 5) Kg1",
        "1\ne4\ne5\n2\nNf3\nNc6\n3\nBb5\na6\n4\nBxc6\ndxc6\n5\nO-O",
        "1. e4 1. e5 2. Nf3 2. ... Nc6 3. Bb5 3… a6 4.Bxc6 4. . . dxc6 05. O-O.",
        "1. e4 e5 2. nf3 nc6 3. bb5 a6 4. bxc6 dxc6 5. o-o",
        "1. E4 E5 2. NF3 NC6 3. BB5 A6 4. BXC6 DXC6 5. O-O",
        "1. Pe4 Pe5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 Pdxc6 5. O-O",
        "1.e4 e5 2.Sf3 Sc6 3.Lb5 a6 4.Lxc6 dxc6 5.0-0 1:0",
        "1.e4 e5 2.Cf3 Cc6 3.Fb5 a6 4.Fxc6 dxc6 5.0-0",
        "1.e4 e5 2.Cf3 Cc6 3.Ab5 a6 4.Axc6 dxc6 5.0-0",
        "1.e4 e5 2.Cf3 Cc6 3.Bb5 a6 4.Bxc6 dxc6 5.0-0",
        "1.e4 e5 2.Pf3 Pc6 3.Lb5 a6 4.Lxc6 dxc6 5.0-0",
        "1.е4 е5 2.Кf3 Кс6 3.Сb5 а6 4.С:с6 dc 5.0-0",
        "Look:\n[pgn]1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O[/pgn]\nWhat now?",
        "[PGN height=300]\n[Event \"x\"]\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O *\n[/PGN]",
        "```pgn\n> **1. e4** e5 2. Nf3 Nc6<br>3. Bb5 a6\n> 4. Bxc6 dxc6 5. O-O\n```\nthanks",
        "https://example.org/a/b/c/d/1\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O",
        "[Event \"x\"]\nhttps://example.org/1\nNotes by me\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O",
        "Smith - Jones, 1990: 1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O Black resigns",
        "C68 Ruy Lopez\n1. Smith - Jones 1-0\n1. e4 for young players\n2019\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6\n\nA quiet line (5 moves).\n4. Bxc6 dxc6 5. O-O",
        "[FEN \"\"]\n[Variant \"\"]\n[SetUp \"0\"]\n[Annotator]\n[]\n1. e4 e5 2. Nf3N Nc6 [#] 3. Bb5± a6= 4. Bxc6+- dxc6∞ 5. O-O™",
    ]
    .into_iter()
    .map(|text| (text.to_owned(), read(text).into_iter().map(|game| game.map(|game| game.tree.history().move_texts().join(" "))).collect::<Vec<_>>()))
    .filter(|(_, games)| *games != [Ok("e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6 d7c6 e1g1".into())])
    .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn promotions_en_passant_and_passes_have_many_spellings() {
    let endings = |start: &str, spellings: &str, right: &str| {
        for spelling in spellings.split('|') {
            assert_eq!(games(&start.replace('_', spelling)), [right], "{spelling}");
        }
    };
    let promotions = "a8=Q|a8Q|a8q|a8(Q)|a8 (Q)|a8/Q|a8 = Q|a8= Q|a8 Q|a8=(Q)|a8♕|a7-a8=♛|a8D|a8 = D|a7a8Q";
    endings("[FEN \"8/P6k/8/8/8/8/8/K7 w – – 0 1\"]\n40. _ Kg7", promotions, "1. a8=Q Kg7 *");
    let captures =
        "dxc6 ep|dxc6ep|dxc6 e.p.|dxc6e.p.|dc6 e. p.|dxc6 (ep)|dxc6(e.p.)|dxc6 E.P|dxc6 i.p.|dxc6 en passant";
    endings("1. d4 a6 2. d5 c5 3. _ a5", captures, "1. d4 a6 2. d5 c5 3. dxc6 a5 *");
    let passes = "--|Z0|0000|@@@@|<>|null|(null)|pass|––|—";
    endings("1. e4 _ 2. _ d5", passes, "1. e4 -- 2. -- d5 *");
}

#[test]
fn signs_become_glyphs_and_words_become_comments() {
    check(&[
        ("1. e4 f6 2. Qh5+± g6!?∓ 3. Qf3N (=) *", &["1. e4 f6 2. Qh5+ $16 g6 $5 $17 3. Qf3 $146 {(=)} *"]),
        ("1. e4 f6 2. Qh5++/– g6=+ 3. Qf3 (!) ™", &["1. e4 f6 2. Qh5+ $16 g6 $15 3. Qf3 $1 {™} *"]),
        ("1. f3 e5 2. g4 Qh4#0–1", &["1. f3 e5 2. g4 Qh4# 0-1"]),
        ("1. f3 e5 2. g4 Qh4 mate (0-1)", &["1. f3 e5 2. g4 Qh4# 0-1"]),
        ("1. e4 [%clk 0:03:00] e5 White resigns 0-1", &["1. e4 {[%clk 0:03:00]} e5 {White resigns} 0-1"]),
        (
            "1. e4 e5 1-0 Black lost on time (2 s)\nNext week's games",
            &["1. e4 e5 {Black lost on time (2 s)} 1-0"],
        ),
        (
            "1. e4 ... 2. d4 ... d5 White wins by default 1--0",
            &["1. e4 -- 2. d4 d5 {White wins by default} 1-0"],
        ),
        ("<pgn>1. e4 e5\n-----\n=-=</pgn>", &["1. e4 e5 1/2-1/2"]),
        ("[pgn]1. e4 ½–½ agreed[/pgn]", &["1. e4 {agreed} 1/2-1/2"]),
        ("1. e4 1-0 no one ever came to reply", &["1. e4 {no one ever came to reply} 1-0"]),
        ("1. e4 e5 1-0 1-0", &["1. e4 e5 1-0"]),
        ("1. e4 {a { b} e5 {see\n[Event \"x\"]\n1. d4} *", &["1. e4 {a ( b} e5 {see [Event \"x\"] 1. d4} *"]),
    ]);
}

#[test]
fn games_are_told_apart_by_results_tags_and_move_numbers() {
    check(&[
        ("1. e4 1-0 1. d4\n[Event \"a\"]\n[Event \"b\"] 1. c4", &["1. e4 1-0", "1. d4 *", "*", "1. c4 *"]),
        ("1. e4 e5\n1. d4 d5", &["1. e4 e5 *", "1. d4 d5 *"]),
        ("1. e4 e5 1 d4\n1.c4", &["1. e4 e5 *", "1. d4 *", "1. c4 *"]),
        ("• 1. e4 *\nAgainst 1. e4 e5\nMine: 1. d4 1-0", &["1. e4 *", "1. d4 1-0"]),
        ("1.Ng1-f3 d5 2.g3 *", &["1. Nf3 d5 2. g3 *"]),
        (
            "1. e4 1-0\u{feff}[Event \"b\"]\n1. d4 *\u{1a}\nThe end[Event \"c\"]\n1. c4",
            &["1. e4 1-0", "1. d4 *", "1. c4 *"],
        ),
        ("1.\n[Event \"a\"]\n1. e4 *\n2.\n[Event \"b\"]\n1. d4 *", &["1. e4 *", "1. d4 *"]),
        ("[Annotator \"a\"]\n[Annotator \"b\"]\n1. e4 *", &["1. e4 *"]),
        ("FEN: 7k/8/8/8/8/8/8/KQ6 w - - 0 1\n1. Qb8+ *\n1. e4", &["1. Qb8+ *", "1. e4 *"]),
        (&"[FEN \"7k/8/8/8/8/8/8/KQ6 w\"]\n".repeat(3), &["*"; 3]),
    ]);
    for second in ["[White \"B\"]", "[Event \"E\"]\n[white \"B\"]"] {
        let games = read(&format!("[White \"A\"]\n[Result \"1-0\"]\n\n{second}\n\n1. f3 e5 *"));
        let [Ok(first), Ok(second)] = &games[..] else { panic!("{games:?}") };
        assert_eq!(
            (first.tags.get("White"), first.tags.get("Event"), movetext(first)),
            (Some("A"), None, "1-0".into())
        );
        assert_eq!((second.tags.get("White"), movetext(second)), (Some("B"), "1. f3 e5 *".into()));
    }
}

#[test]
fn a_comment_after_the_result_stays_with_its_game() {
    const LOST: &str = "1. e4 e5 {Lost on time} 1-0";
    check(&[
        ("1. e4 e5 1-0 {Lost on time}", &[LOST]),
        ("1. e4 e5 1-0 ; Lost on time\n; Next\n1. d4", &[LOST, "1. d4 *"]),
        ("1. e4 e5 1-0\n{Lost\non time}\n\n{Next}\n1. d4", &[LOST, "{Next} 1. d4 *"]),
        ("1. e4 e5 1-0\n\n{Lost on time}\n\n[Event \"b\"]\n1. d4", &[LOST, "1. d4 *"]),
        ("1. e4 e5 1-0 {Lost on time}\n\n{Next}\n[Event \"b\"]\n1. d4", &[LOST, "{Next} 1. d4 *"]),
    ]);
}

#[test]
fn a_result_that_no_play_gives_is_kept_and_is_no_move() {
    const OPENING: &str = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5";
    for (result, ending, plies) in [
        ("0-0", "0-0", 6),
        ("0-0", "0–0 {Neither came}\n\n[Event \"b\"]", 6),
        ("0-0", "0-0 double forfeit\n1. d4", 6),
        ("0-0", "4. 0-0", 7),
        ("0-0", "O-O", 7),
        ("0-0", "0-0\nNf6 5. d3 0-0 0-0", 10),
        ("+/-", "+/-", 6),
        ("+/-", "+/- 4. d3 *", 7),
        ("--+", "--+", 6),
        ("1F-0F", "1F-0F", 6),
    ] {
        let game = read(&format!("[Result \"{result}\"]\n\n{OPENING} {ending}")).remove(0).expect(ending);
        let again = only(&game.to_string());
        assert_eq!(
            (again.result(), again.outcome, again.tree.history().plies()),
            (result.into(), None, plies),
            "{ending}"
        );
    }
    assert!(only("[Result \"1-0\"] 1. e4 0-1").warnings[0].cause.ends_with("the Result tag says 1-0"));
    assert_eq!(only("[Result \"½–½\"]").result(), "1/2-1/2");
}

#[test]
fn tags_are_read_with_any_quotes_escaped_or_not_closed_or_not() {
    for (tag, value) in [
        (r#"[White "A \"B\" \\"]"#, r#"A "B" \"#),
        (r#"[white "C "D" E"]"#, r#"C "D" E"#),
        (r#"[White "C:\"]"#, r"C:\"),
        ("[White “A [1]”]", "A [1]"),
        ("[ White: \"A\" ]", "A"),
        ("[White \"A\"", "A"),
        ("[White \"A]", "A"),
        ("[White \"A] [Site \"x\"]", "A"),
        ("[White \"A", "A"),
        ("[White 'A B']", "A B"),
        ("[White A]", "A"),
        ("[White]", ""),
    ] {
        let game = only(&format!("{tag}\n[Black \"B\"]\n1. e4 *"));
        assert_eq!([game.tags.get("White"), game.tags.get("Black")], [Some(value), Some("B")], "{tag}");
    }
}

#[test]
fn a_flaw_names_its_line_and_spares_the_other_games() {
    const WHOLE: &str = "1. d4 {good} d5 *";
    let long = "x".repeat(2 << 20);
    check(&[
        (
            "1. e4\nNf9 *\n1. d4 (1. c4 *\n[Event \"x\"]\n1. c4 *\n1. e4 {\nnever",
            &["line 2", "line 3", "1. c4 *", "line 6"],
        ),
        ("1.Nf9 d5 2.g3 c5\n3.c4 e6 *", &["line 1"]),
        ("1. P-K4 P-K4 2. N-KB3\n\n3.c4 e6 *\n3.c4 e6 *", &["line 1", "line 4"]),
        ("1. e4 e5\n3. Nf3 *\n1. e4 e5 2... Nf3 *", &["line 2", "line 3"]),
        ("1. e4 e5 2. ?f3 *\n1. e4 e5 2. N f3 *\n1. e4 e5 2. §f3 *", &["line 1", "line 2", "line 3"]),
        (&format!("1. e4 {{oops e5 *\n\n{WHOLE}"), &["line 1", WHOLE]),
        (&format!("1. e4 {{oops e5 * {WHOLE}"), &["line 1", WHOLE]),
        (&format!("1. e4 {{oops\n\n[Event \"b\"]\n\n{WHOLE}"), &["line 1", WHOLE]),
        ("1. e4 {oops e5 2. Nf3 {good} Nc6 *\n1. d4 {oops *\n1. c4 *", &["line 1", "line 2", "1. c4 *"]),
        (&format!("1. e4 (1. d4 *\n{WHOLE}"), &["line 1", WHOLE]),
        (&format!("[Event \"a\"]\n\n1. e4 {{{long}}} e5 *\n\n[Event \"b\"]\n{WHOLE}"), &["line 3", WHOLE]),
        (&format!("[Event \"{long}\"]\n[Site \"a\"]\n1. e4 *\n{WHOLE}"), &["line 1", WHOLE]),
        (&format!("{WHOLE}\n{long}\n{WHOLE}"), &[WHOLE, "line 2", WHOLE]),
    ]);
    assert!(cause("1.Nf9 d5 2.g3 c5\n3.c4 e6 *").starts_with("'Nf9' is not a legal move"));
    assert!(cause("1. d4 d5 2. Nf3 Nf6 3. Nd2").ends_with("it could be Nbd2 or Nfd2"));
}

#[test]
fn another_language_must_be_evident_and_have_one_meaning() {
    assert!(cause("1. e4 e5 2. Re2").starts_with("'Re2' is not a legal move"));
    assert!(cause("1. Pf3 d5").contains("legal in English and in Dutch"));
    assert!(cause("1. Sf3 Sf6 2. Lb5").ends_with("if the piece letters are German"));
    assert!(cause("1. Sf3 Cf6").starts_with("'Cf6'"));
    assert_eq!(games("1. e4 e5 2. Re2 Dh4 (2... Cf6)"), ["1. e4 e5 2. Ke2 Qh4 ( 2... Nf6 ) *"]);
}

#[test]
fn a_stream_with_no_game_in_it_is_given_up() {
    let line = || Ok(TextLine { number: 1, text: " ".repeat(1 << 20), too_long: false });
    let flaws: Vec<_> = pgn_games(std::iter::repeat_with(line)).map(Result::unwrap_err).collect();
    assert!(matches!(&flaws[..], [Flaw { cause, .. }] if cause.contains("nothing further is read")));
}

#[test]
fn all_of_a_games_notes_are_kept() {
    check(&[(
        "{Before}\n1. e4!? $14 { [%clk 0:03:00] } ; why\n({Or} ⌓1. d4 {two\nlines} (1. c4) d5 (1... f5)) ({so}) e5 += *",
        &[
            "{Before} 1. e4 $5 $14 {[%clk 0:03:00]} {why} {so} ( {Or} 1. d4 $142 {two lines} d5 ( 1... f5 ) ) ( 1. c4 ) 1... e5 $14 *",
        ],
    )]);
}

#[test]
fn a_bad_variation_is_reported_and_kept_as_text() {
    let deep = format!("1. e4 {}{} e5", "(1. d4 ".repeat(5000), ")".repeat(5000));
    for (text, kept, lines) in [
        ("1. e4\n(1. Qh9 banana Kxz3) e5", "1. e4 {(1. Qh9 banana Kxz3)} e5 *", &[2][..]),
        ("1. e4 (1. d4 d5 (1... Ke7)\n2. c4) e5", "1. e4 ( 1. d4 d5 {(1... Ke7)} 2. c4 ) 1... e5 *", &[1]),
        (
            "1. e4 (1. d4 (1. c4) (1. a5)\nd4) (1. f4) e5",
            "1. e4 {(1. d4 (1. c4) (1. a5) d4)} ( 1. f4 ) 1... e5 *",
            &[1, 2],
        ),
        ("[Event \"x\"] (1. d4) 1. e4 (0:05) e5", "{(1. d4)} 1. e4 {(0:05)} e5 *", &[1, 1]),
        (&deep, "1... e5 *", &[1]),
    ] {
        let game = only(text);
        assert!(movetext(&game).ends_with(kept), "{}", movetext(&game));
        assert_eq!(game.warnings.iter().map(|flaw| flaw.line).collect::<Vec<_>>(), lines);
    }
}

#[test]
fn a_new_main_line_leaves_the_old_one_as_a_variation() {
    let mut game = only("1. e4 {a} e5 (1... c5 {b} 2. Nf3) (1... e6) 2. f4");
    game.tree.set_main_line(only("1. e4 c5 2. c3").tree.history().moves());
    assert_eq!(movetext(&game), "1. e4 {a} c5 {b} ( 1... e5 2. f4 ) ( 1... e6 ) 2. c3 ( 2. Nf3 ) *");
    game.tree.set_main_line(only("1. e4").tree.history().moves());
    assert_eq!(movetext(&game), "1. e4 {a} *");
}

#[test]
fn users_text_stays_text() {
    let mut game = only("[FEN \"r3k3/8/8/8/8/8/8/4K2R b Kq - 0 7\"] O-O-O O-O");
    game.tags.add("White", "x\"]\n[Result \"1-0\\");
    game.tree.notes_mut(NodeId::ROOT).add(Note::Comment(&"a} 1-0\n[Event {b % ".repeat(40)));
    let (text, again) = (game.to_string(), only(&game.to_string()));
    assert!(
        text.split_once("\n\n")
            .unwrap()
            .1
            .lines()
            .all(|line| line.len() <= 79 && !line.starts_with(['[', '%']))
    );
    assert_eq!((again.tags.get("White"), again.to_string()), (Some("x\"] [Result \"1-0\\"), text));
}

/// Each node's depth, move and notes, in an order that does not depend on how the tree was built.
fn outline<R: Rules>(tree: &Tree<R>) -> Vec<String> {
    let (mut lines, mut to_visit) = (Vec::new(), vec![(0, NodeId::ROOT)]);
    while let Some((depth, node)) = to_visit.pop() {
        lines.push(format!("{depth} {:?} {:?}", tree.move_to(node), tree.notes(node)));
        to_visit.extend(tree.children_backward(node).map(|child| (depth + 1, child)));
    }
    lines
}

fn random_tree<R: Rules>(variant: Variant, random: &mut Random, texts: &[String]) -> Tree<R> {
    let mut tree = Tree::new(R::random_start(variant, random));
    let mut nodes = vec![(NodeId::ROOT, tree.start().clone())];
    for _ in 0..80 {
        let place =
            if random.random_bool(0.8) { nodes.len() - 1 } else { random.random_range(0..nodes.len()) };
        let (parent, mut position) = nodes[place].clone();
        let mv = position.legal_moves().choose(random).copied().filter(|_| random.random_bool(0.97));
        if position.play_or_pass(mv).is_none() {
            continue;
        }
        let is_variation = tree.children_backward(parent).next().is_some();
        let node = tree.add(parent, mv);
        let [preamble, comment] = [(); 2].map(|()| texts.choose(random).unwrap());
        let notes = [Note::Preamble(preamble), Note::Glyph(random.random()), Note::Comment(comment)];
        for &note in notes[usize::from(!is_variation)..].iter().filter(|_| random.random_bool(0.3)) {
            tree.notes_mut(node).add(note);
        }
        nodes.push((node, position));
    }
    tree
}

fn check_round_trip<R: Rules>(variant: Variant, seed: u64, texts: &[String]) {
    let record = Record::new(random_tree::<R>(variant, &mut Random::seed_from_u64(seed), texts));
    let text = record.to_string();
    let [game] = pgn_games(file_lines(text.as_bytes())).collect::<Vec<_>>().try_into().expect(&text);
    let read = game.and_then(|game| game.resolve_as_tagged::<R>(variant)).expect(&text);
    assert_eq!((outline(&read.tree), read.warnings), (outline(&record.tree), Vec::new()), "{text}");
}

const JUNK: &str = r#"([\[\]{}()"\\;$.*%\n ]|e4|1\. |1-0|0-0|--|FEN|\[%clk 0:01:00\]|\PC){0,40}"#;

proptest! {
    #![proptest_config(tabiya_core::testing::seeded(40))]

    #[test]
    fn what_was_written_reads_back_as_the_same_tree(seed: u64, texts in prop::collection::vec(JUNK, 5)) {
        for variant in [Variant::Chess, Variant::Chess960, Variant::TurfWars, Variant::TriD] {
            with_game!(variant, G => check_round_trip::<<G as Game>::Rules>(variant, seed, &texts));
        }
    }
}

proptest! {
    #![proptest_config(tabiya_core::testing::seeded(2000))]

    #[test]
    fn no_junk_disturbs_the_game_before_it(junk in JUNK) {
        let games = read(&format!("1. d4 *\n{junk}"));
        prop_assert_eq!(games[0].as_ref().unwrap().tree.history().move_texts(), ["d2d4"]);
    }
}

#[test]
fn a_game_that_starts_in_the_middle_of_a_long_line_is_another() {
    let moves = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O f6 6. d4 Bb4 7. Qe1 Bxe1";
    for between in [" ", "  ", "+", " {A remark}", " {A remark} ", " 1 - 0 ", " * "] {
        let text = [moves; 3].join(between) + " *";
        let plies = |raw: Result<RawGame, Flaw>| raw?.resolve::<Chess>(Variant::Chess, usize::MAX);
        let games = pgn_games(file_lines(text.as_bytes()))
            .map(|raw| plies(raw).map(|game| game.tree.main_line().count()));
        assert_eq!(games.collect::<Vec<_>>(), [Ok(14), Ok(14), Ok(14)], "{between}");
    }
}
