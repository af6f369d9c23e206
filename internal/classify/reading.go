package classify

import (
	"regexp"
	"strconv"
	"strings"

	"retryx/internal/classify/phrase"
)

// Shapes are looked for in the starts of this many closing lines.
const (
	shapeLines = 40
	shapeBytes = 200
)

// reading is all that the tables recognise in an output.
type reading struct {
	lines []string
	text  *phrase.Text
	// roles holds those of each line.
	roles []role
	// advice holds, for each line with that role, the column where it begins.
	advice  map[int]int
	matches []match
}

// match is a place where a rule applies.
type match struct {
	meaning
	start, end phrase.Position
	ambiguous  bool
}

func (m match) transient() bool { return m.class.Verdict() == Transient }
func (m match) permanent() bool { return m.class.Verdict() == Permanent }

func read(rules tables, lines []string) *reading {
	r := &reading{lines: lines, text: phrase.NewText(lines), roles: make([]role, len(lines)), advice: map[int]int{}}
	r.addRules(rules.ambiguous)
	for i := range r.matches {
		r.matches[i].ambiguous = true
	}
	for _, table := range rules.worded {
		r.addRules(table)
	}
	for _, rule := range rules.numbered {
		r.text.Find(rule.phrases, func(at phrase.Match) { r.addNumbered(rule, at) })
	}
	for _, rule := range rules.shapes {
		r.addShapes(rule)
	}
	for _, rule := range rules.roles {
		r.text.Find(rule.phrases, func(at phrase.Match) { r.addRole(rule.role, at.Start) })
	}
	return r
}

func (r *reading) addRules(rules []rule) {
	for _, rule := range rules {
		r.text.Find(rule.phrases, func(at phrase.Match) { r.add(rule.meaning(), at.Start, at.End) })
	}
}

func (r *reading) add(m meaning, start, end phrase.Position) {
	r.matches = append(r.matches, match{meaning: m, start: start, end: end})
}

func (r *reading) addNumbered(rule numberedRule, at phrase.Match) {
	line := r.lines[at.Number.Line]
	before, from := line[:at.Number.Column], line[at.Number.Column:]
	after := strings.TrimLeft(from, "0123456789")
	number, err := strconv.Atoi(from[:len(from)-len(after)])
	if class, code := rule.lookUp(number); err == nil && class != "" && !countsSomething(before, after) {
		r.add(meaning{class, code, rule.weight}, at.Start, at.End)
	}
}

// countsSomething tells a status from a count, a time or a place in a file, by
// the text on each side of the number.
func countsSomething(before, after string) bool {
	isDigit := func(text string, at int) bool { return at >= 0 && at < len(text) && text[at]-'0' < 10 }
	if strings.HasSuffix(before, ",") && isDigit(before, len(before)-2) || strings.HasPrefix(after, ":") && isDigit(after, 1) {
		return true
	}
	switch unit, _, _ := strings.Cut(strings.TrimPrefix(after, " "), " "); strings.TrimRight(unit, ".,;:)") {
	case "bytes", "byte", "ms", "seconds", "files", "lines", "objects", "packages", "rows", "items", "records",
		"tests", "errors", "warnings", "problems", "tokens", "kB", "KB", "KiB", "MB", "MiB":
		return true
	}
	return strings.HasSuffix(before, "line ")
}

func (r *reading) addShapes(rule rule) {
	shape := regexp.MustCompile(strings.Join(rule.phrases, "|"))
	for at := max(0, len(r.lines)-shapeLines); at < len(r.lines); at++ {
		if found := shape.FindStringIndex(r.lines[at][:min(shapeBytes, len(r.lines[at]))]); found != nil {
			r.add(rule.meaning(), phrase.Position{Line: at}, phrase.Position{Line: at, Column: found[1]})
		}
	}
}

func (r *reading) addRole(role role, at phrase.Position) {
	r.roles[at.Line] |= role
	if column, known := r.advice[at.Line]; role == advises && (!known || at.Column < column) {
		r.advice[at.Line] = at.Column
	}
}

// lastLine returns the last line that has the wanted role and none of the
// unwanted ones, or -1.
func lastLine(roles []role, wanted, unwanted role) int {
	at := len(roles) - 1
	for at >= 0 && roles[at]&(wanted|unwanted) != wanted {
		at--
	}
	return at
}

// hasRoleNear reports whether a line within reach of a match has the role, and is no warning.
func (r *reading) hasRoleNear(wanted role, m match, reach int) bool {
	near := r.roles[max(0, m.start.Line-reach):min(len(r.roles), m.start.Line+reach+1)]
	return lastLine(near, wanted, warns|harmless) >= 0
}

// lastError returns the last line that reports an error of its own, or -1.
func (r *reading) lastError() int { return lastLine(r.roles, reportsError, relaysExit|warns) }

// lastMatched returns the last line with a match of at least that weight, or -1.
func lastMatched(matches []match, least weight) int {
	last := -1
	for _, m := range matches {
		if m.weight >= least {
			last = max(last, m.start.Line)
		}
	}
	return last
}
