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
const (
	cleanFields = 6
	fullFields  = 12
	// mostListed bounds a record's codes and logs to the last ones.
	mostListed = 20
)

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

// runDecoder decodes one record after another into the same memory.
type runDecoder struct {
	run    history.Run
	fields []string
	// damaged is set when a field does not parse.
	damaged bool
}

func (d *runDecoder) decode(line string) error {
	end := strings.LastIndexByte(line, '\t')
	if sum, err := strconv.ParseUint(line[end+1:], 16, 32); end < 0 || err != nil || sum != checksum(line[:end]) {
		return errCorrupt
	}
	d.split(line[:end])
	f := d.fields
	version := d.number(f[0])
	if version > formatVersion {
		return newerError{int(version)}
	}
	if version < 1 || len(f) < cleanFields || history.Result(f[2]) != history.Clean && len(f) < fullFields {
		return errCorrupt
	}
	d.run = history.Run{
		At: time.UnixMilli(d.number(f[1])), Result: history.Result(f[2]),
		Key: policy.Key(f[3]), Tool: policy.Tool(f[4]), Target: policy.TargetName(f[5]), Codes: d.run.Codes[:0],
	}
	if run := &d.run; run.Result != history.Clean {
		run.Hashed, run.Dir, run.Outcome, run.Logs = f[6] == "true", f[7], history.Outcome(f[8]), f[fullFields:]
		run.Attempts, run.Lost = int(d.number(f[9])), time.Duration(d.number(f[10]))*time.Millisecond
		for code := range strings.SplitSeq(f[11], ",") {
			if code != "" {
				run.Codes = append(run.Codes, classify.Code(code))
			}
		}
	}
	if d.damaged {
		return errCorrupt
	}
	return nil
}

func (d *runDecoder) split(line string) {
	d.fields, d.damaged = d.fields[:0], false
	for field := range strings.SplitSeq(line, "\t") {
		if strings.HasPrefix(field, `"`) {
			unquoted, err := strconv.Unquote(field)
			field, d.damaged = unquoted, d.damaged || err != nil
		}
		d.fields = append(d.fields, field)
	}
}

func (d *runDecoder) number(field string) int64 {
	number, err := strconv.ParseInt(field, 10, 64)
	d.damaged = d.damaged || err != nil
	return number
}
