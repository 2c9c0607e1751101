# The parts of a kustomization. Each field has a type and a description.
# `T*` is a list of T, `a|b` a choice, `pairs` a map of strings, and `T!` is needed for the entry to do anything.
Kustomization:
  about: Tells Kustomize which objects to gather, and how to change them.
  apiVersion: [kustomize.config.k8s.io/v1beta1|kustomize.config.k8s.io/v1alpha1, "`v1beta1` for a Kustomization, and `v1alpha1` for a Component. It may be left out."]
  kind: [Kustomization|Component, "A Component changes the objects of whichever kustomization lists it under `components`."]
  metadata: [Metadata, "Describes this file only. Nothing in it reaches the objects."]
  resources: [string*, "Files of objects in this folder or below, folders with a kustomization of their own, and URLs."]
  bases: [string*, "Deprecated. List these under `resources`."]
  components: [string*, "Folders with a Component. Each is applied, in order, to all that has been gathered."]
  namespace: [string, "Puts every namespaced object into this namespace, in place of its own."]
  namePrefix: [string, "Goes before the name of every object, and before the references to those names."]
  nameSuffix: [string, "Goes after the name of every object, and after the references to those names."]
  labels: [Labels*, "Labels for every object. Selectors and Pod templates get them only on request."]
  commonLabels: [pairs, "Deprecated. Labels for every object, selector and Pod template. A workload's selector cannot be changed later."]
  commonAnnotations: [pairs, "Annotations for every object and Pod template."]
  patches: [Patch*, "Strategic merge patches and lists of JSON operations, applied in order."]
  patchesStrategicMerge: [string*, "Deprecated. Use `patches`. Each is the path of a strategic merge patch, or its text."]
  patchesJson6902: [Patch*, "Deprecated. Use `patches`. Lists of JSON operations, each with a `target` that has a name."]
  images: [Image*, "Changes the name, the tag or the digest of containers' images."]
  imageTags: [Image*, "Deprecated. Use `images`."]
  replicas: [Replicas*, "Sets the number of replicas of workloads, by name."]
  replacements: [Replacement*, "Copies a value from one object into fields of others."]
  vars: [Var*, "Deprecated. Use `replacements`. Values that are put in for `$(NAME)` in certain fields."]
  configMapGenerator: [ConfigMapGenerator*, "ConfigMaps made from files and literals. The name gets a hash of the content, so a change restarts the Pods that use it."]
  secretGenerator: [SecretGenerator*, "Secrets made from files and literals. The name gets a hash of the content."]
  generatorOptions: [GeneratorOptions, "Options for all the generators of this kustomization."]
  helmCharts: [HelmChart*, "Charts to render and take in as resources. Kustomize needs `--enable-helm` for them."]
  helmGlobals: [HelmGlobals, "Settings for all of `helmCharts`."]
  helmChartInflationGenerator: [HelmChartInflation*, "Deprecated. Use `helmCharts`."]
  generators: [string*, "Configurations of plugins that make objects: files, folders or inline YAML."]
  transformers: [string*, "Configurations of plugins that change objects: files, folders or inline YAML."]
  validators: [string*, "Configurations of plugins that check objects without changing them."]
  configurations: [string*, "Files that tell the built-in transformers of further fields, such as the references in a custom resource."]
  crds: [string*, "Files of OpenAPI definitions that mark the references in custom resources. They are not resources."]
  openapi: [pairs, "The `path` of an OpenAPI schema that says how lists are merged, or the `version` of the built-in one."]
  sortOptions: [SortOptions, "The order of the objects in the output. Only that of the outermost kustomization counts."]
  buildMetadata: [string*, "Any of `originAnnotations`, `transformerAnnotations` and `managedByLabel`, which record how each object was made."]
Metadata:
  about: Describes the kustomization itself.
  name: [string, "A name for the kustomization."]
  namespace: [string, "Has no effect on the objects. Theirs is the `namespace` at the top level."]
  labels: [pairs, "Labels of the kustomization itself."]
  annotations: [pairs, "Annotations of the kustomization itself."]
Labels:
  about: Labels, and where they go.
  pairs: [pairs!, "The labels."]
  includeSelectors: [boolean, "Whether selectors and Pod templates get them too. A workload's selector cannot be changed later."]
  includeTemplates: [boolean, "Whether Pod templates get them too, but not selectors."]
  fields: [FieldPath*, "Further maps that get them."]
FieldPath:
  about: A field in the objects of some kind.
  group: [string, "The API group of the objects."]
  version: [string, "The API version of the objects, without the group."]
  kind: [string, "The kind of the objects."]
  path: [string!, "The keys that lead to the field, with a `/` between them."]
  create: [boolean, "Whether the field is made where it is absent."]
Patch:
  about: One patch, in a file or inline.
  path: [string, "The file that holds the patch. Give this or `patch`."]
  patch: [string, "The text of the patch: part of an object, or a list of operations. Give this or `path`."]
  target: [Target, "The objects to patch. A strategic merge patch without it goes by its own kind and name."]
  options: [PatchOptions, "What a strategic merge patch may change besides."]
PatchOptions:
  about: What a strategic merge patch may change besides.
  allowNameChange: [boolean, "Whether the object takes the name that the patch has."]
  allowKindChange: [boolean, "Whether the object takes the kind that the patch has."]
Target:
  about: Selects the objects that match all of its fields.
  group: [string, "A regular expression for the API group."]
  version: [string, "A regular expression for the API version, without the group."]
  kind: [string, "A regular expression for the kind."]
  name: [string, "A regular expression for the whole name, with or without the prefixes and suffixes of bases."]
  namespace: [string, "A regular expression for the namespace."]
  labelSelector: [string, "A selector of labels, such as `app=web,tier!=db`."]
  annotationSelector: [string, "A selector of annotations, written as one of labels is."]
Image:
  about: A change to every container that has one image.
  name: [string!, "The image as the resources have it, without a tag."]
  newName: [string, "The name to use in its place."]
  newTag: [string, "The tag to use. Quote one that looks like a number."]
  tagSuffix: [string, "Goes after the tag that the image has."]
  digest: [string, "The digest to use, such as `sha256:…`."]
Replicas:
  about: The number of replicas of one workload.
  name: [string!, "The name of a Deployment, StatefulSet, ReplicaSet or ReplicationController."]
  count: [integer!, "The number of replicas."]
Replacement:
  about: Copies one value into fields of objects.
  path: [string, "A file of replacements, in place of the other fields."]
  source: [Source, "The object and the field that the value is read from."]
  sourceValue: [string, "The value itself, in place of a `source`."]
  targets: [ReplacementTarget*, "Where the value is written."]
Source:
  about: One field of one object.
  group: [string, "The API group of the object."]
  version: [string, "The API version of the object, without the group."]
  kind: [string, "The kind of the object."]
  name: [string, "The name of the object."]
  namespace: [string, "The namespace of the object."]
  fieldPath: [string, "The field, such as `spec.ports.[name=http].port`. By default, `metadata.name`."]
  options: [FieldOptions, "Takes only a part of the value."]
ReplacementTarget:
  about: Fields that a value is written to.
  select: [Target!, "The objects to write to."]
  reject: [Target*, "Those of the selected objects to leave alone."]
  fieldPaths: [string*, "The fields, such as `spec.template.spec.containers.[name=web].image`. By default, `metadata.name`."]
  options: [FieldOptions, "Replaces only a part of the value, or makes the field."]
FieldOptions:
  about: How a replacement reads or writes a field.
  delimiter: [string, "Splits the value into parts."]
  index: [integer, "Which part is meant, counted from 0."]
  create: [boolean, "Whether a field that is absent is made."]
  encoding: [string, "Has no effect."]
Var:
  about: A value of one object, under a name.
  name: [string!, "The name, which is written `$(NAME)` where the value is to go."]
  objref: [ObjectReference!, "The object that has the value."]
  fieldref: [FieldReference, "The field that has the value. By default, the object's name."]
ObjectReference:
  about: One object of the build.
  apiVersion: [string, "The API group and version of the object."]
  group: [string, "The API group, in place of `apiVersion`."]
  version: [string, "The API version without the group, in place of `apiVersion`."]
  kind: [string, "The kind of the object."]
  name: [string, "The name of the object, without a prefix or suffix."]
  namespace: [string, "The namespace of the object."]
FieldReference:
  about: One field of an object.
  fieldPath: [string, "The field, such as `spec.ports[0].port`."]
ConfigMapGenerator:
  about: Makes one ConfigMap.
  name: [string!, "Its name, before the hash is added."]
  namespace: [string, "Its namespace. To merge or replace, it must be that of the existing one."]
  behavior: [create|merge|replace, "What to do if a base has a ConfigMap of this name."]
  literals: [string*, "Entries, each written `KEY=value`."]
  files: [string*, "Files, each of which becomes one entry. Write `key=path` for a key other than the file's name."]
  envs: [string*, "Files with one `KEY=value` a line, each of which becomes an entry."]
  env: [string, "Deprecated. Use `envs`."]
  options: [GeneratorOptions, "Options for this ConfigMap only."]
SecretGenerator:
  about: Makes one Secret.
  name: [string!, "Its name, before the hash is added."]
  namespace: [string, "Its namespace. To merge or replace, it must be that of the existing one."]
  type: [string, "The type of the Secret. By default, `Opaque`."]
  behavior: [create|merge|replace, "What to do if a base has a Secret of this name."]
  literals: [string*, "Entries, each written `KEY=value`. Kustomize encodes them."]
  files: [string*, "Files, each of which becomes one entry. Write `key=path` for a key other than the file's name."]
  envs: [string*, "Files with one `KEY=value` a line, each of which becomes an entry."]
  env: [string, "Deprecated. Use `envs`."]
  options: [GeneratorOptions, "Options for this Secret only."]
GeneratorOptions:
  about: Options for generated ConfigMaps and Secrets.
  labels: [pairs, "Labels for them."]
  annotations: [pairs, "Annotations for them."]
  disableNameSuffixHash: [boolean, "Whether the name goes without a hash. Pods then do not restart when the content changes."]
  immutable: [boolean, "Whether the server refuses later changes to the content."]
HelmChart:
  about: One chart, rendered as by `helm template`.
  name: [string!, "The name of the chart, which is also that of its folder under `chartHome`."]
  repo: [string, "The repository to pull the chart from, if it is not on disk."]
  version: [string, "The version of the chart."]
  releaseName: [string, "What the templates get as `.Release.Name`."]
  nameTemplate: [string, "A template for the name of the release."]
  namespace: [string, "What the templates get as `.Release.Namespace`."]
  valuesFile: [string, "A values file."]
  valuesInline: [map, "Values, written here."]
  valuesMerge: [override|merge|replace, "With `override`, `valuesInline` wins over `valuesFile`. With `merge` it loses, and with `replace` it alone counts."]
  additionalValuesFiles: [string*, "Further values files. A later one wins."]
  apiVersions: [string*, "Further API versions for `.Capabilities.APIVersions`."]
  kubeVersion: [string, "The version of Kubernetes for `.Capabilities.KubeVersion`."]
  includeCRDs: [boolean, "Whether the files in the chart's `crds` folder are taken in."]
  skipHooks: [boolean, "Whether hooks are left out."]
  skipTests: [boolean, "Whether tests are left out."]
  debug: [boolean, "Whether Helm runs with `--debug`."]
  devel: [boolean, "Whether a development version of the chart will do."]
HelmGlobals:
  about: Settings for all charts.
  chartHome: [string, "The folder that holds the charts. By default, `charts`."]
  configHome: [string, "The folder in which Helm keeps its configuration and cache."]
HelmChartInflation:
  about: The deprecated form of an entry of `helmCharts`.
  chartName: [string, "Now `name`."]
  chartVersion: [string, "Now `version`."]
  chartRepoUrl: [string, "Now `repo`."]
  chartRepoName: [string, "Has no effect."]
  chartHome: [string, "Now `chartHome` under `helmGlobals`."]
  helmBin: [string, "Has no effect."]
  helmHome: [string, "Now `configHome` under `helmGlobals`."]
  releaseName: [string, "What the templates get as `.Release.Name`."]
  releaseNamespace: [string, "Has no effect."]
  values: [string, "Now `valuesFile`."]
  valuesLocal: [map, "Now `valuesInline`."]
  valuesMerge: [override|merge|replace, "How `valuesLocal` and `values` are combined."]
  extraArgs: [string*, "Has no effect."]
SortOptions:
  about: The order of the objects in the output.
  order: [legacy|fifo!, "`legacy` sorts by kind, with Namespaces first. `fifo` keeps the order in which they were gathered."]
  legacySortOptions: [LegacySortOptions, "Another order of kinds, for `legacy`."]
LegacySortOptions:
  about: An order of kinds.
  orderFirst: [string*, "The kinds that come first."]
  orderLast: [string*, "The kinds that come last."]
