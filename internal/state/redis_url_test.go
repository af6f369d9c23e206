package state

import (
	"context"
	"net"
	"testing"
)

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
