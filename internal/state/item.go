package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"unicode/utf8"

	"retryx/internal/policy"
)

// LargestInput is how much stdin a queue item may hold.
const LargestInput = 16 << 20

// ItemID names a queue item. The same work always has the same one.
type ItemID string

// Item is a command kept for later.
type Item struct {
	ID   ItemID `json:"id"`
	Argv []Text `json:"argv"`
	Dir  Text   `json:"dir"`
	// Flags are the run flags that it was given, each as "name=value".
	Flags []Text `json:"flags,omitempty"`
	policy.Progress
	Input []byte `json:"stdin,omitempty"`

	// Lock is set on a claimed item. Its command should inherit it, so that the
	// item stays claimed for as long as any part of the command outlives a killed drainer.
	Lock *os.File `json:"-"`
	// Interrupted is set on a claimed item whose last drainer died while running it.
	Interrupted bool `json:"-"`
}

type storedItem struct {
	header
	Item
}

// NewItem describes work. Different input makes it different work, or one of
// two notifications sent through the same command would be lost.
func NewItem(argv []string, dir string, flags []string, input []byte, progress policy.Progress) Item {
	item := Item{Argv: convert[Text](argv), Dir: Text(dir), Flags: convert[Text](flags), Progress: progress, Input: input}
	item.ID = item.identity()
	return item
}

// Command returns the item's arguments.
func (i Item) Command() []string { return convert[string](i.Argv) }

// RunFlags returns the item's flags.
func (i Item) RunFlags() []string { return convert[string](i.Flags) }

func (i Item) identity() ItemID {
	return ItemID(Fingerprint(append([]string{string(i.Input), string(i.Dir)}, i.Command()...)...))
}

// Fingerprint is a short hash that tells lists of strings apart.
func Fingerprint(parts ...string) string {
	var joined []byte
	for _, part := range parts {
		joined = append(joined, strconv.Itoa(len(part))+":"+part...)
	}
	sum := sha256.Sum256(joined)
	return hex.EncodeToString(sum[:8])
}

// decodeItem also checks the command against its ID, so that damage which
// leaves valid JSON never runs as some other command.
func decodeItem(content []byte, id ItemID) (Item, error) {
	stored, err := decodeVersioned[storedItem](content)
	switch item := stored.Item; {
	case err != nil:
		return Item{}, err
	case len(item.Argv) == 0 || item.ID != id || item.identity() != id:
		return Item{}, fmt.Errorf("%w: its command does not match its id", errCorrupt)
	case !item.Live() && item.FinishedAt.IsZero():
		return Item{}, fmt.Errorf("%w: it is neither live nor finished", errCorrupt)
	default:
		return item, nil
	}
}

// Text is a string that survives JSON byte for byte: invalid UTF-8, which
// encoding/json would replace, is stored as {"base64": "..."}.
type Text string

type binaryText struct {
	Bytes []byte `json:"base64"`
}

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(binaryText{[]byte(t)})
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(content []byte) error {
	if content[0] != '{' {
		return json.Unmarshal(content, (*string)(t))
	}
	var binary binaryText
	if err := json.Unmarshal(content, &binary); err != nil || binary.Bytes == nil {
		return errors.Join(errors.New("text is neither a string nor base64"), err)
	}
	*t = Text(binary.Bytes)
	return nil
}

func convert[To, From ~string](words []From) []To {
	converted := make([]To, len(words))
	for i, word := range words {
		converted[i] = To(word)
	}
	return converted
}
