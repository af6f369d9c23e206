package classify

import (
	"strings"
	"unicode"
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

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:max(0, strings.LastIndexAny(text[:limit+1], cutPoints))] + " " + omission
}

func tidy(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == '│'
	}), " ")
}
