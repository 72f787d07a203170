//! The words and signs that games are written in, be it by programs, in books or on forums.

use std::ops::Range;

use logos::{Lexer, Logos};
use tabiya_core::text::plain_dashes;

use super::tag::Tag;

/// The signs that stand for numeric annotation glyphs.
const GLYPHS: [(u8, &str); 21] = [
    (1, "!"),
    (2, "?"),
    (3, "!! ‼"),
    (4, "?? ⁇"),
    (5, "!? ⁉"),
    (6, "?! ⁈"),
    (7, "□"),
    (10, "="),
    (13, "∞"),
    (14, "⩲ += +/="),
    (15, "⩱ =+ =/+"),
    (16, "± +/-"),
    (17, "∓ -/+"),
    (18, "+-"),
    (19, "-+"),
    (22, "⨀"),
    (36, "↑"),
    (40, "→"),
    (44, "=∞ =/∞"),
    (142, "⌓"),
    (NOVELTY, "N TN"),
];
pub const NOVELTY: u8 = 146;
/// The standard lets a comment hold `{`. One with more than this many is taken to have lost its end.
const MOST_INNER_BRACES: usize = 8;
/// How far the end of a comment that holds another is looked for.
pub const LONGEST_NESTED_COMMENT: usize = 8192;

/// One word or sign. Of the patterns that match at one place the longest wins, and then the highest priority.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern dash = r"[-‐‑‒–—―−]")]
#[logos(subpattern half = r"½|1[/⁄]2|0[.,]5")]
#[logos(subpattern to = r" ?((?&dash)(?&dash)?|:) ?")]
#[logos(subpattern oh = r"[O0oОΟ]")]
#[logos(subpattern piece = r"[A-Zkqrn]|Кр|[ФЛСК]|[♔-♟¢£¤¥¦][\u{fe0e}\u{fe0f}]? ?")]
#[logos(subpattern file = r"[a-hасе]")]
#[logos(subpattern square = r"(?&file)[0-9][0-9]?|[A-H][1-8]")]
#[logos(subpattern origin = r"((?&piece)(?&file)?|(?&file))([0-9][0-9]?)?")]
#[logos(subpattern link = r"[xXх×:*]|(?&dash)| [x×:] ")]
#[logos(subpattern passant = r"(?i-u:e\.? ?p\.?|[ai]\.p\.|en passant)")]
#[logos(subpattern farewell = r"(?i-u:white|black|resigns|resigned|wins|won|draw|drawn|agreed|stalemate|result)")]
// Any character but those that have a meaning of their own within a word, and at its start.
#[logos(subpattern inner = r#"[^\s\x00-\x1f\u{200b}\u{feff}{}()\[\];$,.…+#!?"“”<>|`±∓⩲⩱∞□⨀→↑⌓‼⁇⁉⁈†‡]"#)]
#[logos(subpattern lead = r"[A-Za-z@[^\x00-\x7f\s\u{200b}-\u{200f}\u{feff}‐-―−…“”±∓⩲⩱∞□⨀→↑⌓‼⁇⁉⁈†‡≠½]]")]
pub enum Token {
    #[token("\n", priority = 20)]
    LineEnd,
    /// Spaces, markup, and what the position says anyway: check, mate and en passant.
    #[regex(r#"[[\s\x00-\x1f\u{200b}-\u{200f}\u{feff},"“”>|]--\n]+"#, priority = 5)]
    #[regex(r"\*\*+|(?&dash){3,}|===+|___+|&nbsp;|<pgn>|</?(br|p|pre|code|div) ?/?>", priority = 20)]
    #[regex(r"\[(?i-u:/?(b|i|url|quote)|code|pgn)\]|\[(?i-u:pgn[ =]|quote=|url=)[^\[\]\n]*\]")]
    #[regex(r"[+#†‡≠:.`]|\(\+\)", priority = 20)]
    #[regex(r"(?&passant)|\((?&passant)\)|(?i-u:ch|check|mat[et]?|checkmate)", priority = 20)]
    Filler,
    /// Ends a game that was pasted from a forum.
    #[regex(r"\[/(?i-u:pgn|code)\]|</pgn>|```")]
    Fence,
    #[token("[")]
    Tag,

    /// In braces, or from `;` to the end of the line.
    #[regex(r"\{|;[^\n]*", allow_greedy = true, priority = 20)]
    Comment,
    /// A `{` whose end may yet come, after the text at hand.
    UnfinishedComment,
    /// A `{` whose end was forgotten.
    UnclosedComment,
    /// Words and signs that are neither moves nor mistakes, and are kept as a comment.
    #[regex(r"(https?://|www\.)[^\s\[\]{}]+")]
    #[regex(r"(?&farewell)( [a-z][a-z]+)*", priority = 20)]
    #[regex(r"[!?][!?][!?]+|\(=\)|\(D\)")]
    Remark,

    #[token("(")]
    Open,
    #[token(")")]
    Close,
    /// A move's number: `12.`, `12` or `12:`, or `12...` for Black's.
    #[regex(r"[0-9]+(( ?[.…])+|:| ?(?&dash))?", priority = 1)]
    Number,
    /// It has the shape of a move, in some language.
    #[regex(r"((?&origin)(?&link)?)?(?&square)(=?(?&piece))?(?&passant)?", take_promotion, priority = 10)]
    #[regex(r"(?&piece)?(?&square) (?&dash) (?&square)", take_promotion)]
    #[regex(r"(?&oh)(?&dash)?(?&oh)((?&dash)?(?&oh))?", priority = 11)]
    #[regex(r"(?&oh) (?&dash) (?&oh)( (?&dash) (?&oh))?|0--0(--0)?")]
    #[regex(r"@[a-h][0-9][0-9a-z]*(=?[A-Z])?", priority = 10)]
    Move,
    /// Anything else that could be meant as a move.
    #[regex(r"(?&lead)((?&inner)*[0-9A-Za-zА-я])?", priority = 2)]
    // What is left of a figurine that was lost in copying.
    #[regex(r"[?□]x?(?&square)")]
    Word,
    #[regex(r"(?&dash)(?&dash)|[Zz]0|0000|@@@@|<>|\(null\)|(?i-u:null|pass)", priority = 20)]
    Pass,
    /// Or an ellipsis. It may be a pass, or only stand between two moves.
    #[regex(r"(?&dash)|…|\.\.\.?", priority = 3)]
    Dash,
    #[regex(r"\$[0-9]+", |lexer| lexer.slice()[1..].parse().ok())]
    #[regex(r"[!?][!?]?|\([!?][!?]?\)|[‼⁇⁉⁈□=∞⩲⩱±∓⨀→↑⌓]|T?N", glyph, priority = 20)]
    #[regex(r"\+/?((?&dash)|=)|((?&dash)|=)/?\+|=/?∞", glyph)]
    Glyph(u8),
    /// `*`, or what [`Outcome::parse`](tabiya_core::game::Outcome::parse) reads.
    #[regex(r"\*|1(?&to)[0O]|[0O](?&to)1", priority = 20)]
    #[regex(r"½|1/2|=(?&dash)=|(?&half)(?&to)(?&half)", priority = 20)]
    #[regex(r"\((1(?&dash)0|0(?&dash)1|(?&half)(?&dash)(?&half))\)")]
    Result,
}

impl Token {
    /// The token that a text starts with, and its length.
    pub fn first(text: &str) -> Option<(Self, usize)> {
        let mut lexer = Self::lexer(text);
        let (token, word) = (lexer.next()?.unwrap_or(Self::Word), lexer.slice());
        Some(match token {
            Self::Tag => Tag::first(text).map_or_else(|| bracketed(text), |tag| (token, tag.length)),
            Self::Comment if word == "{" => braced(text),
            Self::Word if is_ornament(word) => (Self::Remark, word.len()),
            // A novelty's mark can be stuck to its move, and only a pawn can become a knight.
            Self::Move if word.strip_suffix('N').is_some_and(is_whole_move) => (token, word.len() - 1),
            _ => (token, word.len()),
        })
    }

    /// Whether it says anything.
    pub fn is_significant(self) -> bool {
        !matches!(self, Self::Filler | Self::LineEnd)
    }
}

/// Each token of a text, with its place.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, (token, length)) = (end, Token::first(&text[end..])?);
        end += length;
        Some((token, start..end))
    })
}

/// The value of a [`Token::Number`], and whether its dots make it Black's.
pub fn move_number(word: &str) -> (u64, bool) {
    let dots = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = word[..word.len() - dots.len()].parse().unwrap_or(u64::MAX);
    (number, dots.len() > 1 && (dots.contains('…') || dots.matches('.').count() > 1))
}

/// What a [`Token::Comment`] says.
pub fn comment_text(comment: &str) -> &str {
    comment.strip_prefix(';').unwrap_or_else(|| &comment[1..comment.len() - 1])
}

fn glyph(lexer: &Lexer<'_, Token>) -> Option<u8> {
    let sign = plain_dashes(lexer.slice().trim_matches(['(', ')']));
    GLYPHS.iter().find(|(_, signs)| signs.split(' ').any(|known| known == sign)).map(|&(number, _)| number)
}

/// A sign of no known meaning. A stray figurine or piece of PGN is not one, since a move may have lost it.
fn is_ornament(word: &str) -> bool {
    !word.contains(|c: char| c.is_alphanumeric() || ('♔'..='♟').contains(&c) || "{}$".contains(c))
}

fn is_pawns(mv: &str) -> bool {
    mv.starts_with(|c: char| c.is_lowercase() || "P♙♟@".contains(c))
}

/// Whether no promotion can follow. In Tri-D, pawns promote on the ranks 1, 2, 17 and 18.
fn is_whole_move(mv: &str) -> bool {
    mv.ends_with(|c: char| c.is_ascii_digit()) && !(is_pawns(mv) && mv.ends_with(['1', '2', '7', '8']))
}

/// Adds a new piece that stands apart from its pawn's move, as in `a8 = Q`, `a8/Q` or `a8(Q)`.
fn take_promotion(lexer: &mut Lexer<'_, Token>) {
    if !(is_pawns(lexer.slice()) && lexer.slice().ends_with(['1', '8'])) {
        return;
    }
    let (rest, is_piece) = (lexer.remainder(), |c| "QRBNqrbnDTLSFCAPHWGФЛСК♕♖♗♘♛♜♝♞".contains(c));
    let piece = rest.trim_start_matches([' ', '=', '/', '(']);
    let is_bracketed = rest[..rest.len() - piece.len()].contains('(');
    let after = piece.strip_prefix(is_piece).and_then(|after| match after.strip_prefix(')') {
        Some(after) if is_bracketed => Some(after),
        _ => {
            (!is_bracketed && !after.starts_with(|c: char| c.is_alphanumeric() || c == ':')).then_some(after)
        }
    });
    lexer.bump(after.map_or(0, |after| rest.len() - after.len()));
}

/// Square brackets that hold no tag.
fn bracketed(text: &str) -> (Token, usize) {
    match text[1..].find(['[', ']', '\n']).filter(|&end| text[end + 1..].starts_with(']')) {
        Some(end) => (Token::Remark, end + 2),
        None => (Token::Word, 1),
    }
}

/// The standard ends a comment at its first `}`. If another follows that closes nothing else, that one was meant.
fn balanced_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (place, byte) in text.as_bytes().iter().take(LONGEST_NESTED_COMMENT).enumerate() {
        match byte {
            b'{' if depth <= MOST_INNER_BRACES => depth += 1,
            b'}' if depth == 1 => return Some(place + 1),
            b'}' => depth -= 1,
            b'{' => return None,
            b'\n' if Tag::first(&text[place + 1..]).is_some_and(|tag| tag.is_quoted) => return None,
            _ => {}
        }
    }
    None
}

/// A comment that lacks its `}` would swallow the moves and games up to the next comment's. So a second `{`
/// after anything that looks like those shows that the first was never closed.
fn braced(text: &str) -> (Token, usize) {
    if let Some(length) = balanced_length(text) {
        return (Token::Comment, length);
    }
    let mut start = 1;
    for _ in 0..=MOST_INNER_BRACES {
        let Some(end) = text[start..].find(['{', '}']).map(|length| start + length) else {
            return (Token::UnfinishedComment, 1);
        };
        if text[end..].starts_with('}') {
            return (Token::Comment, end + 1);
        }
        if tokens(&text[start..end])
            .any(|(token, _)| matches!(token, Token::Move | Token::Result | Token::Tag))
        {
            break;
        }
        start = end + 1;
    }
    (Token::UnclosedComment, 1)
}
