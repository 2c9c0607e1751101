//! The first lines that the rules' examples share. The text given to each macro must start with a line break.

/// A CRD up to `versions:`, and then `$rest`.
macro_rules! with_versions {
    ($rest:expr) => {
        concat!(
            "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: baskets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:",
            $rest
        )
    };
}

/// A CRD with one version, up to the `properties:` of its schema, and then `$rest`.
macro_rules! with_properties {
    ($rest:literal) => {
        $crate::rules::crd::examples::with_versions!(concat!(
            "
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:",
            $rest
        ))
    };
}

pub(crate) use {with_properties, with_versions};
