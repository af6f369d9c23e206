package ui

import (
	"testing"
	"time"
)

func TestForeignTextOnlyPrints(t *testing.T) {
	for text, want := range map[string]string{
		"plain é 漢": "plain é 漢", "a\x1b[2Jb": `a\x1b[2Jb`, "a\r\n::error::b": "a  ::error::b", "a\u202eb": `a\u202eb`,
		"\u009b1m": `\u009b1m`, "\xff": "\uFFFD", "x ##[error]y": "x ## [error]y",
	} {
		if got := printable(text); got != want {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestDurations(t *testing.T) {
	for d, want := range map[time.Duration]string{1234567: "1ms", 1260 * time.Millisecond: "1.3s", 5 * time.Minute: "5m", 2 * time.Hour: "2h", 90 * time.Second: "1m30s"} {
		if got := duration(d); got != want {
			t.Errorf("%v is shown as %s", d, got)
		}
	}
}

func TestColourDoesNotShiftColumns(t *testing.T) {
	rows := newTable("A", "B", "C")
	rows.add(cell{"long", bad}, text(""), text("z"))
	marked := rows.render(func(_ tone, text string) string { return "<" + text + ">" }, noLimit)
	if want := "<A>     <B>  <C>\n<long>     <z>\n"; marked != want {
		t.Errorf("the table is\n%s", marked)
	}
}
