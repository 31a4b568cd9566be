//! AdmissionReview v1 on the wire. kube's own types would build a tree of both objects for every review.

use std::{borrow::Cow, marker::PhantomData};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{
    api::Api,
    document::{Document, json},
    references::Holder,
    report::{admission::Outcome, text},
};

const API_VERSION: &str = "admission.k8s.io/v1";
const KIND: &str = "AdmissionReview";

#[derive(Debug, thiserror::Error)]
#[error("the body is not an AdmissionReview of {API_VERSION}: {0}")]
pub struct NotAReview(String);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Create, Self::Update, Self::Delete, Self::Connect];

    pub fn name(self) -> &'static str {
        ["CREATE", "UPDATE", "DELETE", "CONNECT"][self as usize]
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    #[serde(borrow)]
    api_version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Type<'a> {
    #[serde(borrow)]
    group: Cow<'a, str>,
    #[serde(borrow)]
    version: Cow<'a, str>,
    #[serde(borrow)]
    kind: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct User<'a> {
    #[serde(borrow)]
    username: Cow<'a, str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    #[serde(borrow)]
    uid: Cow<'a, str>,
    #[serde(borrow)]
    kind: Type<'a>,
    #[serde(borrow, default)]
    pub sub_resource: Cow<'a, str>,
    #[serde(borrow, default)]
    pub name: Cow<'a, str>,
    #[serde(borrow, default)]
    pub namespace: Cow<'a, str>,
    pub operation: Operation,
    #[serde(borrow, default)]
    user_info: User<'a>,
    dry_run: Option<bool>,
    pub object: Option<Document>,
    /// Only read when it matters.
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

impl<'a> Request<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self, NotAReview> {
        let refuse = |cause: &dyn std::fmt::Display| {
            NotAReview(text::escape(&text::cut(&cause.to_string(), 300)))
        };
        let body = std::str::from_utf8(body).map_err(|error| refuse(&error))?;
        let review: Review<'_> = json::read(serde_json::Deserializer::from_str(body), PhantomData)
            .map_err(|error| refuse(&error))?;
        if (&*review.api_version, &*review.kind) != (API_VERSION, KIND) {
            return Err(refuse(&format_args!(
                "it is {} {}",
                review.api_version, review.kind
            )));
        }
        Ok(review.request)
    }

    pub fn api(&self) -> Api<&str> {
        Api {
            group: &self.kind.group,
            version: &self.kind.version,
            kind: &self.kind.kind,
        }
    }

    pub fn user(&self) -> &str {
        &self.user_info.username
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run == Some(true)
    }

    pub fn holder(&self) -> Option<Holder<'_>> {
        Some(Holder {
            api: self.api(),
            root: self.object.as_ref()?.root(),
        })
    }

    pub fn old_object(&self) -> Option<Document> {
        json::parse(self.old_object?.get()).ok()
    }

    pub fn answer(&self, outcome: &Outcome) -> Vec<u8> {
        // Only with 403 does kubectl print the whole message.
        let status = outcome.denial().map(|message| Status {
            status: "Failure",
            code: 403,
            reason: "Forbidden",
            message,
        });
        let response = Response {
            uid: &self.uid,
            allowed: status.is_none(),
            status,
            warnings: outcome.warning_lines(),
        };
        let mut json = Vec::with_capacity(192);
        // Plain structs always serialize, and a Vec takes all.
        let _ = serde_json::to_writer(
            &mut json,
            &Answer {
                api_version: API_VERSION,
                kind: KIND,
                response,
            },
        );
        json
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    api_version: &'a str,
    kind: &'a str,
    response: Response<'a>,
}

#[derive(Serialize)]
struct Response<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Status {
    status: &'static str,
    code: u16,
    reason: &'static str,
    message: String,
}
