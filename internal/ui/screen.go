// Package ui shows events and state as text, colour, JSON and CI annotations.
package ui

import (
	"os"

	"github.com/fatih/color"
	"golang.org/x/term"

	"retryx/internal/config"
)

// Screen is a stream and how to write to it.
type Screen struct {
	File  *os.File
	Color config.ColorMode
}

// tone is the meaning of a colour.
type tone color.Attribute

const (
	plain   = tone(color.Reset)
	good    = tone(color.FgGreen)
	caution = tone(color.FgYellow)
	bad     = tone(color.FgRed)
	faint   = tone(color.Faint)
	bold    = tone(color.Bold)
)

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (s Screen) takesEscapes() bool { return os.Getenv("TERM") != "dumb" && IsTerminal(s.File) }

// width returns the terminal's width, or otherwise if the screen is no terminal.
func (s Screen) width(otherwise int) int {
	if columns, _, err := term.GetSize(int(s.File.Fd())); err == nil && columns > 0 {
		return columns
	}
	return otherwise
}

// painter decides for this stream: the library's own switch looks only at stdout.
func (s Screen) painter() func(tone, string) string {
	on := s.Color == config.ColorAlways || s.Color != config.ColorNever && os.Getenv("NO_COLOR") == "" && s.takesEscapes()
	return func(t tone, text string) string {
		if !on || t == plain {
			return text
		}
		paint := color.New(color.Attribute(t))
		paint.EnableColor()
		return paint.Sprint(text)
	}
}

func (s Screen) write(text string) error {
	_, err := s.File.WriteString(text)
	return err
}
