package stream

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALongHoldIsMentionedOnce(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		notices := make(chan string, 2)
		s := Open(Config{SpoolLimit: 1 << 20, Notify: func(message string) { notices <- message }})
		for _, c := range []struct {
			lasts   time.Duration
			notices int
		}{{holdNoticeAfter - time.Second, 0}, {holdNoticeAfter + time.Second, 1}, {time.Hour, 1}} {
			held := s.newHold(s.stdout)
			if err := held.write([]byte("output")); err != nil {
				t.Fatal(err)
			}
			held.checkAge()
			time.Sleep(c.lasts)
			held.checkAge()
			if synctest.Wait(); len(notices) != c.notices {
				t.Fatalf("%d notices after a hold of %v, want %d", len(notices), c.lasts, c.notices)
			}
		}
		if notice := <-notices; !strings.Contains(notice, "--stdout live") {
			t.Errorf("the notice is %q", notice)
		}
	})
}
