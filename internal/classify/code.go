package classify

import (
	"fmt"
	"slices"
	"strings"

	"retryx/internal/suggest"
)

// The codes of what retryx finds out for itself, without reading a message.
const (
	CodeTimeout         Code = "TOOL.EXECUTION.TIMEOUT"
	CodeCancelled       Code = "TOOL.EXECUTION.CANCELLED"
	CodeNotFound        Code = "TOOL.EXECUTION.NOT_FOUND"
	CodeNotExecutable   Code = "TOOL.EXECUTION.NOT_EXECUTABLE"
	CodeOutputEmpty     Code = "OUTPUT.EMPTY"
	CodeOutputNotJSON   Code = "OUTPUT.NOT_JSON"
	CodeOutputInvalid   Code = "OUTPUT.INVALID"
	CodeOutputNoMatch   Code = "OUTPUT.NO_MATCH"
	CodeOutputForbidden Code = "OUTPUT.FORBIDDEN"
	CodeAnswer          Code = "TOOL.ANSWER"
)

// CodeUsage is a command line that its program refuses.
const CodeUsage Code = "REQUEST.USAGE"

const (
	codeUnknown    Code = "UNKNOWN"
	codeUserRule   Code = "USER.RULE"
	codeRateLimit  Code = "RATE_LIMIT.EXCEEDED"
	codeQuotaSpent Code = "QUOTA.SPENT"

	codeInvalidRequest Code = "REQUEST.INVALID"
	codeHookDeclined   Code = "GIT.PUSH.HOOK_DECLINED"
	codeBusy           Code = "RESOURCE.BUSY"
	codeCredentials    Code = "AUTH.CREDENTIALS"
	codeTestFailed     Code = "CHECK.TEST_FAILED"
	codeScriptBug      Code = "SCRIPT.BUG"
	codeCompile        Code = "LOCAL.COMPILE"
)

// Matches reports whether the code equals pattern in any letter case, or starts
// with it when pattern ends in "*".
func (c Code) Matches(pattern string) bool {
	name := string(c)
	if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
		name, pattern = name[:min(len(name), len(prefix))], prefix
	}
	return strings.EqualFold(name, pattern)
}

// SpentQuota reports whether a quota or credit has run out, so that another
// provider may help where waiting will not.
func (f Finding) SpentQuota() bool {
	return f.Code.Matches("QUOTA.*") || f.Code == "HTTP.402"
}

// ParseClass returns the class with that name, in any letter case.
func ParseClass(name string) (Class, error) {
	if class := Class(strings.ToLower(name)); slices.Contains(Classes(), class) {
		return class, nil
	}
	return "", fmt.Errorf("unknown class %q%s", name, suggest.Hint(name, asStrings(Classes())))
}

// Codes lists the built-in codes in order.
func Codes() []Code {
	var codes []Code
	for _, m := range meanings() {
		codes = append(codes, m.code)
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// meanings lists all that the tables can say, with repeats.
func meanings() []meaning {
	all := []meaning{
		{class: Timeout, code: CodeTimeout},
		{class: Cancelled, code: CodeCancelled},
		{class: MalformedOutput, code: CodeOutputEmpty},
		{class: MalformedOutput, code: CodeOutputNotJSON},
		{class: MalformedOutput, code: CodeOutputNoMatch},
		{class: MalformedOutput, code: CodeOutputInvalid},
		{class: MalformedOutput, code: CodeOutputForbidden},
		{class: Rejected, code: CodeAnswer},
		{class: Unknown, code: codeUnknown},
		{class: Unknown, code: codeUserRule},
	}
	for _, rule := range builtIn().plainRules() {
		all = append(all, rule.meaning())
	}
	for _, rule := range slices.Concat(shellExits, CurlExits, WgetExits, RsyncExits) {
		all = append(all, meaning{rule.Class, rule.Code, rule.Weight})
	}
	for status := firstErrorStatus; status <= lastErrorStatus; status++ {
		class, code := httpStatus(status)
		all = append(all, meaning{class, code, cause})
	}
	return all
}

func asStrings[Name ~string](names []Name) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return texts
}
