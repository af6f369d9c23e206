//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestExtractGivesTheValueInEachOfAcpxsFormats(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"", "--format text", "--format json", "--format quiet"} {
		for name, c := range map[string][2]string{
			"fenced":            {"ok", "```json\n{\"n\": [7]}\n```"},
			"in prose":          {"think+ok", `I checked {all} of it: {"n": [7]} (see [1]).`},
			"after a tool call": {"say+plan+look+tool+ok", `{"n": [7]}`},
		} {
			t.Run(name+format, func(t *testing.T) {
				t.Parallel()
				b := newAgentBox(t, c[0])
				b.env = append(b.env, "MOCK_TEXT="+c[1])
				got, _ := b.run(b.line("--extract json --expect json", format+" exec hello")...)
				if b.expect(got, 0); got.stdout != "{\"n\": [7]}\n" || len(b.prompts()) != 1 {
					t.Errorf("%q after %d prompts", got.stdout, len(b.prompts()))
				}
			})
		}
	}
}

func TestAValidatorsComplaintReachesTheNextPrompt(t *testing.T) {
	t.Parallel()
	b := newAgentBox(t, "ok")
	b.write("check", "#!/bin/sh\ncat >> seen; [ $(wc -l < seen) = 2 ] || { echo no title; echo no line >&2; exit 1; }\n")
	got, report := b.run("--extract", "json", "--expect", "run:./check", "-c", `acpx --agent "`+b.agent+`" exec "review. $RETRYX_LAST_ERROR"`)
	if b.expect(got, 0); got.stdout != mockAnswer || b.read("seen") != mockAnswer+mockAnswer || report.Attempts[0].Code != "OUTPUT.INVALID" {
		t.Errorf("stdout %q, validated %q, attempts %+v", got.stdout, b.read("seen"), report.Attempts)
	}
	if prompt := b.prompts()[1].Params.Prompt[0].Text; prompt != "review. no title; no line" {
		t.Errorf("the second prompt is %q", prompt)
	}
}

func TestExtractAndValidatorsWithAnyCommand(t *testing.T) {
	t.Parallel()
	const events = `[ "$2" = stream-json ] && echo '{"type":"result","result":"Sure: {\"a\": 1}"}'`
	for _, c := range []struct {
		line, stdout, says string
		exit               int
	}{
		{`--extract text -- claude -p hi`, "Sure: {\"a\": 1}\n", "", 0},
		{`--extract json --expect 're:\A\{' -- claude -p hi`, "{\"a\": 1}\n", "", 0},
		{`--extract text -c 'echo hi | claude --output-format stream-json -p "$(true)"'`, "Sure: {\"a\": 1}\n", "", 0},
		{`--extract json -c 'claude --output-format stream-json -p | tee log'`, "{\"a\": 1}\n", "", 0},
		{`--extract text -c 'echo start; claude --output-format stream-json -p'`, "Sure: {\"a\": 1}\n", "", 0},
		{`--extract json -c 'claude --output-format stream-json -p > f; tail -n 1 f; echo end'`, "{\"a\": 1}\n", "", 0},
		{`--extract json -c 'claude --output-format stream-json -p | sed "s/.*/[1, 2]/"'`, "[1, 2]\n", "", 0},
		{`--extract json --stdout live -- echo 'so [1, 2] it is' 2>&1`, "[1, 2]\n", "", 0},
		{`--extract text -- printf 'as is'`, "as is", "", 0},
		{`--extract json -- echo '{"cut": [{"a": 1}, '`, "", "OUTPUT.NOT_JSON", 65},
		{`--extract text -- echo`, "", "OUTPUT.EMPTY", 65},
		{`--extract json -c 'echo "[1, 2]"; exit 3'`, "", "", 3},
		{`--extract text --spool-limit 1KiB -- seq 9999`, "", "--spool-limit", 125},
		{`--extract json -c 'seq 300000; echo "[1, 2]"; seq 300000'`, "[1, 2]\n", "", 0},
		{`--extract yaml -- true`, "", "text, json", 125},
		{`--expect 'run:grep -q 1' -- sh -c 'seq 300000 | tail -n 1; seq 1'`, "300000\n1\n", "", 0},
		{`--expect 'run:head -n 1' -- seq 300000 > /dev/null`, "", "", 0},
		{`--expect run:true --expect run:false -- echo a`, "a\n", "the validator failed with exit 1", 65},
		{`--expect run:./missing -- echo a`, "a\n", "cannot run --expect run:", 125},
		{`--expect run: -- echo a`, "", "empty", 125},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			s := newStandIns(t, "claude", events)
			got := s.work("retryx run -n 1 " + c.line)
			if s.expect(got, c.exit, c.says); got.stdout != c.stdout {
				t.Errorf("stdout %q, want %q", got.stdout, c.stdout)
			}
		})
	}
}

func TestTheLastLogIsPrivateMaskedAndRemoved(t *testing.T) {
	t.Parallel()
	s := newStandIns(t, "job", `[ $n = 2 ] && ls -l "$RETRYX_LAST_LOG" > ~/mode; seq 99999; echo "call $n with $API_TOKEN" >&2; exit 1`)
	s.expect(s.work(`API_TOKEN=hunter2hunter2 retryx run -n 1 --on-retry 'cp "$RETRYX_LAST_LOG" ~/first' --on-failure 'cp "$RETRYX_LAST_LOG" ~/second' -- job`), 1)
	first, second := s.read("first"), s.read("second")
	if !strings.Contains(first, "99999\ncall 1 with") || !strings.Contains(second, "call 2") || strings.Contains(first, "hunter2") || len(first) > 70_000 {
		t.Errorf("the logs of %d bytes end in %q and %q", len(first), first[max(0, len(first)-60):], second[max(0, len(second)-60):])
	}
	if left, _ := os.ReadDir(s.path("tmp")); len(left) > 0 || !strings.HasPrefix(s.read("mode"), "-rw-------") {
		t.Errorf("left %v, of mode %s", left, s.read("mode"))
	}
}

func TestExtractFindsAcpxsAnswerInsideAString(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"ACPX exec hi | tee log", "ACPX --format json exec hi | tee log", "echo start; ACPX --format json exec hi", "ACPX --format json exec hi; echo end",
		"ACPX --format json exec hi > events; cat answer",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			b := newAgentBox(t, "ok")
			b.write("answer", mockAnswer)
			got, _ := b.run("--extract", "json", "-c", strings.Replace(script, "ACPX", `acpx --agent "`+b.agent+`"`, 1))
			if b.expect(got, 0); got.stdout != mockAnswer {
				t.Errorf("stdout %q", got.stdout)
			}
		})
	}
}
