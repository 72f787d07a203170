//! An option under tuning, and its line in OpenBench's SPSA format.

use std::fmt;
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::Path;

use tabiya_core::text::quote;
use tabiya_files::{FileError, InFile};
use tabiya_record::file_lines;

const MOST_PARAMETERS: usize = 1000;
/// The learning rate that OpenBench suggests.
const USUAL_RATE: f64 = 0.002;

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    pub range: RangeInclusive<i32>,
    /// How far the two sides' values lie from `value`, at the end of the run.
    pub step: f64,
    /// The share of that step which a won game moves the value by, at the end of the run.
    pub rate: f64,
}

impl Parameter {
    /// Its step is a twentieth of the range, but enough to change an integer.
    pub fn new(name: &str, value: i32, range: RangeInclusive<i32>) -> Self {
        let step = ((f64::from(*range.end()) - f64::from(*range.start())) / 20.0).max(0.5);
        Self { name: name.into(), value: value.into(), range, step, rate: USUAL_RATE }
    }

    pub fn clamp(&self, value: f64) -> f64 {
        value.clamp((*self.range.start()).into(), (*self.range.end()).into())
    }

    /// The parameters of a file with one a line. Empty lines, and those that start with `#`, are passed over.
    pub fn read_all(path: &Path) -> Result<Vec<Self>, FileError> {
        let mut parameters = Vec::new();
        for line in file_lines(File::open(path).in_file(path)?) {
            let line = line.in_file(path)?;
            let text = line.text.trim();
            if parameters.len() == MOST_PARAMETERS {
                return Err(FileError::new(path, format!("it has more than {MOST_PARAMETERS} parameters")));
            } else if !text.is_empty() && !text.starts_with('#') {
                parameters
                    .push(Self::parse(text).map_err(|cause| FileError::at_line(path, line.number, cause))?);
            }
        }
        Ok(parameters)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let fields: Vec<&str> = text.split(',').map(str::trim).collect();
        let &[name, kind, value, min, max, step, rate] = &fields[..] else {
            return Err(format!("{} is not NAME, int, VALUE, MIN, MAX, STEP, RATE", quote(text)));
        };
        if !kind.eq_ignore_ascii_case("int") {
            return Err(format!("only int can be tuned, as a spin option is, and not {}", quote(kind)));
        }
        let number = |text: &str| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() <= i32::MAX.into());
            number.ok_or(format!("{} is not a number of the size of a spin option", quote(text)))
        };
        let (value, range) = (number(value)?, number(min)?.ceil() as i32..=number(max)?.floor() as i32);
        let parameter = Self { name: name.into(), value, range, step: number(step)?, rate: number(rate)? };
        if parameter.range.is_empty() || parameter.clamp(value) != value {
            Err(format!("the value {value} is not between {min} and {max}"))
        } else if parameter.step <= 0.0 || parameter.rate <= 0.0 {
            Err("the step and the rate must be above zero".into())
        } else {
            Ok(parameter)
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, value, range, step, rate } = self;
        write!(f, "{name}, int, {}, {}, {}, {step}, {rate}", value.round() as i32, range.start(), range.end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_back_however_it_is_spaced() {
        let parameter = Parameter::new("Move Overhead", -5, -10..=90);
        assert_eq!(parameter.to_string(), "Move Overhead, int, -5, -10, 90, 5, 0.002");
        assert_eq!(Parameter::parse("Move Overhead,INT,-5.0,\t-10.0 , 90,5,2e-3"), Ok(parameter));
    }

    #[test]
    fn what_is_wrong_with_a_line_is_named() {
        for (line, cause) in [
            ("a, int, 1, 0, 5", "is not NAME, int"),
            ("a, float, 1, 0, 5, 1, 0.1", "'float'"),
            ("a, int, NaN, 0, 5, 1, 0.1", "'NaN'"),
            ("a, int, 6, 0, 5, 1, 0.1", "not between"),
            ("a, int, 3, 5, 0, 1, 0.1", "not between"),
            ("a, int, 1, 0, 5, 0, 0.1", "above zero"),
        ] {
            assert!(Parameter::parse(line).unwrap_err().contains(cause), "{line}");
        }
    }
}
