package jsonscan

import (
	"bytes"
	"errors"
	"io"
)

const (
	windowSize = 64 << 10
	// glance is how much is read around a bracket to tell what it is.
	glance = 64
	spaces = " \t\r\n"
)

// Last finds the last whole JSON object or array in a text, such as a model's
// answer. It returns nil if there is none. The parts of a value that is cut short
// or faulty are not whole, and neither is the [0] of items[0]. A [] or {} inside
// a sentence counts only if there is nothing else, and a [1] is a citation mark unless
// it is fenced or all of the text. What comes before a value that is cut short is
// at best an example of it, and does not count.
func Last(text io.ReaderAt) (*io.SectionReader, error) {
	f := finder{text: text}
	var last, inSentence *io.SectionReader
	for start := f.nextOpening(0); start >= 0; {
		end, whole := f.try(start)
		switch {
		case !whole:
			end = f.skipFaulty(start, end)
		case f.isCitation(start, end):
		case f.open > 0 && endsWithAny(bytes.TrimRight(f.before(start), spaces), ":,["):
		case !f.isBare(start, end) || f.standsAlone(start, end):
			last, f.cutShort = io.NewSectionReader(text, start, end-start), false
		case !f.followsName(start) && string(f.from(start)[:2]) != "[ ":
			inSentence = io.NewSectionReader(text, start, end-start)
		}
		start = f.nextOpening(end)
	}
	if f.cutShort {
		return nil, f.err
	}
	if last == nil {
		last = inSentence
	}
	return last, f.err
}

// finder reads a text through a window that moves along it.
type finder struct {
	text    io.ReaderAt
	window  []byte
	offset  int64
	atEnd   bool
	err     error
	scanner Scanner
	// open counts the unclosed brackets of a faulty value.
	open int
	// cutShort means that the latest value was never closed.
	cutShort bool
}

// from returns the text from a place: a glance or more, unless it ends sooner.
func (f *finder) from(at int64) []byte {
	if end := f.offset + int64(len(f.window)); max(0, at-glance) < f.offset || at+glance > end && !f.atEnd {
		if f.offset = max(0, at-glance); f.window == nil {
			f.window = make([]byte, windowSize)
		}
		n, err := f.text.ReadAt(f.window[:windowSize], f.offset)
		if f.window, f.atEnd = f.window[:n], err != nil; err != nil && !errors.Is(err, io.EOF) {
			f.err = err
		}
	}
	return f.window[min(at-f.offset, int64(len(f.window))):]
}

// before returns a glance of the text before a place.
func (f *finder) before(at int64) []byte {
	end := len(f.window) - len(f.from(at))
	return f.window[max(0, end-glance):end]
}

func (f *finder) glanceAt(at int64) []byte {
	text := f.from(at)
	return text[:min(len(text), glance)]
}

// nextOpening returns the place of the next opening bracket, or -1.
func (f *finder) nextOpening(at int64) int64 {
	for text := f.from(at); len(text) > 0; text = f.from(at) {
		found := bytes.IndexAny(text, "{[}]`")
		if found < 0 {
			at += int64(len(text))
			continue
		}
		switch at += int64(found); text[found] {
		case '{', '[':
			return at
		case '}', ']':
			f.open, f.cutShort = max(0, f.open-1), f.cutShort && f.open != 1
		default:
			if bytes.HasPrefix(f.from(at), []byte("```")) && endsWithAny(f.before(at), "\n") {
				f.open = 0
			}
		}
		at++
	}
	return -1
}

// try returns the end of the value that begins at start, or else the place of its fault.
func (f *finder) try(start int64) (end int64, whole bool) {
	f.scanner.Reset()
	for end = start; ; {
		text := f.from(end)
		end += int64(f.scanner.FeedOne(text))
		switch {
		case f.scanner.FailedAt() > 0:
			return end - 1, false
		case f.scanner.Complete(), len(text) == 0:
			return end, len(text) > 0
		}
	}
}

// skipFaulty returns where to go on after a fault.
func (f *finder) skipFaulty(start, fault int64) int64 {
	// An unclosed string may have run into the opening of another value.
	if opening, inString := bytes.CutSuffix(f.before(fault), []byte(`"`)); inString {
		opening = opening[len(bytes.TrimRight(opening, "{["+spaces)):]
		if again := fault - 1 - int64(len(opening)); again > start && bytes.ContainsAny(opening, "{[") {
			return again
		}
	}
	if f.open > 0 || meantAsJSON(f.glanceAt(start)) {
		f.open += len(f.scanner.open)
	}
	// Prose may quote a bracket.
	if (f.open > 0 || len(f.from(fault)) == 0) && !endsWithAny(f.before(start), `"'`) {
		f.cutShort = true
	}
	return max(fault, start+1)
}

// meantAsJSON tells the opening of data, with or without quotes around its keys, from a bracket in prose.
func meantAsJSON(text []byte) bool {
	rest := bytes.TrimLeft(text[1:], spaces)
	afterName := bytes.TrimLeftFunc(rest, isNamePart)
	return len(rest) == 0 || bytes.ContainsAny(rest[:1], `"'/`) || text[0] == '[' && bytes.ContainsAny(rest[:1], "{[") ||
		bytes.HasPrefix(afterName, []byte(":")) && text[0] == '{'
}

// isBare reports whether a value holds one number at most.
func (f *finder) isBare(start, end int64) bool {
	return end-start <= glance && len(bytes.Trim(f.from(start)[1:end-start-1], "0123456789"+spaces)) == 0
}

// isCitation reports whether a value is a [1] or [[1]] among prose.
func (f *finder) isCitation(start, end int64) bool {
	if end-start > glance {
		return false
	}
	if mark := bytes.Trim(f.from(start)[:end-start], "[]"); len(mark) == 0 || len(bytes.Trim(mark, "0123456789")) > 0 {
		return false
	}
	const fence = "```"
	before := bytes.TrimRight(f.before(start), spaces)
	isFirst, opensFence := len(bytes.Trim(before, "`"+spaces)) == 0, bytes.HasSuffix(bytes.TrimRightFunc(before, isNamePart), []byte(fence))
	after := bytes.TrimLeft(f.glanceAt(end), spaces)
	isAll, isFenced := isFirst && len(bytes.Trim(after, "`"+spaces)) == 0, opensFence && bytes.HasPrefix(after, []byte(fence))
	return !isAll && !isFenced
}

func (f *finder) standsAlone(start, end int64) bool {
	before := bytes.TrimRight(f.before(start), " \t`")
	if len(before) > 0 && !endsWithAny(before, "\n") {
		return false
	}
	after := bytes.TrimLeft(f.glanceAt(end), " \t\r`")
	return len(after) == 0 || after[0] == '\n'
}

func (f *finder) followsName(start int64) bool {
	before := f.before(start)
	return len(before) > 0 && (isNamePart(rune(before[len(before)-1])) || endsWithAny(before, ")]"))
}

func isNamePart(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func endsWithAny(text []byte, chars string) bool {
	return len(text) > 0 && bytes.ContainsAny(text[len(text)-1:], chars)
}
