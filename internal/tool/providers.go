package tool

import (
	"net"
	"time"

	"retryx/internal/command"
	"retryx/internal/policy"
)

// Provider is what retryx knows of one service's limits.
type Provider struct {
	Name string
	// targets are hosts, agents, and ports written as ":11434".
	targets command.Words
	Backoff policy.Backoff
	Retries int
}

var providers = []Provider{
	{"anthropic", "api.anthropic.com claude", policy.Backoff{Delay: time.Second, Ceiling: time.Minute, Multiplier: 2, Jitter: 0.2}, 5},
	{"openai", "api.openai.com codex", policy.Backoff{Delay: time.Second / 2, Ceiling: 30 * time.Second, Multiplier: 2, Jitter: 0.25}, 5},
	{"google", "generativelanguage.googleapis.com gemini", policy.Backoff{Delay: time.Second, Ceiling: time.Minute, Multiplier: 2, Jitter: 0.2}, 5},
	{"ollama", ":11434", policy.Backoff{Delay: 2 * time.Second, Ceiling: 10 * time.Second, Multiplier: 1.5, Jitter: 0.1}, 3},
}

// ProviderOf returns the built-in provider that serves a target in lower case.
func ProviderOf(target policy.TargetName) (Provider, bool) {
	host, port := HostOf(target)
	for _, p := range providers {
		if p.Name == host || p.targets.Has(host) || p.targets.Has(":"+port) {
			return p, true
		}
	}
	return Provider{}, false
}

// HostOf splits a target into its host and its port, if it has one.
func HostOf(target policy.TargetName) (host, port string) {
	if host, port, err := net.SplitHostPort(string(target)); err == nil {
		return host, port
	}
	return string(target), ""
}
