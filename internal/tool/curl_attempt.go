package tool

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
)

// curlAttempt learns the status and the named waits from the headers, which it has curl write to a file.
type curlAttempt struct {
	curlCall
	call  Call
	side  sideFolder
	files *downloads
	// tags holds what the files of --etag-save held.
	tags map[string]string
}

func beginCurl(c Call, setup Setup) Attempt {
	if c.Opaque() || setup.DryRun {
		return Attempt{}
	}
	a := &curlAttempt{curlCall: parseCurl(c), call: c, files: newDownloads(), tags: map[string]string{}}
	a.watchFiles()
	attempt := Attempt{Read: a.read, CleanUp: a.files.cleanUp}
	// Only the last -D counts, so the user's own is read in its place.
	if c.mayAdd(setup) && (a.hidden || a.transfers() > 0) && !a.has("-D --dump-header") {
		a.side = newSideFolder(c)
	}
	if a.side != "" {
		attempt.Argv, attempt.Close = c.WithArgs(a.withHeaderFiles()), a.side.remove
	}
	return attempt
}

// withHeaderFiles gives each operation a file of its own, since each would begin it anew.
func (a *curlAttempt) withHeaderFiles() []string {
	var args []string
	for i, words := range curlOperations(a.call.Args) {
		if i == 0 && skipsCurlrc(words) {
			args = append(args, "-q")
		}
		args = slices.Concat(args, []string{"-D", a.side.path(strconv.Itoa(i))}, words)
	}
	return args
}

// responses returns the heads that came, as far as they can be known.
func (a *curlAttempt) responses(end End) []response {
	var all []response
	for i, args := range a.operations {
		path := args.Value("-D --dump-header")
		if a.side != "" {
			path = a.side.path(strconv.Itoa(i))
		}
		text, _ := a.call.file(path)
		all = append(all, parseResponses(text)...)
	}
	if a.side == "" && len(all) == 0 && a.has("-D --dump-header -i --include --show-headers -I --head") {
		return parseResponses(cmp.Or(string(end.Stdout), string(end.Stderr)))
	}
	return all
}

func (a *curlAttempt) read(end End) Reading {
	if a.refused(end) {
		return Reading{Finding: end.Classified(), Refused: "curl could not be given a file for its headers; running it without"}
	}
	responses := a.responses(end)
	reading := Reading{Finding: a.finding(end, responses), CallerJudges: a.showsStatus()}
	if !reading.Finding.Failed() && !end.Stopped {
		if reading.Finding = a.earlierError(end); !reading.Finding.Failed() {
			return reading
		}
	}
	reading.Hazard = a.planCleanUp(end, responses)
	if reading.Finding.TurnedAway() && a.effect(a.call).Repeat == OnceOnly && a.mayHaveApplied(end, responses) {
		reading.Hazard = earlierRequest
	}
	return reading
}

// refused is for a curl that is confined, as a snap is. It opens the file before it sends
// anything, and if it cannot, it exits 23, or in some versions crashes.
func (a *curlAttempt) refused(end End) bool {
	const writeError, crashed = 23, 139
	return a.side != "" && !end.Stopped && (end.ExitCode == writeError || end.ExitCode == crashed || sudoRefused(a.call, end)) && a.side.isEmpty()
}

func (a *curlAttempt) finding(end End, responses []response) classify.Finding {
	const cannotResume, failedHandshake = 33, 35
	found := end.Classified()
	if end.ExitCode == failedHandshake {
		found.Work = classify.WorkNotBegun
	}
	if end.Stopped || len(responses) == 0 {
		return found
	}
	head := a.decisive(end, responses)
	byHead := head.finding(end)
	// Only the body tells a spent quota from a limit that will lift.
	missesLimit := func(found classify.Finding) bool {
		return byHead.Class == classify.RateLimit && found.Class != classify.RateLimit && !found.SpentQuota()
	}
	switch {
	case end.ExitCode == 0 && !isTransient(byHead):
		return found
	case end.ExitCode == 0 && byHead.Class == classify.RateLimit:
		if found = end.classifyText(head.text+"\n"+end.text(), 1); missesLimit(found) {
			found = byHead
		}
	case end.ExitCode == 0,
		end.ExitCode == cannotResume && byHead.Failed(),
		end.ExitCode == curlHTTPError && byHead.Failed() && (found.Class == classify.Unknown || missesLimit(found)):
		found = byHead
	}
	found.RetryAfter = cmp.Or(byHead.RetryAfter, found.RetryAfter)
	return found
}

// hidesEarlier reports whether exit 0 may hide an earlier URL's failure. curl's exit code speaks
// only of the last URL. With its own retries, it may have mended the failure.
func (a *curlAttempt) hidesEarlier(end End) bool {
	return end.ExitCode == 0 && a.transfers() > 1 && !a.has("--retry")
}

// earlierError returns the first transient error that curl printed before it exited 0.
func (a *curlAttempt) earlierError(end End) classify.Finding {
	if !a.hidesEarlier(end) {
		return classify.Finding{}
	}
	for _, match := range regexp.MustCompile(`curl: \((\d+)\) .*`).FindAllStringSubmatch(string(end.Stderr), -1) {
		code, _ := strconv.Atoi(match[1])
		if found := end.classifyText(match[0], code); isTransient(found) {
			return found
		}
	}
	return classify.Finding{}
}

// decisive returns the response to judge by: an earlier URL's transient one, or else the last.
func (a *curlAttempt) decisive(end End, responses []response) response {
	if a.hidesEarlier(end) {
		for _, r := range responses {
			if isTransient(r.finding(end)) {
				return r
			}
		}
	}
	return responses[len(responses)-1]
}

// mayHaveApplied looks behind a last failure that was turned away: at redirects,
// at curl's own retries, and at other URLs.
func (a *curlAttempt) mayHaveApplied(end End, responses []response) bool {
	text := end.text()
	turnedAway := strings.Count(text, "curl: (6)") + strings.Count(text, "curl: (7)")
	for _, r := range responses {
		if r.mayHaveApplied(end) {
			return true
		}
		if r.finding(end).TurnedAway() {
			turnedAway++
		}
	}
	if a.has("--retry") {
		return a.transfers() > 1 || a.has("--retry-all-errors -m --max-time -y --speed-time")
	}
	return a.transfers() > max(1, turnedAway)
}

// showsStatus reports whether the command hands the status or the headers to its caller.
func (a *curlAttempt) showsStatus() bool {
	return a.hidden || slices.ContainsFunc(a.operations, func(args command.Arguments) bool {
		format := a.call.content(args.Value("-w --write-out"))
		return args.Has("-i --include --show-headers -I --head -D --dump-header") ||
			containsAny(format, "%{http_code}", "%{response_code}", "json}", "%header{")
	})
}
