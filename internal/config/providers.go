package config

import (
	"slices"
	"strings"

	"retryx/internal/policy"
	"retryx/internal/tool"
)

// providerLayer returns the settings for a target, the most specific last: a
// built-in provider, the user's under that name, for the host, and for host:port.
func (f *File) providerLayer(target policy.TargetName) Layer {
	target = policy.TargetName(strings.ToLower(string(target)))
	var layer Layer
	if p, ok := tool.ProviderOf(target); ok {
		origin := "built-in provider " + p.Name
		layer = append(Layer{
			delay.of(p.Backoff.Delay, origin), maxDelay.of(p.Backoff.Ceiling, origin), maxRetries.of(p.Retries, origin),
			multiplier.of(p.Backoff.Multiplier, origin), jitter.of(p.Backoff.Jitter, origin),
		}, f.providers[p.Name]...)
	}
	host, _ := tool.HostOf(target)
	return slices.Concat(layer, f.providers[host], f.providers[string(target)])
}
