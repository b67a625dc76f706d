package auth

import (
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// literals reports the credentials that are written out in the server's source.
func (s *server) literals() {
	const lookBack = 80 // bytes; enough for the name that a value is given
	// A credential that is written in many places is one cause.
	reported := map[string]bool{}
	for _, file := range s.pass.Server.Program.Sources {
		if mentions(path.Base(file.Path), "test-file") {
			continue
		}
		for _, match := range secret.Literals(file.Data) {
			span := model.Span{File: file, Start: match.Start, End: match.End}
			before := preceding(span, lookBack)
			before = before[strings.LastIndexByte(before, '\n')+1:]
			if !reported[span.Source()] && isWrittenOut(match, before, file.Data[match.End:]) && !mentions(before, "publishable") &&
				!mentions(before, "illustration") {
				reported[span.Source()] = true
				s.report(s.startup, model.Finding{Rule: "auth/literal-credential", Span: span, Message: "the source holds a literal " + match.What})
			}
		}
	}
}

// isWrittenOut tells a string from code: in source, "password = hash2(salt)" names no password.
func isWrittenOut(match secret.Match, before, after string) bool {
	switch {
	case match.What == "private key":
		return true
	case match.What == "password":
		// A password in a URL is real only where the host is.
		host, _, _ := strings.Cut(strings.TrimPrefix(after[:min(len(after), 80)], "@"), "/")
		return !strings.HasSuffix(before, "//:") && strings.Contains(host, ".") && !mentions(host, "illustration") && !strings.HasPrefix(host, "127.")
	case match.What != "credential":
		return match.What != "JSON web token" && match.What != "Google API key" || endsIn(before, "token")
	}
	// A value with no issuer's prefix, in the documentation of a field, is an illustration.
	if strings.HasPrefix(strings.TrimSpace(before), "* ") {
		return false
	}
	opening := strings.TrimSuffix(strings.TrimSuffix(before, "Bearer "), "Basic ")
	if opening == "" || after == "" || after[0] != opening[len(opening)-1] || !strings.ContainsAny(after[:1], "\"'`") {
		return false
	}
	return !endsIn(opening, "not-secret") && !endsIn(opening, "bare-key")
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
	if dependsOn(key.Flows, model.FromEnvironment) {
		finding.Rule, finding.Span = "auth/default-secret", r.Span
		finding.Message = "unless the operator sets one, tokens are verified with a secret that is in the source"
	}
	s.report(s.startup, finding)
}
