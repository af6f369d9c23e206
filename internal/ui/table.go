package ui

import (
	"slices"
	"strconv"
	"strings"
)

const (
	columnGap = 2
	// pageWidth is the width of a report that is not written to a terminal.
	pageWidth = 80
	// narrowestName is as far as a name is shortened to make a table fit.
	narrowestName = 16
	noLimit       = 1 << 30
)

type cell struct {
	text string
	tone tone
}

func text[Text ~string](value Text) cell { return cell{string(value), plain} }

func number(n int) cell { return text(strconv.Itoa(n)) }

// toned gives a value the tone that is listed for it, if any.
func toned[Text ~string](value Text, tones map[Text]tone) cell {
	return cell{string(value), tones[value]}
}

type row struct {
	cells []cell
	// notes are lines of their own under the row.
	notes []string
}

// table lines up coloured cells, which text/tabwriter would measure with their escape codes.
type table struct {
	// rows begin with the headings.
	rows []row
	// numeric lists the columns that are aligned to the right.
	numeric []int
	// name is the column that may be shortened, and under which notes stand.
	name int
	// empty is the sentence that stands for a table with no rows.
	empty string
}

func newTable(headings ...string) *table {
	cells := make([]cell, len(headings))
	for i, heading := range headings {
		cells[i] = cell{heading, bold}
	}
	return &table{rows: []row{{cells: cells}}}
}

func (t *table) add(cells ...cell) {
	for i := range cells {
		cells[i].text = printable(cells[i].text)
	}
	t.rows = append(t.rows, row{cells: cells})
}

// note adds a line under the last row, unless it is empty.
func (t *table) note(text string) {
	if last := &t.rows[len(t.rows)-1]; text != "" {
		last.notes = append(last.notes, printable(text))
	}
}

// render writes the table. If it is wider than limit, the last column moves to a
// line of its own, and then the names are shortened.
func (t *table) render(paint func(tone, string) string, limit int) string {
	if len(t.rows) == 1 && t.empty != "" {
		return t.empty + "\n"
	}
	widths := t.widths()
	last := len(widths) - 1
	wrap := lineWidth(widths) > limit
	if wrap {
		widths = widths[:last]
		widths[t.name] = max(min(widths[t.name], narrowestName), widths[t.name]-max(0, lineWidth(widths)-limit))
	}
	indent := strings.Repeat(" ", lineWidth(widths[:t.name])+2*columnGap)
	var out strings.Builder
	for i, r := range t.rows {
		out.WriteString(t.line(r.cells[:min(len(r.cells), len(widths))], widths, paint))
		if wrap && i > 0 && len(r.cells) > last && r.cells[last].text != "" {
			label := strings.ToLower(t.rows[0].cells[last].text) + ": "
			out.WriteString(indent + paint(faint, label) + paint(r.cells[last].tone, r.cells[last].text) + "\n")
		}
		for _, note := range r.notes {
			out.WriteString(indent + paint(faint, note) + "\n")
		}
	}
	return out.String()
}

func (t *table) widths() []int {
	widths := make([]int, len(t.rows[0].cells))
	for _, r := range t.rows {
		for i, c := range r.cells {
			widths[i] = max(widths[i], textWidth(c.text))
		}
	}
	return widths
}

func lineWidth(widths []int) int {
	total := -columnGap
	for _, w := range widths {
		total += w + columnGap
	}
	return total
}

func (t *table) line(cells []cell, widths []int, paint func(tone, string) string) string {
	var line strings.Builder
	padding := 0
	for i, c := range cells {
		shown := elide(c.text, widths[i])
		spare := widths[i] - textWidth(shown)
		if slices.Contains(t.numeric, i) {
			padding, spare = padding+spare, 0
		}
		if shown != "" {
			line.WriteString(strings.Repeat(" ", padding) + paint(c.tone, shown))
			padding = 0
		}
		padding += spare + columnGap
	}
	return line.String() + "\n"
}
