//! What the packages declare.

use std::collections::HashMap;

use manifix_go::ast::{self, Declaration, Expression};
use manifix_go::{File, Program, TypeDecl, receiver_type, unquote};

use crate::markers::{self, Setting, Target};
use crate::{Origin, Purpose};

pub(crate) struct Index<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) purpose: Purpose,
    /// In the order of the program's packages.
    pub(crate) packages: Vec<Package<'a>>,
    pub(crate) types: Vec<Declared<'a>>,
}

pub(crate) struct Package<'a> {
    pub(crate) name: Option<&'a str>,
    /// The files that controller-gen would load.
    pub(crate) files: Vec<Source<'a>>,
    /// Indexes into [`Index::types`].
    pub(crate) types: HashMap<&'a str, usize>,
    /// Methods by the name of their receiver's type.
    pub(crate) methods: HashMap<&'a str, Vec<&'a str>>,
    pub(crate) settings: Vec<Setting<'a>>,
    /// It is there only to be imported.
    pub(crate) is_vendored: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) index: usize,
    pub(crate) package: usize,
    pub(crate) file: &'a File<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) decl: TypeDecl<'a>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(program: &'a Program<'a>, purpose: Purpose) -> Self {
        let mut index = Self {
            program,
            purpose,
            packages: Vec::new(),
            types: Vec::new(),
        };
        for (number, parsed) in program.packages().iter().enumerate() {
            let source = |&index: &usize| {
                Some(Source {
                    index,
                    package: number,
                    file: program.file(index)?,
                })
            };
            let mut package = Package {
                name: parsed.name,
                files: parsed
                    .files
                    .iter()
                    .filter_map(source)
                    .filter(|source| source.file.is_loaded())
                    .collect(),
                types: HashMap::new(),
                methods: HashMap::new(),
                settings: Vec::new(),
                is_vendored: parsed.folder.contains(&"vendor"),
            };
            for &source in &package.files {
                for decl in source.file.types() {
                    package.types.insert(decl.name(), index.types.len());
                    index.types.push(Declared { source, decl });
                }
                for (receiver, method) in source.file.functions().filter_map(|it| Some((receiver_type(it)?, it))) {
                    package.methods.entry(receiver).or_default().push(&method.name.name);
                }
                package
                    .settings
                    .extend(markers::read(source.file.markers(), Target::Package));
            }
            index.packages.push(package);
        }
        index
    }
}

impl<'a> Package<'a> {
    pub(crate) fn setting(&self, name: &str) -> Option<&Setting<'a>> {
        self.settings.iter().find(|setting| setting.name() == name)
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = &'a Declaration> {
        self.files.iter().flat_map(|source| source.file.declarations())
    }

    pub(crate) fn constants(&self) -> impl Iterator<Item = &'a ast::ConstSpec> {
        self.declarations().flat_map(|declaration| match declaration {
            Declaration::Const(group) => group.specs.as_slice(),
            _ => &[],
        })
    }
}

impl<'a> Declared<'a> {
    pub(crate) fn settings(&self) -> Vec<Setting<'a>> {
        markers::read(self.source.file.markers_before(self.decl.start), Target::Type).collect()
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin {
            file: self.source.index,
            span: self.source.file.token_span(self.decl.spec.name.pos),
        }
    }
}

pub(crate) fn identifier(expression: &Expression) -> Option<&str> {
    match expression {
        Expression::Ident(identifier) => Some(&identifier.name),
        _ => None,
    }
}

pub(crate) fn string(expression: &Expression) -> Option<String> {
    match expression {
        Expression::BasicLit(literal) => unquote(&literal.value),
        _ => None,
    }
}
