package classify

import (
	"strings"
	"unicode"

	"retryx/internal/classify/phrase"
)

const (
	// maxEvidence bounds a line of evidence in bytes, marks of omission aside.
	maxEvidence = 300
	// evidenceLead is how much of a long line's start is kept before the cause.
	evidenceLead = 100
	// cutPoints are where a line may be cut.
	cutPoints = " \t\n\""
	omission  = "..."
)

// Mask hides the secrets in a text.
type Mask func(text string) string

// Apply masks text, unless it is empty.
func (m Mask) Apply(text string) string {
	if text == "" {
		return ""
	}
	return m(text)
}

// Excerpt makes one masked, clean and bounded line of evidence from the start of text.
func (f Failure) Excerpt(text string) string { return excerpt(text, 0, f.Mask) }

// excerpt makes one such line that includes the text at focus. It masks first:
// a secret that has been cut or tidied is no longer recognised.
func excerpt(text string, focus int, mask Mask) string {
	if mask != nil {
		text, focus = mask(text), len(mask(text[:focus]))
		focus = min(focus, len(text))
	}
	if len(text) > maxEvidence && focus > maxEvidence-evidenceLead {
		from := strings.LastIndexAny(text[:focus], cutPoints) + 1
		if from > evidenceLead {
			text = shorten(text, evidenceLead) + " " + shorten(text[from:], maxEvidence-evidenceLead)
			return tidy(text)
		}
	}
	return tidy(shorten(text, maxEvidence))
}

// shorten never cuts a word: half of a secret would get past a CI system's own
// masking. It leaves out a first word that is too long instead.
func shorten(text string, limit int) string {
	skipped := ""
	for len(text) > limit {
		if cut := strings.LastIndexFunc(text[:limit+1], isCutPoint); cut > 0 && phrase.HasWords(text[:cut]) {
			return skipped + text[:cut] + " " + omission
		}
		skipped, text = omission+" ", strings.TrimLeftFunc(text[limit:], func(r rune) bool { return !isCutPoint(r) })
	}
	if skipped != "" && !phrase.HasWords(text) {
		return "(a word too long to show)"
	}
	return skipped + text
}

func isCutPoint(r rune) bool { return strings.ContainsRune(cutPoints, r) || unicode.Is(unicode.Han, r) }

func tidy(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == '│'
	}), " ")
}
