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
	// Rank orders the policies of one audit, from 1 for the highest authority.
	Rank int
}

// Restricts reports whether a server can breach the policy.
func (p Policy) Restricts() bool {
	return p.AllowTools != nil || len(p.DenyTools) > 0 || p.AllowEffects != nil || p.AllowHosts != nil || p.RequireSource
}
