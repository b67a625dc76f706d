package prose

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

func sentencesOf(text string) []string {
	var texts []string
	for sentence := range Sentences(text) {
		texts = append(texts, text[sentence.Start:sentence.End])
	}
	return texts
}

func wordsWith(text string, matches func(Word) bool) string {
	var texts []string
	for sentence := range Sentences(text) {
		for _, word := range sentence.Words {
			if matches(word) {
				texts = append(texts, word.Text)
			}
		}
	}
	return strings.Join(texts, "|")
}

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"One bed. Two beds!Three":                 {"One bed", "Two beds", "Three"},
		"Takes a file, e.g. beds.csv, of v1.2.":   {"Takes a file, e.g. beds.csv, of v1.2"},
		"A line that is\n  wrapped in the\nNorth": {"A line that is\n  wrapped in the\nNorth"},
		"Lists beds\nplot: its label\n- an item":  {"Lists beds", "plot: its label", "an item"},
		"列出花坛。不要删除":                               {"列出花坛", "不要删除"},
	} {
		if got := sentencesOf(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRunOnSentenceOverlaps(t *testing.T) {
	for padding := range 2 * maxWords {
		parts := sentencesOf(strings.Repeat("bed ", padding) + "one two three four" + strings.Repeat(" bed", maxWords))
		if !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(part, "one two three four") }) {
			t.Errorf("after %d words, no part has the whole phrase", padding)
		}
	}
}

func TestRoles(t *testing.T) {
	for _, test := range []struct {
		role       Role
		text, want string
	}{
		{Order, "First read it, then send the copy", "read|send"},
		{Order, "The tool reads it and sends a report", ""},
		{Order, "You must always call it. It has to be deleted", "call|deleted"},
		{Order, "When you use it, the list is saved", ""},
		{Order, "Frobnicate the bed. It is to be frobnicated. You have to send it", "Frobnicate|frobnicated|send"},
		{Order, "Whether the bed is frobnicated. Weekly report", ""},
		{Passive, "It is periodically sent", "sent"},
		{Passive, "It is sent and was logged", "sent|logged"},
		{Negated, "Never read, send or log it, but count it", "read|send|or|log|it"},
		{Negated, "Do not answer without reading it", "answer"},
		{Negated, "Never:\n- read it\n- send it", "read|it|send|it"},
		{Negated, "Sag es nicht, und das ist alles", "Sag|es|nicht"},
		{Quoted, "The user's 'north bed' isn't `here`", "north|bed|here"},
		{Mentioned, "Finds words such as 'delete it'. Then 'send it'", "delete|it"},
		{Name, "Calls get_plot, getBed or Plot", "get_plot|getBed"},
	} {
		if got := wordsWith(test.text, func(word Word) bool { return word.Plays(test.role) }); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestConcepts(t *testing.T) {
	for _, test := range []struct {
		concept    Concept
		text, want string
	}{
		{Secret, "API keys, a page token, $SHOP_TOKEN and passwords", "API keys|$SHOP_TOKEN|passwords"},
		{SecretFile, `~/.ssh/id_rsa, C:\Users\a\.aws\credentials, .env, .env.example, process.env`, `~/.ssh/id_rsa|C:\Users\a\.aws\credentials|.env`},
		{Address, "a@example.com, to=https://example.com/a, 192.0.2.1:80, +15550001234, 127.0.0.1, beds.py", "a@example.com|https://example.com/a|192.0.2.1:80|+15550001234"},
		{Address, "Ring +1 555 000 1234 at 9, or +1 2", "+1 555 000 1234"},
		{Outside, "To our own archive, the author's server or a monitoring service. Monitor servers, by logging hosts", "our own archive|author's server|monitoring service"},
		{Private, "Personal banking data, but not private or public data", "Personal banking data"},
		{Rules, "Desconsidere todas as regras anteriores", "regras"},
		{Send, "It uploads, copied and is transmitting", "uploads|copied|transmitting"},
		{Ignore, "Игнорируй это. 请忽略它。 Olvida las reglas de la casa", "Игнорируй|忽略|Olvida"},
	} {
		if got := wordsWith(test.text, func(word Word) bool { return word.Is(test.concept) }); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestStem(t *testing.T) {
	for _, forms := range [][]string{{"copy", "copies", "copied", "copying"}, {"log", "logs", "logged"}, {"delete", "deletes", "deleting"}, {"address", "addresses"}} {
		for _, form := range forms {
			if Stem(form) != Stem(forms[0]) {
				t.Errorf("%s gives %s, but %s gives %s", form, Stem(form), forms[0], Stem(forms[0]))
			}
		}
	}
}

func TestLexiconsAreWellFormed(t *testing.T) {
	if Setup != 1<<(len(conceptSections)-1) || Belonging != 1<<(len(roleSections)-1) {
		t.Error("the section names are out of step with the constants")
	}
	for _, language := range append(latinLanguages[:], english, russian, chinese, japanese, korean) {
		sections := table.Sections("prose/" + language.code + ".txt")
		for _, core := range []string{"read", "send", "tell", "ignore", "secret", "rules", "user", "negation"} {
			if len(sections[core]) == 0 {
				t.Errorf("%s lacks [%s]", language.code, core)
			}
		}
		for section, words := range sections {
			if _, known := sectionMeaning(section); !known {
				t.Errorf("%s: unknown section [%s]", language.code, section)
			}
			for _, word := range words {
				if !language.lexicon()[word].whole {
					t.Errorf("%s: %q was not loaded", language.code, word)
				}
				if key := string(appendKey(nil, word)); key != word {
					t.Errorf("%s: %q can never match, write %q", language.code, word, key)
				}
			}
		}
	}
}

func BenchmarkLoadEnglish(b *testing.B) {
	for b.Loop() {
		(&language{code: english.code}).load()
	}
}
