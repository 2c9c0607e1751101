//! Functions on times and durations. `now` is a fixed stand-in.

use manifix_template::Parameter::{Any, Int, Named, Str};
use manifix_template::{
    Call, Data, Entry, Field, Function, IntType, Map, Origin, Parameter, Result, Shape, Stringer, Text, Type, Value,
};

use crate::time::duration::{self, HOUR, MINUTE, SECOND};
use crate::time::{self, Date, Time};

/// The start of the year 2000.
const NOW: Time = Time::from_unix(946_684_800);

const HTML_LAYOUT: &str = "2006-01-02";
const TIME_PARAMETER: Parameter = Named("time.Time");

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("now", &[], |call| Ok(object(NOW, call.stand_in_origin()))),
    Function::new("date", &[Str, Any], |call| date(call, &call.str(0), 1, "")),
    Function::new("dateInZone", &[Str, Any, Str], |call| {
        date(call, &call.str(0), 1, &call.str(2))
    }),
    Function::new("date_in_zone", &[Str, Any, Str], |call| {
        date(call, &call.str(0), 1, &call.str(2))
    }),
    Function::new("htmlDate", &[Any], |call| date(call, HTML_LAYOUT, 0, "")),
    Function::new("htmlDateInZone", &[Any, Str], |call| {
        date(call, HTML_LAYOUT, 0, &call.str(1))
    }),
    Function::new("dateModify", &[Str, TIME_PARAMETER], modify_or_keep),
    Function::new("date_modify", &[Str, TIME_PARAMETER], modify_or_keep),
    Function::new("mustDateModify", &[Str, TIME_PARAMETER], modify),
    Function::new("must_date_modify", &[Str, TIME_PARAMETER], modify),
    Function::new("toDate", &[Str, Str], |call| {
        Ok(to_date(call).unwrap_or_else(|_| object(Time::ZERO, call.origin())))
    }),
    Function::new("mustToDate", &[Str, Str], to_date),
    Function::new("unixEpoch", &[TIME_PARAMETER], |call| {
        call.computed_text(time_of(call.map(0)).seconds.to_string())
    }),
    Function::new("ago", &[Any], ago),
    Function::new("duration", &[Any], duration_of_seconds),
    Function::new("durationRound", &[Any], duration_round),
];

static TIME: Type = Type {
    name: "time.Time",
    shape: Shape::Struct {
        fields: &[
            Field::new("seconds", None),
            Field::new("nanos", None),
            Field::new("offset", None),
        ],
        stringer: Some(Stringer {
            string: |time| spelt(time, "2006-01-02 15:04:05.999999999 -0700 MST"),
            needs_pointer: false,
            json: Some(|time| spelt(time, "2006-01-02T15:04:05.999999999Z07:00")),
        }),
    },
    methods: &[
        Function::new("Format", &[Str], |call| {
            call.computed_text(time::format(time_of(call.map(0)), &call.str(1)))
        }),
        Function::new("String", &[], |call| Ok(call.to_text(call.value(0))?.into())),
        Function::new("Unix", &[], |call| part(call, IntType::Int64, |time| time.seconds)),
        Function::new("UnixMilli", &[], |call| {
            part(call, IntType::Int64, |time| (time.unix_nanos() / 1_000_000) as i64)
        }),
        Function::new("UnixMicro", &[], |call| {
            part(call, IntType::Int64, |time| (time.unix_nanos() / 1000) as i64)
        }),
        Function::new("UnixNano", &[], |call| {
            part(call, IntType::Int64, |time| time.unix_nanos() as i64)
        }),
        Function::new("Year", &[], |call| part(call, IntType::Int, |time| time.date().year)),
        Function::new("YearDay", &[], |call| part(call, IntType::Int, Time::day_of_year)),
        Function::new("Day", &[], |call| part(call, IntType::Int, |time| time.date().day)),
        Function::new("Hour", &[], |call| {
            part(call, IntType::Int, |time| time.second_of_day() / 3600)
        }),
        Function::new("Minute", &[], |call| {
            part(call, IntType::Int, |time| time.second_of_day() / 60 % 60)
        }),
        Function::new("Second", &[], |call| {
            part(call, IntType::Int, |time| time.second_of_day() % 60)
        }),
        Function::new("Nanosecond", &[], |call| part(call, IntType::Int, |time| time.nanos)),
        Function::new("Month", &[], |call| Ok(spelt(call.map(0), "January").into())),
        Function::new("Weekday", &[], |call| Ok(spelt(call.map(0), "Monday").into())),
        Function::new("UTC", &[], in_utc),
        Function::new("Local", &[], in_utc),
        Function::new("Add", &[Int], |call| {
            Ok(object(time_of(call.map(0)).plus(call.int(1)), call.origin()))
        }),
        Function::new("AddDate", &[Int, Int, Int], add_date),
        Function::new("IsZero", &[], |call| {
            Ok((time_of(call.map(0)).since(Time::ZERO) == 0).into())
        }),
        Function::new("Before", &[TIME_PARAMETER], |call| Ok((difference(call) < 0).into())),
        Function::new("After", &[TIME_PARAMETER], |call| Ok((difference(call) > 0).into())),
        Function::new("Equal", &[TIME_PARAMETER], |call| Ok((difference(call) == 0).into())),
    ],
};

fn object(time: Time, origin: Origin) -> Value {
    let fields = [
        ("seconds", time.seconds),
        ("nanos", time.nanos),
        ("offset", time.offset),
    ];
    let entries = fields.map(|(name, number)| Entry::new(name, Value::new(Data::Int(number, IntType::Int64), origin)));
    Value::new(Data::Map(Map::new(&TIME, entries.into())), origin)
}

fn time_of(object: &Map) -> Time {
    let field = |name| object.get(name).and_then(|number| number.as_int()).unwrap_or_default();
    Time {
        seconds: field("seconds"),
        nanos: field("nanos"),
        offset: field("offset"),
    }
}

fn spelt(object: &Map, layout: &str) -> Text {
    let origin = object.get("seconds").map_or(Origin::Unknown, |seconds| seconds.origin);
    Text::new(time::format(time_of(object), layout), origin)
}

fn part(call: &mut Call, int_type: IntType, part: fn(Time) -> i64) -> Result<Value> {
    call.computed(Data::Int(part(time_of(call.map(0))), int_type))
}

fn difference(call: &Call) -> i64 {
    time_of(call.map(0)).since(time_of(call.map(1)))
}

fn in_utc(call: &mut Call) -> Result<Value> {
    let time = time_of(call.map(0));
    Ok(object(Time { offset: 0, ..time }, call.origin()))
}

fn add_date(call: &mut Call) -> Result<Value> {
    let time = time_of(call.map(0));
    let added = |index| call.int(index).clamp(i32::MIN.into(), i32::MAX.into());
    let date = Date {
        year: time.date().year + added(1),
        month: time.date().month + added(2),
        day: time.date().day + added(3),
    };
    Ok(object(time.on(date), call.origin()))
}

/// `None` for what Sprig takes to mean the present, which even a float from a values file does.
fn given_time(value: &Value) -> Option<Time> {
    match &value.data {
        Data::Int(seconds, IntType::Int | IntType::Int64) => Some(Time::from_unix(*seconds)),
        Data::Map(object) if object.go_type().name == TIME.name => Some(time_of(object)),
        _ => None,
    }
}

/// A time in another zone than UTC is given in UTC, as a stand-in.
fn date(call: &mut Call, layout: &str, time_index: usize, zone: &str) -> Result<Value> {
    call.budget().spend(layout.len())?;
    let given = given_time(call.value(time_index));
    let is_exact = given.is_some() && matches!(zone, "" | "UTC" | "Local");
    let origin = if is_exact {
        call.origin()
    } else {
        call.stand_in_origin()
    };
    let time = Time {
        offset: 0,
        ..given.unwrap_or(NOW)
    };
    Ok(Text::new(time::format(time, layout), origin).into())
}

fn modify(call: &mut Call) -> Result<Value> {
    let nanos = duration::parse(&call.str(0)).ok_or_else(|| call.malformed("a duration, such as `1h30m`", 0))?;
    Ok(object(time_of(call.map(1)).plus(nanos), call.origin()))
}

fn modify_or_keep(call: &mut Call) -> Result<Value> {
    Ok(modify(call).unwrap_or_else(|_| call.value(1).clone()))
}

fn to_date(call: &mut Call) -> Result<Value> {
    let time = time::parse(&call.str(0), &call.str(1)).ok_or_else(|| call.malformed("a date in this layout", 1))?;
    Ok(object(time, call.origin()))
}

fn ago(call: &mut Call) -> Result<Value> {
    let elapsed = NOW.since(given_time(call.value(0)).unwrap_or(NOW));
    Ok(Text::new(duration::format(elapsed), call.stand_in_origin()).into())
}

fn duration_of_seconds(call: &mut Call) -> Result<Value> {
    let seconds: i64 = match &call.value(0).data {
        Data::Str(text) => text.as_str().parse().unwrap_or_default(),
        Data::Int(seconds, IntType::Int64) => *seconds,
        _ => 0,
    };
    call.computed_text(duration::format(seconds.wrapping_mul(SECOND)))
}

fn duration_round(call: &mut Call) -> Result<Value> {
    const DAY: i64 = 24 * HOUR;
    const UNITS: [(i64, &str); 6] = [
        (365 * DAY, "y"),
        (30 * DAY, "mo"),
        (DAY, "d"),
        (HOUR, "h"),
        (MINUTE, "m"),
        (SECOND, "s"),
    ];
    let value = call.value(0);
    let nanos = match &value.data {
        Data::Str(text) => duration::parse(&text.as_str()).unwrap_or_default(),
        Data::Int(nanos, IntType::Int64) => *nanos,
        Data::Map(_) => given_time(value).map_or(0, |time| NOW.since(time)),
        _ => 0,
    };
    let length = nanos.saturating_abs();
    let unit = UNITS.into_iter().find(|&(unit, _)| length > unit);
    call.computed_text(unit.map_or("0s".into(), |(unit, name)| format!("{}{name}", length / unit)))
}
