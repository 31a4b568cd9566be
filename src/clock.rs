//! The date, for exemptions that end.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

/// Today, in UTC.
pub fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}
