//! A game's tags.

use tabiya_core::game::{Color, Outcome};

use crate::is_known;

/// In order. They lie in one string, since an import makes millions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    text: String,
    /// Where each starts, where its name ends, and where its value does.
    bounds: Vec<[usize; 3]>,
}

impl Tags {
    /// The name may be in any case.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.place(name).map(|place| &self.text[self.bounds[place][1]..self.bounds[place][2]])
    }

    #[inline]
    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        let is_named = |&[start, middle, _]: &[usize; 3]| {
            middle - start == name.len()
                && self.text.as_bytes()[start..middle].eq_ignore_ascii_case(name.as_bytes())
        };
        self.bounds.iter().position(is_named)
    }

    /// The same, unless the tag is empty or only holds its place.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.get(name).map(str::trim).filter(|value| is_known(value))
    }

    pub fn player(&self, side: Color) -> Option<&str> {
        self.known(side.fold_wb("White", "Black"))
    }

    pub fn rating(&self, side: Color) -> Option<i32> {
        let rating = self.known(side.fold_wb("WhiteElo", "BlackElo"))?.parse().ok();
        rating.filter(|rating| (1..=4000).contains(rating))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.bounds.iter().map(|&[start, middle, end]| (&self.text[start..middle], &self.text[middle..end]))
    }

    pub(crate) fn unplayed_result(&self) -> Option<&str> {
        let result = self.get("Result").map(str::trim);
        // A double forfeit may be written `-:-`.
        result.filter(|result| (result.len() > 1 || is_known(result)) && Outcome::parse(result).is_none())
    }

    pub fn add(&mut self, name: &str, value: impl ToString) {
        self.push(name, &value.to_string());
    }

    pub(crate) fn push(&mut self, name: &str, value: &str) {
        if self.bounds.is_empty() {
            (self.text, self.bounds) = (String::with_capacity(400), Vec::with_capacity(20));
        }
        let start = self.text.len();
        self.text.extend([name, value]);
        self.bounds.push([start, start + name.len(), self.text.len()]);
    }

    /// All names and values, with nothing between.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn count(&self) -> usize {
        self.bounds.len()
    }

    /// Takes away those from a place on, and returns them.
    pub(crate) fn split_off(&mut self, place: usize) -> Self {
        let rest = Self::of(self.iter().skip(place));
        *self = Self::of(self.iter().take(place));
        rest
    }

    fn of<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut tags = Self::default();
        pairs.for_each(|(name, value)| tags.push(name, value));
        tags
    }

    pub fn remove(&mut self, name: &str) {
        *self = Self::of(self.iter().filter(|(found, _)| !found.eq_ignore_ascii_case(name)));
    }
}
