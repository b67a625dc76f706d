// Package lock reads and writes the record of what a reviewer approved.
//
// Locks are kept for years. Within a version, keys may be added, and a reader
// passes over those that it does not know. What a key means never changes.
package lock

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// Version is the format that is written, and the newest that is read.
const Version = 1

// Revision counts the releases whose analysis sees more than the one before. The first wrote none.
const Revision = 2

// DefaultName is the name of a lock that lies in a server's own folder.
const DefaultName = "mcpaudit.lock"

// A File is a whole lock. Every list in it is sorted, but for a launch's arguments.
type File struct {
	Version int      `json:"lock_version"`
	Servers []Server `json:"servers"`
}

// A Server is the approved state of one server. It holds no path or line number.
type Server struct {
	Name     string   `json:"name"`
	Revision int      `json:"revision,omitempty"`
	Package  *Package `json:"package,omitempty"`
	Archive  *Archive `json:"archive,omitempty"`
	Terms
	// Taught is the TaughtDigest of the rows with which its code was studied.
	Taught string `json:"taught,omitempty"`

	ToolsComplete  bool     `json:"tools_complete"`
	Instructions   *Entry   `json:"instructions,omitempty"`
	Launches       []Launch `json:"launches,omitempty"`
	InstallScripts []string `json:"install_scripts,omitempty"`
	InstallEffects []string `json:"install_effects,omitempty"`
	// StartupEffects is nil, and left out, where there was no source.
	StartupEffects []string `json:"startup_effects,omitzero"`
	// SweptEffects are those of SweptFacts. It is nil, and left out, without source and in older locks.
	SweptEffects []string `json:"swept_effects,omitzero"`
	Tools        []Entry  `json:"tools"`
	// Unlisted are names that the server answers and does not list.
	Unlisted  []Entry `json:"unlisted_tools,omitempty"`
	Prompts   []Entry `json:"prompts,omitempty"`
	Resources []Entry `json:"resources,omitempty"`

	// Dependencies and Shipped are as Requirements and the function Shipped give them. Scripts maps a name to its ScriptDigest.
	Dependencies map[string]string `json:"dependencies,omitempty"`
	Shipped      map[string]string `json:"shipped,omitempty"`
	Scripts      map[string]string `json:"scripts,omitempty"`
	// Findings hold "RULE" or "RULE: TOOL" for the flaws that were approved with it. They serve to say
	// what an update has fixed, and set nothing aside. The first release wrote none, which is nil.
	Findings []string `json:"findings,omitzero"`
}

// A Package is the release that was approved.
type Package struct {
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	Version   string `json:"version"`
}

// IsOfFirstRelease reports whether the entry was written before locks held dependencies, scripts, subcommands and methods.
func (s *Server) IsOfFirstRelease() bool { return s.Revision == 0 }

// SawNothing reports whether the entry holds only a launch, because the first release could not find the package that it starts.
func (s *Server) SawNothing() bool {
	return s.IsOfFirstRelease() && len(s.Launches) > 0 && s.StartupEffects == nil && !s.ToolsComplete && len(s.Tools)+len(s.Prompts)+len(s.Resources) == 0
}

// CouldNotRead reports whether the entry is empty because the first release did not read the server's language.
func (s *Server) CouldNotRead(server *model.Server) bool {
	return s.IsOfFirstRelease() && !s.ToolsComplete && len(s.Tools)+len(s.Prompts)+len(s.Resources)+len(s.StartupEffects) == 0 &&
		server.Package != nil && server.Package.Ecosystem == model.EcosystemGo
}

// Reach returns the hosts and the kinds of effect of all the server's code. They may repeat.
func (s *Server) Reach() (hosts, kinds []string) {
	keys := slices.Concat(s.StartupEffects, s.InstallEffects)
	for _, entry := range slices.Concat(s.Tools, s.Unlisted, s.Prompts, s.Resources) {
		keys = append(keys, entry.Effects...)
	}
	for _, key := range keys {
		switch kind, detail, _ := strings.Cut(key, ": "); model.EffectKind(kind) {
		case Command, Request, Recipient, model.Env, model.Opaque:
		case model.Network, model.Message:
			if kinds = append(kinds, kind); detail != "" {
				hosts = append(hosts, detail)
			}
		default:
			kinds = append(kinds, kind)
		}
	}
	return hosts, kinds
}

// An Entry is what one tool, prompt or resource says and does.
type Entry struct {
	Name       string          `json:"name,omitempty"`
	Definition json.RawMessage `json:"definition"`
	// Digest is set where a strong secret was redacted, so that a change cannot hide in what
	// looks like one. It covers the text with that secret, and without any that could be guessed.
	Digest string `json:"digest,omitempty"`
	// Effects holds the keys of Facts. It is nil, and left out, where no code was seen.
	Effects []string `json:"effects,omitzero"`
}

// Value returns the definition, or nil where it has none that can be read.
func (e Entry) Value() *model.Value {
	value, err := document.Parse(&model.File{Path: "definition.json", Data: string(e.Definition)})
	if err != nil {
		return nil
	}
	return value
}

// Redacted returns the entry without what has the shape of a secret.
func (e Entry) Redacted() Entry {
	e.Definition = Form{Hide: (*secret.Set)(nil).Field}.JSON(e.Value())
	return e
}

// Parse reads a lock of any version up to Version.
func Parse(source *model.File) (*File, error) {
	path := source.Path
	var head struct {
		Version int `json:"lock_version"`
	}
	if err := document.Unmarshal(source, &head, "not a lock"); err != nil {
		return nil, err
	}
	if head.Version < 1 {
		return nil, fmt.Errorf("%s: not a lock: it has no lock_version; write one with \"mcpaudit lock\"", path)
	}
	if head.Version > Version {
		return nil, fmt.Errorf("%s: lock_version %d needs a newer mcpaudit; this one reads up to %d", path, head.Version, Version)
	}
	var file File
	if err := document.Unmarshal(source, &file, "damaged lock"); err != nil {
		return nil, err
	}
	return &file, file.check(source)
}
