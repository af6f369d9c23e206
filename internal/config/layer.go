package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Assignment gives an option its values, and says who did.
type Assignment struct {
	Name   Name
	Values []string
	Origin string
	// written is the flag or variable that made the assignment, or else inFile is its place there. Errors name it.
	written string
	inFile  *node
	// derived takes the place of Values for what retryx has worked out itself. Only --dry-run reads it.
	derived any
}

// FlagOrigin is the Origin of what the command line says.
const FlagOrigin = "flag"

// Layer is the assignments of one source, such as the flags.
type Layer []Assignment

// Set records one use of a flag.
func (l *Layer) Set(option Option, value string) {
	given := Assignment{Name: option.Name, Values: []string{value}, Origin: FlagOrigin, written: "--" + string(option.Name)}
	switch at := l.index(option.Name); {
	case at < 0:
		*l = append(*l, given)
	case option.Repeats:
		(*l)[at].Values = append((*l)[at].Values, value)
	default:
		(*l)[at] = given
	}
}

// Value returns the last value that the layer gives an option, or "".
func (l Layer) Value(name Name) string {
	if given, _ := l.last(name); len(given.Values) > 0 {
		return given.Values[len(given.Values)-1]
	}
	return ""
}

// Without returns the layer less some options.
func (l Layer) Without(names ...Name) Layer {
	return slices.DeleteFunc(slices.Clone(l), func(a Assignment) bool { return slices.Contains(names, a.Name) })
}

// Where returns the assignments to the options that wanted accepts.
func (l Layer) Where(wanted func(Option) bool) Layer {
	return slices.DeleteFunc(slices.Clone(l), func(a Assignment) bool {
		option, _ := lookup(a.Name)
		return !wanted(option)
	})
}

// WithPaths returns the layer with each file or folder that it names put through place.
func (l Layer) WithPaths(place func(path string) string) Layer {
	placed := slices.Clone(l)
	for i, given := range placed {
		option, _ := lookup(given.Name)
		path := l.Value(given.Name)
		isLocalState := option.Kind == KindLocation && path != "none" && !strings.Contains(path, "://")
		if (option.Kind == KindFile || option.Kind == KindFolder || isLocalState) && path != "" && path != "-" {
			placed[i].Values = []string{place(path)}
		}
	}
	return placed
}

// Words writes the layer as "name=value" words, which ParseWords reads back.
func (l Layer) Words() []string {
	var words []string
	for _, given := range l {
		for _, value := range given.Values {
			words = append(words, string(given.Name)+"="+value)
		}
	}
	return words
}

// ParseWords reads flags that were stored with a queue item.
func ParseWords(words []string) (Layer, error) {
	var layer Layer
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		option, known := lookup(Name(name))
		if !known {
			return nil, fmt.Errorf("this retryx has no flag --%s", name)
		}
		layer.Set(option, value)
	}
	return layer, nil
}

// Environment returns the RETRYX_ variables for the options that wanted accepts.
// An empty variable counts as unset, as CI systems pass inputs that were left out.
func Environment(wanted func(Option) bool) Layer {
	var layer Layer
	for _, pair := range os.Environ() {
		variable, value, _ := strings.Cut(pair, "=")
		if !strings.HasPrefix(variable, "RETRYX_") || value == "" {
			continue
		}
		for _, option := range Options() {
			if option.Name.Variable() == variable && wanted(option) {
				layer = append(layer, Assignment{Name: option.Name, Values: []string{value}, Origin: "environment " + variable, written: variable})
			}
		}
	}
	return layer
}

// last returns the assignment to an option that outranks the layer's others.
func (l Layer) last(name Name) (Assignment, bool) {
	for _, given := range slices.Backward(l) {
		if given.Name == name {
			return given, true
		}
	}
	return Assignment{}, false
}

func (l Layer) index(name Name) int {
	return slices.IndexFunc(l, func(a Assignment) bool { return a.Name == name })
}

func (a Assignment) applyTo(s *Settings) error {
	option, _ := lookup(a.Name)
	for _, value := range a.Values {
		if err := option.apply(s, value); err != nil && a.inFile != nil {
			return a.inFile.errorf("%w", err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", a.written, err)
		}
	}
	return nil
}
