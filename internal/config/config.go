// Package config reads a reviewer's policy: .mcpaudit.yml, and the ignores
// that are written as comments in source.
package config

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Version is the newest format that is read.
const Version = 1

// DefaultName is the name of a configuration that lies in a server's own folder.
const DefaultName = ".mcpaudit.yml"

// A Config is one configuration file, or several merged. The zero value permits everything.
type Config struct {
	Policy     model.Policy
	Severities map[string]model.Severity
	// Exclude holds globs of the paths that are not read.
	Exclude []string
	Ignores []*Ignore
	// Entries say the same in words, for the audit record: a key and a value each.
	Entries [][2]string
}

// An Ignore sets findings aside. Every field that is set must match.
type Ignore struct {
	// Rules, Server, Tool and Path may hold globs.
	Rules              []string
	Server, Tool, Path string
	Fingerprint        string
	Reason             string
	// Expires is the last day on which it holds, or zero.
	Expires time.Time
	// Span is where it is written.
	Span model.Span
}

// Expired reports whether the ignore's last day, in UTC, is over.
func (i *Ignore) Expired(now time.Time) bool {
	return !i.Expires.IsZero() && !now.Before(i.Expires.AddDate(0, 0, 1))
}

// Merge returns c with the entries of other added. Where both give a rule a severity, c's holds.
func (c Config) Merge(other Config) Config {
	severities := map[string]model.Severity{}
	maps.Copy(severities, other.Severities)
	maps.Copy(severities, c.Severities)
	return Config{
		Policy: model.Policy{
			AllowTools:    join(c.Policy.AllowTools, other.Policy.AllowTools),
			DenyTools:     join(c.Policy.DenyTools, other.Policy.DenyTools),
			AllowEffects:  join(c.Policy.AllowEffects, other.Policy.AllowEffects),
			AllowHosts:    join(c.Policy.AllowHosts, other.Policy.AllowHosts),
			Lenient:       cmp.Or(c.Policy.Lenient, other.Policy.Lenient),
			RequireSource: cmp.Or(c.Policy.RequireSource, other.Policy.RequireSource),
		},
		Severities: severities,
		Exclude:    slices.Concat(c.Exclude, other.Exclude),
		Ignores:    slices.Concat(c.Ignores, other.Ignores),
		Entries:    slices.Concat(c.Entries, other.Entries),
	}
}

// join keeps the difference between no allowlist and an empty one.
func join(a, b []string) []string {
	if a == nil {
		return b
	}
	return append(slices.Clip(a), b...)
}
