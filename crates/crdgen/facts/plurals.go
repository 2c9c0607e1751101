package main

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
)

// The word lists of flect, which does not export them, from its source in the folder `flect`.
// Suffixes come in the order in which they are tried.
func pluralTable(flect string) string {
	find := func(file, pattern string) [][]string {
		source, err := os.ReadFile(flect + "/" + file)
		check(err)
		return regexp.MustCompile(`(?m)^\t`+pattern).FindAllStringSubmatch(string(source), -1)
	}
	var acronyms, plurals, words, suffixes []string
	for _, match := range find("acronyms.go", `"([A-Z0-9]+)":`) {
		acronyms = append(acronyms, match[1])
	}
	entry := `\{singular: "(\w+)"(?:, plural: "(\w+)")?(?:, alternative: "(\w+)")?(.*?)\}`
	for _, match := range slices.Backward(find("plural_rules.go", entry)) {
		singular, plural, alternative, flags := match[1], cmp.Or(match[2], match[1]), match[3], match[4]
		words = append(words, singular+">"+plural)
		if !strings.Contains(flags, "unidirectional") {
			plurals = append(plurals, strings.Fields(plural+" "+alternative)...)
		}
		if !strings.Contains(flags, "exact") {
			suffixes = append(suffixes, singular+">"+plural)
		}
	}
	for _, match := range find("plural_rules.go", `\{"(\w+)", "(\w+)"\}`) {
		suffixes = append(suffixes, match[1]+">"+match[2])
	}
	line := func(name string, items []string) string { return name + " " + strings.Join(items, " ") + "\n" }
	return line("acronyms", acronyms) + line("plurals", plurals) + line("words", words) + line("suffixes", suffixes)
}
