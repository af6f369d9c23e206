package ui

import "testing"

func TestATableFitsItsWidth(t *testing.T) {
	list := newTable("NAME", "RUNS", "CAUSE")
	list.numeric = []int{1}
	list.add(text("registry.packages.example.com"), number(7), text("HTTP.503"))
	list.add(text("日本語"), number(1200), text(""))
	list.note("a note")
	for limit, want := range map[int]string{
		45: "NAME                           RUNS  CAUSE\nregistry.packages.example.com     7  HTTP.503\n日本語                         1200\n  a note\n",
		26: "NAME                  RUNS\nregistry.p…ample.com     7\n  cause: HTTP.503\n日本語                1200\n  a note\n",
	} {
		if got := list.render(func(_ tone, text string) string { return text }, limit); got != want {
			t.Errorf("within %d columns:\n%s", limit, got)
		}
	}
}
