// Package location reads the value of --state. It is apart from the stores, so that settings can hold one.
package location

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/redis/go-redis/v9"
)

const defaultPrefix = "retryx:"

// Location is the value of --state. The zero value is the default file.
type Location struct {
	// Path is the state file that the user named, if any.
	Path string
	// None means that nothing is kept.
	None  bool
	Redis *redis.Options
	// Prefix begins every Redis key.
	Prefix string
}

// Parse reads a path, a Redis URL or "none". Its errors never repeat a
// URL, which may hold a password.
func Parse(text string) (Location, error) {
	scheme, _, isURL := strings.Cut(text, "://")
	switch scheme = strings.ToLower(scheme); {
	case text == "":
		return Location{}, errors.New("it is empty; give a path, a redis:// URL or none")
	case text == "none":
		return Location{None: true}, nil
	case !isURL && isAddress(text):
		return Location{}, errors.New("it looks like a server's address; for Redis, begin it with redis://, and for a file, with ./")
	case !isURL:
		path, err := filepath.Abs(text)
		return Location{Path: path}, err
	case scheme == "redis" || scheme == "rediss":
		return parseRedisURL(text)
	default:
		return Location{}, errors.New("give a path, none, or a URL that begins redis:// or rediss://")
	}
}

// isAddress tells a mistyped URL from a path, so that no file is named after a password.
func isAddress(text string) bool {
	if !strings.Contains(text, ":") || filepath.IsAbs(text) || strings.HasPrefix(text, ".") {
		return false
	}
	_, missing := os.Lstat(text)
	return missing != nil && regexp.MustCompile(`(?i)^rediss?:|:.*@|^[^/]*:\d+(/\d*)?(\?|$)`).MatchString(text)
}

func parseRedisURL(text string) (Location, error) {
	malformed := errors.New("the URL is not of the form redis://host[:port][/db][?prefix=name:], with any login and an @ before the host " +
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
	return Location{Redis: options, Prefix: prefix}, nil
}

// String names the location for messages, without a password.
func (l Location) String() string {
	switch {
	case l.None:
		return "none"
	case l.Redis != nil && l.Redis.TLSConfig != nil:
		return "rediss://" + l.Redis.Addr
	case l.Redis != nil:
		return "redis://" + l.Redis.Addr
	}
	path, _ := l.File()
	return cmp.Or(path, "the default file")
}

// File returns the state file's path, which is the default one under Redis and none.
func (l Location) File() (string, error) {
	if l.Path != "" {
		return l.Path, nil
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
