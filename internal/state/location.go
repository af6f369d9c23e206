package state

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/redis/go-redis/v9"
)

const defaultPrefix = "retryx:"

// Location is the value of --state. The zero value is the default file.
type Location struct {
	path   string
	none   bool
	redis  *redis.Options
	prefix string
}

// Nowhere is the location of --state none.
func Nowhere() Location { return Location{none: true} }

// IsNowhere reports whether nothing is kept.
func (l Location) IsNowhere() bool { return l.none }

// ParseLocation reads a path, a Redis URL or "none". Its errors never repeat a
// URL, which may hold a password.
func ParseLocation(text string) (Location, error) {
	scheme, _, isURL := strings.Cut(text, "://")
	switch scheme = strings.ToLower(scheme); {
	case text == "":
		return Location{}, errors.New("it is empty; give a path, a redis:// URL or none")
	case text == "none":
		return Nowhere(), nil
	case !isURL:
		path, err := filepath.Abs(text)
		return Location{path: path}, err
	case scheme == "redis" || scheme == "rediss":
		return parseRedisURL(text)
	default:
		return Location{}, errors.New("give a path, none, or a URL that begins redis:// or rediss://")
	}
}

func parseRedisURL(text string) (Location, error) {
	malformed := errors.New("the URL is not of the form redis://[user:password@]host[:port][/db][?prefix=name:] " +
		"(percent-encode any / ? # @ % in the password)")
	address, err := url.Parse(text)
	if err != nil || address.Fragment != "" || strings.Contains(address.Path+address.RawQuery, "@") {
		return Location{}, malformed
	}
	query := address.Query()
	prefix := cmp.Or(query.Get("prefix"), defaultPrefix)
	query.Del("prefix")
	address.RawQuery = query.Encode()
	// As for redis-cli, a lone name before the @ is the password.
	if _, hasPassword := address.User.Password(); address.User != nil && !hasPassword {
		address.User = url.UserPassword("", address.User.Username())
	}
	options, err := redis.ParseURL(address.String())
	if err != nil {
		// By now the error can only be about the database number or a parameter.
		return Location{}, fmt.Errorf("in the Redis URL: %s", strings.TrimPrefix(err.Error(), "redis: "))
	}
	return Location{redis: options, prefix: prefix}, nil
}

// String names the location for messages, without a password.
func (l Location) String() string {
	switch {
	case l.none:
		return "none"
	case l.redis != nil && l.redis.TLSConfig != nil:
		return "rediss://" + l.redis.Addr
	case l.redis != nil:
		return "redis://" + l.redis.Addr
	}
	path, _ := l.file()
	return cmp.Or(path, "the default file")
}

// Paths returns the files and folders on this machine that hold the state.
func (l Location) Paths() []string {
	file, err := l.file()
	if err != nil {
		return nil
	}
	queue := queueFolder(filepath.Dir(file))
	return []string{file, file + lockSuffix, file + ".tmp", file + ".history", queue, queue + ".locks"}
}

// file returns the state file's path, which is the default one under Redis and none.
func (l Location) file() (string, error) {
	if l.path != "" {
		return l.path, nil
	}
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set XDG_STATE_HOME or --state", err)
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "retryx", "state.json"), nil
}
