//! Reads JSON into a [`Document`] with serde_json, at any depth that the API server takes.

use std::{fmt, ops::Range};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{Builder, Document, SyntaxError, Value, with_stack};

/// This key holds the bulk of a `managedFields` entry, and is skipped unless asked for.
pub const UNREAD_KEY: &str = "fieldsV1";
/// The size of a typical object, for one whose size is not known beforehand.
const USUAL_BYTES: usize = 8192;
/// So many levels fit on any stack, which spares ordinary objects the look at its size.
const SHALLOW: usize = 24;

/// Reads JSON that the API server wrote.
pub fn parse(json: &str) -> serde_json::Result<Document> {
    let mut reader = Reader::new(Builder::for_object(json.len()));
    reader.read(json)?;
    Ok(reader.builder.finish())
}

/// Also reads which fields each field manager owns.
pub fn parse_with_field_sets(json: &str) -> serde_json::Result<Document> {
    let mut reader = Reader::new(Builder::for_object(json.len()));
    reader.reads_field_sets = true;
    reader.read(json)?;
    Ok(reader.builder.finish())
}

/// Reads a document of a file, with the position of each value.
pub(super) fn parse_file(json: &str, max_nodes: usize) -> Result<Document, SyntaxError> {
    let mut reader = Reader::new(Builder::for_file(json.len(), max_nodes));
    reader.reads_field_sets = true;
    reader.source = Some(json);
    match reader.read(json) {
        Ok(()) => Ok(reader.builder.finish()),
        Err(error) => Err(SyntaxError {
            offset: reader.token.start,
            cause: error.to_string().split(" at line ").take(1).collect(),
        }),
    }
}

/// Reads a value that may have a [`Document`] in it.
pub fn from_str<'a, T: Deserialize<'a>>(json: &'a str) -> serde_json::Result<T> {
    let mut deserializer = deserializer(json);
    let value = T::deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(value)
}

/// The builder limits the depth, in place of serde_json's 128 levels.
fn deserializer(json: &str) -> serde_json::Deserializer<serde_json::de::StrRead<'_>> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    deserializer.disable_recursion_limit();
    deserializer
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut reader = Reader::new(Builder::for_object(USUAL_BYTES));
        deserializer.deserialize_any(&mut reader)?;
        Ok(reader.builder.finish())
    }
}

struct Reader<'a> {
    builder: Builder,
    reads_field_sets: bool,
    /// The text is kept if positions are wanted, since serde_json reports none.
    source: Option<&'a str>,
    /// Where the last token stands.
    token: Range<usize>,
    /// Where the key of the next value starts, if it has one.
    key_start: Option<usize>,
}

impl Reader<'_> {
    fn new(builder: Builder) -> Self {
        Self {
            builder,
            reads_field_sets: false,
            source: None,
            token: 0..0,
            key_start: None,
        }
    }

    fn read(&mut self, json: &str) -> serde_json::Result<()> {
        let mut deserializer = deserializer(json);
        deserializer.deserialize_any(self)?;
        deserializer.end()
    }

    /// Moves on to the token that serde_json has just read.
    #[inline(always)]
    fn advance(&mut self) -> Range<usize> {
        if let Some(source) = self.source {
            self.token = token_after(source, self.token.end);
        }
        self.token.clone()
    }

    #[inline(always)]
    fn add<E: de::Error>(&mut self, value: Value<'_>) -> Result<(), E> {
        let mut span = self.advance();
        if let (Some(key), Value::List | Value::Map) = (self.key_start.take(), value) {
            span.start = key;
        }
        self.builder.add(value, span).map_err(E::custom)
    }

    #[inline(always)]
    fn read_children<E>(&mut self, read: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        if self.builder.depth() < SHALLOW {
            read(self)?;
        } else {
            with_stack(|| read(self))?;
        }
        let end = self.advance().end;
        self.builder.close(end);
        Ok(())
    }
}

#[cold]
fn token_after(source: &str, position: usize) -> Range<usize> {
    let rest = source.get(position..).unwrap_or_default();
    let rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ':', ',']);
    let length = if rest.starts_with(['{', '}', '[', ']']) {
        1
    } else {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next();
        values.byte_offset()
    };
    let start = source.len() - rest.len();
    start..start + length
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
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

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.add(Value::List)?;
        self.read_children(|reader| {
            while items.next_element_seed(&mut *reader)?.is_some() {}
            Ok(())
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.add(Value::Map)?;
        self.read_children(|reader| {
            while let Some(is_read) = entries.next_key_seed(Key(reader))? {
                if is_read {
                    entries.next_value_seed(&mut *reader)?;
                } else {
                    entries.next_value::<IgnoredAny>()?;
                }
            }
            Ok(())
        })
    }
}

/// Hands a key to the builder, and tells whether its value is to be read.
struct Key<'r, 'a>(&'r mut Reader<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_, '_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        let reader = self.0;
        reader.key_start = Some(reader.advance().start);
        reader.builder.key(key);
        // Anywhere else, as in a schema, the key is one like any other.
        let is_field_set = key == UNREAD_KEY && reader.builder.is_in_item_of("managedFields");
        Ok(reader.reads_field_sets || !is_field_set)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_field_sets_of_managed_fields_are_left_unread() {
        let object = |entry| json!({"managedFields": [entry], "other": [{"fieldsV1": "a\n"}]});
        let whole = object(json!({"fieldsV1": {"f:a": {}}, "manager": "b"}));
        let plain = |document: Document| document.root().to_plain();
        let text = whole.to_string();
        assert_eq!(
            plain(parse(&text).unwrap()),
            object(json!({"manager": "b"}))
        );
        assert_eq!(plain(parse_with_field_sets(&text).unwrap()), whole);
    }
}
