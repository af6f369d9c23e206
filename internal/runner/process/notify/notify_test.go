package notify

import (
	"strings"
	"testing"
)

func TestOnlyARunCatchesSignalsFromTheStart(t *testing.T) {
	for line, want := range map[string]bool{
		"retryx run true": true, "/usr/bin/retryx -- true": true,
		"retryx": false, "retryx status": false, "npm run build": false, "/shims/gh run list": false, "x run": false,
	} {
		if got := IsEarly(strings.Fields(line)); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
	if IsEarly(nil) {
		t.Error("no arguments at all are taken for a run")
	}
}
