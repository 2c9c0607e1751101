//! Arithmetic, and sequences of numbers.

use manifix_template::Parameter::{Any, Float, Int};
use manifix_template::limits::MAX_ITEMS;
use manifix_template::{Call, Data, Failure, Function, IntType, Limit, List, Result, Value, types};

use crate::convert::{float_of, int_of};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("add1", &[Any], |call| {
        integer(call, int_of(call.value(0)).wrapping_add(1))
    }),
    Function::new("add", &[], |call| fold_integers(call, i64::wrapping_add)).variadic(Any),
    Function::new("sub", &[Any, Any], |call| fold_integers(call, i64::wrapping_sub)),
    Function::new("mul", &[Any], |call| fold_integers(call, i64::wrapping_mul)).variadic(Any),
    Function::new("div", &[Any, Any], |call| divide(call, i64::wrapping_div)),
    Function::new("mod", &[Any, Any], |call| divide(call, i64::wrapping_rem)),
    Function::new("max", &[Any], |call| fold_integers(call, i64::max)).variadic(Any),
    Function::new("biggest", &[Any], |call| fold_integers(call, i64::max)).variadic(Any),
    Function::new("min", &[Any], |call| fold_integers(call, i64::min)).variadic(Any),
    Function::new("add1f", &[Any], |call| {
        decimal(call, &[call.value(0).clone(), Value::int(1)], Operation::Add)
    }),
    Function::new("addf", &[], |call| decimal(call, call.arguments, Operation::Add)).variadic(Any),
    Function::new("subf", &[Any], |call| {
        decimal(call, call.arguments, Operation::Subtract)
    })
    .variadic(Any),
    Function::new("mulf", &[Any], |call| {
        decimal(call, call.arguments, Operation::Multiply)
    })
    .variadic(Any),
    Function::new("divf", &[Any], |call| decimal(call, call.arguments, Operation::Divide)).variadic(Any),
    Function::new("maxf", &[Any], |call| fold_floats(call, f64::max)).variadic(Any),
    Function::new("minf", &[Any], |call| fold_floats(call, f64::min)).variadic(Any),
    Function::new("ceil", &[Any], |call| {
        call.computed(Data::Float(float_of(call.value(0)).ceil()))
    }),
    Function::new("floor", &[Any], |call| {
        call.computed(Data::Float(float_of(call.value(0)).floor()))
    }),
    Function::new("round", &[Any, Int], round).variadic(Float),
    Function::new("until", &[Int], |call| {
        int_list(call, 0, call.int(0), if call.int(0) < 0 { -1 } else { 1 })
    }),
    Function::new("untilStep", &[Int, Int, Int], |call| {
        int_list(call, call.int(0), call.int(1), call.int(2))
    }),
    Function::new("seq", &[], seq).variadic(Int),
];

fn integer(call: &mut Call, number: i64) -> Result<Value> {
    call.computed(Data::Int(number, IntType::Int64))
}

fn fold_integers(call: &mut Call, operation: fn(i64, i64) -> i64) -> Result<Value> {
    integer(
        call,
        call.arguments.iter().map(int_of).reduce(operation).unwrap_or_default(),
    )
}

fn divide(call: &mut Call, operation: fn(i64, i64) -> i64) -> Result<Value> {
    if int_of(call.value(1)) == 0 {
        return Err(call.failure(Failure::DivisionByZero).blaming(call.value(1)));
    }
    fold_integers(call, operation)
}

fn fold_floats(call: &mut Call, operation: fn(f64, f64) -> f64) -> Result<Value> {
    call.computed(Data::Float(
        call.arguments
            .iter()
            .map(float_of)
            .reduce(operation)
            .unwrap_or_default(),
    ))
}

fn round(call: &mut Call) -> Result<Value> {
    let threshold = call.arguments.get(2).map_or(0.5, float_of);
    let scale = 10f64.powi(call.int(1).clamp(-400, 400) as i32);
    let scaled = scale * float_of(call.value(0));
    let rounded = if scaled.fract() >= threshold {
        scaled.ceil()
    } else {
        scaled.floor()
    };
    call.computed(Data::Float(rounded / scale))
}

/// The numbers from `start` up or down to just before `stop`.
fn steps(start: i64, stop: i64, step: i64) -> Result<Vec<i64>> {
    let is_before_stop = |number: &i64| {
        if step < 0 {
            *number > stop
        } else {
            *number < stop && step > 0
        }
    };
    let all = std::iter::successors(Some(start), |number| number.checked_add(step));
    let numbers = Vec::from_iter(all.take_while(is_before_stop).take(MAX_ITEMS + 1));
    if numbers.len() > MAX_ITEMS {
        Err(Limit::Items.into())
    } else {
        Ok(numbers)
    }
}

fn int_list(call: &mut Call, start: i64, stop: i64, step: i64) -> Result<Value> {
    let origin = call.own_origin();
    let items = steps(start, stop, step)?
        .into_iter()
        .map(|number| Value::new(Data::Int(number, IntType::Int), origin));
    Ok(List::new(&types::INT_LIST, items.collect()).into())
}

fn seq(call: &mut Call) -> Result<Value> {
    let (start, step, end) = match Vec::from_iter(call.arguments.iter().map(int_of))[..] {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Ok("".into()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(start, end.saturating_add(direction), step.unwrap_or(direction))?;
    call.budget().spend(numbers.len())?;
    call.computed_text(Vec::from_iter(numbers.iter().map(i64::to_string)).join(" "))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// Sprig computes in decimal, so that 0.1 and 0.2 make 0.3. Past 38 digits, this computes in floats.
fn decimal(call: &mut Call, operands: &[Value], operation: Operation) -> Result<Value> {
    let mut numbers = operands.iter().map(float_of);
    let mut inexact = numbers.next().unwrap_or_default();
    let mut exact = Decimal::of(inexact);
    for number in numbers {
        inexact = match operation {
            Operation::Add => inexact + number,
            Operation::Subtract => inexact - number,
            Operation::Multiply => inexact * number,
            Operation::Divide if number == 0.0 => return Err(call.failure(Failure::DivisionByZero)),
            Operation::Divide => inexact / number,
        };
        exact = exact
            .zip(Decimal::of(number))
            .and_then(|(left, right)| left.apply(operation, right));
    }
    call.computed(Data::Float(exact.and_then(Decimal::to_float).unwrap_or(inexact)))
}

/// `digits` times ten to the power of `exponent`.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    /// A quotient is rounded to this many places.
    const DIVISION_PLACES: i32 = 16;

    fn of(number: f64) -> Option<Self> {
        let scientific = format!("{number:e}");
        let (mantissa, exponent) = scientific.split_once('e')?;
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        Some(Self {
            digits: mantissa.replace('.', "").parse().ok()?,
            exponent: exponent.parse::<i32>().ok()? - places as i32,
        })
    }

    fn to_float(self) -> Option<f64> {
        format!("{}e{}", self.digits, self.exponent).parse().ok()
    }

    /// Its digits if it were written with a smaller `exponent`.
    fn digits_at(self, exponent: i32) -> Option<i128> {
        let shift = u32::try_from(self.exponent.checked_sub(exponent)?).ok()?;
        self.digits.checked_mul(10i128.checked_pow(shift)?)
    }

    fn apply(self, operation: Operation, other: Self) -> Option<Self> {
        let common = self.exponent.min(other.exponent);
        let (digits, exponent) = match operation {
            Operation::Add => (self.digits_at(common)?.checked_add(other.digits_at(common)?)?, common),
            Operation::Subtract => (self.digits_at(common)?.checked_sub(other.digits_at(common)?)?, common),
            Operation::Multiply => (
                self.digits.checked_mul(other.digits)?,
                self.exponent.checked_add(other.exponent)?,
            ),
            Operation::Divide => {
                let common = other.exponent.min(self.exponent.checked_add(Self::DIVISION_PLACES)?);
                let dividend = self.digits_at(common - Self::DIVISION_PLACES)?;
                let divisor = other.digits_at(common)?;
                let rounds_away = dividend.checked_rem(divisor)?.unsigned_abs() * 2 >= divisor.unsigned_abs();
                let rounding = i128::from(rounds_away) * dividend.signum() * divisor.signum();
                (dividend / divisor + rounding, -Self::DIVISION_PLACES)
            }
        };
        Some(Self { digits, exponent })
    }
}
