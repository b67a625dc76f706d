// Package config reads a reviewer's policy: .mcpaudit.yml, and the ignores
// that are written as comments in source.
package config

import (
	"slices"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Version is the newest format that is read.
const Version = 1

// DefaultNames are the names of a configuration that lies in a server's own folder.
var DefaultNames = []string{".mcpaudit.yml", ".mcpaudit.yaml"}

// A Config is one configuration file. The zero value permits everything.
type Config struct {
	// File is nil where flags alone gave the policy.
	File       *model.File
	Policy     model.Policy
	Severities map[string]model.Severity
	// Exclude holds globs of the paths that are not read.
	Exclude []string
	Ignores []*Ignore
	// Libraries lack their Rank and Dir, which the Stack gives.
	Libraries []model.LibraryRow
	// FailOn is nil where the file sets no threshold.
	FailOn *model.Severity
	// Baseline is a path from the file's folder, or "". Whoever reads the file reads that into BaselineFile.
	Baseline     string
	BaselineFile *model.File
	// Model is a folder, from the file's own, or "". It counts only in a file that the reviewer names.
	Model string
	// Entries say the same in words, for the audit record: a key and a value each.
	Entries [][2]string
}

// AddFlags joins the policy that the command line gives to the file's.
func (c *Config) AddFlags(allowTools []string, requireSource bool) {
	if c.Policy.AllowTools == nil {
		c.Policy.AllowTools = allowTools // An empty list is not the same as none.
	} else {
		c.Policy.AllowTools = append(slices.Clip(c.Policy.AllowTools), allowTools...)
	}
	c.Policy.RequireSource = c.Policy.RequireSource || requireSource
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
	// Span is where it is written, and zero for one that stands for an exclusion.
	Span model.Span
}

// Expired reports whether the ignore's last day, in UTC, is over.
func (i *Ignore) Expired(now time.Time) bool {
	return model.IsOver(i.Expires, now)
}
