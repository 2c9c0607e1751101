//! What the lints know of a program. It comes from the syntax of the files given, with no compiler and no imports.

mod body;
mod kinds;
mod requests;
mod shape;
pub(crate) mod syntax;
mod types;

use std::collections::{HashMap, HashSet};

use manifix_go::{File, Program, TypeDecl, ast, receiver_type};
use manifix_schema::Schema;

pub(crate) use body::{Body, Variable};
pub(crate) use kinds::{CustomKind, Resource, go_package, regular_plural};
pub(crate) use requests::Request;
pub(crate) use types::{Home, Name, Type};

use crate::rbac::{self, RbacMarker};

pub(crate) struct Code<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) schema: &'a Schema,
    /// Of every function and method.
    pub(crate) bodies: Vec<Body<'a>>,
    pub(crate) kinds: Vec<CustomKind<'a>>,
    pub(crate) requests: Vec<Request<'a>>,
    pub(crate) markers: Vec<RbacMarker<'a>>,
    packages: HashMap<usize, usize>,
    /// What each file's imports lead to, by the name that the file gives them.
    imports: HashMap<(usize, &'a str), Home<'a>>,
    types: HashMap<Name<'a>, (usize, TypeDecl<'a>)>,
    /// Indices of `bodies`, by package, receiver and name.
    functions: HashMap<(Home<'a>, Option<&'a str>, &'a str), usize>,
    callers: requests::Callers<'a>,
}

impl<'a> Code<'a> {
    pub(crate) fn new(program: &'a Program<'a>, schema: &'a Schema) -> Self {
        let packages = program.packages().iter().enumerate();
        let mut code = Self {
            program,
            schema,
            bodies: Vec::new(),
            kinds: Vec::new(),
            requests: Vec::new(),
            markers: rbac::markers(program),
            packages: packages
                .flat_map(|(index, it)| it.files.iter().map(move |&file| (file, index)))
                .collect(),
            imports: HashMap::new(),
            types: HashMap::new(),
            functions: HashMap::new(),
            callers: HashMap::new(),
        };
        for (index, file) in compiled(program) {
            code.add_file(index, file);
        }
        code.kinds = kinds::declared(&code);
        let mut callers = requests::Callers::new();
        for (index, body, call) in code.calls() {
            if let Some(called) = code.called(body, call) {
                callers.entry(called).or_default().push((index, call));
            }
        }
        code.callers = callers;
        code.requests = code.find_requests();
        code
    }

    fn add_file(&mut self, index: usize, file: &'a File<'a>) {
        let package = self.package(index);
        let home = Home::Shown(package);
        for import in file.imports() {
            let target = self
                .program
                .resolve(package, &import.path)
                .map_or(Home::Imported(&import.path), Home::Shown);
            if file.import(import.name()) == Some(import) {
                self.imports.insert((index, import.name()), target);
            }
        }
        self.types.extend(file.types().map(|declared| {
            (
                Name {
                    home,
                    name: declared.name(),
                },
                (index, declared),
            )
        }));
        for function in file.functions() {
            self.functions
                .insert((home, receiver_type(function), &function.name.name), self.bodies.len());
            self.bodies.push(Body::walk(index, function));
        }
    }

    pub(crate) fn file(&self, index: usize) -> &'a File<'a> {
        self.program
            .file(index)
            .expect("only the indices of parsed files are handed out")
    }

    pub(crate) fn package(&self, file: usize) -> usize {
        self.packages[&file]
    }

    fn home(&self, file: usize, qualifier: &'a str) -> Home<'a> {
        self.imports
            .get(&(file, qualifier))
            .copied()
            .unwrap_or(Home::Called(qualifier))
    }

    /// Every call, with the body that it is in and the index of that.
    pub(crate) fn calls(&self) -> impl Iterator<Item = (usize, &Body<'a>, &'a ast::Call)> {
        let bodies = self.bodies.iter().enumerate();
        bodies.flat_map(|(index, body)| body.calls.iter().map(move |&call| (index, body, call)))
    }

    pub(crate) fn method(&self, owner: Name<'a>, name: &'a str) -> Option<&Body<'a>> {
        self.functions
            .get(&(owner.home, Some(owner.name), name))
            .map(|&index| &self.bodies[index])
    }

    /// Whether a file does not parse, so that what seems missing may be there.
    pub(crate) fn has_unread_files(&self) -> bool {
        self.program.errors().next().is_some()
    }

    /// The packages that run under the operator's role: those with a controller or a marker, and what they import.
    /// A repository may also hold tools and tests, which run as somebody else.
    pub(crate) fn operator_packages(&self) -> HashSet<usize> {
        let is_controller =
            |body: &&Body| body.function.name.name == "Reconcile" || body.members.contains(&"NewControllerManagedBy");
        let files = self.bodies.iter().filter(is_controller).map(|body| body.file);
        let mut pending: Vec<_> = files
            .chain(self.markers.iter().map(|it| it.file))
            .map(|it| self.package(it))
            .collect();
        let mut reached = HashSet::new();
        while let Some(package) = pending.pop() {
            if reached.insert(package) {
                for &index in &self.program.packages()[package].files {
                    let homes = self
                        .file(index)
                        .imports()
                        .iter()
                        .map(|import| self.home(index, import.name()));
                    pending.extend(homes.filter_map(|home| if let Home::Shown(it) = home { Some(it) } else { None }));
                }
            }
        }
        reached
    }
}

/// The files that may go into the operator: not its tests, nor the scripts that `//go:build ignore` keeps out.
pub(crate) fn compiled<'a>(program: &'a Program<'a>) -> impl Iterator<Item = (usize, &'a File<'a>)> {
    program
        .files()
        .filter(|(_, file)| !file.source().is_test() && file.build_constraint() != Some("ignore"))
}
