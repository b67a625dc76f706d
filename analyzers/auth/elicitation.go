package auth

import (
	"fmt"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// elicitations reports forms that ask the user for a secret. The protocol has
// a URL mode for that, in which the answer does not pass through the client.
func (s *server) elicitations() {
	for _, u := range s.units {
		for _, call := range u.tagged("elicit") {
			if asked := secretAskedBy(call); asked != "" {
				s.report(u, model.Finding{Rule: "auth/secret-elicitation", Span: call.Span, Message: "a form asks the user for a secret: " + asked})
			}
		}
	}
}

func secretAskedBy(call *model.Call) string {
	given := call.Arguments()
	method, _ := first(call.Args).Field("method")
	if mode, _ := option(given, "mode"); is(mode, "url") || strings.HasSuffix(call.Name, "sendRequest") && !is(method, "elicitation/create") {
		return ""
	}
	form, found := option(given, "properties", "schema", "response_type")
	if !found && len(call.Args) > 1 {
		form = call.Args[1]
	}
	for _, field := range form.Fields {
		kind, _ := field.Data.Field("type")
		if !is(kind, "boolean") && !mentions(field.Name, "switch") &&
			(endsIn(field.Name, "asked-secret") || secret.IsName(field.Name) && !endsIn(field.Name, "bare-key") && !endsIn(field.Name, "not-secret")) {
			return fmt.Sprintf("its field %q", field.Name)
		}
	}
	// Where the answer is one text, only the question says what it is.
	message, found := option(given, "message")
	if !found {
		message = first(call.Args)
	}
	kind, _ := option(form, "type")
	if text := message.Text.Value; (form.Name == "str" || len(form.Fields) == 1 && is(kind, "string")) &&
		mentions(text, "asking") && mentions(text, "asked-secret") && !mentions(text, "about-secret") {
		return fmt.Sprintf("%q", text)
	}
	return ""
}
