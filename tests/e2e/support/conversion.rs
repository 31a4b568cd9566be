//! A conversion webhook for carts, in which `v1alpha1` calls `size` what later versions call `volume`.

use axum::Router;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{Plane, tls};

async fn convert(body: String) -> ([(&'static str, &'static str); 1], String) {
    let mut review: Value = serde_json::from_str(&body).unwrap();
    let mut request = review["request"].take();
    let wanted = request["desiredAPIVersion"].clone();
    let field = if wanted.as_str().unwrap().ends_with("v1alpha1") {
        "size"
    } else {
        "volume"
    };
    for object in request["objects"].as_array_mut().unwrap() {
        object["apiVersion"] = wanted.clone();
        if let Some(spec) = object.get_mut("spec").and_then(Value::as_object_mut)
            && let Some(value) = spec.remove("size").or(spec.remove("volume"))
        {
            spec.insert(field.into(), value);
        }
    }
    review["response"] = json!({"uid": request["uid"], "result": {"status": "Success"}, "convertedObjects": request["objects"]});
    ([("content-type", "application/json")], review.to_string())
}

/// Returns the CRD's `spec.conversion`. The webhook runs until the runtime is dropped.
pub fn start(plane: &Plane) -> (Value, Runtime) {
    let (port, runtime) = tls::serve(plane, Router::new().fallback(convert));
    let client = json!({
        "url": format!("https://127.0.0.1:{port}/"),
        "caBundle": BASE64_STANDARD.encode(std::fs::read(plane.file("ca.crt")).unwrap()),
    });
    let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": client});
    (json!({"strategy": "Webhook", "webhook": webhook}), runtime)
}
