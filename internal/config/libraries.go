package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// mostNames bounds what the braces of one word may expand to.
const mostNames = 256

// taughtWords has a section for each attribute that a policy's row may have.
var taughtWords = sync.OnceValue(func() map[string][]string { return table.Sections("taught.txt") })

// The shapes of a row's words.
var (
	nameShape = lazily(`^[@\pL_$][\pL\pN_$~-]*(\(\))*(\.[\pL\pN_$~*-]+(\(\))*)*$`)
	hostShape = lazily(`^[a-z0-9-]+(\.[a-z0-9-]+)*$`)
	// placeShape is one argument, or a field of one.
	placeShape = lazily(`^(\*|\d{1,2}\+|(new\.)?(\d{1,2}|[\pL_$][\pL\pN_$]*)(\.[\pL\pN_$]+)*)$`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (c *Config) readLibraries(value *model.Value) error {
	readers := map[string]reader{}
	for _, language := range rules.Folders("calls") {
		readers[language] = func(rows *model.Value) error { return c.readRows(language, rows) }
	}
	return readFields(value, readers)
}

func (c *Config) readRows(language string, rows *model.Value) error {
	if !rows.Is(model.Array) {
		return errorAt(rows.Span, fmt.Errorf("%s must be a list of rows, such as \"- kit.download effect=network url=0\"", language))
	}
	for _, item := range rows.Items {
		if !item.Is(model.String) {
			return errorAt(item.Span, errors.New("a row is one text of names and then key=value words; put it in quotes if it begins with { or holds \": \""))
		}
		row, err := parseRow(item.Text.Value)
		if err == nil {
			row.Language, row.Span = language, item.Span
			err = c.checkNew(row)
		}
		if err != nil {
			return errorAt(item.Span, err)
		}
		c.Libraries = append(c.Libraries, row)
	}
	return nil
}

// checkNew refuses a second row for a name, of which only one would count.
func (c *Config) checkNew(row model.LibraryRow) error {
	for _, earlier := range c.Libraries {
		for _, name := range row.Names {
			if earlier.Language == row.Language && slices.Contains(earlier.Names, name) {
				return fmt.Errorf("%q has a row already; put all its attributes in one", name)
			}
		}
	}
	return nil
}

func parseRow(text string) (model.LibraryRow, error) {
	words := strings.Fields(text)
	row := model.LibraryRow{Text: strings.Join(words, " ")}
	given := map[string]string{}
	for _, word := range words {
		key, value, isAttribute := strings.Cut(word, "=")
		if !isAttribute {
			names, err := parseNames(word)
			if len(given) > 0 {
				err = fmt.Errorf("%q is no key=value; the names come first, and each row is an item of its own", word)
			}
			if err != nil {
				return row, err
			}
			row.Names = append(row.Names, names...)
			continue
		}
		if _, repeated := given[key]; repeated {
			return row, fmt.Errorf("the attribute %q is repeated", key)
		}
		if err := checkAttribute(key, value); err != nil {
			return row, err
		}
		if given[key] = value; key == "returns" {
			word = dotted(word)
		}
		row.Attributes = append(row.Attributes, word)
	}
	if len(row.Names) == 0 || len(given) == 0 {
		return row, errors.New("a row needs a name and an attribute, as in \"kit.download effect=network url=0\"")
	}
	return row, checkSense(given)
}

// dotted spells the path of an import as the tables do.
func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

func parseNames(word string) ([]string, error) {
	const mostDeepStars = 2 // Matching takes a power of their count.
	spellings := 1
	for group := range strings.SplitSeq(word, "{") {
		if spellings *= strings.Count(group, ",") + 1; spellings > mostNames {
			return nil, fmt.Errorf("the braces of %.80q stand for more than %d names", word, mostNames)
		}
	}
	names := table.Expand(dotted(word))
	for _, name := range names {
		if !nameShape().MatchString(name) || strings.Count(name, "*") > 2*mostDeepStars {
			return nil, fmt.Errorf("%q is not a name that starts with its module, such as kit.Client().get", name)
		}
	}
	return names, nil
}

func checkAttribute(key, value string) error {
	words, promised := taughtWords()[key]
	if !promised {
		return Unknown("attribute", key, slices.Sorted(maps.Keys(taughtWords())))
	}
	switch position, isPosition := strings.CutPrefix(value, "@"); {
	case words[0] == "POSITION":
		return checkPosition(key, value)
	case key == "method" && isPosition:
		return checkPosition(key, position)
	case words[0] == "HOST":
		if !hostShape().MatchString(value) {
			return fmt.Errorf("%s=%s is not a host in lower case, such as api.example.com", key, value)
		}
	case words[0] == "NAME":
		if !nameShape().MatchString(dotted(value)) || strings.Contains(value, "*") {
			return fmt.Errorf("%s=%s is not a name such as httpx.Client()", key, value)
		}
	case !slices.Contains(words, value):
		return Unknown(key, value, words)
	}
	return nil
}

func checkPosition(key, value string) error {
	for place := range strings.SplitSeq(strings.ReplaceAll(value, ",", "|"), "|") {
		if !placeShape().MatchString(place) {
			return fmt.Errorf("%s=%s is not a position such as 0, url, 0.url or 0|url", key, value)
		}
	}
	return nil
}

// checkSense refuses the attributes that would have no effect together.
func checkSense(given map[string]string) error {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return given[key] != "" })
	}
	switch effect := given["effect"]; {
	case has("role") && len(given) > 1:
		return errors.New("role= stands alone in its row")
	case has("method", "host", "base") && effect != string(model.Network) && effect != string(model.Message):
		return errors.New("method=, host= and base= need effect=network or effect=message")
	case has("argv") && effect != string(model.Process):
		return errors.New("argv= needs effect=process")
	case has("path", "url", "shell", "sql", "code", "template", "deserialize", "payload") && !has("effect"):
		return errors.New("the row names a position, and needs effect= to say what is done with it")
	case has("target") && !has("effect", "gives"):
		return errors.New("target= needs effect= or gives=")
	}
	return nil
}
