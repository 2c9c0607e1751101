//! Go's types, in as much detail as the lints need.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type<'a> {
    Named(TypeName<'a>),
    Pointer(Box<Type<'a>>),
    Slice(Box<Type<'a>>),
    /// Holds the type of the values. That of the keys is not kept.
    Map(Box<Type<'a>>),
}

/// A predeclared name, such as `string`, counts as part of the package that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TypeName<'a> {
    pub(crate) package: PackageRef<'a>,
    pub(crate) name: &'a str,
}

/// The best that is known about which package a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum PackageRef<'a> {
    /// The index of a package among the given files.
    Local(usize),
    /// The import path of an external package.
    Path(&'a str),
    /// Only the `a` of `a.B`, because the code was pasted without that import.
    Qualifier(&'a str),
}

impl<'a> TypeName<'a> {
    pub(super) fn new(package: PackageRef<'a>, name: &'a str) -> Self {
        Self { package, name }
    }

    /// `Pod` for `PodList`.
    pub(super) fn list_item(self) -> Option<Self> {
        let item = self.name.strip_suffix("List")?;
        Some(Self::new(self.package, item))
    }
}

impl<'a> Type<'a> {
    /// The name in `T` or `*T`.
    pub(crate) fn name(&self) -> Option<TypeName<'a>> {
        match self {
            Self::Named(name) => Some(*name),
            Self::Pointer(pointee) => pointee.name(),
            Self::Slice(_) | Self::Map(_) => None,
        }
    }

    pub(super) fn into_element(self) -> Option<Self> {
        match self {
            Self::Slice(element) | Self::Map(element) => Some(*element),
            Self::Named(_) | Self::Pointer(_) => None,
        }
    }

    pub(super) fn into_pointee(self) -> Option<Self> {
        match self {
            Self::Pointer(pointee) => Some(*pointee),
            _ => None,
        }
    }

    pub(super) fn into_pointer(self) -> Self {
        Self::Pointer(Box::new(self))
    }
}
