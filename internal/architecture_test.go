//go:build unix

// Not for Windows: it runs go, which Wine does not have.

// Package internal holds the tests of the project's shape.
package internal

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The page lists packages from the top layer down, each with exactly what it imports.
func TestTheArchitecturePageListsTheRealImportsAndTheyRunOneWay(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var listing []byte
	for _, system := range []string{"linux", "windows"} {
		list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../cmd", "./...")
		list.Env = append(os.Environ(), "GOOS="+system)
		output, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		listing = append(listing, output...)
	}
	// A package's own subpackages count as part of it.
	ours := regexp.MustCompile(`retryx/(?:internal/)?(\w+)`)
	actual := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		paths := ours.FindAllStringSubmatch(line, -1)
		for _, imported := range paths {
			if name := paths[0][1]; !slices.Contains(actual[name], imported[1]) {
				actual[name] = append(actual[name], imported[1])
			}
		}
	}
	table, _, _ := strings.Cut(string(page), "\n## ")
	above := []string{"internal", "testkit"}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| [^|]+ \\|([a-z ]*)\\|$").FindAllStringSubmatch(table, -1) {
		name, want := row[1], strings.Fields(row[2])
		if got := slices.Sorted(slices.Values(slices.DeleteFunc(actual[name], func(imported string) bool { return imported == name }))); !slices.Equal(got, want) {
			t.Errorf("%s imports %v, but the page says %v", name, got, want)
		}
		if slices.ContainsFunc(want, func(imported string) bool { return slices.Contains(above, imported) }) {
			t.Errorf("%s imports a package above it", name)
		}
		above = append(above, name)
	}
	for name := range actual {
		if !slices.Contains(above, name) {
			t.Errorf("the page lacks %s", name)
		}
	}
}

// Go initialises the packages that are ready in the order of their paths, so one that waits for unicode comes after all of crypto.
func TestSignalsAreCaughtBeforeTheLargePackagesAreInitialised(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", "./runner/process/notify").Output()
	if err != nil || slices.Contains(strings.Fields(string(imports)), "unicode") {
		t.Errorf("%v; notify imports:\n%s", err, imports)
	}
}
