package config

import (
	"strings"
	"testing"
)

func TestOnlyRealNestingCountsTowardsTheLimit(t *testing.T) {
	brackets := strings.Repeat("[", deepestNesting+1)
	for content, refused := range map[string]bool{
		"\n" + strings.Repeat("[", 900_000):                                       true,
		"\n" + strings.Repeat(`{"a":`, 100_000):                                   true,
		"/* \" */ // \"\n" + brackets:                                             true,
		`["\\",` + "\n" + brackets:                                                true,
		`["\"` + brackets + `"]`:                                                  false,
		"/*/" + brackets + "*/ {} //" + brackets:                                  false,
		strings.Repeat("[", deepestNesting) + strings.Repeat("]", deepestNesting): false,
	} {
		_, err := parseJSON("c.json", []byte(content))
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "line 2: lists and objects may be nested at most 100 deep") {
			t.Errorf("%.20q gives the error %v", content, err)
		}
	}
}
