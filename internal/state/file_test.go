package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retryx/internal/location"
	"retryx/internal/policy"
	"retryx/internal/testkit"
)

func fileWith(t *testing.T, content string) (path string, at location.Location) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, mustLocate(t, path)
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestCorruptFilesAreSetAsideWhole(t *testing.T) {
	for _, content := range []string{"garbage", "{\n  \"version\": 1,\n  \"budg", "[]", "{}", `{"version":1,"budgets":7}`, "\x00\x00", `{"version":1,"targets":[{"name":"app"}]}`} {
		path, at := fileWith(t, content)
		warnings := 0
		store := Open(at, func(string) { warnings++ })
		update(t, store, Scope{Key: "k"}, fail(false))
		aside, _ := filepath.Glob(path + ".corrupt-*")
		if warnings != 1 || len(aside) != 1 || contentOf(t, aside[0]) != content || snapshot(t, store).Budgets["k"].Attempts != 1 {
			t.Errorf("%q: %d warnings, set aside as %v", content, warnings, aside)
		}
	}
}

func TestANewerFileIsNeverTouched(t *testing.T) {
	const content = `{"budgets": "another shape", "version": 12}`
	path, at := fileWith(t, content)
	store := mustOpen(t, at)
	for _, err := range []error{store.Update(t.Context(), Scope{Key: "k"}, fail(false)), store.Clear(t.Context())} {
		if !errors.As(err, new(newerError)) || contentOf(t, path) != content {
			t.Errorf("the error is %v, and the file holds %s", err, contentOf(t, path))
		}
	}
}

func recordsIn(t *testing.T, at location.Location, scope Scope) (seen Records) {
	t.Helper()
	update(t, mustOpen(t, at), scope, func(records *Records, _ time.Time) { seen = *records })
	return seen
}

func peekBytes(content []byte, scope Scope) (excerpt, error) {
	return peek(bytes.NewReader(content), scope)
}

func TestPeekFindsWhatDecodingTheWholeFileFinds(t *testing.T) {
	name := rapid.StringOfN(rapid.RuneFrom([]rune("ab\"\\<é\n\u2028\x00{: 😀")), 1, 4, -1)
	testkit.Property(t, func(r *rapid.T) {
		all, names := newSnapshot(), rapid.SliceOfN(name, 0, 60).Draw(r, "names")
		for _, name := range names {
			for range rapid.IntRange(0, 40).Draw(r, "failures") {
				all.update(Scope{Key: policy.Key(name), Target: policy.TargetName(name)}, fail(false))
			}
		}
		content, _ := encodeDocument(all)
		for _, name := range append(names, name.Draw(r, "another")) {
			scope := Scope{Key: policy.Key(name), Target: policy.TargetName(name)}
			if got, err := peekBytes(content, scope); err != nil || !reflect.DeepEqual(got, excerpt{all.get(scope), all.troubledUntil()}) {
				r.Fatalf("%q reads %+v, with error %v", name, got, err)
			}
		}
		if _, err := peekBytes(content[:rapid.IntRange(0, len(content)-1).Draw(r, "cut")], Scope{}); err == nil {
			r.Fatal("a file that is cut short was read")
		}
	})
}

func TestAFileLaidOutAnewReadsTheSame(t *testing.T) {
	path, at := fileWith(t, "")
	scope := Scope{Key: "k", Target: "t"}
	update(t, mustOpen(t, at), scope, fail(false))
	original := []byte(contentOf(t, path))
	want := recordsIn(t, at, scope)
	var indented, compact bytes.Buffer
	if err := errors.Join(json.Indent(&indented, original, "", "  "), json.Compact(&compact, original)); err != nil {
		t.Fatal(err)
	}
	for _, content := range [][]byte{indented.Bytes(), compact.Bytes(), bytes.ReplaceAll(original, []byte("\n"), []byte("\r\n"))} {
		_, at := fileWith(t, string(content))
		if got := recordsIn(t, at, scope); got.Budget.Attempts != 1 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\nreads as %+v", content, got)
		}
	}
}

func TestAnUnchangedUpdateCreatesNothing(t *testing.T) {
	dir := t.TempDir()
	update(t, mustOpen(t, mustLocate(t, filepath.Join(dir, "a", "state.json"))), Scope{Key: "k", Target: "t"}, func(records *Records, now time.Time) {
		records.Budget, records.Target = policy.Budget{}, records.Target.Succeeded(policy.Call{}, now)
	})
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("it made %v", entries)
	}
}

// The files in testdata were written in format 1, and every later release must read them.
func TestFormatOneStillOpens(t *testing.T) {
	all, err := decodeDocument([]byte(contentOf(t, "testdata/state-1.json")))
	budget, target := all.Budgets["deploy"], all.Targets["example.com"]
	if err != nil || budget.Attempts != 2 || budget.Resets != 1 || !budget.Held || !target.Breaker.OpenedAt.After(time.Time{}) || len(target.History) != 3 {
		t.Errorf("read %+v, with error %v", all, err)
	}
	item, err := decodeItem([]byte(contentOf(t, "testdata/item-1.json")), "389fab3356dad162")
	if err != nil || !reflect.DeepEqual(item.Command(), []string{"sh", "-c", "cat; exit 1", "\xff"}) || string(item.Input) != "data\n" || !item.Live() {
		t.Errorf("read %+v, with error %v", item, err)
	}
}

func FuzzDocument(f *testing.F) {
	seed, _ := os.ReadFile("testdata/state-1.json")
	f.Add(seed)
	f.Fuzz(func(t *testing.T, content []byte) {
		scope := Scope{Key: "deploy", Target: "example.com"}
		_, _ = peekBytes(content, scope)
		all, err := decodeDocument(content)
		if err != nil {
			return
		}
		written, err := encodeDocument(all)
		if err != nil {
			return
		}
		if got, err := peekBytes(written, scope); err == nil && got.Budget.Attempts != all.get(scope).Budget.Attempts {
			t.Errorf("%s\nreads back as %+v", written, got)
		}
	})
}

func TestAnotherProgramsJSONIsLeftAlone(t *testing.T) {
	for _, content := range []string{`{"name":"mine","version":1}`, `{"version":"1.0.0","scripts":{}}`, `{"name":"app","targets":[]}`, `[1]`} {
		path, at := fileWith(t, content)
		store := mustOpen(t, at)
		for _, err := range []error{store.Update(t.Context(), Scope{Key: "k"}, fail(false)), store.Clear(t.Context())} {
			if beside, _ := os.ReadDir(filepath.Dir(path)); err == nil || contentOf(t, path) != content || len(beside) != 1 {
				t.Errorf("%s: the error is %v, and the folder holds %v", content, err, beside)
			}
		}
	}
}

// On Windows, an open file can be neither replaced nor removed.
func TestReadersCostWritersNoUpdate(t *testing.T) {
	_, at := fileWith(t, "")
	var writers sync.WaitGroup
	for range 8 {
		store := mustOpen(t, at)
		writers.Go(func() {
			for range 10 {
				update(t, store, Scope{Key: "k"}, fail(false))
				for range 20 {
					update(t, store, Scope{Key: "other"}, func(*Records, time.Time) {})
				}
			}
		})
	}
	writers.Wait()
	if got := snapshot(t, mustOpen(t, at)).Budgets["k"].Attempts; got != 80 {
		t.Errorf("counted %d of 80", got)
	}
}
