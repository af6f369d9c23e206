package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"retryx/internal/suggest"
)

// deepestNesting is far more than a config file needs. The parser recurses with no limit of its own.
const deepestNesting = 100

// node is a JSON value that knows its key and its line, for errors.
type node struct {
	path   string
	file   []byte
	key    string
	offset int
	value  hujson.ValueTrimmed
}

// fields maps the keys that an object may have to their readers.
type fields map[string]func(node) error

// parseJSON reads JSON as people save it: with comments, trailing commas, a BOM or as UTF-16.
func parseJSON(path string, content []byte) (node, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	if err != nil {
		return node{}, fmt.Errorf("%s: %w", path, err)
	}
	if line := lineTooDeep(text); line > 0 {
		return node{}, fmt.Errorf("%s: line %d: lists and objects may be nested at most %d deep", path, line, deepestNesting)
	}
	// A last line that is a comment needs its newline.
	text = append(text, '\n')
	root, err := hujson.Parse(text)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		// A file of comments alone sets nothing.
		if empty, err := hujson.Parse(append(text, "{}"...)); err == nil {
			return node{value: empty.Value}, nil
		}
	}
	if err != nil {
		return node{}, fmt.Errorf("%s: not valid JSON: %s", path, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return node{path: path, file: text, offset: root.StartOffset, value: root.Value}, nil
}

// lineTooDeep returns the line on which the nesting passes deepestNesting, or 0.
func lineTooDeep(text []byte) int {
	// A file of the usual size is spared the pattern.
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= deepestNesting {
		return 0
	}
	// A token is a string, a comment, or the bracket that is looked for.
	token := regexp.MustCompile(`"(?:\\.|[^"\\])*"?|//.*|/\*(?s:.*?)(?:\*/|$)|[][{}]`)
	depth := 0
	for _, at := range token.FindAllIndex(text, -1) {
		switch text[at[0]] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth > deepestNesting {
			return lineAt(text, at[0])
		}
	}
	return 0
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func (n node) errorf(format string, args ...any) error {
	place := fmt.Sprintf("%s: line %d", n.path, lineAt(n.file, n.offset))
	if n.key != "" {
		place += fmt.Sprintf(": %q", n.key)
	}
	return fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

func (n node) wrongType(wanted string) error {
	found := map[hujson.Kind]string{
		'n': "null", 't': "true", 'f': "false", '"': "a string", '0': "a number", '{': "an object", '[': "a list",
	}
	return n.errorf("must be %s, not %s", wanted, found[n.value.Kind()])
}

func (n node) isNull() bool { return n.value.Kind() == 'n' }

func (n node) text() (string, error) {
	literal, ok := n.value.(hujson.Literal)
	if !ok || literal.Kind() != '"' {
		return "", n.wrongType("a string")
	}
	return literal.String(), nil
}

func (n node) eachElement(visit func(node) error) error {
	array, ok := n.value.(*hujson.Array)
	if !ok {
		return n.wrongType("a list")
	}
	for _, element := range array.Elements {
		if err := visit(node{n.path, n.file, n.key, element.StartOffset, element.Value}); err != nil {
			return err
		}
	}
	return nil
}

func (n node) eachMember(visit func(node) error) error {
	object, ok := n.value.(*hujson.Object)
	if !ok {
		return n.wrongType("an object")
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key, _ := node{value: member.Name.Value}.text()
		child := node{n.path, n.file, key, member.Name.StartOffset, member.Value.Value}
		if seen[key] {
			return child.errorf("appears twice")
		}
		seen[key] = true
		if err := visit(child); err != nil {
			return err
		}
	}
	return nil
}

func (n node) hasAny(keys ...string) bool {
	found := false
	_ = n.eachMember(func(member node) error {
		found = found || slices.Contains(keys, member.key)
		return nil
	})
	return found
}

// readFields hands each member to its reader. A null counts as left out.
func (n node) readFields(known fields) error {
	return n.eachMember(func(member node) error {
		read, ok := known[member.key]
		if !ok {
			keys := slices.Sorted(maps.Keys(known))
			return member.errorf("unknown key%s; the keys here are %s", suggest.Hint(member.key, keys), strings.Join(keys, ", "))
		}
		if member.isNull() {
			return nil
		}
		return read(member)
	})
}

// textInto makes a reader that parses a string into field.
func textInto[T any](field *T, parse func(string) (T, error)) func(node) error {
	return func(n node) error {
		text, err := n.text()
		if err != nil {
			return err
		}
		if *field, err = parse(text); err != nil {
			return n.errorf("%w", err)
		}
		return nil
	}
}
