package model

import "strings"

// EcosystemGo is the ecosystem of a Go module. The others are spelled as their registries.
const EcosystemGo = "go"

// A Release is a published package.
type Release struct {
	Ecosystem, Name string
	// Version is "" where it is not known.
	Version string
	// Span is where it is named.
	Span Span
}

func (r Release) String() string { return strings.TrimSpace(r.Name + " " + r.Version) }

// Is reports whether two releases are of one package, whatever their versions.
func (r Release) Is(other Release) bool {
	return r.Ecosystem == other.Ecosystem && PackageKey(r.Ecosystem, r.Name) == PackageKey(r.Ecosystem, other.Name)
}

// PackageKey spells a package's name as its registry compares it.
func PackageKey(ecosystem, name string) string {
	if ecosystem != RegistryPyPI {
		return name
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

// A Requirement is a package that another needs in order to run.
type Requirement struct {
	// Name is a PackageKey.
	Name, Range string
	// Optional marks one that a correct installation may lack.
	Optional bool
	Span     Span
}

// A Dependency is an installed package that a server can load.
type Dependency struct {
	Release
	// Shipped marks one that came inside the server's archive.
	Shipped bool
	// Digest covers all its code, and is only known for a shipped one.
	Digest string
	// Parts are its code, each package of it as if that were a server.
	Parts []*Server
}

// A Script is a file of the package that the server has another program run.
type Script struct {
	// Name is its path within the package.
	Name string
	File *File
}

// An Advisory is a published record of a flaw in a release, or of malware.
type Advisory struct {
	ID, Summary string
	Release     Release
	Severity    Severity
	Malware     bool
	// Fixed is the first later version without the flaw, or "".
	Fixed string
	// Uncertain marks a release whose version is not known, or cannot be compared with the record's.
	Uncertain bool
}

// An Archive is the file that a server came in.
type Archive struct {
	// SHA256 is that of its bytes, in hex.
	SHA256 string
	// Version is the one in a bundle's manifest, or "".
	Version string
}
