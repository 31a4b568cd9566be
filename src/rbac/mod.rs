//! What service accounts may do with custom kinds, which tells what their programs use.

mod accounts;
mod rights;
mod roles;

pub use accounts::{Accounts, account_of};
pub use rights::Rights;
pub use roles::{RbacObject, Roles};
