package classify

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"retryx/internal/testkit"
)

func TestCodesHoldEveryMeaningAndRetryxsOwn(t *testing.T) {
	t.Parallel()
	for _, code := range []Code{
		"GIT.PUSH.NON_FAST_FORWARD", "HTTP.503", "HTTP.418", "NET.DNS", "UNKNOWN", CodeTimeout, CodeCancelled,
		CodeNotFound, CodeNotExecutable, CodeOutputEmpty, CodeOutputNotJSON, CodeOutputNoMatch,
	} {
		if !slices.Contains(Codes(), code) {
			t.Errorf("Codes lacks %s", code)
		}
	}
}

func TestDocsListEveryCodeWithItsOneClass(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "codes.md"))
	if err != nil {
		t.Fatal(err)
	}
	documented := map[Code]Class{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`[A-Z].*?) \\| `([a-z_]+)` \\|").FindAllStringSubmatch(string(page), -1) {
		for code := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			documented[Code(code)] = Class(row[2])
		}
	}
	for _, m := range meanings() {
		got, ok := documented[m.code]
		if !ok && m.code.isStatus() {
			got = documented[Code(fmt.Sprintf("%.6sxx", m.code))]
		}
		if got != m.class {
			t.Errorf("%s is %s, but docs/codes.md says %q", m.code, m.class, got)
		}
	}
	codes := Codes()
	for code := range documented {
		if !slices.Contains(codes, code) && !strings.HasSuffix(string(code), "xx") {
			t.Errorf("docs/codes.md lists %s, which does not exist", code)
		}
	}
}
