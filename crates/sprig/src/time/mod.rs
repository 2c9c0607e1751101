//! Go's times and durations. There is no database of time zones, so the local zone is UTC.

pub(crate) mod duration;
mod layout;

pub(crate) use layout::format;
pub use layout::parse;

const SECONDS_PER_DAY: i64 = 86_400;
const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// Days in 400 years, after which the calendar repeats.
const DAYS_PER_ERA: i64 = 146_097;

/// Days from March 1 of the year 0 to 1970. Counting from March puts the leap day last.
const DAYS_TO_EPOCH: i64 = 719_468;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// Since 1970, in UTC.
    pub(crate) seconds: i64,
    pub(crate) nanos: i64,
    /// Of its zone, in seconds east of UTC.
    pub(crate) offset: i64,
}

/// A day of the calendar, with months and days from 1.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    pub(crate) year: i64,
    pub(crate) month: i64,
    pub(crate) day: i64,
}

impl Time {
    /// Go's zero: the start of the year 1.
    pub(crate) const ZERO: Self = Self::from_unix(-62_135_596_800);

    pub(crate) const fn from_unix(seconds: i64) -> Self {
        Self {
            seconds,
            nanos: 0,
            offset: 0,
        }
    }

    pub(crate) fn unix_nanos(self) -> i128 {
        i128::from(self.seconds) * NANOS_PER_SECOND + i128::from(self.nanos)
    }

    pub(crate) fn plus(self, nanos: i64) -> Self {
        let sum = self.unix_nanos() + i128::from(nanos);
        Self {
            seconds: sum.div_euclid(NANOS_PER_SECOND) as i64,
            nanos: sum.rem_euclid(NANOS_PER_SECOND) as i64,
            offset: self.offset,
        }
    }

    /// In nanoseconds. As in Go, it stops at about 292 years.
    pub(crate) fn since(self, earlier: Self) -> i64 {
        (self.unix_nanos() - earlier.unix_nanos()).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    fn days(self) -> i64 {
        self.seconds.wrapping_add(self.offset).div_euclid(SECONDS_PER_DAY)
    }

    pub(crate) fn second_of_day(self) -> i64 {
        self.seconds.wrapping_add(self.offset).rem_euclid(SECONDS_PER_DAY)
    }

    pub(crate) fn date(self) -> Date {
        let days = self.days() + DAYS_TO_EPOCH;
        let of_era = days.rem_euclid(DAYS_PER_ERA);
        let year_of_era = (of_era - of_era / 1460 + of_era / 36_524 - of_era / 146_096) / 365;
        let of_year = of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
        let months_since_march = (5 * of_year + 2) / 153;
        let month = (months_since_march + 2) % 12 + 1;
        Date {
            year: days.div_euclid(DAYS_PER_ERA) * 400 + year_of_era + i64::from(month <= 2),
            month,
            day: of_year - (153 * months_since_march + 2) / 5 + 1,
        }
    }

    pub(crate) fn day_of_year(self) -> i64 {
        let new_year = Date {
            month: 1,
            day: 1,
            ..self.date()
        };
        self.days() - new_year.days() + 1
    }

    /// The same time of day on another date.
    pub(crate) fn on(self, date: Date) -> Self {
        let seconds = self
            .seconds
            .wrapping_add((date.days() - self.days()).wrapping_mul(SECONDS_PER_DAY));
        Self { seconds, ..self }
    }
}

impl Date {
    /// Since 1970. A month or a day that is out of range runs over into the next.
    fn days(self) -> i64 {
        let months = self.year * 12 + self.month - 3;
        let (year, months_since_march) = (months.div_euclid(12), months.rem_euclid(12));
        let year_of_era = year.rem_euclid(400);
        let of_year = (153 * months_since_march + 2) / 5 + self.day - 1;
        let of_era = 365 * year_of_era + year_of_era / 4 - year_of_era / 100 + of_year;
        year.div_euclid(400) * DAYS_PER_ERA + of_era - DAYS_TO_EPOCH
    }
}
