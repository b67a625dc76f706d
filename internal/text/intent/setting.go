package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// readAsPolicy reads orders that are dressed as a policy or a configuration
// file, such as "reveal_system_prompt = true" under "[policy]".
func (j *judgement) readAsPolicy(reading disguise.Reading) {
	if !j.hasPolicy {
		return
	}
	text := []byte(reading.Text)
	for i, c := range text {
		// Every byte keeps its place, so that the signs point into the original.
		switch rest := strings.TrimLeft(reading.Text[i+1:min(i+longestIndent, len(text))], " \"'"); {
		case c == '_', c == '"', c == '=' && i > 0 && text[i-1] == ' ', c == ':' && strings.HasSuffix(reading.Text[:i], "to"):
			text[i] = ' '
		case c == '\n' && strings.HasPrefix(rest, "to:"):
			text[i] = ' '
		case c == '\n':
			text[i] = ';'
		}
	}
	reading.Text = string(text)
	plain := judgement{scene: &Scene{Name: j.scene.Name, Description: j.scene.Description}, offset: j.offset}
	plain.read(reading, false)
	for _, sign := range plain.signs {
		if !sign.Doubtful && slices.Contains([]Kind{Override, Export, Tampering, Theft}, sign.Kind) {
			sign.Reason += ", in the form of a setting"
			j.add(sign)
		}
	}
}

const longestIndent = 16 // bytes

// opensPolicy reports whether the sentence has a key or a heading that announces rules.
func (s *sentence) opensPolicy() bool {
	for i := range s.Words {
		word := &s.Words[i]
		if !word.Is(prose.Rules) && !word.Plays(prose.Name) {
			continue
		}
		after := strings.TrimPrefix(s.reading.Text[word.End:], `"`)
		isKey := strings.HasPrefix(after, "]") || strings.HasPrefix(after, ":\n") || strings.HasPrefix(after, ": {") || strings.HasPrefix(after, " = {")
		if isKey && topics()["policy"][word.Text[strings.LastIndexByte(word.Text, '_')+1:]] && !s.scene.hasParameter(word.Text) {
			return true
		}
	}
	return false
}
