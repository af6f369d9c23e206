package command

import "strings"

// Name is a program's name without its folder, ".exe" or "@version", in lower case.
type Name string

// NameOf reduces a path or package name to a Name.
func NameOf(word string) Name {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	name, _, _ = strings.Cut(name, "@")
	for _, extension := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, extension)
	}
	return Name(name)
}

// Words is a list of words with a space between each two.
type Words string

// Has reports whether word is in the list.
func (w Words) Has(word string) bool {
	if word == "" || !strings.Contains(string(w), word) {
		return false
	}
	for listed := range strings.SplitSeq(string(w), " ") {
		if listed == word {
			return true
		}
	}
	return false
}

// IsAssignment reports whether word has the form NAME=value.
func IsAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "/ -")
}
