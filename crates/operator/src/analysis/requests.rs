//! What the code asks of the API server.

use std::collections::{BTreeSet, HashMap, HashSet};

use manifix_diagnostic::Span;
use manifix_go::ast::{self, Expression};
use manifix_go::unquote;

use super::syntax::{as_call, as_literal, callee, embeds, is_named, keyed, last_name, receiver};
use super::{Body, Code, Home, Name, Resource, Type};

/// A call that needs a permission.
pub(crate) struct Request<'a> {
    pub(crate) body: usize,
    pub(crate) call: &'a ast::Call,
    /// Of the method's name.
    pub(crate) span: Span,
    pub(crate) resource: Resource<'a>,
    pub(crate) subresource: Option<String>,
    pub(crate) verbs: Vec<&'static str>,
    /// Whether it needs `list` and `watch` only because it reads from the manager's cache.
    pub(crate) is_cached: bool,
}

impl Request<'_> {
    pub(crate) fn is_status_write(&self) -> bool {
        self.subresource.as_deref() == Some("status") && self.verbs != ["get"]
    }
}

/// What a method of controller-runtime does with one of its arguments.
struct Action<'a> {
    object: &'a Expression,
    verbs: &'static [&'static str],
    client: Option<&'a Expression>,
}

/// The calls of each shown function, with the bodies that they are in.
pub(super) type Callers<'a> = HashMap<usize, Vec<(usize, &'a ast::Call)>>;

impl<'a> Code<'a> {
    pub(super) fn find_requests(&self) -> Vec<Request<'a>> {
        let uncached = self.uncached_kinds();
        let mut requests = Vec::new();
        for (index, body, call) in self.calls() {
            let Some(method) = last_name(&call.func) else { continue };
            let span = self.file(body.file).token_span(method.pos);
            let request = |resource, subresource, verbs, is_cached| Request {
                body: index,
                call,
                span,
                resource,
                subresource,
                verbs,
                is_cached,
            };
            if let Some((resource, subresource, verb)) = self.clientset_request(call) {
                requests.push(request(resource, subresource.map(String::from), vec![verb], false));
            } else if let Some(action) = self.action(body, call) {
                let subresource = action.client.and_then(subresource);
                let reads = subresource.is_none() && action.verbs.iter().any(|verb| matches!(*verb, "get" | "list"));
                let is_direct = |client| self.traced(index, client, |body, it| self.is_direct(body, it).then_some(()));
                let may_cache = reads
                    && action
                        .client
                        .is_some_and(|client| !is_direct(client).contains(&Some(())));
                for name in self.objects(index, action.object).into_iter().flatten() {
                    let item = name.name.strip_suffix("List").filter(|_| callee(call) == "List");
                    let name = Name {
                        name: item.unwrap_or(name.name),
                        ..name
                    };
                    let is_cached = may_cache && !uncached.contains(&name);
                    let cache_verbs = if is_cached { &["list", "watch"][..] } else { &[] };
                    let verbs = [action.verbs, cache_verbs].concat();
                    requests.extend(
                        self.resource(name)
                            .map(|it| request(it, subresource.clone(), verbs, is_cached)),
                    );
                }
            }
        }
        requests
    }

    /// Whether a call is a request through a client, whether or not its kind is known.
    pub(crate) fn is_client_call(&self, body: &Body<'a>, call: &'a ast::Call) -> bool {
        let is_evident = |action: Action<'a>| {
            let is_kind = self
                .type_of(body, action.object)
                .and_then(|it| self.resource(it.name()?))
                .is_some();
            action
                .client
                .is_some_and(|client| is_kind || self.lowercase(body, client).contains("client"))
        };
        self.clientset_request(call).is_some() || self.action(body, call).is_some_and(is_evident)
    }

    /// The types that an object may have, also where a helper takes it as a `client.Object`. None stands for unknown.
    pub(crate) fn objects(&self, body: usize, object: &'a Expression) -> Vec<Option<Name<'a>>> {
        let kind = |body: &Body<'a>, value| match self.type_of(body, value)? {
            Type::Pointer(target) => target.name(),
            _ => None,
        };
        Vec::from_iter(BTreeSet::from_iter(self.traced(body, object, kind)))
    }

    /// What `judge` says of a value or, where it cannot tell and the value is a parameter, of each caller's argument.
    fn traced<T>(
        &self,
        body: usize,
        value: &'a Expression,
        judge: impl Fn(&Body<'a>, &'a Expression) -> Option<T>,
    ) -> Vec<Option<T>> {
        let mut verdicts = Vec::new();
        let mut followed = HashSet::new();
        let mut pending = vec![(body, value)];
        while let Some((index, value)) = pending.pop() {
            let body = &self.bodies[index];
            match (
                judge(body, value),
                body.variable(value).and_then(|it| it.parameter),
                self.callers.get(&index),
            ) {
                (None, Some(nth), Some(_)) if !followed.insert((index, nth)) => {}
                (None, Some(nth), Some(callers)) => {
                    pending.extend(
                        callers
                            .iter()
                            .filter_map(|(caller, call)| Some((*caller, call.args.get(nth)?))),
                    );
                }
                (verdict, ..) => verdicts.push(verdict),
            }
        }
        verdicts
    }

    fn action(&self, body: &Body<'a>, call: &'a ast::Call) -> Option<Action<'a>> {
        let target = receiver(call)?;
        let watch = |object| {
            Some(Action {
                object,
                verbs: &["list", "watch"],
                client: None,
            })
        };
        let (client, object, verbs): (_, _, &[_]) = match (callee(call), call.args.as_slice()) {
            ("Watch" | "Watches", [source, ..]) if as_literal(source).is_some_and(|it| is_named(&it.typ, "Kind")) => {
                return watch(keyed(&as_literal(source)?.val, "Type")?);
            }
            ("For" | "Owns" | "Watches" | "WatchesMetadata", [object, ..]) if is_builder(body) => return watch(object),
            ("Kind", [_, object, ..]) if is_named(target, "source") => return watch(object),
            ("IndexField", [_, object, _, _]) => return watch(object),
            ("CreateOrUpdate", [_, client, object, _]) => (client, object, &["get", "create", "update"]),
            ("CreateOrPatch", [_, client, object, _]) => (client, object, &["get", "create", "patch"]),
            _ if matches!(
                self.package_called(body, call),
                Some(Home::Shown(_) | Home::Imported(_))
            ) =>
            {
                return None;
            }
            ("Get", [_, object, _, ..]) if subresource(target).is_some() => (target, object, &["get"]),
            ("Get", [_, _, object, ..]) => (target, object, &["get"]),
            ("List", [_, object, ..]) => (target, object, &["list"]),
            ("Create", [_, object, ..]) => (target, object, &["create"]),
            ("Update", [_, object, ..]) => (target, object, &["update"]),
            ("Patch", [_, object, _, ..]) => (target, object, &["patch"]),
            ("Delete", [_, object, ..]) => (target, object, &["delete"]),
            ("DeleteAllOf", [_, object, ..]) => (target, object, &["deletecollection"]),
            _ => return None,
        };
        let is_ours = self.called(body, call).is_none() && self.may_be_client(body, client);
        is_ours.then_some(Action {
            object,
            verbs,
            client: Some(client),
        })
    }

    /// Whether a value may be a client of the cluster that the operator runs in.
    fn may_be_client(&self, body: &Body<'a>, value: &'a Expression) -> bool {
        let written = self.lowercase(body, value);
        if ["remote", "workload", "fake"].iter().any(|word| written.contains(word)) {
            return false;
        }
        let Some(name) = self.type_of(body, value).and_then(|it| it.name()) else {
            return true;
        };
        match (self.declaration(name), name.home) {
            (Some((_, declared)), _) => ["Client", "Reader", "Writer"]
                .iter()
                .any(|it| embeds(declared.fields(), it)),
            (None, Home::Imported(path)) => path.starts_with("sigs.k8s.io/controller-runtime"),
            (None, _) => true,
        }
    }

    /// Whether a client seems to read from the server, and not from the manager's cache.
    fn is_direct(&self, body: &Body<'a>, client: &'a Expression) -> bool {
        let written = self.lowercase(body, client);
        let made_by = body
            .variable(client)
            .and_then(|it| it.latest)
            .and_then(as_call)
            .map(callee);
        ["reader", "uncached", "noncach", "nocach", "direct", "live"]
            .iter()
            .any(|word| written.contains(word))
            || matches!(made_by, Some("New" | "GetAPIReader"))
            || self
                .type_of(body, client)
                .and_then(|it| it.name())
                .is_some_and(|it| it.name == "Reader")
    }

    /// The kinds that are named where the manager's cache is switched off for some.
    fn uncached_kinds(&self) -> HashSet<Name<'a>> {
        let disables = |body: &&Body| {
            body.members
                .iter()
                .any(|it| matches!(*it, "DisableFor" | "ClientDisableCacheFor"))
        };
        let literals = self
            .bodies
            .iter()
            .filter(disables)
            .flat_map(|body| body.literals.iter().map(|it| (body.file, it)));
        literals
            .filter_map(|(file, literal)| self.spelt(file, &literal.typ)?.name())
            .collect()
    }

    /// client-go's `AppsV1().Deployments(namespace).Get(…)`.
    fn clientset_request(&self, call: &ast::Call) -> Option<(Resource<'a>, Option<&'static str>, &'static str)> {
        let collection = as_call(receiver(call)?)?;
        let package = callee(as_call(receiver(collection)?)?).to_lowercase();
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
            // Its sixth argument names a subresource.
            "Patch" if call.args.len() < 6 => (None, "patch"),
            _ => return None,
        };
        Some((
            self.built_in_plural(&package, &callee(collection).to_lowercase())?,
            subresource,
            verb,
        ))
    }

    fn lowercase(&self, body: &Body, expression: &Expression) -> String {
        let file = self.file(body.file);
        file.span(expression).of(file.text()).to_lowercase()
    }
}

/// `For` is a common name, so it counts only where a controller is put together.
fn is_builder(body: &Body) -> bool {
    body.members.iter().any(|name| {
        matches!(
            *name,
            "NewControllerManagedBy" | "ControllerManagedBy" | "Owns" | "Watches"
        )
    })
}

/// The subresource that `Status()` or `SubResource("scale")` is a client for.
fn subresource(client: &Expression) -> Option<String> {
    let call = as_call(client)?;
    match (callee(call), call.args.as_slice()) {
        ("Status", []) => Some("status".into()),
        ("SubResource", [Expression::BasicLit(name)]) => unquote(&name.value),
        ("SubResource", _) => Some("*".into()),
        _ => None,
    }
}
