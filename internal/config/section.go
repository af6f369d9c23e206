package config

import (
	"os"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"retryx/internal/suggest"
)

// readLayer reads an object of settings. Its keys are the flags' names with
// underscores; a duration's may end in _ms to give it in milliseconds.
func (f *File) readLayer(section node, needed reach, origin string) (Layer, error) {
	var layer Layer
	err := section.eachMember(func(n node) error {
		option, inMillis, known := optionForKey(n.key)
		switch {
		case !known:
			return n.errorf("unknown key%s", suggest.Hint(n.key, fileKeys(needed)))
		case option.reach == notInFile:
			return n.errorf("cannot be set in a config file; use --%s or %s", option.Name, option.Name.Variable())
		case option.reach < needed:
			return n.errorf(`holds for a whole run, so it belongs under "defaults"`)
		case layer.index(option.Name) >= 0:
			return n.errorf("sets %s a second time", option.Name.fileKey())
		case n.isNull():
			return nil
		}
		values, err := readValues(n, option, inMillis)
		layer = append(layer, Assignment{Name: option.Name, Values: values, Origin: origin, inFile: &n})
		return err
	})
	f.assignments = append(f.assignments, layer...)
	return layer, err
}

func optionForKey(key string) (option Option, inMillis, known bool) {
	key, inMillis = strings.CutSuffix(key, "_ms")
	switch key {
	case "initial_delay":
		key = Delay.fileKey()
	case "exponential_base":
		key = Multiplier.fileKey()
	}
	option, known = lookup(Name(strings.ReplaceAll(key, "_", "-")))
	return option, inMillis, known && option.Name.fileKey() == key && (!inMillis || option.Kind == KindDuration)
}

func fileKeys(needed reach) []string {
	keys := []string{"initial_delay_ms", "exponential_base"}
	for _, option := range Options() {
		if option.reach < needed {
			continue
		}
		if keys = append(keys, option.Name.fileKey()); option.Kind == KindDuration {
			keys = append(keys, option.Name.fileKey()+"_ms")
		}
	}
	return keys
}

// readValues turns a JSON value into the words that the option's flag would take.
func readValues(n node, option Option, inMillis bool) ([]string, error) {
	if n.value.Kind() != '[' || !option.Repeats && option.Kind != KindList {
		value, err := readValue(n, option, inMillis)
		return []string{value}, err
	}
	var values []string
	err := n.eachElement(func(element node) error {
		value, err := element.text()
		values = append(values, value)
		return err
	})
	if option.Kind == KindList {
		return []string{strings.Join(values, ",")}, err
	}
	return values, err
}

func readValue(n node, option Option, inMillis bool) (string, error) {
	literal, _ := n.value.(hujson.Literal)
	on, isBool, isNumber := literal.Bool(), literal.Kind() == 't' || literal.Kind() == 'f', literal.Kind() == '0'
	// A number that is out of range becomes "+Inf", which no option takes.
	parsed, _ := strconv.ParseFloat(string(literal), 64)
	number := strconv.FormatFloat(parsed, 'f', -1, 64)
	text, notText := n.text()
	switch kind := option.Kind; {
	case inMillis && isNumber:
		return number + "ms", nil
	case inMillis:
		return "", n.wrongType("a number of milliseconds")
	case kind == KindPercent && isBool && on:
		return option.Default, nil
	case kind == KindPercent && isBool:
		return "0", nil
	case option.Bare != "" && isBool:
		return strconv.FormatBool(on), nil
	case kind == KindSwitch:
		return "", n.wrongType("true or false")
	case kind == KindCount && text == unlimited:
		return text, nil
	case isNumber && (kind.numeric() || kind == KindDuration || kind == KindSize):
		return number, nil
	case kind.numeric():
		return "", n.wrongType("a number")
	case (kind == KindFile || kind == KindFolder) && strings.HasPrefix(text, "~/"):
		// No shell expands it here.
		home, err := os.UserHomeDir()
		return home + text[1:], err
	default:
		return text, notText
	}
}

func (k Kind) numeric() bool { return k == KindCount || k == KindNumber || k == KindPercent }
