//! The options that another engine declares, and the values that they take.

use std::ops::RangeInclusive;

use tabiya_core::text::quote;

#[derive(Clone, Debug)]
pub struct DeclaredOption {
    pub name: String,
    /// All that follows the word `type`.
    pub kind: String,
}

impl DeclaredOption {
    /// The default and the range of a spin option.
    pub fn spin(&self) -> Option<(i32, RangeInclusive<i32>)> {
        self.kind.starts_with("spin").then_some(())?;
        let number = |key: &str| self.number(key)?.try_into().ok();
        Some((number("default")?, number("min")?..=number("max")?)).filter(|(_, range)| !range.is_empty())
    }

    /// A value as the engine spells it, since most engines ignore any other in silence.
    pub fn accept(&self, value: &str) -> Result<String, String> {
        let among = |choices: Vec<String>| {
            let found = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value.trim()));
            (found.cloned(), choices.join(" or "))
        };
        let (accepted, expected) = match self.kind.split_whitespace().next() {
            Some("spin") => {
                let range = self.number("min").zip(self.number("max")).filter(|(min, max)| min <= max);
                let fits = |number: &i128| range.is_none_or(|(min, max)| (min..=max).contains(number));
                let limits = range.map(|(min, max)| format!(" from {min} to {max}")).unwrap_or_default();
                let number = value.trim().parse().ok().filter(fits);
                (number.map(|number| number.to_string()), format!("a whole number{limits}"))
            }
            Some("check") => among(vec!["true".into(), "false".into()]),
            Some("combo") if !self.choices().is_empty() => among(self.choices()),
            _ => return Ok(value.into()),
        };
        accepted.ok_or_else(|| format!("its option {} takes {expected}, not {}", self.name, quote(value)))
    }

    fn number(&self, key: &str) -> Option<i128> {
        self.kind.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok()
    }

    fn choices(&self) -> Vec<String> {
        let words: Vec<&str> = self.kind.split_whitespace().collect();
        // The default may also come last.
        let choice = |words: &[&str]| {
            let length = words.iter().skip(1).take_while(|&&word| word != "default").count() + 1;
            words.get(..length).unwrap_or_default().join(" ")
        };
        words.split(|&word| word == "var").skip(1).map(choice).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_must_fit_its_declaration_and_is_sent_as_declared() {
        const STYLE: &str = "combo default Solid var Solid var Very Risky";
        for (kind, value, sent) in [
            ("spin default 16 min 1 max 1024", " +64", Some("64")),
            ("spin default 16 min 1 max 1024", "abc", None),
            ("spin default 16 min 1 max 1024", "", None),
            ("spin default 16 min 1 max 1024", "1025", None),
            ("spin default 0 min 0 max 18446744073709551615", "5000000000", Some("5000000000")),
            ("spin default 16", "-3", Some("-3")),
            ("check default false", "True", Some("true")),
            ("check default false", "1", None),
            (STYLE, "very risky", Some("Very Risky")),
            (STYLE, "Very", None),
            ("combo var A var default var B default A", "b", Some("B")),
            ("combo var A var default var B default A", "default", Some("default")),
            ("string default <empty>", " two  words", Some(" two  words")),
            ("button", "", Some("")),
        ] {
            let option = DeclaredOption { name: "X".into(), kind: kind.into() };
            assert_eq!(option.accept(value).ok().as_deref(), sent, "{kind}: {value}");
        }
    }
}
