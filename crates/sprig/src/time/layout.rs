//! Go's layouts, which spell out the time `Mon Jan 2 15:04:05 MST 2006`.

use super::{Date, Time};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// From the weekday of January 1, 1970.
const WEEKDAYS: [&str; 7] = [
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
];

/// Each comes before those that it starts with.
const FIELDS: &str = "January Jan Monday Mon MST 002 01 02 03 04 05 06 15 1 2006 2 __2 _2 3 4 5 PM pm \
    -07:00:00 -070000 -07:00 -0700 -07 Z07:00:00 Z070000 Z07:00 Z0700 Z07";

/// Takes the next field, or one character of plain text, from a layout that is not empty.
fn take_token<'a>(layout: &mut &'a str) -> &'a str {
    let is_there = |field: &&str| match layout.strip_prefix(field) {
        Some(after) if matches!(*field, "Jan" | "Mon") => !after.starts_with(|c: char| c.is_ascii_lowercase()),
        Some(after) if *field == "_2" => !after.starts_with("006"),
        after => after.is_some(),
    };
    let field = FIELDS
        .split(' ')
        .find(is_there)
        .map(str::len)
        .or_else(|| fraction_length(layout));
    let (token, rest) = layout.split_at(field.unwrap_or_else(|| layout.ceil_char_boundary(1)));
    *layout = rest;
    token
}

/// The length of the `.000` or `.999` that `layout` starts with.
fn fraction_length(layout: &str) -> Option<usize> {
    let digits = layout.strip_prefix(['.', ','])?;
    let digit = digits.chars().next().filter(|digit| matches!(digit, '0' | '9'))?;
    let after = digits.trim_start_matches(digit);
    (!after.starts_with(|c: char| c.is_ascii_digit())).then_some(layout.len() - after.len())
}

fn is_zone(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['-', 'Z'])
}

pub(crate) fn format(time: Time, mut layout: &str) -> String {
    let Date { year, month, day } = time.date();
    let (hour, minute, second) = (
        time.second_of_day() / 3600,
        time.second_of_day() / 60 % 60,
        time.second_of_day() % 60,
    );
    let month_name = MONTHS[month as usize - 1];
    let weekday = WEEKDAYS[time.days().rem_euclid(7) as usize];
    let mut output = String::new();
    while !layout.is_empty() {
        let token = take_token(&mut layout);
        let width = token.len();
        output += &match token {
            "January" => month_name.into(),
            "Jan" => month_name[..3].into(),
            "Monday" => weekday.into(),
            "Mon" => weekday[..3].into(),
            "2006" => format!("{year:04}"),
            "06" => format!("{:02}", year % 100),
            "1" | "01" => format!("{month:0width$}"),
            "2" | "02" => format!("{day:0width$}"),
            "_2" => format!("{day:2}"),
            "002" => format!("{:03}", time.day_of_year()),
            "__2" => format!("{:3}", time.day_of_year()),
            "15" => format!("{hour:02}"),
            "3" | "03" => format!("{:0width$}", (hour + 11) % 12 + 1),
            "4" | "04" => format!("{minute:0width$}"),
            "5" | "05" => format!("{second:0width$}"),
            "PM" => (if hour < 12 { "AM" } else { "PM" }).into(),
            "pm" => (if hour < 12 { "am" } else { "pm" }).into(),
            "MST" if time.offset == 0 => "UTC".into(),
            "MST" => format_zone(time.offset, "-0700"),
            _ if is_zone(token) => format_zone(time.offset, token),
            _ if fraction_length(token).is_some() => format_fraction(time.nanos, token),
            _ => token.into(),
        };
    }
    output
}

fn format_zone(offset: i64, token: &str) -> String {
    if offset == 0 && token.starts_with('Z') {
        return "Z".into();
    }
    let separator = if token.contains(':') { ":" } else { "" };
    let sign = if offset < 0 { '-' } else { '+' };
    let parts = [offset.abs() / 3600, offset.abs() / 60 % 60, offset.abs() % 60].map(|part| format!("{part:02}"));
    let mut zone = format!("{sign}{}", parts.join(separator));
    zone.truncate(token.len());
    zone
}

fn format_fraction(nanos: i64, token: &str) -> String {
    let mut fraction = format!("{}{nanos:09}", &token[..1]);
    fraction.truncate(token.len());
    match token.ends_with('9') {
        true => fraction.trim_end_matches('0').trim_end_matches(['.', ',']).into(),
        false => fraction,
    }
}

/// Go's `time.Parse`.
pub fn parse(mut layout: &str, text: &str) -> Option<Time> {
    let mut reader = Reader { rest: text };
    let mut date = Date {
        year: 0,
        month: 1,
        day: 1,
    };
    let mut time = Time::from_unix(0);
    let (mut hour, mut minute, mut second) = (0, 0, 0);
    let mut half_of_day = None;
    while !layout.is_empty() {
        let token = take_token(&mut layout);
        match token {
            "January" | "Jan" => date.month = reader.name(&MONTHS, token.len() == 3)? + 1,
            "Monday" | "Mon" => _ = reader.name(&WEEKDAYS, token.len() == 3)?,
            "2006" => date.year = reader.number(4, 4)?,
            "06" => date.year = (reader.number(2, 2)? + 31) % 100 + 1969,
            "1" | "01" => date.month = reader.number(token.len(), 2)?,
            "2" | "02" => date.day = reader.number(token.len(), 2)?,
            "_2" => date.day = reader.after_spaces().number(1, 2)?,
            "15" | "3" => hour = reader.number(1, 2)?,
            "03" => hour = reader.number(2, 2)?,
            "4" | "04" => minute = reader.number(token.len(), 2)?,
            "5" | "05" => {
                second = reader.number(token.len(), 2)?;
                time.nanos = reader.fraction().unwrap_or_default();
            }
            "PM" | "pm" => half_of_day = Some(reader.name(&["AM", "PM"], false)?),
            "MST" => reader.rest = reader.rest.trim_start_matches(|c: char| c.is_ascii_uppercase()),
            _ if is_zone(token) => time.offset = reader.zone(token)?,
            _ if fraction_length(token).is_some() => {}
            " " if reader.rest.starts_with(' ') => {
                reader.after_spaces();
                layout = layout.trim_start_matches(' ');
            }
            _ => reader.rest = reader.rest.strip_prefix(token)?,
        }
    }
    if !reader.rest.is_empty() || hour > 23 || minute > 59 || second > 59 {
        return None;
    }
    let hour = half_of_day.map_or(hour, |half| hour % 12 + 12 * half);
    time.seconds = date.days() * super::SECONDS_PER_DAY + hour * 3600 + minute * 60 + second - time.offset;
    let is_in_calendar = time.date().month == date.month && time.date().day == date.day;
    is_in_calendar.then_some(time)
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn after_spaces(&mut self) -> &mut Self {
        self.rest = self.rest.trim_start_matches(' ');
        self
    }

    fn number(&mut self, min_digits: usize, max_digits: usize) -> Option<i64> {
        let count = self
            .rest
            .bytes()
            .take(max_digits)
            .take_while(u8::is_ascii_digit)
            .count();
        let (digits, rest) = self.rest.split_at(count);
        self.rest = rest;
        digits.parse().ok().filter(|_| count >= min_digits)
    }

    /// The index of the name that comes next.
    fn name(&mut self, names: &[&str], is_short: bool) -> Option<i64> {
        for (index, name) in (0..).zip(names) {
            let name = if is_short { &name[..3] } else { name };
            if self
                .rest
                .get(..name.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(name))
            {
                self.rest = &self.rest[name.len()..];
                return Some(index);
            }
        }
        None
    }

    /// In nanoseconds.
    fn fraction(&mut self) -> Option<i64> {
        let after_point = self.rest.strip_prefix(['.', ','])?;
        let count = after_point.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = after_point.split_at_checked(count).filter(|_| count > 0)?;
        self.rest = rest;
        format!("{digits:0<9.9}").parse().ok()
    }

    fn zone(&mut self, token: &str) -> Option<i64> {
        if let Some(rest) = self.rest.strip_prefix('Z').filter(|_| token.starts_with('Z')) {
            self.rest = rest;
            return Some(0);
        }
        let sign = 2 * self.name(&["-", "+"], false)? - 1;
        let part_count = token.matches(|c: char| c.is_ascii_digit()).count() / 2;
        let mut offset = 0;
        for (index, unit) in [3600, 60, 1].into_iter().take(part_count).enumerate() {
            if index > 0 && token.contains(':') {
                self.rest = self.rest.strip_prefix(':')?;
            }
            offset += unit * self.number(2, 2)?;
        }
        Some(sign * offset)
    }
}
