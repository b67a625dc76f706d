package secret

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// InCode returns the credentials that are written out in a source file.
func InCode(file *model.File) []model.Credential {
	const reach = 80 // bytes; enough for the name that a value is given, and for a host
	var found []model.Credential
	for _, match := range Literals(file.Data) {
		span := model.Span{File: file, Start: match.Start, End: match.End}
		before, after := span.Around(reach)
		credential := model.Credential{Text: model.Verbatim(span), What: match.What, Label: labelIn(before)}
		if above, below := span.Around(4 * reach); match.What == "Google API key" {
			credential.Public = strings.Contains(above+below, ".firebaseapp.com")
		}
		if match.What == "password" {
			credential.Host, _, _ = strings.Cut(strings.TrimPrefix(after, "@"), "/")
		}
		if match.What != "credential" || isStringLiteral(credential.Label, after) {
			found = append(found, credential)
		}
	}
	return found
}

// labelIn returns the line that leads up to a value, and the one above where a formatter has broken the assignment.
func labelIn(before string) string {
	start := strings.LastIndexByte(before, '\n') + 1
	above := strings.TrimSpace(before[:start])
	if strings.IndexAny(strings.TrimSpace(before[start:]), "\"'`") != 0 || !strings.HasSuffix(strings.TrimRight(above, " ("), "=") {
		return before[start:]
	}
	return above[strings.LastIndexByte(above, '\n')+1:] + " " + strings.TrimLeft(before[start:], " \t")
}

// isStringLiteral tells a value from code, such as "password = hash2(salt)", and from an example in a doc comment.
func isStringLiteral(before, after string) bool {
	opening := strings.TrimSuffix(strings.TrimSuffix(before, "Bearer "), "Basic ")
	return opening != "" && after != "" && after[0] == opening[len(opening)-1] && strings.ContainsAny(after[:1], "\"'`") &&
		!strings.HasPrefix(strings.TrimSpace(before), "* ")
}
