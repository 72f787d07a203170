//! A game's date, however it was typed.

/// Where the year does not come first, the day cannot be told from the month, and only the year is kept.
pub fn sortable_date(date: &str) -> Option<String> {
    let is_year = |field: &&str| field.len() == 4 && field.bytes().all(|byte| byte.is_ascii_digit());
    let fields = || date.split(['.', '-', '/', ',', ' ']).filter(|field| !field.is_empty());
    let year = fields().find(is_year)?;
    let rest = fields().take(3).skip(1).filter(|_| date.starts_with(year));
    let mut sortable = String::with_capacity(12) + year;
    for number in
        rest.map_while(|field| field.parse::<u8>().ok().filter(|&number| (1..100).contains(&number)))
    {
        sortable.extend(['-', char::from(b'0' + number / 10), char::from(b'0' + number % 10)]);
    }
    Some(sortable)
}

/// A whole date that starts with its year, as PGN writes it. Any other stays as it is.
pub fn dotted_date(date: &str) -> String {
    sortable_date(date)
        .filter(|whole| whole.len() == "2024-03-09".len())
        .map_or(date.into(), |whole| whole.replace('-', "."))
}

/// Whether two [sortable](sortable_date) dates could be those of one moment, in different time zones.
pub fn could_be_one_moment(one: &str, other: &str) -> bool {
    let midnight = |date: &str| humantime::parse_rfc3339(&format!("{date}T00:00:00Z")).ok();
    let apart =
        || midnight(one).zip(midnight(other)).and_then(|(a, b)| a.max(b).duration_since(a.min(b)).ok());
    one.starts_with(other)
        || other.starts_with(one)
        || apart().is_some_and(|apart| apart.as_secs() <= 24 * 3600)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_keeps_what_is_certain() {
        let dates = ["2024.03.09", "2024-3-9", "2024.03.??", "2024.??.09", "03/09/2024", "????.03.09"];
        let kept = ["2024-03-09", "2024-03-09", "2024-03", "2024", "2024", ""];
        assert_eq!(dates.map(|date| sortable_date(date).unwrap_or_default()), kept);
    }
}
