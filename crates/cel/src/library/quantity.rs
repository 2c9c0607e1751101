//! Quantities such as `500m` and `1.5Gi`.

use super::{Invocation, Outcome};
use crate::Value::{self, Bool, Int};
use crate::error::Failure;

const NANO_DIGITS: i32 = 9;
const NANOS_PER_ONE: i128 = 1_000_000_000;

/// The server keeps a number of up to this many digits as an integer and a power of ten.
const MAX_COMPACT_DIGITS: usize = 18;

#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    pub(super) nanos: i128,
    /// The server goes by how a quantity is written: `1000m` and `1.5Gi` are not integers to it.
    is_integer: bool,
    /// It is a result of `add` or `sub`. The server fails on such a one on the right of `==`.
    pub(super) is_computed: bool,
}

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let (own, rest) = match (invocation.function, invocation.arguments) {
        ("quantity", [Value::String(text)]) => return Some(parse(text).map(Quantity::into_value)),
        ("isQuantity", [Value::String(text)]) => {
            return Some(Ok(Bool(!matches!(parse(text), Err(Failure::BadArgument(_))))));
        }
        (_, [Value::Quantity(own), rest @ ..]) => (**own, rest),
        _ => return None,
    };
    let other = match rest {
        [] => None,
        [Value::Quantity(other)] => Some(**other),
        &[Int(number)] if matches!(invocation.function, "add" | "sub") => Some(Quantity {
            nanos: i128::from(number) * NANOS_PER_ONE,
            is_integer: true,
            is_computed: false,
        }),
        _ => return None,
    };
    Some(match (invocation.function, other) {
        ("sign", None) => Ok(Int(own.nanos.signum() as i64)),
        ("isInteger", None) => Ok(Bool(own.as_integer().is_some())),
        ("asInteger", None) => invocation.or_bad_argument(own.as_integer().map(Int)),
        ("asApproximateFloat", None) => Ok(Value::Double(own.nanos as f64 / NANOS_PER_ONE as f64)),
        ("isLessThan", Some(other)) => Ok(Bool(own.nanos < other.nanos)),
        ("isGreaterThan", Some(other)) => Ok(Bool(own.nanos > other.nanos)),
        ("compareTo", Some(other)) => Ok(Int(own.nanos.cmp(&other.nanos) as i64)),
        ("add", Some(other)) => own.combined(other, i128::checked_add),
        ("sub", Some(other)) => own.combined(other, i128::checked_sub),
        _ => return None,
    })
}

impl Quantity {
    fn into_value(self) -> Value {
        Value::Quantity(self.into())
    }

    fn as_integer(self) -> Option<i64> {
        i64::try_from(self.nanos / NANOS_PER_ONE)
            .ok()
            .filter(|_| self.is_integer)
    }

    fn combined(self, other: Self, operation: fn(i128, i128) -> Option<i128>) -> Outcome {
        let nanos = operation(self.nanos, other.nanos).ok_or(Failure::Unsupported)?;
        let is_integer = match (self.nanos, other.nanos) {
            (_, 0) => self.is_integer,
            (0, _) => other.is_integer,
            _ => self.is_integer && other.is_integer,
        };
        Ok(Self {
            nanos,
            is_integer,
            is_computed: true,
        }
        .into_value())
    }
}

enum Suffix {
    PowerOfTen(i32),
    PowerOfTwo(u32),
}

/// A quantity with more digits than an `i128` has is [`Failure::Unsupported`].
fn parse(text: &str) -> Result<Quantity, Failure> {
    let malformed = || Failure::bad_argument("quantity");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (written_whole, rest) = split_digits(unsigned);
    let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let suffix = read_suffix(suffix).filter(|_| !text.is_empty()).ok_or_else(malformed)?;

    let whole = written_whole.trim_start_matches('0');
    let digit_count = whole.len().max(1) + fraction.len();
    let (exponent, factor, is_compact) = match suffix {
        Suffix::PowerOfTen(exponent) => (exponent, 1, digit_count <= MAX_COMPACT_DIGITS),
        Suffix::PowerOfTwo(bits) => (
            0,
            1 << bits,
            fraction.is_empty() && digit_count + bits as usize * 3 / 10 < 15,
        ),
    };
    let scale = exponent.saturating_sub(i32::try_from(fraction.len()).unwrap_or(i32::MAX));
    // A suffix alone, such as `Gi`, passes for zero, but only on the server's path for compact numbers.
    if written_whole.is_empty() && fraction.is_empty() && !(is_compact && scale >= -NANO_DIGITS) {
        return Err(malformed());
    }
    let mut nanos = in_nanos(&format!("0{whole}{fraction}"), factor, scale).ok_or(Failure::Unsupported)?;
    if factor > 1 {
        nanos = nanos.min(i128::from(i64::MAX) * NANOS_PER_ONE);
    }
    Ok(Quantity {
        nanos: if text.starts_with('-') { -nanos } else { nanos },
        is_integer: is_compact && scale >= 0,
        is_computed: false,
    })
}

/// `digits` times `factor` times ten to the `scale`, rounded up to whole nanos.
fn in_nanos(digits: &str, factor: u128, scale: i32) -> Option<i128> {
    let mantissa = digits.parse::<u128>().ok()?.checked_mul(factor)?;
    let shift = scale.saturating_add(NANO_DIGITS);
    let power = 10_u128.checked_pow(shift.unsigned_abs())?;
    let nanos = if shift >= 0 {
        mantissa.checked_mul(power)?
    } else {
        mantissa.div_ceil(power)
    };
    nanos.try_into().ok()
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn read_suffix(suffix: &str) -> Option<Suffix> {
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
    if let Some(index) = decimal.iter().position(|known| *known == suffix) {
        return Some(Suffix::PowerOfTen(3 * index as i32 - NANO_DIGITS));
    }
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    if let Some(index) = binary.iter().position(|known| *known == suffix) {
        return Some(Suffix::PowerOfTwo(10 * (index as u32 + 1)));
    }
    let exponent: i64 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some(Suffix::PowerOfTen(exponent as i32))
}
