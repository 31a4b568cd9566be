//! What one schema has over another. `tests/e2e/fields.rs` compares the pruning with a real server.

use super::Fields;
use crate::testing::document;

fn fields(spec: &str) -> Fields {
    let schema = format!("{{properties: {{spec: {spec}}}}}")
        .replace("OPEN", "x-kubernetes-preserve-unknown-fields: true");
    Fields::of(&document(&schema).root())
}

#[test]
fn only_what_would_be_dropped_is_lacking() {
    let table: [(&str, &str, &[&str]); 8] = [
        (
            "{properties: {a: {}, b: {properties: {c: {}}}}}",
            "{properties: {a: {}}}",
            &["spec.b"],
        ),
        (
            "{items: {properties: {a: {}, b: {}}}}",
            "{items: {properties: {b: {}}}}",
            &["spec[].a"],
        ),
        (
            "{additionalProperties: {properties: {a: {}}}}",
            "{additionalProperties: {}}",
            &["spec.*.a"],
        ),
        ("{OPEN}", "{properties: {a: {}}}", &["spec.*"]),
        ("{properties: {a: {properties: {b: {}}}}}", "{OPEN}", &[]),
        ("{properties: {a: {}}}", "{additionalProperties: {}}", &[]),
        ("{items: {properties: {a: {}}}}", "{OPEN, items: {}}", &[]),
        ("{OPEN, items: {}}", "{OPEN, items: {}}", &[]),
    ];
    for (these, other, expected) in table {
        assert_eq!(
            fields(these).lacking_in(&fields(other)),
            expected,
            "{these} {other}"
        );
    }
}

#[test]
fn no_depth_of_a_schema_or_an_object_overflows_the_stack() {
    let deep = fields(&format!(
        "{}{{}}{}",
        "{items: ".repeat(4000),
        "}".repeat(4000)
    ));
    let object = document(&format!(
        "{{spec: {}{{a: 1}}{}}}",
        "[".repeat(9000),
        "]".repeat(9000)
    ));
    assert!(deep.unknown_in(object.root()).is_empty());
    assert_eq!(fields("{}").unknown_in(object.root()).len(), 1);
}

#[test]
fn a_crd_that_has_a_version_twice_loses_no_field_to_itself() {
    let crd = crate::testing::document(
        "spec: {group: a.example, names: {kind: A, plural: as}, versions: [
            {name: v1, schema: {openAPIV3Schema: {}}},
            {name: v1, schema: {openAPIV3Schema: {properties: {spec: {}}}}}]}",
    );
    let kind = crate::catalog::Kind::from_crd(crd.root(), crate::catalog::Detail::Schemas).unwrap();
    assert_eq!(kind.fields_lacking_in(&kind), [""; 0]);
}

#[test]
fn a_schema_lacks_only_what_the_other_takes_and_it_does_not() {
    use super::FieldLack::*;

    let schema = |field: &str| {
        Fields::of(&document(&format!("{{type: object, properties: {{a: {{{field}}}}}}}")).root())
    };
    for (own, other, lack) in [
        (
            "type: string, enum: [x]",
            "type: string, enum: [x, z]",
            Some(("a", Choice("\"z\"".into()))),
        ),
        (
            "type: string, enum: [x]",
            "type: string",
            Some(("a", Range)),
        ),
        ("type: string", "type: string, enum: [x]", None),
        (
            "type: string, maxLength: 3",
            "type: string, enum: [x]",
            None,
        ),
        ("type: integer", "type: number", Some(("a", Type))),
        ("x-kubernetes-int-or-string: true", "type: string", None),
        (
            "type: array, maxItems: 8",
            "type: array, maxItems: 16",
            Some(("a", Range)),
        ),
        (
            "type: integer, minimum: 1",
            "type: integer",
            Some(("a", Range)),
        ),
        (
            "type: integer",
            "type: integer, minimum: 1, maximum: 9",
            None,
        ),
        (
            "type: object, required: [b]",
            "type: object",
            Some(("a.b", Optional)),
        ),
        ("type: object", "type: object, required: [b]", None),
        (
            "type: object",
            "type: object, properties: {b: {type: string}}",
            Some(("a.b", Field)),
        ),
    ] {
        let expected = Vec::from_iter(lack.map(|(path, lack)| (path.to_owned(), lack)));
        assert_eq!(
            schema(own).lacks_of(&schema(other)),
            expected,
            "{own} against {other}"
        );
    }
}
