package gitrepo

import (
	"cmp"
	"strings"
)

// refspec is [+]source[:destination]. With no source it deletes; with neither
// side it stands for the branches that both ends have.
type refspec struct {
	force               bool
	source, destination string
}

func parseRefspec(text string) refspec {
	text, force := strings.CutPrefix(text, "+")
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		return refspec{force, text[:colon], text[colon+1:]}
	}
	return refspec{force: force, source: text}
}

func (r refspec) String() string {
	text := r.source
	if r.source == "" || r.destination != "" {
		text += ":" + r.destination
	}
	if r.force {
		return "+" + text
	}
	return text
}

// apply returns what a refspec, which may be a pattern, does with ref.
func (r refspec) apply(ref string) (refspec, bool) {
	destination := cmp.Or(r.destination, r.source)
	prefix, suffix, isPattern := strings.Cut(r.source, "*")
	if !isPattern {
		return refspec{r.force, ref, destination}, ref == r.source
	}
	rest, begins := strings.CutPrefix(ref, prefix)
	middle, ends := strings.CutSuffix(rest, suffix)
	return refspec{r.force, ref, strings.Replace(destination, "*", middle, 1)}, begins && ends
}
