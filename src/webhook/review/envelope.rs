//! Picks the parts of a [`Request`] out of the JSON of a review, and skips the rest.

use std::borrow::Cow;

use serde::{Deserialize, de::Error};
use serde_json::value::RawValue;

use super::{API_VERSION, Identity, KIND, Request};
use crate::{
    api::Api,
    document::{Document, json},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: Fields<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields<'a> {
    #[serde(borrow)]
    uid: Cow<'a, str>,
    #[serde(borrow)]
    kind: GroupVersionKind<'a>,
    #[serde(borrow)]
    operation: Cow<'a, str>,
    sub_resource: Option<Cow<'a, str>>,
    name: Option<Cow<'a, str>>,
    namespace: Option<Cow<'a, str>>,
    #[serde(borrow)]
    user_info: Option<UserInfo<'a>>,
    #[serde(borrow)]
    options: Option<Options<'a>>,
    dry_run: Option<bool>,
    object: Option<Document>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct GroupVersionKind<'a> {
    #[serde(borrow, default)]
    group: Cow<'a, str>,
    #[serde(borrow, default)]
    version: Cow<'a, str>,
    #[serde(borrow, default)]
    kind: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
struct UserInfo<'a> {
    #[serde(borrow, default)]
    username: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options<'a> {
    #[serde(borrow, default)]
    field_manager: Cow<'a, str>,
}

/// Reads the request of a review. Nothing else may be in `body`.
pub(super) fn read(body: &str) -> serde_json::Result<Request<'_>> {
    let Review {
        api_version,
        kind,
        request,
    } = json::from_str(body)?;
    if api_version != API_VERSION || kind != KIND {
        return Err(Error::custom(format_args!("it is {api_version} {kind}")));
    }
    let name = request.operation;
    let Ok(operation) = name.parse() else {
        return Err(Error::custom(format_args!("unknown operation `{name}`")));
    };
    Ok(Request {
        uid: request.uid,
        api: Api {
            group: request.kind.group,
            version: request.kind.version,
            kind: request.kind.kind,
        },
        sub_resource: request.sub_resource.unwrap_or_default(),
        name: request.name.unwrap_or_default(),
        namespace: request.namespace.unwrap_or_default(),
        operation,
        user: request.user_info.unwrap_or_default().username,
        is_dry_run: request.dry_run.unwrap_or_default(),
        field_manager: request.options.unwrap_or_default().field_manager,
        object: request.object,
        old_object: request.old_object.map(RawValue::get),
        identity: Identity::default(),
    })
}
