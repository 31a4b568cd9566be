//! Both readers must give the same tree, with its numbers and positions.

use super::{Document, MAX_DEPTH, Node, Value, json, stream};
use crate::testing::document;

fn spans<'s>(source: &'s str, node: Node<'_>) -> Vec<&'s str> {
    let mut found = vec![&source[node.span()]];
    for child in node.children() {
        found.extend(spans(source, child));
    }
    found
}

fn values(document: &Document) -> Vec<Value<'_>> {
    document.root().children().map(Node::value).collect()
}

#[test]
fn numbers_keep_their_values() {
    use Value::{Float, Integer, Text};
    let yaml =
        document("[0, -12, 1_000, 0x1F, 017, 09, 1.5, -2e3, 9223372036854775807, '3', 1.2.3]");
    let expected = [
        Integer(0),
        Integer(-12),
        Integer(1000),
        Integer(31),
        Integer(15),
        Integer(9),
        Float(1.5),
        Float(-2000.0),
        Integer(i64::MAX),
        Text("3"),
        Text("1.2.3"),
    ];
    assert_eq!(values(&yaml), expected);

    let json = json::parse("[0, -12, 1.5, 18446744073709551615]").unwrap();
    assert_eq!(
        values(&json),
        [Integer(0), Integer(-12), Float(1.5), Float(u64::MAX as f64)]
    );
}

#[test]
fn each_yaml_value_knows_where_it_starts_and_ends() {
    let source = "a: 'ü x' # note\nb:\n  - 12\n  - {c: true}   # note\n\n# note\nd: plain text\n";
    let expected = [
        "'ü x'",
        "b:\n  - 12\n  - {c: true}",
        "12",
        "{c: true}",
        "true",
        "plain text",
    ];
    assert_eq!(spans(source, document(source).root())[1..], expected);
}

#[test]
fn each_json_value_knows_where_it_starts_and_ends() {
    let source = r#"{"a\"": "x\\", "b" : [ -1.5e+3,{"c":true} ]}"#;
    let expected = [
        source,
        r#""x\\""#,
        r#""b" : [ -1.5e+3,{"c":true} ]"#,
        "-1.5e+3",
        r#"{"c":true}"#,
        "true",
    ];
    assert_eq!(spans(source, document(source).root()), expected);
}

#[test]
fn a_copy_keeps_values_and_positions() {
    let source = "a: {b: [1, x]}";
    let whole = document(source);
    let part = whole.root().get("a").unwrap();
    let copy = part.to_document().unwrap();
    assert_eq!(spans(source, copy.root()), spans(source, part));
    assert_eq!(
        copy.root().children_at(&["b"]).next().unwrap().value(),
        Value::Integer(1)
    );
}

#[test]
fn keys_are_read_as_kubectl_reads_them() {
    let merged =
        document("base: &b {x: first, z: kept}\nuse: {<<: *b, x: second, x: last, gone: null}");
    let entries: Vec<_> = merged
        .root()
        .children_at(&["use"])
        .map(|node| (node.key(), node.as_str().unwrap()))
        .collect();
    assert_eq!(entries, [("z", "kept"), ("x", "last")]);
}

#[test]
fn a_stream_gives_the_objects_of_its_documents_and_lists() {
    let source = "{\"kind\": \"A\"} {\"kind\": \"B\"}\n---\n# only a note\n--- # note\nkind: PodList\napiVersion: v1\nitems: [{}, {kind: C}]\n";
    let mut kinds = Vec::new();
    for chunk in stream::split(source) {
        let document = chunk.parse(100).unwrap();
        kinds.extend(
            stream::objects(&document)
                .iter()
                .map(|object| object.kind.to_owned()),
        );
    }
    assert_eq!(kinds, ["A", "B", "Pod", "C"]);
}

#[test]
fn each_limit_is_named() {
    let too_deep = "[".repeat(MAX_DEPTH + 1);
    assert!(
        json::parse(&too_deep)
            .unwrap_err()
            .to_string()
            .contains("levels deep")
    );
    let too_many = stream::split("[1, 2, 3]")[0].parse(3).unwrap_err();
    assert_eq!(
        (too_many.offset, too_many.cause.as_str()),
        (7, "too large: more than 3 values")
    );
}
