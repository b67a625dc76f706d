package lock

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/load/installed"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An Archive is the file that was approved. An entry that has one is an entry of
// a register: it approves that release, and does not say that it must be there.
type Archive struct {
	// SHA256 is in hex, as pip takes it and sha256sum prints it.
	SHA256 string `json:"sha256"`
	// Version is that of a bundle with no package that gives one.
	Version string `json:"version,omitempty"`
}

// Terms are what a reviewer adds to an approval.
type Terms struct {
	Note string `json:"note,omitempty"`
	// Expires is its last day, in UTC.
	Expires string `json:"expires,omitempty"`
}

// A Standing says how a server stands to the release that was approved.
type Standing string

// The standings, spelled as in the JSON report.
const (
	Approved Standing = "approved"
	// Unchecked is the approved version, unpacked, so that no hash can be compared.
	Unchecked Standing = "unchecked"
	// OtherVersion is also any other archive where a version is not known.
	OtherVersion Standing = "other-version"
	// OtherArchive has other bytes under the approved version.
	OtherArchive Standing = "other-archive"
	Expired      Standing = "expired"
)

// HasExpired reports whether the approval's last day is over.
func (t Terms) HasExpired(now time.Time) bool {
	day, _ := model.ParseDay(t.Expires) // Parse has refused what is neither a day nor empty.
	return model.IsOver(day, now)
}

// Release returns what the entry says of a server's package and archive.
func Release(server *model.Server, redact func(string) string) (pkg *Package, archive *Archive) {
	if p := server.Package; p != nil {
		pkg = &Package{p.Ecosystem, redact(p.Name), redact(p.Version)}
	}
	if a := server.Archive; a != nil {
		if archive = (&Archive{SHA256: a.SHA256}); pkg == nil || pkg.Version == "" {
			archive.Version = redact(a.Version)
		}
	}
	return pkg, archive
}

// Version returns the one that was approved, or "".
func (s *Server) Version() string {
	switch {
	case s.Package != nil && s.Package.Version != "":
		return s.Package.Version
	case s.Archive != nil:
		return s.Archive.Version
	}
	return ""
}

// Standing judges a current state, of which only the package and the archive count.
// Where neither is an archive the version does not, since a checkout's rises with no review.
func (s *Server) Standing(current *Server) Standing {
	switch {
	case s.Archive == nil && current.Archive == nil, s.hasArchiveOf(current):
		return Approved
	case s.Archive != nil && current.Archive != nil && s.hasVersionOf(current):
		return OtherArchive
	case s.Archive != nil && current.Archive != nil, s.Version() != "" && current.Version() != "" && !s.hasVersionOf(current):
		return OtherVersion
	case s.Archive != nil:
		return Unchecked
	}
	return Approved
}

// CameWith reports whether another entry, which may be nil, was approved in the same archive.
func (s *Server) CameWith(other *Server) bool { return other != nil && s.hasArchiveOf(other) }

func (s *Server) hasArchiveOf(other *Server) bool {
	return s.Archive != nil && other.Archive != nil && strings.EqualFold(s.Archive.SHA256, other.Archive.SHA256)
}

// hasVersionOf compares as the ecosystem does: to pip, 1.0 is 1.0.0.
func (s *Server) hasVersionOf(other *Server) bool {
	order, ordered := installed.Compare(s.release().Ecosystem, s.Version(), other.Version())
	return s.Version() != "" && ordered && order == 0
}

func (s *Server) release() model.Release {
	if s.Package == nil {
		return model.Release{}
	}
	return model.Release{Ecosystem: s.Package.Ecosystem, Name: s.Package.Name}
}

// Registers reports whether a lock, which may be nil, approves some archive of a package.
func (f *File) Registers(pkg model.Release) bool {
	return f != nil && slices.ContainsFunc(f.Servers, func(s Server) bool { return s.Archive != nil && s.Package != nil && s.release().Is(pkg) })
}

// excludes reports whether an entry of a register is for another package, whatever names and tools the two share.
func (s *Server) excludes(other *Server) bool {
	return s.Archive != nil && s.Package != nil && other.Package != nil && !s.release().Is(other.release())
}

// check refuses what an edit by hand has left unreadable. It would otherwise never expire, or never match.
func (f *File) check(source *model.File) error {
	for i, server := range f.Servers {
		if _, err := model.ParseDay(server.Expires); err != nil && server.Expires != "" {
			return errorAt(source, i, err, "expires")
		}
		if server.Archive == nil {
			continue
		}
		if sum, err := hex.DecodeString(server.Archive.SHA256); err != nil || len(sum) != 32 {
			return errorAt(source, i, errors.New("an archive needs a sha256 of 64 hex digits"), "archive", "sha256")
		}
	}
	return nil
}

// errorAt places an error as far down the keys of a server's entry as they exist.
func errorAt(source *model.File, server int, cause error, keys ...string) error {
	span := model.Span{File: source}
	root, _ := document.Parse(&model.File{Path: "lock.json", Data: source.Data}) // Past its limits the error is at the head.
	if entries := root.Get("servers").Elements(); server < len(entries) {
		for n := range len(keys) + 1 {
			if value := entries[server].Get(keys[:n]...); value != nil {
				span.Start = value.Span.Start
			}
		}
	}
	return &document.Error{Span: span, Cause: "damaged lock: " + cause.Error()}
}
