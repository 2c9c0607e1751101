//! What the lints know about a program. It comes from the syntax of the given files alone: there is no compiler, and
//! imported packages are not read.
//!
//! A package, a type or a function is *local* if it is declared in the given files. Everything else is *external*.

mod body;
mod callers;
mod clients;
mod custom_kinds;
mod inference;
mod json_shape;
mod requests;
mod resources;
mod types;

use std::collections::{HashMap, HashSet};

use manifix_go::{File, Program, TypeDecl, ast, receiver_type};
use manifix_schema::Schema;

pub(crate) use body::{Body, Variable};
pub(crate) use custom_kinds::{CustomKind, STATUS_SUBRESOURCE_MARKER};
pub(crate) use requests::Request;
pub(crate) use resources::Resource;
pub(crate) use types::{PackageRef, Type, TypeName};

use crate::markers::{self, Grant, RbacMarker};

/// Files and packages are named by their indices in `program`, and functions by their indices in `bodies`.
pub(crate) struct Analysis<'a> {
    pub(crate) program: &'a Program<'a>,
    schema: &'a Schema,
    /// One for each function and method.
    pub(crate) bodies: Vec<Body<'a>>,
    /// Sorted by name.
    pub(crate) kinds: Vec<CustomKind<'a>>,
    pub(crate) requests: Vec<Request<'a>>,
    pub(crate) markers: Vec<RbacMarker<'a>>,
    packages_by_file: HashMap<usize, usize>,
    /// The package that each import leads to, by the importing file and the name that it gives the package.
    imports: HashMap<(usize, &'a str), PackageRef<'a>>,
    types: HashMap<TypeName<'a>, LocalType<'a>>,
    functions: HashMap<FunctionName<'a>, usize>,
    callers: callers::Callers<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct LocalType<'a> {
    pub(crate) file: usize,
    pub(crate) declared: TypeDecl<'a>,
}

#[derive(PartialEq, Eq, Hash)]
struct FunctionName<'a> {
    package: PackageRef<'a>,
    /// The type that it is a method of.
    receiver: Option<&'a str>,
    name: &'a str,
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(program: &'a Program<'a>, schema: &'a Schema) -> Self {
        let mut analysis = Self {
            program,
            schema,
            bodies: Vec::new(),
            kinds: Vec::new(),
            requests: Vec::new(),
            markers: markers::collect(program),
            packages_by_file: packages_by_file(program),
            imports: HashMap::new(),
            types: HashMap::new(),
            functions: HashMap::new(),
            callers: HashMap::new(),
        };
        for (index, file) in compiled_files(program) {
            analysis.add_imports(index, file);
            analysis.add_declarations(index, file);
        }
        // Each step needs the results of those before it.
        analysis.kinds = analysis.find_custom_kinds();
        analysis.callers = analysis.find_callers();
        analysis.requests = analysis.find_requests();
        analysis
    }

    fn add_imports(&mut self, index: usize, file: &'a File<'a>) {
        let importer = self.package_of(index);
        for import in file.imports() {
            let is_shadowed = file.import(import.name()) != Some(import);
            if is_shadowed {
                continue;
            }
            let package = match self.program.resolve(importer, &import.path) {
                Some(local) => PackageRef::Local(local),
                None => PackageRef::Path(&import.path),
            };
            self.imports.insert((index, import.name()), package);
        }
    }

    fn add_declarations(&mut self, index: usize, file: &'a File<'a>) {
        let package = PackageRef::Local(self.package_of(index));
        for declared in file.types() {
            let name = TypeName::new(package, declared.name());
            self.types.insert(name, LocalType { file: index, declared });
        }
        for function in file.functions() {
            let name = FunctionName {
                package,
                receiver: receiver_type(function),
                name: &function.name.name,
            };
            let body_index = self.bodies.len();
            self.functions.insert(name, body_index);
            self.bodies.push(Body::new(body_index, index, function));
        }
    }

    pub(crate) fn file(&self, index: usize) -> &'a File<'a> {
        self.program
            .file(index)
            .expect("only the indices of parsed files are handed out")
    }

    pub(crate) fn package_of(&self, file: usize) -> usize {
        self.packages_by_file[&file]
    }

    /// The package that a file means by the `a` of `a.B`.
    fn resolve_qualifier(&self, file: usize, qualifier: &'a str) -> PackageRef<'a> {
        match self.imports.get(&(file, qualifier)) {
            Some(&package) => package,
            None => PackageRef::Qualifier(qualifier),
        }
    }

    pub(crate) fn local_type(&self, name: TypeName<'a>) -> Option<LocalType<'a>> {
        self.types.get(&name).copied()
    }

    pub(crate) fn has_method(&self, owner: TypeName<'a>, name: &'a str) -> bool {
        self.functions.contains_key(&FunctionName {
            package: owner.package,
            receiver: Some(owner.name),
            name,
        })
    }

    /// Every call, with the body that it is in.
    pub(crate) fn calls(&self) -> impl Iterator<Item = (&Body<'a>, &'a ast::Call)> {
        self.bodies
            .iter()
            .flat_map(|body| body.calls.iter().map(move |&call| (body, call)))
    }

    /// What each RBAC marker that parses allows.
    pub(crate) fn grants(&self) -> impl Iterator<Item = &Grant> {
        self.markers.iter().filter_map(|marker| marker.grant.as_ref().ok())
    }

    /// If a file does not parse, what seems to be missing may be in it.
    pub(crate) fn has_syntax_errors(&self) -> bool {
        self.program.errors().next().is_some()
    }

    /// The packages that run under the operator's role: those with a controller or a marker, and what they import.
    /// A repository may also hold tools and tests, which run as another user.
    pub(crate) fn operator_packages(&self) -> HashSet<usize> {
        let mut pending = Vec::new();
        for body in &self.bodies {
            if body.name() == "Reconcile" || body.mentions("NewControllerManagedBy") {
                pending.push(self.package_of(body.file));
            }
        }
        for marker in &self.markers {
            pending.push(self.package_of(marker.file));
        }

        let mut reached = HashSet::new();
        while let Some(package) = pending.pop() {
            if reached.insert(package) {
                pending.extend(self.local_imports(package));
            }
        }
        reached
    }

    /// The local packages that a package imports.
    fn local_imports(&self, package: usize) -> Vec<usize> {
        let mut imported = Vec::new();
        for &file in &self.program.packages()[package].files {
            for import in self.file(file).imports() {
                if let PackageRef::Local(local) = self.resolve_qualifier(file, import.name()) {
                    imported.push(local);
                }
            }
        }
        imported
    }
}

fn packages_by_file(program: &Program) -> HashMap<usize, usize> {
    let mut packages = HashMap::new();
    for (index, package) in program.packages().iter().enumerate() {
        for &file in &package.files {
            packages.insert(file, index);
        }
    }
    packages
}

/// The files that may go into the operator: not its tests, nor the scripts that `//go:build ignore` keeps out.
pub(crate) fn compiled_files<'a>(program: &'a Program<'a>) -> impl Iterator<Item = (usize, &'a File<'a>)> {
    program
        .files()
        .filter(|(_, file)| !file.source().is_test() && file.build_constraint() != Some("ignore"))
}
