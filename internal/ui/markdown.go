package ui

import (
	"slices"
	"strings"
)

// markdown writes the table for GitHub, with its names and its last column as code.
func (t *table) markdown() string {
	var out strings.Builder
	for i, r := range t.rows {
		var cells, rules []string
		for column, c := range r.cells {
			switch {
			case i == 0:
				c.text = c.text[:1] + strings.ToLower(c.text[1:])
			case column == t.name, column == len(r.cells)-1:
				c.text = codeCell(c.text)
			}
			rule := "---"
			if slices.Contains(t.numeric, column) {
				rule = "--:"
			}
			cells, rules = append(cells, c.text), append(rules, rule)
		}
		if out.WriteString(markdownRow(cells...)); i == 0 {
			out.WriteString(markdownRow(rules...))
		}
	}
	return out.String()
}

func markdownRow(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// codeCell shows text literally in a Markdown table. A code span makes no markup,
// link or mention, and needs no escape but the one for the table's own |.
func codeCell(text string) string {
	if text = strings.ReplaceAll(inert(text), "|", `\|`); text == "" {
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
