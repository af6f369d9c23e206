package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"time"
)

const (
	// peekRead is the length of one read. Touching fresh memory costs more than another read.
	peekRead = 2048
	// peekAhead is enough of a record to hold its name. A longer one makes peek fail.
	peekAhead = 512
)

var errLayout = errors.New("not laid out as retryx writes it")

// excerpt is the part of the state file that one run needs.
type excerpt struct {
	Records
	troubledUntil time.Time
}

type seekerAt interface {
	io.Seeker
	io.ReaderAt
}

// peek finds the scope's records by binary search, so that a full file costs a run
// little more than a small one. It fails for a file that is cut short, or that an
// editor or jq has laid out anew, which must be decoded whole.
func peek(content seekerAt, scope Scope) (found excerpt, err error) {
	size, err := content.Seek(0, io.SeekEnd)
	if err != nil {
		return found, err
	}
	file := &sortedFile{content: content, size: size, buffer: make([]byte, 0, peekRead)}
	if string(file.from(max(0, size-int64(len(documentEnd))))) != documentEnd {
		return found, errLayout
	}
	rest, ours := bytes.CutPrefix(file.from(0), []byte(documentStart()))
	if _, first, _ := bytes.Cut(rest, []byte(recordStart)); !ours || len(first) > 0 && !bytes.HasPrefix(first, []byte(`{"`)) {
		return found, errLayout
	}
	if rest, troubled := bytes.CutPrefix(rest, []byte(troubledStart)); troubled {
		stamp, _, _ := bytes.Cut(rest, []byte(`"`))
		err = found.troubledUntil.UnmarshalText(stamp)
	}
	err = cmp.Or(err, file.find("key", string(scope.Key), &found.Budget), file.find("target", string(scope.Target), &found.Target))
	return found, cmp.Or(file.err, err)
}

// sortedFile is a state file. The first member of each record puts it in order:
// "key" comes before "target", and then the names ascend.
type sortedFile struct {
	content io.ReaderAt
	size    int64
	// buffer holds the last read, which began at offset.
	buffer []byte
	offset int64
	// err is that of a read that failed.
	err error
}

// find decodes the record that begins with the given member, if there is one.
func (f *sortedFile) find(field, name string, record any) error {
	for low, high := int64(0), f.size; name != "" && low < high; {
		middle := (low + high) / 2
		start, exists := f.nextRecord(middle, high)
		if !exists {
			high = middle
			continue
		}
		itsField, itsName, err := firstMember(f.from(start))
		switch order := cmp.Or(cmp.Compare(itsField, field), cmp.Compare(itsName, name)); {
		case err != nil:
			return err
		case order < 0:
			low = start
		case order > 0:
			high = middle
		default:
			return json.NewDecoder(io.NewSectionReader(f.content, start, f.size-start)).Decode(record)
		}
	}
	return nil
}

// nextRecord returns where the record after the first line break from low to high begins.
func (f *sortedFile) nextRecord(low, high int64) (start int64, exists bool) {
	// The steps overlap, in case a record's indent lies across two.
	for ; low < high; low += peekAhead - int64(len(recordStart)) {
		if i := int64(bytes.Index(f.from(low), []byte(recordStart))); i >= 0 {
			return low + i + int64(len(recordStart)), low+i < high
		}
	}
	return 0, false
}

// from returns up to peekAhead bytes, which are valid until the next call.
func (f *sortedFile) from(offset int64) []byte {
	end := min(offset+peekAhead, f.size)
	if offset < f.offset || end > f.offset+int64(len(f.buffer)) {
		// Half of the read comes before offset, since the search may go on to either side.
		f.offset = max(0, offset-peekRead/2)
		f.buffer = f.buffer[:min(peekRead, f.size-f.offset)]
		if _, err := f.content.ReadAt(f.buffer, f.offset); err != nil {
			f.err = err
		}
	}
	return f.buffer[offset-f.offset : end-f.offset]
}

// firstMember reads `{"field":"name",`. Go's quoting covers every escape that json.Marshal writes.
func firstMember(record []byte) (field, name string, err error) {
	member, _, _ := bytes.Cut(record, []byte(`,"`))
	before, quoted, _ := bytes.Cut(bytes.TrimPrefix(member, []byte(`{"`)), []byte(`":`))
	name, err = strconv.Unquote(string(quoted))
	return string(before), name, err
}
