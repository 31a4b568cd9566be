//! Finds what a log or an error says of missing APIs and fields. It keeps nothing else of the text.

use std::{collections::HashMap, sync::Arc};

use super::{
    lines::Lines,
    logged_error::{LoggedError, Sighting, may_be_same},
    wordings::{Context, Wordings},
};

pub const MAX_LOGGED_ERRORS: usize = 500;
/// A stack trace may name the API this many lines before or after it says that one is missing.
const NEARBY_LINES: usize = 30;

/// Takes a log of any size in pieces, in bounded memory.
#[derive(Clone)]
pub struct Scanner {
    lines: Lines,
    tally: Tally,
}

#[derive(Clone)]
struct Tally {
    wordings: Arc<Wordings>,
    context: Context,
    sightings: Vec<Sighting>,
    places: HashMap<LoggedError, usize>,
    has_too_many: bool,
    line_number: usize,
    last_named: Option<usize>,
    /// The number of the first line that has named no API, of those that a later line may still explain.
    unnamed: Option<(usize, Sighting)>,
}

pub struct LoggedErrors {
    /// Each error is listed once, in the order of the log.
    pub sightings: Vec<Sighting>,
    pub is_cut: bool,
}

impl LoggedErrors {
    pub fn errors(&self) -> Vec<LoggedError> {
        self.sightings.iter().map(|it| it.error.clone()).collect()
    }
}

impl Scanner {
    pub fn new() -> Result<Self, regex::Error> {
        let tally = Tally {
            wordings: Arc::new(Wordings::new()?),
            context: Context::default(),
            sightings: Vec::new(),
            places: HashMap::new(),
            has_too_many: false,
            line_number: 0,
            last_named: None,
            unnamed: None,
        };
        Ok(Self {
            lines: Lines::default(),
            tally,
        })
    }

    /// Takes the next bytes, which may end anywhere.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.lines.feed(bytes, |line| self.tally.read(line));
    }

    pub fn finish(mut self) -> LoggedErrors {
        self.lines.finish(|line| self.tally.read(line));
        let mut tally = self.tally;
        if let Some((_, unnamed)) = tally.unnamed.take() {
            tally.add(unnamed);
        }
        // A watch stalls for the absence that another line has told of.
        let absent = Vec::from_iter(
            tally
                .places
                .keys()
                .filter(|it| matches!(it, LoggedError::Absent(..))),
        );
        tally.sightings.retain(|sighting| match &sighting.error {
            LoggedError::Stalled(api) => {
                let mut apis = absent.iter().filter_map(|it| it.api());
                !apis.any(|other| may_be_same(api.borrowed(), other.borrowed()))
            }
            _ => true,
        });
        LoggedErrors {
            sightings: tally.sightings,
            is_cut: tally.has_too_many,
        }
    }
}

impl Tally {
    fn read(&mut self, line: &[u8]) {
        self.line_number += 1;
        let now = self.line_number;
        if let Some((_, unnamed)) = self.unnamed.take_if(|(then, _)| *then + NEARBY_LINES < now) {
            self.add(unnamed);
        }
        let mut said = self.wordings.read(line, &mut self.context);
        said.errors.dedup();
        for error in said.errors {
            let sighting = Sighting {
                error,
                count: 1,
                is_quiet: said.is_quiet,
                is_watch: said.is_watch,
            };
            match (&sighting.error, &mut self.unnamed) {
                (LoggedError::Unnamed, _)
                    if self
                        .last_named
                        .is_some_and(|then| now <= then + NEARBY_LINES) => {}
                (LoggedError::Unnamed, Some((_, earlier))) => earlier.count += 1,
                (LoggedError::Unnamed, None) => self.unnamed = Some((now, sighting)),
                (LoggedError::Absent(..) | LoggedError::Stalled(_), _) => {
                    (self.last_named, self.unnamed) = (Some(now), None);
                    self.add(sighting);
                }
                _ => self.add(sighting),
            }
        }
    }

    fn add(&mut self, new: Sighting) {
        if let Some(known) = self
            .places
            .get(&new.error)
            .and_then(|it| self.sightings.get_mut(*it))
        {
            known.count += new.count;
            known.is_quiet &= new.is_quiet;
            known.is_watch |= new.is_watch;
        } else if self.sightings.len() < MAX_LOGGED_ERRORS {
            self.places.insert(new.error.clone(), self.sightings.len());
            self.sightings.push(new);
        } else {
            self.has_too_many = true;
        }
    }
}
