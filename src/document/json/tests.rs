//! The reader must agree with serde_json, on what is JSON and on what it holds.

use serde_json::{Value as Json, json};

use super::*;
use crate::document::{Node, Value};

/// Whatever could be mistaken for the end of a text or of a container.
const PIECES: [&str; 16] = [
    "\"",
    "\\",
    "\\\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "\n",
    "é",
    "😀",
    "\u{7f}",
    "a",
    " ",
    "sixteen and more",
];

fn random_text(rng: &mut fastrand::Rng) -> String {
    let pieces = (0..rng.usize(..12)).map(|_| PIECES[rng.usize(..PIECES.len())]);
    pieces.collect()
}

fn random_json(rng: &mut fastrand::Rng, depth: usize) -> Json {
    let items = 0..rng.usize(..5);
    match rng.usize(..if depth == 0 { 5 } else { 9 }) {
        0 => Json::Null,
        1 => json!(rng.bool()),
        2 => json!(rng.i64(..) >> rng.u32(..64)),
        3 => json!(f64::from(rng.i32(..)) / 8.0 * [1.0, 1e30][rng.usize(..2)]),
        4 => json!(random_text(rng)),
        5 | 6 => items.map(|_| random_json(rng, depth - 1)).collect(),
        _ => items
            .map(|_| (random_text(rng), random_json(rng, depth - 1)))
            .collect(),
    }
}

fn random_source(rng: &mut fastrand::Rng) -> String {
    let value = random_json(rng, 4);
    if rng.bool() {
        format!("{value}")
    } else {
        format!(" {value:#}\r\n")
    }
}

fn assert_holds(node: Node<'_>, expected: &Json, source: &str) {
    let children: Vec<(&str, &Json)> = match (node.value(), expected) {
        (Value::List, Json::Array(items)) => items.iter().map(|item| ("", item)).collect(),
        (Value::Map, Json::Object(map)) => map.iter().map(|(key, it)| (&**key, it)).collect(),
        (scalar, _) => {
            let found = match scalar {
                Value::Bool(value) => json!(value),
                Value::Integer(value) => json!(value),
                Value::Float(value) => json!(value),
                Value::Text(value) => json!(value),
                _ => Json::Null,
            };
            assert_eq!(&found, expected, "{source}");
            let written: Json = serde_json::from_str(&source[node.span()]).unwrap();
            return assert_eq!(&written, expected, "{source}");
        }
    };
    let children = Vec::from_iter(children.into_iter().filter(|(_, it)| !it.is_null()));
    assert_eq!(node.children().count(), children.len(), "{source}");
    for (child, (key, expected)) in node.children().zip(children) {
        assert_eq!(child.key(), key, "{source}");
        assert_holds(child, expected, source);
    }
}

#[test]
fn any_json_is_read_as_serde_json_reads_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let source = random_source(&mut rng);
        let expected = serde_json::from_str(&source).unwrap();
        assert_holds(parse(&source).unwrap().root(), &expected, &source);
    }
}

#[test]
fn damaged_json_is_refused_where_serde_json_refuses_it() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut source = Vec::from_iter(random_source(&mut rng).chars());
        let place = rng.usize(..source.len());
        let new = rng.choice("\"\\{}[],:0-.enu\t\0".chars().collect::<Vec<_>>());
        match rng.usize(..3) {
            0 => source.truncate(place),
            1 => drop(source.remove(place)),
            _ => source.insert(place, new.unwrap()),
        }
        let source = String::from_iter(source);
        let is_json = serde_json::from_str::<Json>(&source).is_ok();
        assert_eq!(parse(&source).is_ok(), is_json, "{source}");
        refused += usize::from(!is_json);
    }
    assert!((1000..4900).contains(&refused), "{refused}");
}

#[test]
fn numbers_are_read_alike_on_either_side_of_the_short_way() {
    let mut numbers =
        Vec::from(["0", "-0", "00", "01", "1.5", "1e2", "1 ", "-", "1x"].map(String::from));
    numbers.extend((15..22).map(|digits| "9".repeat(digits)));
    for number in numbers {
        let source = format!("[{number}]");
        match serde_json::from_str(&source) {
            Ok(expected) if number.len() < 19 => {
                assert_holds(parse(&source).unwrap().root(), &expected, &source);
            }
            Ok(_) => {
                let document = parse(&source).unwrap();
                let value = document.root().children().next().unwrap().value();
                assert_eq!(value, Value::Float(number.parse().unwrap()));
            }
            Err(_) => assert!(parse(&source).is_err(), "{source}"),
        }
    }
}

#[test]
fn texts_stay_whole_around_escapes_skipped_parts_and_repeated_keys() {
    let source = r#" {"a": "é", "managedFields": [{"fieldsV1": {"f:\"x": {}}}], "fieldsV1": 1, "b\n": "1\t", "c": {"d": "old", "\u0064": "new"}, "a": "last"}"#;
    let document = parse_into(source, Builder::for_file(0, 100)).unwrap();
    let keys = Vec::from_iter(document.root().children().map(Node::key));
    assert_eq!(keys, ["managedFields", "fieldsV1", "b\n", "c", "a"]);
    assert_eq!(document.root().get("managedFields").unwrap().size(), 2);
    let paths: [&[&str]; 3] = [&["a"], &["b\n"], &["c", "d"]];
    let texts = paths.map(|path| document.root().text_at(path));
    assert_eq!(texts, ["last", "1\t", "new"]);
}

#[test]
fn a_skip_ends_with_its_value_and_fails_on_a_part_of_one() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let value = json!([random_json(&mut rng, 4)]).to_string();
        let source = format!(" {value}{}", random_text(&mut rng));
        assert_eq!(Reader::new(&source).skip().unwrap(), value);

        let part = &value[..value.floor_char_boundary(rng.usize(..value.len()))];
        assert!(Reader::new(part).skip().is_err(), "{part}");
    }
}

#[test]
fn backslashes_count_across_the_edge_of_a_block() {
    for (filler, backslashes) in (0..130).flat_map(|filler| [1, 2, 3, 70].map(|n| (filler, n))) {
        let text = format!("{}{}\"]", "a".repeat(filler), "\\".repeat(backslashes));
        let value = json!([text, "\\".repeat(backslashes)]).to_string();
        assert_eq!(Reader::new(&format!("{value}]")).skip().unwrap(), value);
    }
}

#[test]
fn an_error_names_its_cause_and_its_place() {
    for (source, error) in [
        ("", "expected value, found EOF at byte 0"),
        ("[1 2]", "expected `,` or `]` at byte 3"),
        ("{\"a\" 1}", "expected `:` at byte 5"),
        ("{1: 2}", "invalid type: expected text at byte 1"),
        ("[\"\\x\"]", "invalid escape at byte 1"),
        ("[01]", "invalid number at byte 1"),
        (
            "{\"managedFields\": [{\"fieldsV1\": {",
            "a bracket is not closed at byte 32",
        ),
        ("1 1", "expected the end of the text at byte 2"),
    ] {
        assert_eq!(parse(source).unwrap_err().to_string(), error);
    }
}
