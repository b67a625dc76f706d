package guard

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Public is the assurance of an address that was found not to be private. Code
// tests for the private ranges one by one, so any test that fails counts.
func Public(span model.Span) value.Assurance {
	return value.Assurance{Lacks: value.PrivateAddress, Check: &span}
}

// FailedLookup is what follows from an exception in a block that looks a name up:
// a name that does not resolve cannot be requested either.
func FailedLookup(addresses *Value) *value.Facts {
	if addresses == nil {
		return nil
	}
	return Prove(addresses, func(*value.Taint) value.Assurance { return value.Assurance{Lacks: value.PrivateAddress} })
}

// WrittenAsAddress is what it proves that some text reads as an IP address. A test
// of the host's text, made before or after, is then a test of the address.
func (p Prover) WrittenAsAddress(t *value.Taint, span model.Span) value.Assurance {
	switch {
	case value.HoldsAll(t):
		return value.Assurance{Safe: TextClasses | model.ClassPath | model.ClassArgv}
	case t.View != value.Host:
		return Nothing
	case p.Proved(t).Has(model.HostText):
		return value.Assurance{Lacks: value.HostName}.And(Public(span))
	}
	return value.Assurance{Lacks: value.HostName}
}

// LeavesBase reports whether a reference has a host of its own, or starts with an argument that may bring one.
func (p Prover) LeavesBase(reference *Value) bool {
	start := reference.Pieces()[0]
	return strings.Contains(start.Render().Value, "://") || slices.ContainsFunc(start.Taints, func(t *value.Taint) bool {
		if !t.Direct() {
			return false
		}
		lacks := p.Proved(t).Lacks
		return lacks&(value.OwnScheme|value.Unrooted|value.Characters(":")) == 0 || lacks&(value.OwnHost|value.LeadingSlash|value.Characters("/")) == 0
	})
}
