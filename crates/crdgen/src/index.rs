//! What the packages declare.

use std::collections::HashMap;

use manifix_go::ast::{self, Declaration};
use manifix_go::{File, Program, TypeDecl, receiver_type};

use crate::markers::catalog::Target;
use crate::markers::{self, ParsedMarker};
use crate::options::Purpose;
use crate::output::Origin;

pub(crate) struct Index<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) purpose: Purpose,
    /// In the order of the program's packages.
    pub(crate) packages: Vec<Package<'a>>,
    /// The types of all packages, in the order of their declarations.
    pub(crate) types: Vec<DeclaredType<'a>>,
}

pub(crate) struct Package<'a> {
    pub(crate) name: Option<&'a str>,
    /// The files that controller-gen would load.
    pub(crate) files: Vec<PackageFile<'a>>,
    /// Indexes into [`Index::types`]. Of two types with one name, the later is kept.
    pub(crate) types: HashMap<&'a str, usize>,
    /// The keys of `types`, sorted.
    pub(crate) type_names: Vec<&'a str>,
    /// The names of methods, by the name of their receiver's type.
    methods: HashMap<&'a str, Vec<&'a str>>,
    markers: Vec<ParsedMarker<'a>>,
    /// It is there only to be imported.
    pub(crate) is_vendored: bool,
}

/// A file, with what is needed to resolve the names in it and to report on it.
#[derive(Clone, Copy)]
pub(crate) struct PackageFile<'a> {
    /// Among the program's files.
    pub(crate) index: usize,
    /// An index into [`Index::packages`].
    pub(crate) package: usize,
    pub(crate) file: &'a File<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct DeclaredType<'a> {
    pub(crate) source: PackageFile<'a>,
    pub(crate) decl: TypeDecl<'a>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(program: &'a Program<'a>, purpose: Purpose) -> Self {
        let mut packages = Vec::new();
        let mut types = Vec::new();
        for (package_index, parsed) in program.packages().iter().enumerate() {
            let mut package = Package {
                name: parsed.name,
                files: Vec::new(),
                types: HashMap::new(),
                type_names: Vec::new(),
                methods: HashMap::new(),
                markers: Vec::new(),
                is_vendored: parsed.folder.contains(&"vendor"),
            };
            for &index in &parsed.files {
                if let Some(file) = program.file(index)
                    && file.is_loaded()
                {
                    package.add_file(
                        PackageFile {
                            index,
                            package: package_index,
                            file,
                        },
                        &mut types,
                    );
                }
            }
            package.type_names.extend(package.types.keys());
            package.type_names.sort();
            packages.push(package);
        }
        Self {
            program,
            purpose,
            packages,
            types,
        }
    }

    /// The package that declares the type at this index.
    pub(crate) fn package_of(&self, type_index: usize) -> &Package<'a> {
        &self.packages[self.types[type_index].source.package]
    }

    pub(crate) fn type_name(&self, type_index: usize) -> &'a str {
        self.types[type_index].decl.name()
    }
}

impl<'a> Package<'a> {
    fn add_file(&mut self, source: PackageFile<'a>, all_types: &mut Vec<DeclaredType<'a>>) {
        self.files.push(source);
        for decl in source.file.types() {
            self.types.insert(decl.name(), all_types.len());
            all_types.push(DeclaredType { source, decl });
        }
        for function in source.file.functions() {
            if let Some(receiver) = receiver_type(function) {
                self.methods.entry(receiver).or_default().push(&function.name.name);
            }
        }
        self.markers
            .extend(markers::parse_all(source.file.markers(), Target::Package));
    }

    /// The first of the package's own markers with this name.
    pub(crate) fn marker(&self, name: &str) -> Option<&ParsedMarker<'a>> {
        self.markers.iter().find(|marker| marker.is(name))
    }

    pub(crate) fn has_method(&self, type_name: &str, method: &str) -> bool {
        self.methods
            .get(type_name)
            .is_some_and(|methods| methods.contains(&method))
    }

    pub(crate) fn constants(&self) -> impl Iterator<Item = &'a ast::ConstSpec> {
        self.declarations().flat_map(|declaration| match declaration {
            Declaration::Const(group) => group.specs.as_slice(),
            _ => &[],
        })
    }

    /// The expressions that initialize the package's variables.
    pub(crate) fn variable_values(&self) -> impl Iterator<Item = &'a ast::Expression> {
        let specs = self.declarations().flat_map(|declaration| match declaration {
            Declaration::Variable(group) => group.specs.as_slice(),
            _ => &[],
        });
        specs.flat_map(|spec| &spec.values)
    }

    fn declarations(&self) -> impl Iterator<Item = &'a Declaration> {
        self.files.iter().flat_map(|source| source.file.declarations())
    }
}

impl<'a> DeclaredType<'a> {
    pub(crate) fn markers(&self) -> Vec<ParsedMarker<'a>> {
        markers::parse_all(self.source.file.markers_before(self.decl.start), Target::Type)
    }

    /// The name in its declaration.
    pub(crate) fn origin(&self) -> Origin {
        Origin {
            file: self.source.index,
            span: self.source.file.token_span(self.decl.spec.name.pos),
        }
    }
}
