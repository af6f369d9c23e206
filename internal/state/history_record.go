package state

import (
	"hash/fnv"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"retryx/internal/classify"
	"retryx/internal/history"
	"retryx/internal/policy"
)

// A record is one line of tab-separated fields, since stats reads hundreds of
// thousands of them and JSON takes many times as long to decode:
//
//	version time result key tool target [hashed dir outcome attempts lost codes log...] checksum

// mostListed bounds a record's codes and logs to the last ones.
const mostListed = 20

// encodeRun puts a newline on both sides, so that a torn record never joins the next.
func encodeRun(run history.Run) []byte {
	fields := []string{
		strconv.Itoa(formatVersion), strconv.FormatInt(run.At.UnixMilli(), 10), string(run.Result),
		string(run.Key), string(run.Tool), string(run.Target),
	}
	if run.Result != history.Clean {
		fields = append(fields, strconv.FormatBool(run.Hashed), run.Dir, string(run.Outcome), strconv.Itoa(run.Attempts),
			strconv.FormatInt(run.Lost.Milliseconds(), 10), strings.Join(convert[string](lastListed(run.Codes)), ","))
		fields = append(fields, lastListed(run.Logs)...)
	}
	for i, field := range fields {
		if strings.HasPrefix(field, `"`) || strings.ContainsFunc(field, unicode.IsControl) || !utf8.ValidString(field) {
			fields[i] = strconv.Quote(field)
		}
	}
	line := strings.Join(fields, "\t")
	return []byte("\n" + line + "\t" + strconv.FormatUint(checksum(line), 16) + "\n")
}

func lastListed[T any](list []T) []T { return list[max(0, len(list)-mostListed):] }

func checksum(line string) uint64 {
	hash := fnv.New32a()
	hash.Write([]byte(line))
	return uint64(hash.Sum32())
}

// decodeRun returns a run whose strings are slices of line.
func decodeRun(line string) (run history.Run, err error) {
	end := strings.LastIndexByte(line, '\t')
	if sum, err := strconv.ParseUint(line[end+1:], 16, 32); end < 0 || err != nil || sum != checksum(line[:end]) {
		return run, errCorrupt
	}
	fields := fieldReader{rest: line[:end+1]}
	if version := fields.number(); version > formatVersion {
		return run, newerError{int(version)}
	} else if version < 1 {
		return run, errCorrupt
	}
	run.At, run.Result = time.UnixMilli(fields.number()), history.Result(fields.text())
	run.Key, run.Tool, run.Target = policy.Key(fields.text()), policy.Tool(fields.text()), policy.TargetName(fields.text())
	if run.Result == history.Clean {
		return run, fields.err
	}
	run.Hashed, run.Dir, run.Outcome = fields.text() == "true", fields.text(), history.Outcome(fields.text())
	run.Attempts, run.Lost = int(fields.number()), time.Duration(fields.number())*time.Millisecond
	if codes := fields.text(); codes != "" {
		run.Codes = convert[classify.Code](strings.Split(codes, ","))
	}
	for fields.rest != "" {
		run.Logs = append(run.Logs, fields.text())
	}
	return run, fields.err
}

// fieldReader takes fields that each end in a tab. One that is missing or does not parse sets err.
type fieldReader struct {
	rest string
	err  error
}

func (r *fieldReader) text() string {
	field, rest, found := strings.Cut(r.rest, "\t")
	r.rest = rest
	var err error
	if strings.HasPrefix(field, `"`) {
		field, err = strconv.Unquote(field)
	}
	if !found || err != nil {
		r.err = errCorrupt
	}
	return field
}

func (r *fieldReader) number() int64 {
	number, err := strconv.ParseInt(r.text(), 10, 64)
	if err != nil {
		r.err = errCorrupt
	}
	return number
}
