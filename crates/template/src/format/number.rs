//! Spells numbers as Go does.

use super::Spec;
use crate::{Misprint, utf8};

/// More digits than this are not printed. A float has fewer than 1,100 that are not zero.
const MAX_FLOAT_PRECISION: usize = 2000;

/// `strconv.FormatFloat(number, 'g', -1, 64)`, which is what `%v` prints.
pub fn shortest_float(number: f64) -> String {
    float(number, Spec::plain()).unwrap_or_default()
}

/// The mark for a float that was spelt as `spelling`, if that hides a whole number.
pub fn exponent_misprint(number: f64, spelling: &str) -> Option<Misprint> {
    (number.fract() == 0.0 && spelling.contains("e+")).then_some(Misprint::Exponent)
}

/// `None` if the verb is not one for integers. Zeros are added to fill the width, but spaces are not.
pub(super) fn integer(number: i64, spec: Spec) -> Option<String> {
    let magnitude = number.unsigned_abs();
    let character = u32::try_from(number).ok().and_then(char::from_u32);
    let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
    let (digits, sharp_prefix) = match spec.verb {
        'v' | 'd' => (magnitude.to_string(), ""),
        'b' => (format!("{magnitude:b}"), "0b"),
        'o' => (format!("{magnitude:o}"), "0"),
        'O' => (format!("{magnitude:o}"), "0o"),
        'x' => (format!("{magnitude:x}"), "0x"),
        'X' => (format!("{magnitude:X}"), "0X"),
        'c' => return Some(character.into()),
        'q' => return Some(super::quote::quoted_character(character, spec.plus)),
        'U' if spec.sharp && utf8::is_printable(character) => return Some(format!("U+{number:04X} '{character}'")),
        'U' => return Some(format!("U+{number:04X}")),
        _ => return None,
    };
    if spec.precision == Some(0) && number == 0 {
        return Some(String::new());
    }
    let sign = sign(number < 0, spec);
    let filled_width = spec.width.filter(|_| spec.zero && !spec.minus);
    let min_digits = spec
        .precision
        .or(filled_width.map(|width| width.saturating_sub(sign.len())));
    let zeros = "0".repeat(min_digits.unwrap_or(0).saturating_sub(digits.len()));
    let is_octal_already = spec.verb == 'o' && (!zeros.is_empty() || number == 0);
    let has_prefix = spec.verb == 'O' || (spec.sharp && !is_octal_already);
    let prefix = if has_prefix { sharp_prefix } else { "" };
    Some([sign, prefix, &zeros, &digits].concat())
}

fn sign(is_negative: bool, spec: Spec) -> &'static str {
    match (is_negative, spec.plus && spec.verb != 'v', spec.space) {
        (true, ..) => "-",
        (_, true, _) => "+",
        (.., true) => " ",
        _ => "",
    }
}

/// `None` if the verb is not one for floats. Zeros are added to fill the width, but spaces are not.
pub(super) fn float(number: f64, spec: Spec) -> Option<String> {
    let precision = spec.precision.map(|precision| precision.min(MAX_FLOAT_PRECISION));
    let magnitude = number.abs();
    let sign = sign(number.is_sign_negative() && !number.is_nan(), spec);
    let digits = match spec.verb {
        verb if !"vgGeEfFxX".contains(verb) => return None,
        _ if number.is_nan() => return Some(format!("{sign}NaN")),
        _ if number.is_infinite() => return Some(format!("{}Inf", if sign.is_empty() { "+" } else { sign })),
        'f' | 'F' => format!("{magnitude:.*}", precision.unwrap_or(6)),
        'e' | 'E' => Decimal::of(magnitude, Some(precision.unwrap_or(6) + 1)).with_exponent(),
        'x' | 'X' => hexadecimal(magnitude),
        _ => general(magnitude, precision),
    };
    let digits = match spec.verb {
        'E' | 'G' | 'X' => digits.to_ascii_uppercase(),
        _ => digits,
    };
    let filled_width = spec.width.filter(|_| spec.zero && !spec.minus).unwrap_or(0);
    let zeros = "0".repeat(filled_width.saturating_sub(sign.len() + digits.len()));
    Some([sign, &zeros, &digits].concat())
}

/// `%g`: with an exponent only for a large or a small number.
fn general(magnitude: f64, precision: Option<usize>) -> String {
    if precision.is_none() && (1e-4..1e6).contains(&magnitude) {
        return magnitude.to_string();
    }
    let significant = precision.map(|precision| precision.max(1));
    let mut decimal = Decimal::of(magnitude, significant);
    decimal
        .digits
        .truncate(decimal.digits.trim_end_matches('0').len().max(1));
    if decimal.exponent < -4 || decimal.exponent >= significant.unwrap_or(6) as i32 {
        decimal.with_exponent()
    } else {
        decimal.without_exponent()
    }
}

/// Such as `0x1.8p+03`.
fn hexadecimal(magnitude: f64) -> String {
    const FRACTION_BITS: u32 = 52;
    const EXPONENT_BIAS: i64 = 1023;
    if magnitude == 0.0 {
        return "0x0p+00".into();
    }
    let exponent = (magnitude.to_bits() >> FRACTION_BITS) as i64 - EXPONENT_BIAS;
    let mantissa = format!("1.{:013x}", magnitude.to_bits() & ((1 << FRACTION_BITS) - 1));
    format!(
        "0x{}p{exponent:+03}",
        mantissa.trim_end_matches('0').trim_end_matches('.')
    )
}

/// A number whose point comes after the first of its digits.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// With this many digits, or with the fewest that tell it from every other float.
    fn of(magnitude: f64, digit_count: Option<usize>) -> Self {
        let scientific = match digit_count {
            Some(count) => format!("{magnitude:.*e}", count - 1),
            None => format!("{magnitude:e}"),
        };
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
        Self {
            digits: mantissa.replace('.', ""),
            exponent: exponent.parse().unwrap_or_default(),
        }
    }

    fn with_exponent(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        format!("{first}{point}{rest}e{:+03}", self.exponent)
    }

    fn without_exponent(&self) -> String {
        let Ok(exponent) = usize::try_from(self.exponent) else {
            return format!("0.{}{}", "0".repeat((-self.exponent - 1) as usize), self.digits);
        };
        match self.digits.split_at_checked(exponent + 1) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
            _ => format!("{:0<1$}", self.digits, exponent + 1),
        }
    }
}
