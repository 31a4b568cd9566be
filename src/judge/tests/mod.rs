//! The judge, asked as the doors ask it.

mod changes;
mod writes;
