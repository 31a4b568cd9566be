//! AdmissionReview v1 on the wire. kube's own types would build a tree of both objects for every review.

mod envelope;

use std::{borrow::Cow, sync::Arc};

use serde::Serialize;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{
    api::Api,
    catalog::{CrdChange, Detail, Kind, Owner},
    document::{Document, json},
    judge::OldObject,
    references::Holder,
    report::{admission::Outcome, text},
};

const API_VERSION: &str = "admission.k8s.io/v1";
const KIND: &str = "AdmissionReview";

/// Why a body is no review, in words that are safe to send back.
#[derive(Debug, thiserror::Error)]
#[error("the body is not an AdmissionReview of {API_VERSION}: {0}")]
pub struct NotAReview(String);

impl NotAReview {
    fn because(cause: impl std::fmt::Display) -> Self {
        Self(text::escape(&text::cut(&cause.to_string(), 300)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Operation {
    #[default]
    Create,
    Update,
    Delete,
    Connect,
}

impl Operation {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Default)]
pub struct Request<'a> {
    uid: Cow<'a, str>,
    api: Api<Cow<'a, str>>,
    pub sub_resource: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub namespace: Cow<'a, str>,
    pub operation: Operation,
    pub user: Cow<'a, str>,
    pub is_dry_run: bool,
    pub field_manager: Cow<'a, str>,
    pub object: Option<Document>,
    /// The old object is parsed only when it matters.
    old_object: Option<&'a str>,
    pub identity: Identity,
}

/// What Events and metrics say of the object, once its tree has been dropped.
#[derive(Default)]
pub struct Identity {
    pub uid: String,
    pub helm_release: String,
}

impl<'a> Request<'a> {
    /// Reads the whole body in one pass.
    pub fn parse(body: &'a [u8]) -> Result<Self, NotAReview> {
        let body = std::str::from_utf8(body).map_err(NotAReview::because)?;
        envelope::read(body).map_err(NotAReview::because)
    }

    pub fn api(&self) -> Api<&str> {
        self.api.borrowed()
    }

    /// Returns the new object, for as long as it is kept.
    pub fn holder(&self) -> Option<Holder<'_>> {
        Some(Holder {
            api: self.api(),
            root: self.object.as_ref()?.root(),
        })
    }

    /// Fills in [`Self::identity`], while the object is still kept.
    pub fn note_identity(&mut self) {
        if let Some(holder) = self.holder() {
            self.identity = Identity {
                uid: text::cut(holder.metadata("uid"), 64),
                helm_release: text::cut(holder.helm_release(), 64),
            };
        }
    }

    pub fn old_object(&self) -> OldObject<'a> {
        self.old_object.map_or(OldObject::Absent, OldObject::Json)
    }

    /// Returns the update or delete of a CRD, unless that CRD is being deleted already.
    pub fn crd_change(&self) -> Option<CrdChange> {
        let document = json::parse(self.old_object?).ok()?;
        let old = Holder {
            api: self.api(),
            root: document.root(),
        };
        let new = self
            .holder()
            .filter(|_| self.operation == Operation::Update);
        if old.is_being_deleted() {
            return None;
        }
        let detail = if new.is_some() {
            Detail::Schemas
        } else {
            Detail::Versions
        };
        let before = Arc::new(Kind::from_crd(old.root, detail)?);
        let after = match new {
            Some(new) => Some(Arc::new(Kind::from_crd(new.root, detail)?)),
            None => None,
        };
        Some(CrdChange {
            helm_release: old.helm_release().into(),
            owners: old.owners().map(Owner::of).collect(),
            has_new_writer: new
                .is_some_and(|new| !new.field_managers().is_subset(&old.field_managers())),
            ignored: new.unwrap_or(old).ignored().into(),
            ..CrdChange::new(before, after)
        })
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn review(request: Value) -> Vec<u8> {
        json!({"apiVersion": API_VERSION, "kind": KIND, "request": request})
            .to_string()
            .into()
    }

    #[test]
    fn the_least_request_is_read_and_answered_under_its_uid() {
        let body = review(
            json!({"uid": "a\"b", "kind": {}, "operation": "DELETE", "object": null, "options": null}),
        );
        let request = Request::parse(&body).unwrap();
        assert!(
            request.holder().is_none() && request.crd_change().is_none() && !request.is_dry_run
        );

        let answer: Value =
            serde_json::from_slice(&request.answer(&Outcome::note("hm\n".into()))).unwrap();
        assert_eq!(
            answer["response"],
            json!({"uid": "a\"b", "allowed": true, "warnings": ["gvkguard: hm\\n"]})
        );
    }

    #[test]
    fn the_writer_is_read() {
        let body = review(
            json!({"uid": "1", "kind": {}, "operation": "UPDATE", "dryRun": true,
                                 "userInfo": {"username": "ann"}, "options": {"fieldManager": "helm"}}),
        );
        let request = Request::parse(&body).unwrap();
        assert_eq!(request.user, "ann");
        assert_eq!(request.field_manager, "helm");
        assert!(request.is_dry_run);
    }

    #[test]
    fn anything_else_is_refused_with_its_cause() {
        let old = String::from_utf8(review(
            json!({"uid": "1", "kind": {}, "operation": "CREATE"}),
        ))
        .unwrap()
        .replace("/v1", "/v1beta1");
        for (body, cause) in [
            (old.as_bytes(), "v1beta1"),
            (b"\xff", "utf-8"),
            (b"{}", "missing field"),
        ] {
            let error = Request::parse(body).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
