//! Moves as people write them.

use shakmaty::Role;

use crate::text::is_dash;

/// Each piece's figurines: Unicode's white and black ones, and what ChessBase's font becomes when it is copied.
const FIGURINES: [(&str, char); 6] =
    [("♔♚¢", 'K'), ("♕♛£", 'Q'), ("♖♜¦", 'R'), ("♗♝¥", 'B'), ("♘♞¤", 'N'), ("♙♟", ' ')];
/// Words for check, mate and en passant, which a move means the same without.
const NEEDLESS_ENDINGS: [&str; 6] = ["checkmate", "mate", "check", "ch", "ep", "x"];

/// A move's parts, from which the shortest name that tells it from the others is made.
pub enum Spelling {
    /// It has only this name.
    Fixed(String),
    Step {
        role: Role,
        from: String,
        victim: Option<Role>,
        to: String,
        suffix: String,
    },
}

impl Spelling {
    /// The shortest first: with no word of its origin, with the file, with the rank, and with both.
    fn names(&self) -> Vec<String> {
        let (role, from, captures, to, suffix) = match self {
            Self::Fixed(name) => return vec![name.clone()],
            Self::Step { role, from, victim, to, suffix } => (*role, from, victim.is_some(), to, suffix),
        };
        let (file, rank) = from.split_at(1);
        let (letter, origins) = match role {
            Role::Pawn => (String::new(), vec![if captures { file } else { "" }, from]),
            _ => (role.upper_char().into(), vec!["", file, rank, from]),
        };
        origins
            .iter()
            .map(|origin| format!("{letter}{origin}{}{to}{suffix}", if captures { "x" } else { "" }))
            .collect()
    }

    /// Its shortest name that fits none of the other moves.
    pub fn among(&self, others: impl Iterator<Item = Self>) -> String {
        let others: Vec<Self> = others.collect();
        let is_its_own = |name: &String| !others.iter().any(|other| other.fits(&plain(name)));
        self.names().into_iter().find(is_its_own).unwrap_or_default()
    }

    /// Whether a [`plain`] text could mean this move. It may leave out the `x`, the piece's letter if it gives
    /// the whole origin, and the rank on which a pawn captures. It may name the victim, with its square or not.
    fn fits(&self, text: &str) -> bool {
        let (role, from, victim, to, suffix) = match self {
            Self::Fixed(name) => return plain(name) == text,
            Self::Step { role, from, victim, to, suffix } => (*role, from.as_str(), *victim, to, suffix),
        };
        let (file, rank) = from.split_at(1);
        let is_origin = |text: &str| {
            let origin = text.strip_suffix('x').filter(|_| victim.is_some()).unwrap_or(text);
            match origin.strip_prefix(role.upper_char()) {
                _ if origin == from => true,
                Some(origin) => role != Role::Pawn && ["", file, rank, from].contains(&origin),
                None if victim.is_some() => role == Role::Pawn && (origin == file || text == "x"),
                None => role == Role::Pawn && origin.is_empty(),
            }
        };
        let Some(route) = text.strip_suffix(suffix.trim_start_matches('=')) else { return false };
        let before_square = route.strip_suffix(to);
        let before_file = route.strip_suffix(&to[..1]).filter(|_| victim.is_some() && role == Role::Pawn);
        let before_victim =
            victim.and_then(|victim| before_square.unwrap_or(route).strip_suffix(victim.upper_char()));
        [before_square, before_file, before_victim.filter(|text| text.ends_with('x'))]
            .into_iter()
            .flatten()
            .any(is_origin)
    }
}

/// The moves that `text` could mean.
pub fn find_named<M>(text: &str, moves: impl Iterator<Item = (M, Spelling)>) -> Vec<M> {
    let text = plain(text);
    moves.filter(|(_, spelling)| spelling.fits(&text)).map(|(mv, _)| mv).collect()
}

/// A written move with nothing but what it says: `e7:d8(q)+` becomes `e7xd8Q`, and `♘g1–f3` becomes `Ng1f3`.
pub(super) fn plain(text: &str) -> String {
    let mut plain: String =
        text.trim_end_matches(['!', '?']).replace("Kt", "N").chars().filter_map(plain_character).collect();
    while let Some(ending) = NEEDLESS_ENDINGS.iter().find(|&ending| plain.ends_with(ending)) {
        plain.truncate(plain.len() - ending.len());
    }
    if plain.chars().all(|c| "0OoОΟ".contains(c)) && matches!(plain.chars().count(), 2 | 3) {
        return "O".repeat(plain.chars().count());
    }
    // The last digit ends the destination. Its file may be a capital, and a new piece after it need not be.
    let Some(last_digit) = plain.rfind(|c: char| c.is_ascii_digit()) else { return plain };
    let (route, new_piece) = plain.split_at_mut(last_digit + 1);
    new_piece.make_ascii_uppercase();
    if let Some(file) = route.rfind(|c: char| !c.is_ascii_digit()) {
        route[file..].make_ascii_lowercase();
    }
    plain
}

fn plain_character(character: char) -> Option<char> {
    let figurine = FIGURINES.iter().find(|(figurines, _)| figurines.contains(character));
    Some(match figurine.map_or(character, |&(_, letter)| letter) {
        'X' | '×' | ':' | '*' | 'х' => 'x',
        // Russian texts use their own letters for the files that look like them.
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' => return None,
        c if c.is_whitespace() || is_dash(c) || "=/().+#".contains(c) => return None,
        c => c,
    })
}

#[cfg(test)]
mod tests {
    use crate::game::Rules;
    use crate::game::chess::testing::position;

    const FEN: &str = "r1n1k2r/1P6/8/2pP4/6p1/2N2N2/8/R3K2R w KQkq c6 0 1";

    fn meanings(text: &str) -> Vec<String> {
        let position = position(FEN);
        position.moves_named(text).into_iter().map(|mv| position.move_text(mv)).collect()
    }

    #[test]
    fn every_spelling_of_a_move_means_that_move() {
        for (mv, spellings) in [
            ("e1g1", "O-O 0–0 o-o OO 00 О-О Kg1 Ke1-g1 e1-g1 O-O+"),
            ("e1c1", "O-O-O 0—0—0 000 Kc1"),
            ("f3e5", "Ne5 ♘e5 ♞\u{fe0e}e5 ¤e5 Nf3-e5 Nf3–e5 Nfe5 N3e5 f3-e5 NE5 Ne5!? Kte5"),
            ("a1a8", "Rxa8 Ra8 R:a8 Ra8: R×a8 RXA8 R*a8 Ra1a8 Ra1xa8 Ra1-a8 a1xa8 Rxa8ch RxRa8"),
            ("d5c6", "dxc6 dc6 dc dxc d:c6 xc6 d5xc6 d5-c6 dxc6e.p. dxc6ep ♙xc6 dxP"),
            ("b7b8q", "b8=Q b8Q b8q b8(Q) b8/Q b8=♕ b7-b8Q b7b8Q b8=Q+"),
            ("b7a8n", "bxa8=N ba8N baN b7:a8(N)"),
        ] {
            spellings.split(' ').for_each(|text| assert_eq!(meanings(text), [mv], "{text}"));
        }
    }

    #[test]
    fn a_spelling_that_says_something_false_or_too_little_is_not_one_move() {
        for text in [
            "Nxe5", "RxQa8", "?d6", "c6", "b8", "b8=K", "Bf3-e5", "Ne1-e5", "d6=Q", "x", "", "O-O-O-O", "Pd6",
        ] {
            assert_eq!(meanings(text), [""; 0], "{text}");
        }
        assert_eq!(position("4k3/8/8/8/8/8/8/N1N1K3 w").moves_named("Nb3").len(), 2);
    }
}
