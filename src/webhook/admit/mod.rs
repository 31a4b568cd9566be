//! Decides on a review. There is a file for each guard: `references`, `helm` and `crds`.

mod admission;
mod announcements;
mod crds;
mod dispatch;
mod dry_run_crds;
mod helm;
mod holder_scans;
mod references;
mod reviewer;
mod services;
#[cfg(test)]
mod tests;

pub use admission::Deadline;
pub use dispatch::review;
pub use reviewer::Reviewer;
