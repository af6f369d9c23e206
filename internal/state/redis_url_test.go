package state

import (
	"context"
	"net"
	"strings"
	"testing"
)

func TestNoFormOfALocationShowsItsPassword(t *testing.T) {
	for _, text := range []string{
		"redis://:hunter2@localhost", "rediss://me:hunter2@localhost:1/2", "redis://:hunter2/x@localhost", "redis://:1234/hunter2@localhost",
		"redis://:hunter2%zz@localhost", "redis://:hunter2@localhost?nope=1", "http://:hunter2@localhost", "redis://:1#hunter2@localhost",
	} {
		location, err := ParseLocation(text)
		if strings.Contains(location.String(), "hunter2") || err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s shows as %s, with error %v", text, location, err)
		}
	}
}

func TestCancellingEndsAReadThatHasNoTimeout(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		if conn, err := silent.Accept(); err == nil {
			defer conn.Close()
			_, _ = conn.Read(make([]byte, 1))
			cancel()
			<-t.Context().Done()
		}
	}()
	store := OpenResilient(mustLocate(t, "redis://"+silent.Addr().String()+"?read_timeout=0"), func(message string) { t.Error(message) })
	if store.Troubled(ctx) || store.Lost() {
		t.Error("a cancelled call counts against the store")
	}
}

func TestAMistakeInTheURLIsNamed(t *testing.T) {
	for rest, want := range map[string]string{"?prefx=a": "prefx", "?read_timeout=soon": "read_timeout", "/one": "database"} {
		if _, err := ParseLocation("redis://:pw@localhost" + rest); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "password") {
			t.Errorf("%s gives the error %v", rest, err)
		}
	}
}
