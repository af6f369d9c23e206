package state

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retryx/internal/classify"
	"retryx/internal/history"
	"retryx/internal/location"
	"retryx/internal/policy"
	"retryx/internal/testkit"
)

func record(t *testing.T, h History, key string, age time.Duration, dir string) {
	t.Helper()
	run := history.Run{At: time.Now().Add(-age), Result: history.GaveUp, Key: policy.Key(key), Dir: dir}
	if err := h.Record(t.Context(), run); err != nil {
		t.Error(err)
	}
}

func countKeys(t *testing.T, h History, period time.Duration) map[policy.Key]int {
	t.Helper()
	counts := map[policy.Key]int{}
	if err := h.Each(t.Context(), period, func(run history.Run) { counts[run.Key]++ }); err != nil {
		t.Fatal(err)
	}
	return counts
}

func TestAnyRunComesBackAsItWasRecorded(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]byte("a\t\n\r\"\\,\xff\xc3\xa9 "))), func(b []byte) string { return string(b) })
	testkit.Property(t, func(r *rapid.T) {
		run := history.Run{
			At: time.UnixMilli(rapid.Int64Range(0, 1<<42).Draw(r, "at")), Result: history.Recovered, Key: policy.Key(text.Draw(r, "key")),
			Tool: policy.Tool(text.Draw(r, "tool")), Target: policy.TargetName(text.Draw(r, "target")), Hashed: true, Dir: text.Draw(r, "dir"),
			Outcome: "success", Attempts: 3, Lost: time.Second, Codes: []classify.Code{"HTTP.503", "NET.DNS"}, Logs: rapid.SliceOfN(text, 1, 3).Draw(r, "logs"),
		}
		line := strings.Trim(string(encodeRun(run)), "\n")
		if got, err := decodeRun(line); err != nil || !reflect.DeepEqual(got, run) || strings.Contains(line, "\n") {
			r.Fatalf("%q came back as %+v, with error %v", line, got, err)
		}
		cut := rapid.IntRange(0, len(line)-1).Draw(r, "cut")
		if _, err := decodeRun(line[:cut]); err == nil {
			r.Fatalf("the torn record %q was read", line[:cut])
		}
	})
}

func withChecksum(line string) string { return fmt.Sprintf("%s\t%x", line, checksum(line)) }

func FuzzRecord(f *testing.F) {
	f.Add("1\t5\tgave_up\tk\tgit\thost\ttrue\t\"/a\\tb\"\tfailure\t2\t30\tHTTP.503\tlog")
	f.Fuzz(func(t *testing.T, line string) {
		first, err := decodeRun(withChecksum(line))
		if err != nil {
			return
		}
		if second, err := decodeRun(strings.Trim(string(encodeRun(first)), "\n")); err != nil || second.Key != first.Key {
			t.Errorf("%+v came back as %+v, with error %v", first, second, err)
		}
	})
}

func TestConcurrentRunsAreAllKeptAcrossSegments(t *testing.T) {
	onEachStore(t, func(t *testing.T, at location.Location) {
		var writers sync.WaitGroup
		for range 20 {
			h := mustOpen(t, at).History()
			writers.Go(func() {
				for range 100 {
					record(t, h, "k", 0, strings.Repeat("d", 1000))
				}
			})
		}
		writers.Wait()
		h := mustOpen(t, at).History()
		if segments, _ := h.newestFirst(t.Context()); countKeys(t, h, time.Hour)["k"] != 2000 || len(segments) < 2 {
			t.Errorf("counted %v in %v", countKeys(t, h, time.Hour), segments)
		}
		err := h.Clear(t.Context())
		if segments, _ := h.newestFirst(t.Context()); err != nil || len(segments) > 0 {
			t.Errorf("Clear left %v, with error %v", segments, err)
		}
	})
}

func TestUnreadableRecordsCostOneWarningAndNoOtherRecord(t *testing.T) {
	onEachStore(t, func(t *testing.T, at location.Location) {
		var warnings []string
		store := Open(at, func(message string) { warnings = append(warnings, message) })
		defer store.Close()
		h, whole := store.History(), string(encodeRun(history.Run{At: time.Now(), Result: history.Clean, Key: "bad"}))
		for _, damage := range []string{whole[:20], strings.Replace(whole, "bad", "bed", 1), "\x00\x00\x00", withChecksum("2\tanother shape")} {
			if _, err := h.segments.append(t.Context(), dayOf(time.Now())+openSuffix, []byte(damage)); err != nil {
				t.Fatal(err)
			}
			record(t, h, "good", 0, "")
		}
		got := countKeys(t, h, history.Retention)
		if len(got) != 1 || got["good"] != 4 || len(warnings) != 1 || !strings.HasPrefix(warnings[0], "4 records") {
			t.Errorf("read %v, with the warnings %q", got, warnings)
		}
	})
}

func TestTheHistoryIsBoundedInAgeAndSize(t *testing.T) {
	onEachStore(t, func(t *testing.T, at location.Location) {
		h := mustOpen(t, at).History()
		record(t, h, "expired", history.Retention+2*history.Day, "")
		record(t, h, "old", 3*history.Day, "")
		record(t, h, "new", 0, "")
		segments, _ := h.newestFirst(t.Context())
		if all, recent := countKeys(t, h, 99*history.Day), countKeys(t, h, history.Day); len(segments) != 2 || len(all) != 2 || len(recent) != 1 {
			t.Errorf("%v hold %v, and of the last day %v", segments, all, recent)
		}
		for range HistoryBound/(segmentSize/2) + 10 {
			record(t, h, "large", 0, strings.Repeat("d", segmentSize/2))
		}
		record(t, h, "last", 0, "")
		total, _ := h.Size(t.Context())
		if got := countKeys(t, h, history.Retention); total > HistoryBound || total < HistoryBound/2 || got["old"] > 0 || got["last"] != 1 {
			t.Errorf("%d bytes hold %v", total, got)
		}
	})
}
