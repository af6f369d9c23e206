package tool

import (
	"mime"
	"strconv"
	"strings"

	"retryx/internal/classify"
)

// response is the head of an HTTP response.
type response struct {
	status int
	// text is the status line and the headers that bear on a wait. The others may hold secrets.
	text string
	// filename is the one that Content-Disposition gives.
	filename string
}

// parseResponses reads the heads at the start of text, and stops at a body.
func parseResponses(text string) []response {
	var all []response
	inHead := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch words := strings.Fields(line); {
		case len(words) > 1 && strings.HasPrefix(line, "HTTP/"):
			status, _ := strconv.Atoi(words[1])
			all, inHead = append(all, response{status: status, text: line + "\n"}), true
		case !inHead:
			return all
		case line == "":
			inHead = false
		default:
			all[len(all)-1].note(line)
		}
	}
	return all
}

func (r *response) note(header string) {
	name, value, _ := strings.Cut(header, ":")
	switch name = strings.ToLower(name); {
	case name == "content-disposition":
		_, parameters, _ := mime.ParseMediaType(value)
		r.filename = parameters["filename"]
	case name == "date", strings.Contains(name, "retry-after"), strings.Contains(name, "limit"):
		r.text += header + "\n"
	}
}

func (r response) isError() bool { return r.status >= 400 }

// finding judges the head alone. It is zero for a status that is no error.
func (r response) finding(end End) classify.Finding {
	if !r.isError() {
		return classify.Finding{}
	}
	return end.classifyText(r.text, 1)
}

// mayHaveApplied is true of the redirects that follow a POST which went through,
// and of the server's errors that do not say that it was turned away.
func (r response) mayHaveApplied(end End) bool {
	const found, seeOther, firstServerError = 302, 303, 500
	return r.status == found || r.status == seeOther || r.status >= firstServerError && !r.finding(end).TurnedAway()
}

// earlierRequest is the Hazard of a once-only command whose last failure does not speak for all its requests.
const earlierRequest = "one of its requests may have been applied"
