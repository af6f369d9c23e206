package ui

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"retryx/internal/policy"
)

// printable makes text from a command, a file or a server one line that only prints:
// it cannot move the cursor, reorder the line, or pass for a CI runner's command.
func printable(text string) string {
	var line strings.Builder
	for _, r := range strings.ToValidUTF8(text, "\uFFFD") {
		switch {
		case unicode.IsSpace(r):
			line.WriteByte(' ')
		case unicode.IsGraphic(r):
			line.WriteRune(r)
		default:
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	// GitHub's and Azure's runners obey these anywhere in a line.
	return strings.ReplaceAll(strings.ReplaceAll(line.String(), "##[", "## ["), "##vso[", "## vso[")
}

// duration writes a duration as precisely as a person cares.
func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		d = d.Round(time.Millisecond)
	case d < time.Minute:
		d = d.Round(100 * time.Millisecond)
	default:
		d = d.Round(time.Second)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// roughDuration writes a duration in few characters, for a column.
func roughDuration(d time.Duration) string {
	switch {
	case d >= 10*time.Hour:
		d = d.Round(time.Hour)
	case d >= 10*time.Minute:
		d = d.Round(time.Minute)
	}
	return duration(d)
}

func durationOfSeconds(seconds float64) string {
	if seconds >= math.MaxInt64/float64(time.Second) {
		return "no limit"
	}
	return duration(time.Duration(seconds * float64(time.Second)))
}

// Count writes a number with its noun.
func Count[N int | int64](n N, noun string) string {
	switch n {
	case 1:
		return "1 " + noun
	case policy.Unlimited:
		return "unlimited " + noun + "s"
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}

// clauses joins the parts that are not empty.
func clauses(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// textWidth counts the columns that a terminal gives text.
func textWidth(text string) (columns int) {
	for _, r := range text {
		if r <= unicode.MaxASCII {
			columns++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns += 2
		} else if !unicode.Is(unicode.Mn, r) {
			columns++
		}
	}
	return columns
}

// elide drops the middle of a name that is too wide, since names often differ only at one end.
func elide(name string, columns int) string {
	runes := []rune(name)
	for keep := min(len(runes), columns) - 1; textWidth(name) > columns && keep >= 0; keep-- {
		name = string(runes[:keep-keep/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	return name
}

func shorten(value string, most int) string {
	if runes := []rune(value); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return value
}

// shortFolder writes the home folder as ~.
func shortFolder(dir string) string {
	home, _ := os.UserHomeDir()
	if rest, inside := strings.CutPrefix(dir, home); inside && len(home) > 1 && (rest == "" || os.IsPathSeparator(rest[0])) {
		return "~" + rest
	}
	return dir
}
