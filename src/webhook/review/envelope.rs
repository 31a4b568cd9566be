//! Picks the parts of a [`Request`] out of the JSON of a review, and skips the rest.

use std::borrow::Cow;

use super::{API_VERSION, KIND, Operation, Request};
use crate::{
    api::Api,
    document::json::{self, Error, Reader},
};

/// The request of a review, which must be all there is in `body`.
pub(super) fn read(body: &str) -> Result<Request<'_>, Error> {
    let mut reader = Reader::new(body);
    let (mut api_version, mut kind, mut request) = (None, None, None);
    reader.entries(|key, value| {
        match key {
            "apiVersion" => api_version = Some(value.text()?),
            "kind" => kind = Some(value.text()?),
            "request" => request = Some(read_request(value)?),
            _ => {}
        }
        Ok(())
    })?;
    reader.end()?;

    let api_version = required(api_version, "apiVersion", 0)?;
    let kind = required(kind, "kind", 0)?;
    if api_version != API_VERSION || kind != KIND {
        return Err(Error::at(0, format_args!("it is {api_version} {kind}")));
    }
    required(request, "request", 0)
}

fn required<T>(value: Option<T>, key: &str, map_start: usize) -> Result<T, Error> {
    value.ok_or_else(|| Error::at(map_start, format_args!("missing field `{key}`")))
}

fn read_request<'a>(reader: &mut Reader<'a>) -> Result<Request<'a>, Error> {
    let start = reader.position();
    let mut request = Request::default();
    let (mut uid, mut api, mut operation) = (None, None, None);
    reader.entries(|key, value| {
        match key {
            "uid" => uid = Some(value.text()?),
            "kind" => api = Some(read_api(value)?),
            "operation" => operation = Some(read_operation(value)?),
            "subResource" => request.sub_resource = value.text()?,
            "name" => request.name = value.text()?,
            "namespace" => request.namespace = value.text()?,
            "userInfo" => request.user = read_text_of("username", value)?,
            "options" => request.field_manager = read_text_of("fieldManager", value)?,
            "dryRun" => request.is_dry_run = value.boolean()?,
            "object" => request.object = Some(json::read_object(value)?),
            "oldObject" => request.old_object = Some(value.skip()?),
            _ => {}
        }
        Ok(())
    })?;
    request.uid = required(uid, "uid", start)?;
    request.api = required(api, "kind", start)?;
    request.operation = required(operation, "operation", start)?;
    Ok(request)
}

fn read_api<'a>(reader: &mut Reader<'a>) -> Result<Api<Cow<'a, str>>, Error> {
    let mut api = Api::default();
    reader.entries(|key, value| {
        match key {
            "group" => api.group = value.text()?,
            "version" => api.version = value.text()?,
            "kind" => api.kind = value.text()?,
            _ => {}
        }
        Ok(())
    })?;
    Ok(api)
}

fn read_operation(reader: &mut Reader<'_>) -> Result<Operation, Error> {
    let (start, name) = (reader.position(), reader.text()?);
    let known = Operation::ALL.into_iter().find(|it| it.name() == name);
    known.ok_or_else(|| Error::at(start, format_args!("unknown operation `{name}`")))
}

/// One text of a map. Empty if it is not there.
fn read_text_of<'a>(wanted: &str, reader: &mut Reader<'a>) -> Result<Cow<'a, str>, Error> {
    let mut text = Cow::default();
    reader.entries(|key, value| {
        if key == wanted {
            text = value.text()?;
        }
        Ok(())
    })?;
    Ok(text)
}
