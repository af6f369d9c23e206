package classify

import (
	"strings"
	"testing"

	"retryx/internal/capture"
)

func fullCapture(unit string) []byte {
	const size = capture.HeadSize + capture.TailSize
	return []byte(strings.Repeat(unit, size/len(unit)+1)[:size])
}

// everyPhrase is an output that keeps the whole of the tables in play.
func everyPhrase() string {
	var text strings.Builder
	for _, list := range builtIn().phraseLists() {
		for _, p := range *list {
			text.WriteString(spelledOut(p)[0] + "\n")
		}
	}
	return text.String()
}

func BenchmarkClassify(b *testing.B) {
	inputs := []struct {
		name string
		text []byte
	}{
		{"one line", []byte("fatal: unable to access 'https://example.com/a.git/': The requested URL returned error: 503\n")},
		{"build log", fullCapture("[ 42%] Building CXX object src/CMakeFiles/widget.dir/parser.cpp.o with the default flags\n")},
		{"progress", fullCapture("\x1b[32mReceiving objects:  50% (503/1006), 1.20 MiB | 2.00 MiB/s\x1b[m\r")},
		{"all errors", fullCapture("error: RPC failed; HTTP 503 curl 56 connection reset by peer, retry in 5s\n")},
		{"every phrase", fullCapture(everyPhrase())},
		{"endless line", fullCapture("could not connect error 503 ")},
		{"endless word", fullCapture("a.B")},
		{"numbers", fullCapture("1 ")},
		{"short lines", fullCapture("a\n")},
		{"not text", fullCapture("\xff\x1b[\xe4\xb8\xad\x00\xc3")},
	}
	for _, input := range inputs {
		b.Run(input.name, func(b *testing.B) {
			for b.Loop() {
				Classify(Failure{ExitCode: 1, Stdout: input.text, Stderr: input.text}, nil)
			}
		})
	}
}
