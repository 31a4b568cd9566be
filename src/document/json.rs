//! Reads JSON into a [`Document`] in one pass.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Builder, Document, Type, with_stack};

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
pub(super) fn parse_source(json: &str, mut builder: Builder) -> serde_json::Result<Document> {
    let value = Value {
        builder: &mut builder,
        source: json,
        offset: 0,
        depth: 0,
    };
    read(serde_json::Deserializer::from_str(json), value)?;
    Ok(builder.finish())
}

impl<'de> de::Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut builder = Builder::for_object(4096);
        Value {
            builder: &mut builder,
            source: "",
            offset: 0,
            depth: 0,
        }
        .deserialize(deserializer)?;
        Ok(builder.finish())
    }
}

/// Where the opening quote of `text` stands, if serde_json lent us that text from `source`.
fn position(source: &str, text: &str) -> Option<usize> {
    text.as_ptr()
        .addr()
        .checked_sub(source.as_ptr().addr() + 1)
        .filter(|&offset| offset < source.len())
}

struct Value<'a> {
    builder: &'a mut Builder,
    source: &'a str,
    /// Of the nearest key: serde_json tells no position for anything but text.
    offset: usize,
    depth: usize,
}

impl Value<'_> {
    fn add<E: de::Error>(&mut self, kind: Type, text: &str) -> Result<(), E> {
        self.builder.add(kind, text, self.offset).map_err(E::custom)
    }

    fn child(&mut self, offset: usize) -> Value<'_> {
        Value {
            builder: self.builder,
            source: self.source,
            offset,
            depth: self.depth + 1,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.depth % 16 == 15 {
            with_stack(|| deserializer.deserialize_any(self))
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(mut self) -> Result<(), E> {
        self.add(Type::Null, "")
    }

    fn visit_bool<E: de::Error>(mut self, value: bool) -> Result<(), E> {
        self.add(if value { Type::True } else { Type::False }, "")
    }

    fn visit_i64<E: de::Error>(mut self, _: i64) -> Result<(), E> {
        self.add(Type::Number, "")
    }

    fn visit_u64<E: de::Error>(mut self, _: u64) -> Result<(), E> {
        self.add(Type::Number, "")
    }

    fn visit_f64<E: de::Error>(mut self, _: f64) -> Result<(), E> {
        self.add(Type::Number, "")
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<(), E> {
        self.offset = position(self.source, text).unwrap_or(self.offset);
        self.add(Type::Text, text)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.add(Type::List, "")?;
        while items.next_element_seed(self.child(self.offset))?.is_some() {}
        self.builder.close();
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        self.add(Type::Map, "")?;
        while let Some(entry) = entries.next_key_seed(Key(self.child(self.offset)))? {
            match entry {
                Some(offset) => entries.next_value_seed(self.child(offset))?,
                None => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        self.builder.close();
        Ok(())
    }
}

/// Yields the key's position, or nothing if its value is to be skipped.
struct Key<'a>(Value<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        if key == UNREAD_KEY {
            return Ok(None);
        }
        self.0.builder.key(key);
        Ok(Some(position(self.0.source, key).unwrap_or(self.0.offset)))
    }
}
