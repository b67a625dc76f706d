package auth

import (
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// literals reports the credentials that are written out in the server's source. One that is in many places is one cause.
func (s *server) literals() {
	reported := map[string]bool{}
	for _, literal := range s.pass.Server.Program.Credentials {
		if reported[literal.Text.Value] || !isLive(literal) {
			continue
		}
		reported[literal.Text.Value] = true
		finding := model.Finding{Rule: "auth/literal-credential", Span: literal.Text.Span, Message: "the source holds a literal " + literal.What, Doubts: doubtsOf(literal)}
		if mentions(path.Base(literal.Text.Span.File.Path), "test-file") {
			finding.Confidence = model.LowConfidence
		}
		s.report(s.startup, finding)
	}
}

// doubtsOf returns what leaves it open whether a literal is a secret that works.
func doubtsOf(literal model.Credential) model.Doubts {
	switch {
	case literal.What == "Google API key":
		return model.MayBePublic
	case literal.Unloaded && !literal.HasIssuer():
		return model.UnloadedFile
	case literal.Unloaded && mentions(path.Base(path.Dir(literal.Text.Span.File.Path)), "test-data"):
		return model.TestData
	}
	return 0
}

// isLive tells a secret from a key that is made to be shipped, and from an example. A string with no issuer's
// prefix is known for a secret by its label alone, so this is the one rule for which a name is evidence.
func isLive(literal model.Credential) bool {
	label := literal.Label
	switch {
	case literal.Public || mentions(label, "publishable") || mentions(label, "illustration"):
		return false
	case literal.What == "password":
		// A password in a URL is real only where the host is.
		return !strings.HasSuffix(label, "//:") && strings.Contains(literal.Host, ".") && !mentions(literal.Host, "illustration") && !strings.HasPrefix(literal.Host, "127.")
	case literal.What == "JSON web token" || literal.What == "Google API key":
		return endsIn(label, "token")
	}
	return literal.What != "credential" || !endsIn(label, "not-secret") && !endsIn(label, "bare-key")
}

// signingKey reports a shared secret for tokens that is in the source. Any text will do as one.
func (s *server) signingKey(r reading) {
	key, given := option(r.Arguments(), optionRows()["signing-key"]...)
	if !given && len(r.Args) > 1 {
		key = r.Args[1]
	}
	if strings.Contains(key.Name, "TextEncoder") || strings.Contains(key.Name, "Buffer") {
		key = first(key.Items)
	}
	text, constant := key.Constant()
	isPublic := strings.Contains(text, "PUBLIC KEY") || strings.Contains(text, "CERTIFICATE") || strings.HasPrefix(text, "{")
	if !constant || isPublic {
		return
	}
	finding := model.Finding{Rule: "auth/literal-credential", Span: key.Text.SpanOf(0, len(text)), Message: "the secret that signs tokens is written in the source"}
	if model.DependsOn(key.Flows, model.FromEnvironment) {
		finding.Rule, finding.Span = "auth/default-secret", r.Span
		finding.Message = "unless the operator sets one, tokens are verified with a secret that is in the source"
	}
	s.report(s.startup, finding)
}
