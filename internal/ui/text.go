// Package ui shows events and state as text, colour, JSON and CI annotations.
package ui

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/term"

	"retryx/internal/config"
	"retryx/internal/policy"
)

// Screen is a stream and how to write to it.
type Screen struct {
	File  *os.File
	Color config.ColorMode
}

// tone is the meaning of a colour.
type tone color.Attribute

const (
	plain = tone(color.Reset)
	good  = tone(color.FgGreen)
	wary  = tone(color.FgYellow)
	bad   = tone(color.FgRed)
	faint = tone(color.Faint)
	bold  = tone(color.Bold)
)

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool {
	is := false
	// File.Fd would put a descriptor that others share into blocking mode.
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { is = term.IsTerminal(int(fd)) })
	}
	return is
}

func (s Screen) capable() bool { return os.Getenv("TERM") != "dumb" && IsTerminal(s.File) }

// painter decides for this stream: the library's own switch looks only at stdout.
func (s Screen) painter() func(tone, string) string {
	on := s.Color == config.ColorAlways || s.Color != config.ColorNever && os.Getenv("NO_COLOR") == "" && s.capable()
	return func(t tone, text string) string {
		if !on || t == plain {
			return text
		}
		paint := color.New(color.Attribute(t))
		paint.EnableColor()
		return paint.Sprint(text)
	}
}

// inert makes text from a command, a file or a server one line that only prints:
// it cannot move the cursor, reorder the line, or pass for a CI runner's command.
func inert(text string) string {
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

// span writes a duration as precisely as a person cares.
func span(d time.Duration) string {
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

func spanOfSeconds(seconds float64) string {
	if seconds >= math.MaxInt64/float64(time.Second) {
		return "no limit"
	}
	return span(time.Duration(seconds * float64(time.Second)))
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

// writeJSON writes one value as one line, in one write.
func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
