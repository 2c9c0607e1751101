//! Finds the requests that the code makes to the API server, through controller-runtime or client-go.

use std::collections::HashSet;

use manifix_diagnostic::Span;
use manifix_go::ast::{self, Expression};
use manifix_go::unquote;

use super::{Analysis, Body, PackageRef, Resource, TypeName};
use crate::syntax::{as_call, as_literal, callee, field_value, is_named, last_name, receiver};

/// What watching a kind needs, and so what reading it from the manager's cache needs.
const WATCH_VERBS: &[&str] = &["list", "watch"];

/// Stands for a subresource whose name is not a literal.
const UNKNOWN_SUBRESOURCE: &str = "*";

/// A call that needs a permission.
pub(crate) struct Request<'a> {
    pub(crate) file: usize,
    pub(crate) body: usize,
    pub(crate) call: &'a ast::Call,
    /// The name of the called method.
    pub(crate) span: Span,
    pub(crate) resource: Resource<'a>,
    pub(crate) subresource: Option<String>,
    pub(crate) verbs: Vec<&'static str>,
    /// Whether it reads from the manager's cache, which adds `list` and `watch` to its verbs.
    pub(crate) is_cached: bool,
}

impl Request<'_> {
    pub(crate) fn is_status_write(&self) -> bool {
        self.subresource.as_deref() == Some("status") && self.verbs != ["get"]
    }

    pub(crate) fn has_unknown_subresource(&self) -> bool {
        self.subresource.as_deref() == Some(UNKNOWN_SUBRESOURCE)
    }

    /// What a role has to name in order to allow it, such as `deployments` or `deployments/status`.
    pub(crate) fn target(&self) -> String {
        match &self.subresource {
            Some(subresource) => format!("{}/{subresource}", self.resource.plural),
            None => self.resource.plural.clone(),
        }
    }
}

/// A call to controller-runtime, such as `r.Update(ctx, pod)`. The type of the object decides the resource.
struct RuntimeCall<'a> {
    object: &'a Expression,
    verbs: &'static [&'static str],
    /// `None` for a watch.
    client: Option<&'a Expression>,
}

/// A call to client-go, such as `AppsV1().Deployments(namespace).Get(…)`.
struct ClientsetCall<'a> {
    resource: Resource<'a>,
    subresource: Option<&'static str>,
    verb: &'static str,
}

/// What one call asks of one resource.
struct Access<'a> {
    resource: Resource<'a>,
    subresource: Option<String>,
    verbs: Vec<&'static str>,
    is_cached: bool,
}

impl<'a> Analysis<'a> {
    pub(super) fn find_requests(&self) -> Vec<Request<'a>> {
        let uncached_kinds = self.uncached_kinds();
        let mut requests = Vec::new();
        for (body, call) in self.calls() {
            let Some(method) = last_name(&call.func) else { continue };
            for access in self.accesses(body, call, &uncached_kinds) {
                requests.push(Request {
                    file: body.file,
                    body: body.index,
                    call,
                    span: self.file(body.file).token_span(method.pos),
                    resource: access.resource,
                    subresource: access.subresource,
                    verbs: access.verbs,
                    is_cached: access.is_cached,
                });
            }
        }
        requests
    }

    /// Whether a call is plainly a request through a client, even if its kind is not known.
    pub(crate) fn is_client_call(&self, body: &Body<'a>, call: &'a ast::Call) -> bool {
        if self.as_clientset_call(call).is_some() {
            return true;
        }
        let Some(runtime_call) = self.as_runtime_call(body, call) else {
            return false;
        };
        let Some(client) = runtime_call.client else {
            return false;
        };
        let object_type = self.type_name_of(body, runtime_call.object);
        let is_kind = object_type.is_some_and(|name| self.resource_of(name).is_some());
        is_kind || self.is_named_like_client(body, client)
    }

    /// There are several if the call is in a helper that is passed objects of several kinds.
    fn accesses(&self, body: &Body<'a>, call: &'a ast::Call, uncached: &HashSet<TypeName<'a>>) -> Vec<Access<'a>> {
        if let Some(clientset_call) = self.as_clientset_call(call) {
            return vec![Access {
                resource: clientset_call.resource,
                subresource: clientset_call.subresource.map(String::from),
                verbs: vec![clientset_call.verb],
                is_cached: false,
            }];
        }
        let Some(RuntimeCall { object, verbs, client }) = self.as_runtime_call(body, call) else {
            return Vec::new();
        };
        let subresource = client.and_then(subresource_of);
        let is_read = subresource.is_none() && (verbs.contains(&"get") || verbs.contains(&"list"));
        let uses_cache = is_read && client.is_some_and(|client| self.reads_from_cache(body, client));

        let mut accesses = Vec::new();
        for object_type in self.possible_types(body, object).into_iter().flatten() {
            let kind = match callee(call) {
                "List" => object_type.list_item().unwrap_or(object_type),
                _ => object_type,
            };
            let Some(resource) = self.resource_of(kind) else {
                continue;
            };
            let is_cached = uses_cache && !uncached.contains(&kind);
            let mut verbs = verbs.to_vec();
            if is_cached {
                verbs.extend(WATCH_VERBS);
            }
            accesses.push(Access {
                resource,
                subresource: subresource.clone(),
                verbs,
                is_cached,
            });
        }
        accesses
    }

    fn as_runtime_call(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<RuntimeCall<'a>> {
        let receiver = receiver(call)?;
        let watched = match (callee(call), call.args.as_slice()) {
            ("Watch" | "Watches", [source, ..]) if is_kind_source(source) => field_value(as_literal(source)?, "Type")?,
            ("For" | "Owns" | "Watches" | "WatchesMetadata", [object, ..]) if builds_controller(body) => object,
            ("Kind", [_, object, ..]) if is_named(receiver, "source") => object,
            ("IndexField", [_, object, _, _]) => object,
            _ => return self.as_call_through_client(body, call),
        };
        Some(RuntimeCall {
            object: watched,
            verbs: WATCH_VERBS,
            client: None,
        })
    }

    fn as_call_through_client(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<RuntimeCall<'a>> {
        let receiver = receiver(call)?;
        let is_package_function = matches!(
            self.called_package(body, call),
            Some(PackageRef::Local(_) | PackageRef::Path(_))
        );
        let (client, object, verbs): (_, _, &[_]) = match (callee(call), call.args.as_slice()) {
            // These two are functions of `controllerutil`, and the rest are methods of a client.
            ("CreateOrUpdate", [_, client, object, _]) => (client, object, &["get", "create", "update"]),
            ("CreateOrPatch", [_, client, object, _]) => (client, object, &["get", "create", "patch"]),
            _ if is_package_function => return None,
            ("Get", [_, object, _, ..]) if subresource_of(receiver).is_some() => (receiver, object, &["get"]),
            ("Get", [_, _, object, ..]) => (receiver, object, &["get"]),
            ("List", [_, object, ..]) => (receiver, object, &["list"]),
            ("Create", [_, object, ..]) => (receiver, object, &["create"]),
            ("Update", [_, object, ..]) => (receiver, object, &["update"]),
            ("Patch", [_, object, _, ..]) => (receiver, object, &["patch"]),
            ("Delete", [_, object, ..]) => (receiver, object, &["delete"]),
            ("DeleteAllOf", [_, object, ..]) => (receiver, object, &["deletecollection"]),
            _ => return None,
        };
        let is_local_function = self.called_body(body, call).is_some();
        if is_local_function || !self.may_be_client(body, client) {
            return None;
        }
        Some(RuntimeCall {
            object,
            verbs,
            client: Some(client),
        })
    }

    fn as_clientset_call(&self, call: &ast::Call) -> Option<ClientsetCall<'a>> {
        let resource_call = as_call(receiver(call)?)?;
        let group_call = as_call(receiver(resource_call)?)?;
        let (subresource, verb) = match callee(call) {
            "Get" => (None, "get"),
            "List" => (None, "list"),
            "Watch" => (None, "watch"),
            "Create" => (None, "create"),
            "Update" => (None, "update"),
            "Delete" => (None, "delete"),
            "DeleteCollection" => (None, "deletecollection"),
            "UpdateStatus" => (Some("status"), "update"),
            "GetLogs" => (Some("log"), "get"),
            // A sixth argument would name a subresource.
            "Patch" if call.args.len() < 6 => (None, "patch"),
            _ => return None,
        };
        let package = callee(group_call).to_lowercase();
        let plural = callee(resource_call).to_lowercase();
        Some(ClientsetCall {
            resource: self.built_in_resource(&package, &plural)?,
            subresource,
            verb,
        })
    }
}

/// Whether it is `&source.Kind{Type: …}`, by which older versions of controller-runtime name what to watch.
fn is_kind_source(argument: &Expression) -> bool {
    as_literal(argument).is_some_and(|literal| is_named(&literal.typ, "Kind"))
}

/// `For` is a common name, so it counts as a watch only in a function that builds a controller.
fn builds_controller(body: &Body) -> bool {
    let builder_methods = ["NewControllerManagedBy", "ControllerManagedBy", "Owns", "Watches"];
    builder_methods.iter().any(|method| body.mentions(method))
}

/// The subresource that `Status()` or `SubResource("scale")` is a client for.
fn subresource_of(client: &Expression) -> Option<String> {
    let call = as_call(client)?;
    match (callee(call), call.args.as_slice()) {
        ("Status", []) => Some("status".into()),
        ("SubResource", [Expression::BasicLit(name)]) => unquote(&name.value),
        ("SubResource", _) => Some(UNKNOWN_SUBRESOURCE.into()),
        _ => None,
    }
}
