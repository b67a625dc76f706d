package model

// A Policy is what the reviewer permits. An allowlist that is nil permits
// everything, and one that is empty permits nothing.
type Policy struct {
	// AllowTools and DenyTools hold names or globs, each with an optional "server::".
	AllowTools, DenyTools []string
	AllowEffects          []string
	// AllowHosts holds names or globs.
	AllowHosts []string
	// Lenient lowers a tool off the allowlist from high to medium.
	Lenient       bool
	RequireSource bool
}
