package tool

import (
	"slices"

	"retryx/internal/command"
)

// sqlWork follows the statements that a database client is given.
type sqlWork struct {
	// writes means that a statement writes, or is out of sight.
	writes bool
	// partial means that a write is committed before the last statement runs.
	partial bool

	inTransaction, pending, committed bool
}

// run notes statements that are sent one by one.
func (w *sqlWork) run(statements []statement) {
	for _, s := range statements {
		w.partial = w.partial || w.committed
		switch {
		case beginsTransaction(s):
			w.inTransaction = true
		case isOneOf("commit|end", s[0]):
			w.inTransaction = false
		case !s.onlyReads():
			w.writes, w.pending = true, true
			// These may stand for many statements.
			w.partial = w.partial || !w.inTransaction && isOneOf(`\*|.*|source|call`, s[0])
		}
		w.committed = w.committed || w.pending && !w.inTransaction
	}
}

// runFile notes the statements in a file. One that is out of sight may hold anything.
func (w *sqlWork) runFile(c Call, path string, d dialect) {
	if text, ok := c.input(path); ok {
		w.run(d.statements(text))
	} else {
		w.run([]statement{{"source"}})
	}
}

func (w *sqlWork) effect() Effect {
	if w.writes {
		return Effect{Repeat: OnceOnly, What: "the SQL"}
	}
	return Effect{Repeat: Harmless}
}

// beginSQL guards against a failure that turns away only a later statement, such as a deadlock.
// Lines that begin with one of notConnected show that no statement ran.
func beginSQL(c Call, work func(Call) *sqlWork, notConnected ...string) Attempt {
	return Attempt{Read: func(end End) Reading {
		reading := Reading{Finding: end.Classified()}
		if found := reading.Finding; found.TurnedAway() && !found.Unreachable() && len(paragraphs(end.text(), notConnected)) == 0 && work(c).partial {
			reading.Hazard = "an earlier statement may have been committed"
		}
		return reading
	}}
}

// statement holds a statement's words in lower case, without comments and what is quoted.
type statement []string

func (s statement) onlyReads() bool {
	const (
		reading = `select|with|values|table|show|explain|describe|desc|set|reset|use|rollback|declare|fetch|close|status|` +
			`\d*|\l*|\q*|\c|\connect|\conninfo|\echo|\set|\pset|\x|\t|\a|\o|\timing|\g|\gx|\gset|\if|\else|\endif|` +
			`.tables|.schema|.dump|.mode|.header*|.timeout|.backup|.output|.once|.separator|.bail|.quit|.exit`
		writing command.Words = "insert update delete merge into nextval setval pg_notify"
	)
	switch s[0] {
	case "copy", `\copy`:
		if !slices.Contains(s, "to") {
			return false
		}
	case "pragma":
		return !slices.Contains(s, "=")
	default:
		if !isOneOf(reading, s[0]) {
			return false
		}
	}
	for i, word := range s[1:] {
		// FOR UPDATE and FOR NO KEY UPDATE only lock.
		if writing.Has(word) && s[i] != "for" && s[i] != "key" {
			return false
		}
	}
	return true
}

func beginsTransaction(s statement) bool { return isOneOf("begin|start", s[0]) }
