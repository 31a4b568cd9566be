//! Reads JSON into a [`Document`] in one pass.

use std::{fmt, ops::Range};

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Builder, Document, Value, json_cursor::Cursor, with_stack};

/// The bulk of `managedFields`, and never of interest.
pub const UNREAD_KEY: &str = "fieldsV1";

/// Runs `seed` on a whole input, with our limit on depth in place of serde_json's 128.
pub fn read<'de, R: serde_json::de::Read<'de>, S: DeserializeSeed<'de>>(
    mut deserializer: serde_json::Deserializer<R>,
    seed: S,
) -> serde_json::Result<S::Value> {
    deserializer.disable_recursion_limit();
    let value = seed.deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(value)
}

/// Reads JSON that the API server wrote.
pub fn parse(json: &str) -> serde_json::Result<Document> {
    read(
        serde_json::Deserializer::from_str(json),
        std::marker::PhantomData,
    )
}

/// Reads JSON from a file, where positions matter and keys may repeat.
pub(super) fn parse_source(json: &str, builder: Builder) -> serde_json::Result<Document> {
    let mut reader = Reader {
        builder,
        positions: Cursor::new(json),
    };
    read(serde_json::Deserializer::from_str(json), reader.root())?;
    Ok(reader.builder.finish())
}

impl<'de> de::Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = Reader {
            builder: Builder::for_object(4096),
            positions: Nowhere,
        };
        reader.root().deserialize(deserializer)?;
        Ok(reader.builder.finish())
    }
}

/// Tells where each token stands, which serde_json does not.
pub(super) trait Positions {
    /// Moves past the next key, scalar or bracket.
    fn token(&mut self) -> Range<usize>;
    /// Moves past the next value, with all inside it.
    fn skip_value(&mut self);
}

/// For objects from the API server, whose positions nobody asks for.
struct Nowhere;

impl Positions for Nowhere {
    fn token(&mut self) -> Range<usize> {
        0..0
    }

    fn skip_value(&mut self) {}
}

struct Reader<P> {
    builder: Builder,
    positions: P,
}

impl<P> Reader<P> {
    fn root(&mut self) -> NextValue<'_, P> {
        NextValue {
            reader: self,
            key_start: None,
            depth: 0,
        }
    }
}

struct NextValue<'a, P> {
    reader: &'a mut Reader<P>,
    key_start: Option<usize>,
    depth: usize,
}

impl<P: Positions> NextValue<'_, P> {
    fn add<E: de::Error>(self, scalar: Value<'_>) -> Result<(), E> {
        let span = self.reader.positions.token();
        self.reader.builder.add(scalar, span).map_err(E::custom)
    }

    fn open<E: de::Error>(&mut self, container: Value<'_>) -> Result<(), E> {
        let bracket = self.reader.positions.token();
        let span = self.key_start.unwrap_or(bracket.start)..bracket.end;
        self.reader.builder.add(container, span).map_err(E::custom)
    }

    fn close(self) {
        let bracket = self.reader.positions.token();
        self.reader.builder.close(bracket.end);
    }

    fn child(&mut self, key_start: Option<usize>) -> NextValue<'_, P> {
        NextValue {
            reader: self.reader,
            key_start,
            depth: self.depth + 1,
        }
    }
}

impl<'de, P: Positions> DeserializeSeed<'de> for NextValue<'_, P> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.depth % 16 == 15 {
            with_stack(|| deserializer.deserialize_any(self))
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de, P: Positions> Visitor<'de> for NextValue<'_, P> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.add(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.add(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.add(Value::Integer(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.add(i64::try_from(number).map_or(Value::Float(number as f64), Value::Integer))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.add(Value::Float(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.add(Value::Text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.open(Value::List)?;
        while items.next_element_seed(self.child(None))?.is_some() {}
        self.close();
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        self.open(Value::Map)?;
        while let Some(entry) = entries.next_key_seed(NextKey(&mut self.reader.builder))? {
            let key = self.reader.positions.token();
            match entry {
                Entry::Kept => entries.next_value_seed(self.child(Some(key.start)))?,
                Entry::Skipped => {
                    entries.next_value::<IgnoredAny>()?;
                    self.reader.positions.skip_value();
                }
            }
        }
        self.close();
        Ok(())
    }
}

enum Entry {
    Kept,
    Skipped,
}

struct NextKey<'a>(&'a mut Builder);

impl<'de> DeserializeSeed<'de> for NextKey<'_> {
    type Value = Entry;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Entry, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NextKey<'_> {
    type Value = Entry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Entry, E> {
        if key == UNREAD_KEY {
            return Ok(Entry::Skipped);
        }
        self.0.key(key);
        Ok(Entry::Kept)
    }
}
