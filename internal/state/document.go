package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"retryx/internal/policy"
)

// The state file is ordinary JSON with one record on each line, in the order of their
// names, so that a run can find its own, or see that it has none, without reading the rest.
const (
	troubledStart = `  "troubled_until": "`
	recordStart   = "\n    "
	documentEnd   = "\n  ]\n}\n"
)

func documentStart() string { return "{\n  \"version\": " + strconv.Itoa(formatVersion) + ",\n" }

type header struct {
	Version int `json:"version"`
}

type budgetRecord struct {
	Key policy.Key `json:"key"`
	policy.Budget
}

type targetRecord struct {
	Name policy.TargetName `json:"target"`
	policy.Target
}

type document struct {
	Budgets []budgetRecord `json:"budgets"`
	Targets []targetRecord `json:"targets"`
	header
}

func (h header) version() int { return h.Version }

// decodeVersioned decodes stored JSON. A newer version is recognised even where
// its fields no longer fit this one's types.
func decodeVersioned[T interface{ version() int }](content []byte) (T, error) {
	var value T
	err := json.Unmarshal(content, &value)
	version := value.version()
	if err != nil {
		var only header
		_ = json.Unmarshal(content, &only)
		version = only.Version
	}
	switch {
	case version > formatVersion:
		return value, newerError{version}
	case err != nil:
		return value, fmt.Errorf("%w: %w", errCorrupt, err)
	case version < 1:
		return value, fmt.Errorf("%w: it has no format version", errCorrupt)
	}
	return value, nil
}

func decodeDocument(content []byte) (Snapshot, error) {
	all := newSnapshot()
	if len(bytes.TrimSpace(content)) == 0 {
		return all, nil
	}
	decoded, err := decodeVersioned[document](content)
	if slices.ContainsFunc(decoded.Budgets, func(r budgetRecord) bool { return r.Key == "" }) ||
		slices.ContainsFunc(decoded.Targets, func(r targetRecord) bool { return r.Name == "" }) {
		err = cmp.Or(err, fmt.Errorf("%w: a record has no name", errCorrupt))
	}
	for _, record := range decoded.Budgets {
		all.Budgets[record.Key] = record.Budget
	}
	for _, record := range decoded.Targets {
		all.Targets[record.Name] = record.Target
	}
	return all, err
}

// isForeign reports whether content is some other program's JSON. A newer
// retryx's is left for decodeDocument to name.
func isForeign(content []byte) bool {
	if _, err := peek(bytes.NewReader(content), Scope{}); err == nil || !json.Valid(content) {
		return false
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(content, &members) != nil {
		var list []json.RawMessage
		return json.Unmarshal(content, &list) == nil && len(list) > 0
	}
	var only header
	if json.Unmarshal(content, &only) == nil && only.Version > formatVersion || members["budgets"] != nil && members["targets"] != nil {
		return false
	}
	for _, name := range []string{"version", "troubled_until", "budgets", "targets"} {
		delete(members, name)
	}
	return len(members) > 0
}

func encodeDocument(all Snapshot) ([]byte, error) {
	out := bytes.NewBufferString(documentStart())
	if until := all.troubledUntil(); !until.IsZero() {
		fmt.Fprintf(out, "%s%s\",\n", troubledStart, until.Format(time.RFC3339Nano))
	}
	out.WriteString(`  "budgets": [`)
	err := encodeLines(out, all.Budgets, func(key policy.Key, b policy.Budget) budgetRecord { return budgetRecord{key, b} })
	if err != nil {
		return nil, err
	}
	out.WriteString("\n  ],\n  \"targets\": [")
	err = encodeLines(out, all.Targets, func(name policy.TargetName, t policy.Target) targetRecord { return targetRecord{name, t} })
	out.WriteString(documentEnd)
	return out.Bytes(), err
}

func encodeLines[Name ~string, Value, Record any](out *bytes.Buffer, values map[Name]Value, record func(Name, Value) Record) error {
	for i, name := range slices.Sorted(maps.Keys(values)) {
		line, err := json.Marshal(record(name, values[name]))
		if err != nil {
			return err
		}
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(recordStart)
		out.Write(line)
	}
	return nil
}
