//! `tabiya play` as an HTTP server. The page is tested in `tests/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::{Folder, wait_until};

const CHESS: &str = r#"{"variant": "chess"}"#;

pub struct Server {
    process: Child,
    host: String,
    secret: String,
    _folder: Folder,
}

impl Server {
    fn start() -> Self {
        Self::in_folder(Folder::new())
    }

    pub fn in_folder(folder: Folder) -> Self {
        let mut process = folder
            .command("play --no-open --port 0 --library games.sqlite")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        Self { process, host: parts[2].into(), secret: parts[3].into(), _folder: folder }
    }

    fn send(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let path = if route.starts_with('/') { route.into() } else { format!("/api/{route}") };
        let head = format!("POST {path} HTTP/1.1\r\nConnection: close\r\nContent-Type: application/json");
        // A request that is refused may be cut off.
        let _ = write!(stream, "{head}\r\nContent-Length: {}\r\n{headers}\r\n\r\n{body}", body.len());
        stream
    }

    fn ask_with(&self, route: &str, headers: &str, body: &str) -> String {
        let mut answer = Vec::new();
        let _ = self.send(route, headers, body).read_to_end(&mut answer);
        String::from_utf8(answer).unwrap()
    }

    /// From a route that needs the secret.
    pub fn answer(&self, route: &str, question: &Value) -> Value {
        let answer = self.ask(&format!("/{}/api/{route}", self.secret), &question.to_string());
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn ask(&self, route: &str, body: &str) -> String {
        self.ask_with(route, &format!("Host: {}", self.host), body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn only_requests_from_its_own_page_are_answered() {
    let server = Server::start();
    let (host, port) = (&server.host, server.host.strip_prefix("127.0.0.1:").unwrap());
    for (headers, status) in [
        (format!("Host: {host}\r\nOrigin: http://{host}"), "200"),
        (format!("Host: localhost:{port}"), "200"),
        (format!("Host: example.com:{port}"), "403"),
        (format!("Host: localhost.example.com:{port}"), "403"),
        (format!("Host: {host}\r\nOrigin: http://example.com"), "403"),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1"), "403"),
        (format!("Host: {host}\r\nOrigin: null"), "403"),
    ] {
        assert!(
            server.ask_with("scene", &headers, CHESS).starts_with(&format!("HTTP/1.1 {status}")),
            "{headers}"
        );
    }
    Folder::new().refuse(&format!("play --no-open --port {port}"), &format!("port {port} is in use"));
}

#[test]
fn the_library_answers_only_under_its_secret_and_refuses_a_stale_save() {
    let server = Server::start();
    let library =
        |route: &str, body: &str| server.ask(&format!("/{}/api/library/{route}", server.secret), body);
    let save = |revision: u32, pgn: &str| {
        let games = server.ask("read", &format!(r#"{{"pgn": "{pgn}"}}"#));
        let games = games.split_once("\r\n\r\n").unwrap().1;
        library("save", &format!(r#"{{"id": "a", "revision": {revision}, "games": {games}, "state": null}}"#))
    };
    assert!(
        save(0, "1. e4 *").contains(r#""revision":1"#) && save(1, "1. e4 e5 *").contains(r#""revision":2"#)
    );
    assert!(save(1, "1. e4 c5 *").contains("stale"));
    assert!(library("import/x", "1. d4 d5 1-0").contains(r#""added":1"#));
    let all = library("export", "{}");
    assert!(all.contains("1. e4 e5 *") && all.contains("1. d4 d5 1-0"), "{all}");
    for (path, status) in [("/api/library/export", "403"), ("/0123/api/library/export", "404")] {
        assert!(server.ask(path, "{}").starts_with(&format!("HTTP/1.1 {status}")), "{path}");
    }
}

#[test]
fn a_point_of_turf_wars_is_drawn_by_repetition_unless_it_is_part_of_a_match() {
    let server = Server::start();
    let moves = r#""a1a2", "h8h7", "a2a1", "h7h8", "a1a2", "h8h7", "a2a1", "h7h8""#;
    let point = format!(r#""variant": "turfwars", "fen": "7k/8/8/8/8/8/8/K7 w d4", "moves": [{moves}]"#);
    assert!(server.ask("scene", &format!("{{{point}}}")).contains("Draw by threefold repetition"));
    assert!(server.ask("scene", &format!(r#"{{{point}, "inMatch": true}}"#)).contains(r#""ending":null"#));
}

#[test]
fn bad_questions_are_refused_with_their_cause() {
    let server = Server::start();
    let long = format!(r#"{{"variant": "chess", "moves": [{}"e2e4"]}}"#, r#""e2e4","#.repeat(12_000));
    for (route, body, cause) in [
        ("scene", r#"{"variant": "shogi"}"#, "unknown variant `shogi`"),
        ("scene", r#"{"variant": "trid", "moves": ["e2e4"]}"#, "illegal move 'e2e4'"),
        ("scene", &long, "the limit is 12000 plies"),
        ("move", r#"{"game": {"variant": "chess"}, "level": 7}"#, "UCI_Elo"),
        ("import/chess/0", "1. e4", "no game or position"),
        ("import/chess/1", &" ".repeat((16 << 20) + 1), "413"),
    ] {
        let answer = server.ask(route, body);
        assert!(answer.contains(cause), "{route}: {answer}");
    }
}

#[test]
fn pasted_games_are_told_from_positions_and_saved_with_the_line_that_was_left() {
    let server = Server::start();
    let fen = "7k/8/8/8/8/8/8/KQ6 w - - 0 1";
    for (text, part) in [
        ("https://example.org/a/b/c/d\n1.♘f3 d5 1–0", r#""moves":["g1f3","d7d5"]"#),
        ("e4 {[%clk 0:01:00] Mine} e5", r#""comments":["Mine",""]"#),
        ("1. e4 (1. e5)", "line 1: 'e5' is not a legal move"),
        (&format!("{fen}\n1. Qb8+"), r#""moves":["b1b8"]"#),
        (&format!("https://example.org/a/b/c/d\n{fen}"), &format!(r#""titles":["{fen}"]"#)),
    ] {
        let answer = server.ask("import/chess/1", text);
        assert!(answer.contains(part), "{text}: {answer}");
    }
    let game = r#"{"variant": "chess", "moves": ["e2e4", "c7c5"]}"#;
    let sheet =
        format!(r#"[{{"game": {game}, "tags": [], "result": "*", "source": "1. e4 e5 {{Mine}} 1-0"}}]"#);
    assert!(server.ask("export", &sheet).contains("1. e4 c5 ( 1... e5 {Mine} ) *"));
}

#[test]
fn searches_are_limited_and_stop_when_their_asker_leaves() {
    let server = Server::start();
    let think = |time: u32| format!(r#"{{"game": {CHESS}, "time": {time}}}"#);
    let mut askers = Vec::new();
    wait_until(|| {
        askers.push(server.send("move", &format!("Host: {}", server.host), &think(60_000)));
        server.ask("move", &think(1)).contains("the limit is 8 searches")
    });
    assert!(askers.len() >= 8 && server.ask("scene", CHESS).contains("e2e4"));
    drop(askers);
    // Left alone they would hold their permits for a minute, which is longer than these tries take.
    assert!((0..2000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        server.ask("move", &think(1)).contains(r#""move":"#)
    }));
}
