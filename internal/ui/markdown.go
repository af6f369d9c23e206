package ui

import (
	"slices"
	"strings"
)

// markdown writes the table for GitHub, with its names and its last column as code.
func (t *table) markdown() string {
	var headings, rules []string
	for column, heading := range t.rows[0].cells {
		rule := "---"
		if slices.Contains(t.numeric, column) {
			rule = "--:"
		}
		headings, rules = append(headings, heading.text[:1]+strings.ToLower(heading.text[1:])), append(rules, rule)
	}
	lines := []string{markdownRow(headings...), markdownRow(rules...)}
	for _, r := range t.rows[1:] {
		cells := make([]string, len(r.cells))
		for column, c := range r.cells {
			if cells[column] = c.text; column == t.name || column == len(cells)-1 {
				cells[column] = codeCell(c.text)
			}
		}
		lines = append(lines, markdownRow(cells...))
	}
	return strings.Join(lines, "")
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// codeCell shows text literally in a Markdown table. A code span makes no markup,
// link or mention, and needs no escape but the one for the table's own |.
func codeCell(text string) string {
	if text = strings.ReplaceAll(printable(text), "|", `\|`); text == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
