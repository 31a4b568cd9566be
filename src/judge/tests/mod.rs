//! Tests the judge with the questions that the commands ask.

mod changes;
mod writes;
