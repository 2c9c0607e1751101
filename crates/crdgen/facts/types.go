// Writes the tables that the generator is built with. `./dev crd-facts` runs it.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/types"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"
)

var wholePackages = []string{
	"k8s.io/api/...",
	"k8s.io/apimachinery/pkg/api/resource",
	"k8s.io/apimachinery/pkg/apis/meta/v1",
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured",
	"k8s.io/apimachinery/pkg/labels",
	"k8s.io/apimachinery/pkg/runtime",
	"k8s.io/apimachinery/pkg/runtime/schema",
	"k8s.io/apimachinery/pkg/selection",
	"k8s.io/apimachinery/pkg/types",
	"k8s.io/apimachinery/pkg/util/intstr",
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1",
}

var standardTypes = map[string][]string{
	"encoding/json": {"Number", "RawMessage"},
	"io/fs":         {"FileMode"},
	"net":           {"HardwareAddr", "IP", "IPMask", "IPNet"},
	"net/netip":     {"Addr", "AddrPort", "Prefix"},
	"net/url":       {"URL", "Values"},
	"os":            {"FileMode"},
	"time":          {"Duration", "Month", "Time", "Weekday"},
}

// The same as in imported.rs.
var prefixes = []string{
	"k8s.io/api/",
	"k8s.io/apimachinery/pkg/apis/",
	"k8s.io/apimachinery/pkg/",
	"k8s.io/apiextensions-apiserver/pkg/apis/",
}

func main() {
	out, flect := os.Args[1], os.Args[2]
	check(os.WriteFile(out+"/types.txt", []byte(typeTable()), 0o644))
	check(os.WriteFile(out+"/plurals.txt", []byte(pluralTable(flect)), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A line to a type: its id, how it marshals itself, and controller-gen's own schema for it, or null if it has none.
func typeTable() string {
	roots, err := loader.LoadRoots(slices.Concat(wholePackages, slices.Collect(maps.Keys(standardTypes)))...)
	check(err)
	registry := &markers.Registry{}
	check(crdmarkers.Register(registry))
	parser := &crd.Parser{
		Collector: &markers.Collector{Registry: registry},
		Checker:   &loader.TypeChecker{NodeFilters: []loader.NodeFilter{crd.Generator{}.CheckFilter()}},
	}
	crd.AddKnownTypes(parser)
	for _, root := range roots {
		parser.NeedPackage(root)
		parser.Checker.Check(root)
	}
	overrides := maps.Clone(parser.Schemata)
	var lines []string
	for _, root := range roots {
		names, isStandard := standardTypes[root.PkgPath]
		if !isStandard {
			loader.EachType(root, func(_ *ast.File, _ *ast.GenDecl, spec *ast.TypeSpec) {
				if spec.Name.IsExported() {
					names = append(names, spec.Name.Name)
				}
			})
		}
		for _, name := range names {
			// Afresh for each type, so that it is told of the errors in all that it uses.
			parser.Schemata = maps.Clone(overrides)
			schema, err := json.Marshal(schemaOf(parser, roots, crd.TypeIdent{Package: root, Name: name}))
			check(err)
			marshaler := marshaler(root.Types.Scope().Lookup(name).Type())
			lines = append(lines, fmt.Sprintf("%s %s %s\n", id(root.PkgPath, name), marshaler, schema))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func schemaOf(parser *crd.Parser, roots []*loader.Package, ident crd.TypeIdent) (schema any) {
	// controller-gen panics on some types that no API uses, such as those with an `error` in them.
	defer func() { _ = recover() }()
	for _, root := range roots {
		root.Errors = nil
	}
	parser.NeedSchemaFor(ident)
	for used := range parser.Schemata {
		if len(used.Package.Errors) > 0 || !slices.Contains(roots, used.Package) {
			return nil
		}
	}
	encoded, err := json.Marshal(parser.Schemata[ident])
	check(err)
	check(json.Unmarshal(encoded, &schema))
	return compact(schema, ident.Package.PkgPath)
}

func marshaler(typ types.Type) string {
	for _, format := range []string{"JSON", "Text"} {
		if method, _, _ := types.LookupFieldOrMethod(typ, true, nil, "Marshal"+format); method != nil {
			return strings.ToLower(format)
		}
	}
	return "-"
}

func id(path, name string) string {
	for _, prefix := range prefixes {
		if short, found := strings.CutPrefix(path, prefix); found {
			return short + "." + name
		}
	}
	return path + "." + name
}

// Drops the prose, and shortens the commonest schemas in the ways that imported.rs undoes.
func compact(value any, path string) any {
	schema, isSchema := value.(map[string]any)
	if !isSchema {
		return value
	}
	delete(schema, "description")
	for _, key := range []string{"items", "additionalProperties"} {
		if inner, found := schema[key]; found {
			schema[key] = compact(inner, path)
		}
	}
	inlined, _ := schema["allOf"].([]any)
	for index, inner := range inlined {
		inlined[index] = compact(inner, path)
	}
	properties, _ := schema["properties"].(map[string]any)
	for name, inner := range properties {
		properties[name] = compact(inner, path)
	}
	if link, found := schema["$ref"].(string); found {
		name, other, err := crd.RefParts(link)
		check(err)
		schema["$ref"] = "." + name
		if other != "" {
			schema["$ref"] = id(other, name)
		}
		// These repeat what the named type says.
		delete(schema, "type")
		delete(schema, "format")
	}
	switch {
	case len(schema) == 1 && schema["$ref"] != nil:
		return schema["$ref"]
	case len(schema) == 1 && schema["type"] != nil:
		return schema["type"]
	case len(schema) == 2 && schema["type"] == "integer" && schema["format"] != nil:
		return schema["format"]
	case len(schema) == 2 && schema["items"] != nil:
		return []any{schema["items"]}
	case len(schema) == 3 && schema["x-kubernetes-list-type"] != nil:
		return []any{schema["items"], schema["x-kubernetes-list-type"]}
	case properties != nil:
		delete(schema, "type")
	}
	return schema
}
