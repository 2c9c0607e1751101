# pre-commit cannot build a package of a Cargo workspace, so these run the installed command.
- id: manifix
  name: manifix check
  description: Reports what the Kubernetes API server would refuse in a manifest.
  entry: manifix check --skip-others
  language: system
  types: [yaml]
- id: manifix-fix
  name: manifix fix
  description: Applies the sure fixes to Kubernetes manifests.
  entry: manifix fix --skip-others
  language: system
  types: [yaml]
