//! What an engine says in words.

/// The lines that are kept.
pub const MOST_LINES: usize = 20;

/// The first things that an engine says in words. Chatter cannot crowd out an error.
#[derive(Default)]
pub(super) struct Remarks(Vec<String>);

impl Remarks {
    pub fn add(&mut self, text: &str) {
        if self.0.len() < MOST_LINES * (1 + usize::from(Self::is_error(text))) {
            self.0.push(text.into());
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.0)
    }

    /// UCI has no message for an error, but by custom one starts with that word.
    pub fn is_error(text: &str) -> bool {
        let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.next().is_some_and(|word| word.eq_ignore_ascii_case("error"))
    }
}
