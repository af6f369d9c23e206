package location

import (
	"strings"
	"testing"
)

func TestNoFormOfALocationShowsItsPassword(t *testing.T) {
	for _, text := range []string{
		"redis://:hunter2@localhost", "rediss://me:hunter2@localhost:1/2", "redis://:hunter2/x@localhost", "redis://:1234/hunter2@localhost",
		"redis://:hunter2%zz@localhost", "redis://:hunter2@localhost?nope=1", "http://:hunter2@localhost", "redis://:1#hunter2@localhost",
	} {
		location, err := Parse(text)
		if strings.Contains(location.String(), "hunter2") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s shows as %s, with error %v", text, location, err)
		}
	}
}

func TestAMistakeInTheURLIsNamed(t *testing.T) {
	for rest, want := range map[string]string{"?prefx=a": "prefx", "?read_timeout=soon": "read_timeout", "/one": "database"} {
		if _, err := Parse("redis://:pw@localhost" + rest); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "password") {
			t.Errorf("%s gives the error %v", rest, err)
		}
	}
}

func TestAMistypedURLIsNotTakenForAFile(t *testing.T) {
	for text, refused := range map[string]bool{
		":pw@localhost:6379": true, "localhost:6379": true, "10.0.0.1:6379/2": true, "redis:/:pw@host": true, "me:p/w@host": true,
		"state.json": false, "./localhost:6379": false, "runs/12:30": false, "12:30.json": false, "job@2/state.json": false,
	} {
		if _, err := Parse(text); (err != nil) != refused {
			t.Errorf("%s gives the error %v", text, err)
		}
	}
}
